"""Lemma C. A point's class is its remainder by 3."""

from proofs_checks.coq.tie import World, tie
from proofs_checks.coq.witnesses.sampling import distribution, risk, samples

MASSES = {0: 0.3, 1: 0.15, 2: 0.2, 3: 0.35}


@tie("tree_classes", types="Z")
def _tree_classes():
    members = [{x for x in MASSES if x % 3 == y} for y in range(3)]
    for n, many, common in [(3, 2, 0.18), (4, 3, 0.6), (2, 1, 0.2)]:
        outcomes = [
            (chance, {"class_rows": [sum(x in each for x in rows) for each in members]})
            for chance, rows in samples(MASSES, n)
        ]
        claim = {"P": outcomes, "labels": range(3), "class_chance": [risk(each, MASSES) for each in members]}
        given = {"D": distribution(MASSES), "class": lambda x: x % 3, "n": n, "θ": many, "μ": common}
        yield World(given, claim | {"many": many, "common": common})
