"""Gates: limits on the bounds, past which ``certify`` exits with 1."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from microchoice.errors import InputError
from microchoice.options import Option
from microchoice.registry import GuaranteeKind, guarantee_kinds
from microchoice.render.text import percent_up

if TYPE_CHECKING:
    from microchoice.certificate.base import Certificate
    from microchoice.request import Request

_MAX_RISK = Option(
    "max_risk", None, "Exit with 1 if the bound is above R, such as 0.05.", flag_type=float, metavar="R"
)


def gate_flags() -> list[Option]:
    return [flag for flag, _ in _gates()]


def _gates() -> list[tuple[Option, GuaranteeKind | None]]:
    """Each flag, and the kind of guarantee that it is for, if that is not the error rate."""
    gates: list[tuple[Option, GuaranteeKind | None]] = [(_MAX_RISK, None)]
    for kind in guarantee_kinds():
        what, link = " or ".join(kind.words.values()), "implies" if kind.option.flag_type is bool else "needs"
        help = f"Exit with 1 if a bound on a {what} is above R. It {link} {kind.option.flag}."
        gates += [(Option(kind.gate, None, help, flag_type=float, metavar="R"), kind)] if kind.gate else []
    return gates


class Gates:
    """The limits among the flags ``given``. They are taken out of those, and the options that they imply put in."""

    def __init__(self, given: dict[str, Any]) -> None:
        self._limits: list[tuple[str, float, Mapping[str, str]]] = []
        for gate, kind in _gates():
            if (limit := given.pop(gate.name, None)) is None:
                continue
            if not 0 <= limit <= 1:
                raise InputError(f"{gate.flag} is a rate from 0 to 1, such as 0.05, not {limit}")
            if kind and kind.option.flag_type is bool:
                given[kind.option.name] = True
            elif kind and kind.option.name not in given:
                raise InputError(f"{gate.flag} needs {kind.option.flag}")
            self._limits.append((gate.flag, limit, kind.words if kind else {}))

    def require_seed(self, request: "Request") -> None:
        """For a run that draws at random."""
        if self._limits and request["seed"] is None:
            raise InputError(
                "this run draws at random, so a gate needs a fixed seed, or every rerun would be a new chance to pass. "
                f"Write down --seed {request.seed} (a fresh one), and keep it whatever the result"
            )

    def failures(self, certificate: "Certificate") -> list[str]:
        """A line for each bound that is above its limit."""
        error, *others = certificate.guarantees
        return [
            f"The bound{f' of {each.by} {each.given!r}' if each.by else ''}, {percent_up(each.bound)}, "
            f"is above {flag} {limit}."
            for flag, limit, quantities in self._limits
            for each in ([each for each in others if each.quantity in quantities] if quantities else [error])
            if each.bound > limit
        ]
