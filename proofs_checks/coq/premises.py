"""Where a claim says what each premise of its Coq theorem says. A premise that is not here fails its tie."""

import re

import sympy

from microchoice_theory import notation
from microchoice_theory.claims import CLAIMS

SYMBOLS = {
    **{name: (name,) for name in ("n", "p", "b", "a", "x", "i")},
    **{"n'": ("n_test",), "m": ("errors",), "m₁": ("errors_1",), "m₂": ("errors_2",), "μ": ("mu",)},
    **{"δ": ("delta",), "δ_o": ("delta_o",), "δ₁": ("delta_1",), "δ₂": ("delta_2",), "δ_j": ("delta_j",)},
    **{"δ_out": ("delta_out",), "ε": ("epsilon",), "t_j": ("t",), "t_next": ("t_next",), "cap": ("cap",)},
    **{"r": ("rank",), "l": ("alternatives",), "bound": ("lbar",), "u": ("untouched_rows",)},
    **{"e": ("untouched_errors",), "k": ("candidates",), "s": ("s", "restarts", "splits"), "d": ("columns",)},
    **{"C": ("C", "classes"), "N_v": ("node_points",), "n_v": ("node_rows",)},
}
"""The symbols of the claims for which a variable of Coq stands."""

GOES_WITHOUT_SAYING = {
    # A level is at most 1, and may be rounded down.
    *("δ <= 1", "δ_o <= 1", "Q2R δ <= 1", "0 <= ε", "ε <= δ", "ε <= (δ / INR k)"),
    # P is a law. That its support is finite is a part of the grade.
    *("IsLaw P", "finitely_supported P", "IsLaw coins", "IsLaw probe_law", "IsPartialLaw law"),
    "forall train, IsPartialLaw (method train)",
    # The samples have their sizes, and the members of a set are different.
    *(
        "length z = (n + n')",
        "n <= length z",
        "0 < length train",
        "0 < length test",
        "NoDup set",
        "NoDup trees",
    ),
    # What a limit means.
    *("0 < η", "ε < ε₀", "C > C₀"),
}

_PUB = "PUB without replacement"
_MONOTONE = "does not fall as (δ falls|L grows)|falls as ε grows"
_WEIGHTS = "The t_k sum to at most 1, and so does each q_c"
_STEPS = "t(_j)? .*sum to at most 1"
_MASS = "μ is a sub-probability|the weights sum to at most 1"
_LEVELS = "every level is at most 1"
WORDS = {
    "p <= 1": "true error rate is p|chance p",
    **dict.fromkeys(["0 < δ₁", "δ₁ <= δ₂", "δ₂ <= 1"], "at levels of at most 1|PUB has its level"),
    "m₁ <= m₂": "errors_1 <= errors_2",
    "forall c, forall ε, 0 < ε /\\ ε <= 1 -> Pr P (falls_short B c ε) <= ε": "level-ε PUB .* of each fixed c",
    "falling_pubs B": "G_c.ε. does not rise with ε",
    "forall c, 0 <= μ c": _MASS,
    "forall set, NoDup set -> sum set μ <= 1": _MASS,
    "forall k, 0 <= t_k A k": _WEIGHTS,
    "forall K, sum_below K (t_k A) <= 1": _WEIGHTS,
    "forall c, forall c', 0 <= q_c A c c'": _WEIGHTS,
    "forall c, sum (alternatives A c) (q_c A c) <= 1": _WEIGHTS,
    "is_mu A μ": "uses eq_2;",
    "is_mu_prime A μ'": "uses mu_prime;",
    # §5
    "each_is_a_pub wrong coins L n n' G_z δ": "for each order of z.*ForAll.P_z",
    "forall z, forall train, forall c, forall ω', is_part_of n n' train z -> In (selection L c train ω') (M_z L z c)": (
        "M_z.c. has every selection"
    ),
    "forall k, 0 < t k": "step weights t are positive",
    "forall K, sum_below K t <= 1": _STEPS,
    "is_wor_pub n n' G": f"{_PUB}|uses pub_definition;",
    "is_monotone G": _MONOTONE,
    # §6
    "length items = l": "The l alternatives",
    "errors in_training items = m": "m ≥ 1 of them are from training points",
    "1 <= m": "m ≥ 1|errors >= 1|has a training error",
    "r <= l": "r ≤ l",
    "INR l <= bound": "alternatives <= lbar",
    # §7.1
    "forall c0, map (π c0) (M c0) = seq 1 (length (M c0))": "the place of .* in the order of precedence",
    "is_mu (by_precedence train test M π c) μ": "μ and μ′ are taken with the paper's t_j and q",
    "is_mu_prime (by_precedence train test M π c) μ'": "μ and μ′ are taken with the paper's t_j and q",
    "forall j, j < i -> coupled_step wrong train test M π c R_ G δ_o j /\\ "
    "within_pub wrong train test c G j ((μ (c j) * δ_o) / 2)": "R_i is coupled to π_i.*ForAll",
    "forall j, 0 <= t j": _STEPS,
    "forall k, sum_below k t <= 1": _STEPS,
    "rounds_safely L n n' G t δ_o (ranks_late_enough n') P": "The run is that of §6.4",
    "rounds_safely L n n' G t δ_o (geometric_ranks n') P": "The run is that of §6.4",
    "never_clips n' P": "The run is that of §6.4",
    "rounds_safely L n n' G t δ_o (exact_ranks n') P": "drawn from the rank's own law",
    # §7.2
    "δ_j <= 1": _LEVELS,
    "δ_out <= 1": _LEVELS,
    "next_level t_j t_next (q n n 1) δ_j <= 1": "δ_.j.1. ≤ 1 even at the rank 1",
    "0 < τ": "t_k̄ > 0",
    "forall j, j <= cap -> τ <= ts j /\\ ts j <= 1": "1 ≥ t_0 ≥ … ≥ t_k̄",
    "ε < 1": "ε < 1",
    "m <= n": "training errors|U.m. is m/n",
    "C > 2": "C > 2",
    "scaled_output n m δ_out > C": "> C. <= P_IID",
    # Other PUBs
    "rounds_up n G G'": "or any greater",
    "is_iid_pub n G": "IID PUB|uses pub_definition;",
    "x <= 1": "x <= 1",
    "0 < μ": "0 < μ",
    "μ <= 1": "mu <= 1|μ ≤ 1",
    "is_infimum (binomial_test n) G": "p̄ is the risk bound of the binomial PUB",
    "is_infimum (hypergeometric_test n n') G": "K̄ is the largest count that the hypergeometric PUB allows",
    "passes_iid n m δ b": r"Implies\(\(b >= 1\)",
    "passes_wor n n' m δ b": r"Implies\(\(b >= 1\)",
    "confirms L n n' t δ_o (geometric_ranks n') P accepts": "The run is that of method paper or exact",
    "confirms L n n' t δ_o (exact_ranks n') P accepts": "The run is that of method paper or exact",
    "rises_to n G m δ": r"ForAll\(U\(i\) <= U\(errors\)",
    "not (passes_iid n m δ (rate_bound n G m δ))": r"U\(errors\) >= 1",
    "not (passes_wor n n' m δ (rate_bound n G m δ))": r"U\(errors\) >= 1",
    "errors wrong z = first_excluded n' m (rate_bound n G m δ)": "K of n . n′ points are errors",
    # Other methods
    "1 <= errors (wrong L c) train": "m ≥ 1",
    "iid_pubs G": "is (the bound of )?an IID PUB",
    "forall u, 1 <= u -> is_iid_pub u (G u)": "is an IID PUB",
    "forall n, 1 <= n -> is_monotone (G n)": _MONOTONE,
    "forall j, 0 <= weights j": _STEPS,
    "forall k, sum_below k weights <= 1": _STEPS,
    "forall j, 0 <= levels j /\\ levels j <= (weights j * δ)": r"log\(delta\*step_weight\(j\)\)",
    "forall i, i < s -> Pr law (run_fails i) <= (δ / INR s)": "one run has a false one with probability at most ε",
    "forall σ, In σ splits -> is_split columns σ": "σ any split",
    "NoDup (map (fun σ => sent_by σ true points) splits)": r"Size\(Union\(sent_left",
    "N_v <= (n_v + n')": "node_points <= n_test . node_rows",
    "NoDup (map (tree_pattern z) trees)": "send each point of z to the same nodes, and label the leaves alike, are one",
    "forall T, In T trees -> is_tree C (is_split columns) T": "uses tree_cuts;",
    "forall T, In T trees -> is_tree C (is_cut bins) T": "every split is one of them",
    "forall T, In T trees -> tree_size T = s": r"Eq\(splits_of\(T\), splits\)",
    "forall pilot, forall T, is_tree C (is_cut (bins pilot)) T -> 0 < levels pilot T /\\ "
    "levels pilot T <= (binned_tree_weight C (bins pilot) T * δ)": r"at the level exp\(−L\)",
    "no_group_is_empty rows_of": "A group has one row or more",
    "is_random_row Groups rows_of Q": "a random row of a new group",
    "1 <= θ": "θ ≥ 1",
    # Losses, slices and thresholds
    "2 <= n": "n ≥ 2",
    "is_loss loss": r"one distribution on \[0, 1\]",
    **dict.fromkeys(
        ["forall k, 0 <= weight k", "sum_below K weight <= 1", "forall k, 0 <= stake k /\\ stake k <= 1"],
        r"stakes c_k lie in \[0, 1\], and their weights w_k sum to at most 1",
    ),
    "is_loss_pub n B": "the bound of a PUB for a loss",
    "forall c, is_loss (loss c)": r"The loss is a fixed function of the unit, in \[0, 1\]",
    "forall c, forall x, value c x <= (a + ((b - a) * loss c x))": "the value is at most a . .b − a.·loss",
    "a <= b": "a ≤ b",
    **dict.fromkeys(["0 < (parts * δ)", "(parts * δ) <= 1"], "0 < s·δ ≤ 1"),
    "is_anytime_pub G": "It holds at every n at once",
    "pass_the_exact_test G": "never below the exact one",
    **dict.fromkeys(["0 <= ρ", "ρ <= 1"], "0 ≤ ρ ≤ 1"),
    # The ledger's checker
    "0 < Q2R δ": "δ > 0",
    "IsPartialLaw U": "The uniforms are independent",
    "forall x, 0 <= x /\\ x <= 1 -> Pr U (fun u => x <= u) <= (1 - x)": "P.U ≥ x. ≤ 1 − x",
}
"""For each other premise, a pattern that the claim's title, assumptions, uses or statement must show."""


def unread(premises, ids):
    """The premises that the claims with these ids do not have."""
    claims = [claim for claim in CLAIMS if claim.id in ids]
    said = " ".join(
        part
        for claim in claims
        for part in (
            claim.title,
            *claim.assumptions,
            *(f"uses {used};" for used in claim.uses),
            str(claim.statement),
        )
    )
    symbols = {each.name: each for each in vars(notation).values() if isinstance(each, sympy.Symbol)}
    symbols |= {each.name: each for claim in claims for each in claim.statement.free_symbols}
    declared = set(GOES_WITHOUT_SAYING)
    for variable, names in SYMBOLS.items():
        for symbol in (symbols[name] for name in names if name in symbols):
            declared |= {f"0 <= {variable}"} if symbol.is_nonnegative else set()
            declared |= {f"0 < {variable}"} if symbol.is_positive else set()
            declared |= {f"1 <= {variable}"} if symbol.is_positive and symbol.is_integer else set()
    return sorted(text for text in premises - declared if not re.search(WORDS.get(text, "(?!)"), said))
