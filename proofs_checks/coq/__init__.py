"""The checks that need Coq: its theorems, and what ties them to the formulas and the code."""
