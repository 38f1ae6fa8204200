"""What a claim is, and the grades of evidence that a check can give it."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

import sympy


class Evidence(Enum):
    """From strongest to weakest. Only the first three are proofs for all cases."""

    PROVED_IN_COQ = "proved in Coq"
    PROVED = "proved symbolically"
    PROVED_OF_THE_CODE = "proved of the code"
    """For all inputs, the core computes the claim's terms, or rounds them to the safe side."""
    PARTLY_IN_COQ = "proved in Coq in part"
    STEP_PROVED = "steps proved"
    ENUMERATED = "enumerated exactly"
    CROSS_CHECKED = "cross-checked at high precision"
    PROPERTY_TESTED = "property-tested"
    EXAMPLES = "checked on examples"
    SIMULATED = "simulated"
    SAME_IN_COQ = "same formula in Coq"
    LITERATURE = "from the literature"
    PREMISE = "needed by a later step"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """What claims and remarks share."""

    id: str
    """An identifier, by which checks and other entries refer to it."""
    title: str
    place: str
    kind: Literal["paper", "erratum", "hazard", "extension"] = "paper"
    """An erratum is an error of the paper. A hazard is a gap in it, or a trap for an implementer."""
    assumptions: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    code: tuple[str, ...]
    """The implementing code, as ``module:qualified.name``. These are strings: nothing here imports it."""
    source: str = ""
    """The literature on which the general case rests, if no proof of it is given here."""
    witness: str = ""
    """For an erratum or a hazard: a case in which it bites."""


@dataclass(frozen=True, kw_only=True)
class Claim(Entry):
    """A formula that the checks read when they run, and that they refuse in any other form."""

    statement: sympy.Basic
    printed: sympy.Basic | None = None
    """For an erratum: what the paper prints. ``statement`` is then the repair."""
    coq: tuple[str, ...] = ()
    """The statements in theory/coq/statements that together say all that ``statement`` says. Each needs a tie."""
    beyond_coq: str = ""
    """What they leave out, if they say only a part of it."""


@dataclass(frozen=True, kw_only=True)
class Remark(Entry):
    """A point made in words. It may have checks, but no formula is shown for it, and it is not counted."""

    text: str
