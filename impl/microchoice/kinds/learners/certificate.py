"""The certificate of a learner written on `framework`. It holds the state, and needs the learner's code to use it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from microchoice.certificate.base import Certificate
from microchoice.certificate.description import Description
from microchoice.core.guarantees import CountedRows, Slices
from microchoice.core.paths import ChoiceStep
from microchoice.core.procedure import PrecedenceStep
from microchoice.data.dataset import Dataset
from microchoice.data.matrix import Floats, Matrix, is_sparse
from microchoice.errors import InputError


def dense(features: Matrix) -> Floats:
    return np.asarray(features.toarray() if is_sparse(features) else features, dtype=np.float64)


@dataclass(frozen=True)
class Stored:
    """A learner's class, and the way from its stored state to its own and back."""

    learner: type
    load: Callable[[Any], Any]
    store: Callable[[Any], Any]

    def places(self, state: Any, features: Matrix, classes: int) -> NDArray[np.intp]:
        said = np.asarray(self.learner(features.shape[1]).predict(self.load(state), dense(features)))
        if said.shape != features.shape[:1] or not np.isin(said, range(classes)).all():
            raise InputError(
                f"the learner must predict, for each row, a class's place from 0 to {classes - 1}"
            )
        return said.astype(np.intp)

    def counted(self, data: Dataset, state: Any) -> CountedRows:
        said = self.places(state, data.features, len(data.classes))
        return data.counted(said != data.codes, lambda: Slices(data.classes, said))


@dataclass(frozen=True, kw_only=True, repr=False)
class LearnerCertificate(Certificate):
    """``state`` is that of the step kept, as the kind stores it."""

    stored: ClassVar[Stored]
    restarts: ClassVar[int] = 1
    step_weights: ClassVar[None] = None

    max_steps: int
    keep: str
    state: Any
    trace: tuple[PrecedenceStep | ChoiceStep, ...]

    def decide(self, features: Matrix) -> NDArray[np.intp]:
        return self.stored.places(self.state, features, len(self.classes))


class LearnerDescription(Description[LearnerCertificate]):
    about_the_model = (
        "The certificate holds the learner's state. To use or verify it takes that learner's code."
    )

    def model_facts(self) -> list[tuple[str, str]]:
        return [
            (
                "Step kept",
                f"{self.c.step:,}, of {len(self.c.trace) - 1:,} steps of the learner {self.c.model!r}",
            )
        ]

    def data_held(self) -> list[str]:
        return [*super().data_held(), "whatever the learner's state keeps of its rows"]

    def sizes(self) -> tuple[str, list[int]]:
        return "step", list(range(len(self.c.trace)))

    def steps(self) -> list[dict[str, Any]]:
        return [{"j": j, **self.variables(step)} for j, step in enumerate(self.c.trace)]
