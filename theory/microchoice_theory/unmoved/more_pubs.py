"""The claims of the fixed-classifier PUBs that the paper does not have."""

from microchoice_theory.extensions import binomial, concentration, hypergeometric, kl

ENTRIES = (*hypergeometric.ENTRIES, *kl.ENTRIES, *binomial.ENTRIES, *concentration.ENTRIES)
