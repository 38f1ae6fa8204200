"""What the theory can say of a formula that someone else wrote: its values, and proofs about it."""
