"""The trusted core: all that stands between encoded rows and the numbers in a certificate.

It sees row numbers, label codes and who was wrong. It never sees a feature, a file or an option's text. Read it in
this order:

``draws``, ``rows``
    The random streams of a seed, and the rows that they pick: the pilot, the split and one row of each group.
``step_weights``, ``ledger``, ``lift``
    §4 and §5: what a path of choices costs in δ, and the bound that a PUB then gives.
``paths``, ``ranks``, ``procedure``
    §6.4, for a learner that steps on its mistakes.
``untouched``, ``trees``, ``fixed``, ``threshold``, ``methods``
    The other methods, and the table of them all.
``guarantees``, ``counts``, ``budget``
    The rates and losses that a certificate states, and their counts, shares of δ and bounds.

Two things outside it are trusted too: a learner's fast sweep, which the core is handed as a `Path`, and the
independent recount of ``verify``.
"""
