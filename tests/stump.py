"""A kind of classifier and a kind of guarantee, as a package of someone else's would add them."""

from dataclasses import dataclass

import numpy as np

from microchoice import extending as ex


def certify(X, y, request):
    """Set a threshold on one column from a part of the rows, and count its errors on the rest."""
    data, column = request.rows_to_certify(ex.as_dataset(X, y)), request["column"]
    fitting, rest = ex.split(data.rows, None, request["fit_fraction"], request.draws)
    cut = float(np.median(data.features[fitting, column]))
    counted = outcome(data, rest, column, cut)
    run = ex.best_candidate([counted], request.budget, request.pub)
    stored = {"column": column, "cut": cut, "fit_fraction": request["fit_fraction"]}
    return request.issue(StumpCertificate, data, run, counted, **stored)


def outcome(data, rows, column, cut):
    said = (data.features[rows, column] > cut).astype(int)
    return data.counted(said != data.codes[rows], lambda: ex.Slices(data.classes, said), rows)


@dataclass(frozen=True, kw_only=True, repr=False)
class StumpCertificate(ex.Certificate):
    column: int
    cut: float
    fit_fraction: float

    def decide(self, features):
        return (features[:, self.column] > self.cut).astype(int)


class StumpDescription(ex.Description):
    about_the_model = "The model compares one column with a threshold."
    how_it_was_counted = (
        "The threshold was set on a part of the rows, and the errors were counted on the rest."
    )
    is_trained_on_counted_rows = False

    def model_facts(self):
        return [("Threshold", f"{self.c.cut:.3g}, on column {self.c.column}")]


class StumpRecount(ex.Recount):
    def check(self, data):
        fitting, rest = ex.split(data.rows, None, self.c.fit_fraction, self.draws())
        ex.require_equal("cut", self.c.cut, np.median(data.features[fitting, self.c.column]))
        self.check_candidates()
        return outcome(data, rest, self.c.column, self.c.cut)


STUMP = ex.Kind(
    name="stump",
    methods=[ex.Method("holdout", "binomial", ex.best_candidate)],
    options=[ex.whole_number("column", 0, "The column to compare.", low=0, high=99), ex.FIT_FRACTION],
    certify=certify,
    certificate=StumpCertificate,
    description=StumpDescription,
    recount=StumpRecount,
)

FALSE_CALLS = ex.GuaranteeKind(
    option=ex.switch("false_calls", False, "Also bound how often each answer is wrong."),
    rates=lambda _: [ex.Rate(quantity="false_call", by="answer", among=lambda rows: rows.predicted)],
    words={"false_call": "false-call rate"},
    meaning="An answer's false-call rate is the share of the cases given that answer which do not deserve it.",
    gates={"false_call": "max_false_calls"},
)
