"""The result of a run: a classifier, its bound, and all that an auditor needs to check it."""
