"""Sizes past which the program refuses at once, rather than run out of time or memory."""

MAX_STEPS = 1_000_000
MAX_SPLITS = 20_000  # Of a tree to grow.
MAX_CLASSES = 1_000  # Of a tree to grow.
MAX_TREES = 200_000  # Of a boosted model: its rounds, times its classes if they are more than two.
MAX_RESTARTS = 10_000
MAX_SAMPLE = 10**12  # n and n′. Counts stay exact in a float.
MAX_SEED = 2**53 - 1  # Every JSON reader keeps integers up to this one exact.
MAX_COLUMNS = 5_000_000  # After one-hot coding.
MAX_LEVELS = 10_000  # Of one text column, and so of subgroups.
MAX_NOTES = 100_000  # Characters, of all that --about gives.
MAX_FILE_BYTES = 2**32  # After gzip. An npy file is mapped, and has no limit.
MAX_CERTIFICATE_BYTES = 2**29

# With these two, no sum of MAX_COLUMNS products of a feature and a weight can overflow.
MAX_FEATURE = 1e100
MAX_WEIGHT = 1e200
