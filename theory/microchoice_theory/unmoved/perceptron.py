"""The claims of §6: the perceptron as an MCA, the weight of a choice, and the procedure."""

from microchoice_theory.extensions import pilot
from microchoice_theory.paper import s6_perceptron, s6_precedence, s6_procedure

ENTRIES = (*s6_perceptron.ENTRIES, *s6_precedence.ENTRIES, *s6_procedure.ENTRIES, *pilot.ENTRIES)
