"""Checking a certificate against its data. Every bound is checked by the theory package, not recomputed."""
