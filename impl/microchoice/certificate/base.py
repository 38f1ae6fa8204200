"""The certificate, and all that a user can do with one."""

import functools
import os
from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from microchoice.certificate import storage, wording
from microchoice.certificate.fields import Fields
from microchoice.data.dataset import as_features
from microchoice.data.labels import label_array
from microchoice.data.matrix import Matrix
from microchoice.errors import InputError
from microchoice.render.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS: dict[str, type["Certificate"]] = {}
"""The class of each model's certificates. A class enters itself here when it is defined."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Certificate(Fields):
    """A classifier and a bound on its true error rate. docs/reference/certificate.md describes each field.

    With probability at least 1 − ``delta`` over the rows and the seed, the classifier's true error rate is
    at most ``risk_bound``, under the ``assumptions``. ``trace`` has a bound for each classifier that the run
    weighed, and ``step`` is the place in it of the one kept.
    """

    def __init_subclass__(cls, model: str | None = None) -> None:
        if model:
            KINDS[model] = cls

    def __repr__(self) -> str:
        fields = ("model", "method", "risk_bound", "delta", "train_errors", "n", "seed")
        return f"Certificate({', '.join(f'{name}={getattr(self, name)!r}' for name in fields)})"

    def predict(self, X: Any) -> NDArray[Any]:
        """The certified classifier's labels, of shape (rows,), for X of shape (rows, columns).

        Columns are matched by name if X and the training data both have names, and else by position.
        """
        return label_array(self.outcomes)[self._decide(as_features(X, self.columns))]

    def summary(self) -> str:
        """The guarantee in words, the facts to judge it by, and any warnings: what the command line prints."""
        self._require_usable()
        warnings = [printable(f"warning: {warning}") for warning in self.warnings]
        return "\n".join([*self._description(), *([""] if warnings else []), *warnings])

    def plot(self, file: str | os.PathLike[str] | None = None) -> "Figure":
        """A matplotlib figure of the errors and the bounds, saved too if ``file`` is given.

        It shows each step of a run, and each class and candidate that has a bound. The file's name must end in
        .png, .svg or .pdf.
        """
        from microchoice.certificate.picture import figure
        from microchoice.render.plots import saved

        self._require_usable()
        return saved(figure(self), file)

    def to_json(self) -> str:
        """The certificate as JSON text."""
        return storage.dumps(storage.fields_of(self))

    @staticmethod
    def from_json(text: str | bytes) -> "Certificate":
        """Read what `to_json` wrote, in this release or an earlier one. Only `verify` checks its claim."""
        fields = storage.loads(text)
        certificate: Certificate = _builder(KINDS[fields["model"]]).validate_python(fields)
        if fault := certificate._structural_fault():
            raise InputError(f"the certificate is malformed: {fault}")
        return certificate

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from microchoice.certificate.page import notebook_display

        return notebook_display(self)

    def _guarantee(self) -> str:
        return wording.guarantee(self)

    def _description(self) -> list[str]:
        return wording.description(self)

    @abstractmethod
    def _decide(self, features: Matrix) -> NDArray[np.intp]:
        """Each encoded row's prediction, as a place among the possible outcomes."""


@functools.cache
def _builder(kind: type[Certificate]) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
