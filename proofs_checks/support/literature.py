"""Four bounds from the literature, as a researcher would write them in a file of their own."""

import sympy as sp

import microchoice as mc

m, n, n_test, p, delta = sp.symbols("m n n_test p delta")

# The empirical Bernstein bound. The sample variance, and so the gap, is undefined at n = 1.
variance = (m / n) * (1 - m / n) * n / (n - 1)
maurer_pontil = mc.pub_from_formula(
    sp.sqrt(2 * variance * sp.log(2 / delta) / n) + 7 * sp.log(2 / delta) / (3 * (n - 1)),
    name="maurer-pontil",
    source="Maurer and Pontil (2009), Empirical Bernstein Bounds and Sample Variance Penalization",
)

# For γ ≥ 2, the count of training errors is more than γ below its mean with probability under
# exp(−2α(γ² − 1)). A count that is γ below its mean makes a gap of γ/n + γ/n′.
alpha = 1 / (n + 1) + 1 / (n_test + 1)
hush_scovel = mc.pub_from_formula(
    sp.Max(2, sp.sqrt(sp.log(1 / delta) / (2 * alpha) + 1)) * (1 / n + 1 / n_test),
    name="hush-scovel",
    source="Hush and Scovel (2005), Concentration of the Hypergeometric Distribution",
)

# The lesser of Hoeffding's tail, in its KL form, and Bentkus's.
hoeffding_bentkus = mc.pub_from_tail(
    sp.Min(sp.exp(-n * mc.bernoulli_kl(m / n, p)), sp.E * mc.binomial_tail(m, n, p)),
    name="hoeffding-bentkus",
    source="Bates, Angelopoulos, Lei, Malik and Jordan (2021), Distribution-Free, Risk-Controlling Prediction Sets",
)

# With S = 2(np − m), Hoeffding's lemma makes exp(λS − λ²n/2) a supermartingale for every λ. So is its mean over
# λ ~ N(0, 1/ρ), which is √(ρ/(n + ρ))·exp(S²/(2(n + ρ))). By Ville's inequality that ever reaches 1/δ with
# probability at most δ. Solve for S, and divide by 2n. Any ρ > 0 is valid, if it is fixed in advance.
rho = 100
normal_mixture = mc.pub_from_formula(
    sp.sqrt((n + rho) * (2 * sp.log(1 / delta) + sp.log(1 + n / rho))) / (2 * n),
    name="normal-mixture",
    source="Howard et al. (2021), Time-Uniform, Nonparametric, Nonasymptotic Confidence Sequences",
)
