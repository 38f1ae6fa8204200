"""A PUB for any loss at any time, with a proof in Coq: the sum of the losses seldom falls below a straight line."""

from pathlib import Path

from sympy import Rational, symbols

import microchoice as mc

n, L = symbols("n L")
line = mc.pub_from_formula(Rational(1, 16) + 2 * L / n, name="line", losses=True, anytime=True)
line.coq_proof = Path(__file__).with_suffix(".v")
