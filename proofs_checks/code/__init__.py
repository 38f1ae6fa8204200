"""Proofs of the trusted core itself: its real functions are run on symbols, along every branch."""
