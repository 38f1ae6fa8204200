"""What Gat (2003) says, written down with no code from the implementation.

A claim (`claim.py`) has a statement in the language of `terms.py`, and `claims.py` lists them all. A `Formula` is
a number that the code also computes, with a 50-digit evaluator generated from it. `worlds` evaluates statements.
"""
