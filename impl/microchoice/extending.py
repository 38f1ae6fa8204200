"""All that a new kind of classifier, or of guarantee, is made from. Give it to `register`."""

from microchoice.certificate.base import Certificate
from microchoice.certificate.description import Description
from microchoice.core.fixed import best_candidate
from microchoice.core.guarantees import CountedRows, Loss, Rate, Slices
from microchoice.core.methods import Method
from microchoice.core.rows import split
from microchoice.data.dataset import Dataset, as_dataset
from microchoice.kinds.learners import learner_kind
from microchoice.options import FIT_FRACTION, Option, choice, switch, whole_number
from microchoice.registry import GuaranteeKind, Kind, register
from microchoice.request import Request
from microchoice.verification.findings import require, require_equal
from microchoice.verification.recount import Recount

__all__ = [
    "FIT_FRACTION",
    "Certificate",
    "CountedRows",
    "Dataset",
    "Description",
    "GuaranteeKind",
    "Kind",
    "Loss",
    "Method",
    "Option",
    "Rate",
    "Recount",
    "Request",
    "Slices",
    "as_dataset",
    "best_candidate",
    "choice",
    "learner_kind",
    "register",
    "require",
    "require_equal",
    "split",
    "switch",
    "whole_number",
]
