"""A classifier that was made without the counted rows: §3, and Lemma 2 for a choice among a few."""
