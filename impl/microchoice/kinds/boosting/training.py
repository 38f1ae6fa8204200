"""From rows to boosted trees and their certificate. The proof is under "Candidates" in docs/proofs/fixed-proofs.md."""

from dataclasses import replace
from typing import Any

import numpy as np

from microchoice.core.fixed import best_candidate
from microchoice.core.guarantees import Slices
from microchoice.core.rows import split
from microchoice.data.dataset import as_dataset
from microchoice.data.encoding import only_used_levels, places_among
from microchoice.data.labels import two_sides
from microchoice.errors import InputError
from microchoice.kinds.boosting.certificate import BoostingCertificate
from microchoice.kinds.boosting.fitting import boosted
from microchoice.kinds.boosting.forest import log_odds, outcome_scores
from microchoice.limits import MAX_TREES
from microchoice.request import Request


def certify(X: Any, y: Any, request: Request) -> BoostingCertificate:
    request.find_columns(X, y)
    examined = request.rows_to_certify(as_dataset(X, y))
    whole, groups, has_threshold = examined.whole, examined.groups, request["min_recall"] is not None
    is_one_against_the_rest = has_threshold or request["positive"] is not None
    positive = whole.positive_class(request["positive"]) if is_one_against_the_rest else None
    names, rounds = (
        whole.classes if positive is None else two_sides(whole.classes, positive),
        request["rounds"],
    )
    if rounds * len(names) > MAX_TREES:
        raise InputError(
            f"{rounds:,} rounds for {len(names):,} classes would pass the limit of {MAX_TREES:,} trees; check that "
            "the labels are classes, or give fewer rounds"
        )
    fitting, counted = split(
        whole.rows, groups.codes if groups else None, request["fit_fraction"], request.draws
    )
    outcomes = whole.outcomes(positive)
    trees, baseline = boosted(
        whole.features[fitting], outcomes[fitting], len(names), rounds=rounds, seed=request.seed
    )

    data = whole.take(counted, groups)
    scores = outcome_scores(trees, baseline, data.features)
    columns = only_used_levels(
        whole.columns, np.array([each for tree in trees for each in tree.columns], dtype=np.int64)
    )
    place = {column: i for i, column in enumerate(places_among(columns, whole.columns).tolist())}
    stored: dict[str, Any] = {
        "columns": columns,
        "trees": tuple(replace(tree, columns=tuple(map(place.__getitem__, tree.columns))) for tree in trees),
        "baseline": tuple(baseline),
        "rounds": rounds,
        "fit_fraction": request["fit_fraction"],
        "fitted_rows": len(fitting),
    }
    if has_threshold:
        return request.issue_at_recall(
            BoostingCertificate, data, request.at_recall(data, [log_odds(scores)]), **stored
        )
    said = scores.argmax(axis=1)
    rows = data.counted(said != outcomes[counted], lambda: Slices(names, said))
    run = best_candidate([rows], request.budget, request.pub)
    return request.issue(BoostingCertificate, data, run, rows, positive=positive, **stored)
