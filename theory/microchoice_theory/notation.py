"""The symbols of §3 onwards. A symbol's name is the keyword that a `Formula` takes."""

from sympy import Symbol

from microchoice_theory.terms import Classifier, Sample, Space, primitive, symbol

n = Symbol("n", integer=True, positive=True)
"""Training points."""
n_test = symbol("n_test", "n'", integer=True, positive=True)
"""n′, the test points. They are never observed."""
m = symbol("errors", "m", nonnegative=True)
"""Training errors. Real, so that formulas can be differentiated in it."""
L = symbol("log_inv_delta", "L", nonnegative=True)
"""ln(1/δ), which the code carries in place of δ."""
delta = Symbol("delta", positive=True)
"""The level of a PUB."""
delta_o = Symbol("delta_o", positive=True)
"""The level of the whole procedure."""
G = symbol("gap", "G", real=True)
"""The value of a PUB."""
j = Symbol("j", integer=True, nonnegative=True)
"""Steps taken."""
t = symbol("t", "t_j", positive=True)
"""The weight of the current step."""
t_next = symbol("t_next", "t_{j+1}", positive=True)
q = Symbol("q", positive=True)
"""The weight of one choice."""
r = symbol("rank", "r", integer=True, nonnegative=True)
"""A place in an order of precedence; 1 is the first."""
ell = symbol("alternatives", "l", positive=True)
"""The size of an alternatives set."""
ell_bar = symbol("lbar", r"\bar{l}", positive=True)
"""An upper bound on that size."""

c = Classifier("c")
c_L = Classifier("c_L")
"""The learner's output."""
classifiers = symbol("classifiers", r"\mathcal{C}", Space)
S = symbol("S", r"\mathcal{S}", Sample)
"""The training set."""
z = symbol("z", r"\mathbf{z}", Sample)
"""The train-test set."""

mu = primitive("mu", r"\mu(#1)", nonnegative=True)
mu_prime = primitive("mu_prime", r"\mu'(#1)", nonnegative=True)
G_c = primitive("G_c", r"G_{#1}(#2)", real=True)
"""G_c(c, ε) is a level-ε PUB for the fixed classifier c."""
R_P = primitive("R_P", r"\mathbf{R}_{\mathbf{P}}(#1)", nonnegative=True)
"""A classifier's true error rate."""
R_S = primitive("R_S", r"\mathbf{R}_{\mathcal{S}}(#1)", nonnegative=True)
"""Its error rate on the training set."""
R_test = primitive("R_test", r"\mathbf{R}_{\mathcal{S}'}(#1)", nonnegative=True)
"""Its error rate on the test set."""
