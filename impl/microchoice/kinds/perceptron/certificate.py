"""A perceptron's certificate, and what is said of it."""

import re
from dataclasses import dataclass
from decimal import MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate.base import Certificate
from microchoice.certificate.description import Description
from microchoice.core.guarantees import Count
from microchoice.core.procedure import PrecedenceStep
from microchoice.core.step_weights import telescoping
from microchoice.core.untouched import UntouchedStep
from microchoice.data.matrix import Floats, Matrix, filled, row_chunks
from microchoice.limits import MAX_FEATURE, MAX_WEIGHT
from microchoice.render.text import TextTable, count_of

PerceptronStep = PrecedenceStep | UntouchedStep
FRACTION = re.compile(r"[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")
"""How a step weight is stored."""


@dataclass(frozen=True, kw_only=True, repr=False)
class PerceptronCertificate(Certificate):
    """The classifier names the positive class where weights·x + intercept > 0."""

    model: Literal["perceptron"]
    positive: bool | int | float | str
    seed: int
    max_steps: int
    keep: Literal["best", "last"]
    bias: bool
    scale: bool
    restarts: int
    restart: int
    step_weights: tuple[str, ...] | None
    intercept: float
    weights: tuple[float, ...]
    fill: tuple[float, ...]
    trace: tuple[PerceptronStep, ...]
    untouched_class_counts: tuple[Count, ...] | None

    def structural_fault(self) -> str | None:
        if not len(self.weights) == len(self.fill) == self.columns.width:
            return (
                f"weights and fill must each have {self.columns.width} entries, one for each encoded column"
            )
        if _largest(self.weights) > MAX_WEIGHT or _largest(self.fill) > 2 * MAX_FEATURE:
            return "a weight or a fill value is too large"
        if len(self.untouched_class_counts or ()) != len(self.class_bounds or ()):
            return "untouched_class_counts must have an entry for each of class_bounds"
        return super().structural_fault()

    def range_fault(self) -> str | None:
        if len({type(step) for step in self.trace}) > 1:
            return "its trace mixes the steps of two methods"
        given = self.step_weights
        if given is not None and not (len(given) == len(self.trace) and all(map(FRACTION.fullmatch, given))):
            return "step_weights must have a fraction such as 1/6 for each step"
        if any(Fraction(t) > 1 for t in given or ()):
            return "a step weight is above 1"
        for step in self.trace:
            if isinstance(step, UntouchedStep):
                if not 0 <= step.untouched_errors <= step.untouched_rows <= self.n:
                    return "a count of untouched rows is out of range"
            elif step.rank is not None and step.rank < 1:
                return "a rank is below 1"
        return super().range_fault()

    def decide(self, features: Matrix) -> NDArray[np.intp]:
        return (self.scores(features) > 0).astype(np.intp)

    def scores(self, features: Matrix) -> Floats:
        """weights·x + intercept for each encoded row."""
        return scores(features, np.array(self.weights), self.intercept, np.array(self.fill))


class PerceptronDescription(Description[PerceptronCertificate]):
    about_the_model = "The model is a perceptron: a weighted sum of the columns."

    def __init__(self, certificate: PerceptronCertificate) -> None:
        super().__init__(certificate)
        tighter = "--method untouched, whose bound is tighter; "
        if self.rests_on_untouched_rows():
            tighter = ""
            self.how_it_was_counted = (
                "No test set was held out. "
                "The bound rests on the errors among the rows that no step of training used."
            )
        self.what_to_try = f"Try {tighter}--model tree; or a model of your own, with --predictions."

    def model_facts(self) -> list[tuple[str, str]]:
        steps, kept = count_of(len(self.c.trace) - 1, "perceptron step"), self.c.trace[self.c.step]
        facts = [("Step kept", f"{self.c.step:,}, the {self.c.keep} of {steps}")]
        if isinstance(kept, UntouchedStep):
            errors, rows = count_of(kept.untouched_errors, "error"), count_of(kept.untouched_rows, "row")
            facts.append(("Untouched rows", f"{errors} on {rows} that no step used"))
        if self.c.restarts > 1:
            facts.append(("Restarts", f"the best of {self.c.restarts:,} runs, which the bound pays for"))
        return facts

    def data_held(self) -> list[str]:
        rows = (
            "one training row, rescaled"
            if self.c.step == 1
            else f"a sum of {self.c.step:,} training rows, rescaled"
        )
        return [*([f"the weights are {rows}"] if self.c.step else []), *super().data_held()]

    def model_table(self, most: int) -> TextTable:
        encoded, used = self.c.columns.encoded(), np.flatnonzero(self.c.weights).tolist()
        rows = [["(the constant)", f"{self.c.intercept:.6g}", "-"]]
        for place in used[:most]:
            name, level = encoded[place]
            fill = f"{self.c.fill[place]:.6g}"
            if level is not None:
                word = self.c.columns.levels[name][level]
                name, fill = f"{name} is {'missing' if word is None else repr(word)}", "-"
            rows.append([name, f"{self.c.weights[place]:.6g}", fill])
        negative, positive = self.c.outcomes
        notes = [
            "Each weight is in its own column's units, so a larger one need not matter more. "
            "The numbers are rounded here, and exact in the certificate."
        ]
        if self.c.columns.levels:
            notes.append("A condition on a text column counts as 1 where it holds, and else as 0.")
        if unused := len(self.c.weights) - len(used):
            notes.append(f"Left out: {count_of(unused, 'weight')} of 0.")
        if len(used) > most:
            notes.append(
                f"These are the first {most:,} of {len(used):,} weights in use. The certificate has all."
            )
        return TextTable(
            f"Multiply each value by its weight, and add the products to the constant. The model says {positive!r} "
            f"if the sum is above 0, and else {negative!r}.",
            ["Column", "Weight", "A missing value counts as"],
            rows,
            notes,
        )

    def rests_on_untouched_rows(self) -> bool:
        return isinstance(self.c.trace[0], UntouchedStep)

    def sizes(self) -> tuple[str, list[int]]:
        return "step", list(range(len(self.c.trace)))

    def steps(self) -> list[dict[str, Any]]:
        given = self.c.step_weights
        return [
            {
                "j": j,
                "t": Fraction(given[j]) if given else telescoping(j),
                **self.variables(step, **self._own(step)),
            }
            for j, step in enumerate(self.c.trace)
        ]

    def _own(self, step: PerceptronStep) -> dict[str, Any]:
        """The variables of this step's method."""
        n, n_test, gap = self.c.n, self.c.n_test, partial(self.gap, step.log_inv_delta, step.risk_bound)
        if isinstance(step, UntouchedStep):
            u, e = step.untouched_rows, step.untouched_errors
            return {"untouched_rows": u, "untouched_errors": e, "gap": gap(errors=e, n=u)}
        q = None
        if step.rank and n_test:
            with localcontext(Emin=MIN_EMIN):  # As a float, q can underflow.
                total = Decimal(n + n_test)
                q = n / total * (n_test / total) ** (step.rank - 1)
        return {
            "gap": gap(errors=step.errors, n=n),
            "alternatives_bound": step.alternatives_bound,
            "rank": step.rank,
            "q": q,
        }


def _largest(values: tuple[float, ...]) -> float:
    return max(map(abs, filter(None, values)), default=0)


def scores(features: Matrix, weights: Floats, intercept: float, fill: Floats) -> Floats:
    products = [filled(features[span], fill) @ weights for span in row_chunks(features)]
    result: Floats = np.concatenate(products) + intercept
    return result
