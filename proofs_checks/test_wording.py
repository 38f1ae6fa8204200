"""A claim's words do not change unread."""

from proofs_checks import wording


def test_the_words_of_each_claim_are_as_they_were_last_read():
    changed = sorted({name for name, _ in wording.digests().items() ^ wording.on_record().items()})
    assert not changed, f"Read the words of {changed}, and then run: python -m proofs_checks.wording"
