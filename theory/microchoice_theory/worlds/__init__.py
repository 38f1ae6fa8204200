"""The evaluator of statements, and the finite worlds that it runs in."""
