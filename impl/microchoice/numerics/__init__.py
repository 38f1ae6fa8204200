"""Arithmetic that errs on the safe side, and the random draws."""
