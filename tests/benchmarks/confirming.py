"""What it costs to confirm an outside PUB's values: python -m tests.benchmarks.confirming --data DIR"""

import statistics
from functools import partial
from unittest.mock import patch

import microchoice as mc
from microchoice.errors import no_data_warnings
from microchoice.io.read import read_training
from microchoice.pubs import registry
from microchoice.pubs.concentration import BardenetMaillard, KullbackLeibler
from microchoice.registry import kinds
from tests.benchmarks.common import data_folder, print_table, times

TRAINED = {method: kind.name for kind in kinds() if kind.takes == "features" for method in kind.methods}
OUTSIDE = {mc.IidPub: KullbackLeibler, mc.WithoutReplacementPub: BardenetMaillard}


def added_time(method, data):
    """A run with the check, less one without it, as a share of a run with the exact PUB."""
    run = partial(mc.certify, data.table, data.labels, model=TRAINED[method], method=method.name, seed=0)
    outside = type("Outside", (OUTSIDE[method.pub_type],), {"name": "outside"})

    def unconfirmed():
        with patch.object(registry, "confirmed", lambda pub, kind: pub):
            run(pub=outside)

    exact = partial(run, pub="hypergeometric" if method.has_ghost else "binomial")
    rounds = zip(*times(partial(run, pub=outside), unconfirmed, exact), strict=True)
    return statistics.median((checked - bare) / whole for checked, bare, whole in rounds)


def main():
    folder = data_folder(__doc__)
    sets = {name: read_training(str(folder / f"{name}.csv.gz")) for name in ("banknote", "spambase", "skin")}
    with no_data_warnings():
        rows = [[name, *(added_time(method, data) for method in TRAINED)] for name, data in sets.items()]
    print_table(["Data", *(method.name for method in TRAINED)], rows)


if __name__ == "__main__":
    main()
