"""The command ``plan``."""

import json as json_text
from dataclasses import asdict
from typing import Annotated

from typer import Option

from microchoice import planning
from microchoice.cli import options
from microchoice.cli.output import show
from microchoice.options import DELTA


def plan(
    max_risk: Annotated[float, Option(metavar="R", help="The bound to reach, such as 0.05.")],
    expected: Annotated[float, Option(metavar="RATE", help="The true error rate that you expect.")] = 0.0,
    power: Annotated[
        float, Option(metavar="P", help="The chance of passing that you want.")
    ] = planning.POWER,
    delta: Annotated[float, Option(metavar="D", help=DELTA.help)] = DELTA.default,
    json: options.Json = False,
) -> None:
    """Say how many rows a bound needs, before you label them."""
    found = planning.plan(max_risk, expected=expected, power=power, delta=delta)
    show([json_text.dumps(asdict(found)) if json else found.summary()])
