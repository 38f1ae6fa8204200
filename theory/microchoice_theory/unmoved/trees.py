"""Claims that go beyond the paper: two bounds for decision trees. See docs/trees.md."""

from functools import partial

from sympy import And, Eq, Function, Implies, Sum, Symbol, oo

from microchoice_theory.claim import Claim
from microchoice_theory.extensions import trees
from microchoice_theory.notation import L, delta_o
from microchoice_theory.terms import P

_tree = partial(Claim, kind="extension", place="docs/trees.md")

_CERTIFY = "microchoice.certify.tree:certify_tree"
_FITTED = "microchoice.certify.fitted_tree:certify_fitted_tree"
_STEP = "microchoice.accounting.trees:tree_step"
_CONTINUOUS = "microchoice.accounting.trees:continuous_choices"
_BINNED = "microchoice.accounting.trees:binned_choices"
_IID = "The rows are independent draws from one distribution."
_GIVEN = "The classes, the columns and their types are fixed beforehand."
_WRITTEN = "The general case rests on the written proof in docs/trees.md."

_T, _kept = Symbol("T", integer=True, positive=True), Symbol("T_kept")
_risk, _bound = Function("risk", real=True), Function("B", real=True)
_SOME_TREE_FAILS = Function("max_T", real=True)(_risk(_T) - _bound(_T)) > 0
_ALL_HOLD = P(_SOME_TREE_FAILS) <= delta_o


def _weights_sum(weight: str) -> Sum:
    return Sum(Function(weight)(_T), (_T, 1, oo))


ENTRIES: tuple[Claim, ...] = (
    _tree(
        id="tree_frames",
        title="The shapes and leaf labels of the trees with s splits share t_s",
        statement=trees.FRAMES_SUM,
        assumptions=("There are Catalan(s) shapes.",),
        uses=("step_weights",),
        code=(_STEP,),
    ),
    _tree(
        id="tree_cuts",
        title="The N_v points at a node can be split in at most 2d(N_v + 1) ways",
        statement=Function("ways")(trees.N_v) <= trees.MOST_SPLITS,
        assumptions=(*trees.CONTINUOUS_SPLIT.assumptions, _WRITTEN),
        code=("microchoice.learners.tree.nodes:Branches.leaves", _CONTINUOUS),
    ),
    _tree(
        id="tree_ghosts",
        title="Charging a split for n_v + n′ points covers the N_v that reach it",
        statement=trees.GHOSTS_COVERED,
        uses=("tree_cuts",),
        code=(_CONTINUOUS,),
    ),
    _tree(
        id="tree_continuous_weights",
        title="Given the train-test set, the weights of method continuous sum to at most 1",
        statement=_weights_sum("w_z") <= 1,
        assumptions=(
            "Trees that send each point of z to the same nodes, and label the leaves alike, are one.",
            "w_z is the greatest weight that any choice of training rows gives a tree.",
            _WRITTEN,
        ),
        uses=("tree_frames", "tree_ghosts"),
        code=(_STEP, _CONTINUOUS),
    ),
    _tree(
        id="tree_binned_weights",
        title="Given the pilot, the weights of method binned sum to at most 1",
        statement=_weights_sum("w") <= 1,
        assumptions=(*trees.BINNED_SPLIT.assumptions, _WRITTEN),
        uses=("tree_frames", "pilot"),
        code=(_STEP, _BINNED, "microchoice.learners.tree.bins:pilot_cuts"),
    ),
    _tree(
        id="tree_continuous",
        title="Method continuous bounds all trees at once, however they were fitted",
        statement=Implies(Eq(L, trees.CONTINUOUS_LEVEL.expression), _ALL_HOLD),
        assumptions=(_IID, _GIVEN, *trees.CONTINUOUS_LEVEL.assumptions, _WRITTEN),
        uses=("tree_continuous_weights", "lemma_2", "corollary_1", "pub_monotone"),
        code=(_CERTIFY, _FITTED, _STEP),
    ),
    _tree(
        id="tree_binned",
        title="Method binned bounds all trees on the pilot's cuts at once",
        statement=Implies(Eq(L, trees.BINNED_LEVEL.expression), _ALL_HOLD),
        assumptions=(_IID, _GIVEN, *trees.BINNED_LEVEL.assumptions, _WRITTEN),
        uses=("tree_binned_weights", "lemma_2"),
        code=(_CERTIFY, _STEP),
    ),
    _tree(
        id="tree_pruning",
        title="Pruning keeps the least bound among the weakest-link subtrees",
        statement=Eq(_bound(_kept), Function("min_links", real=True)(_bound(_T))),
        assumptions=("That need not be the least over all subtrees. Soundness does not depend on it.",),
        uses=("tree_continuous", "tree_binned"),
        code=("microchoice.learners.tree.pruning:weakest_links", _CERTIFY),
    ),
    _tree(
        id="shortcut_splits",
        title="A tree's splits must be paid for",
        statement=And(Function("P_shortcut")(_SOME_TREE_FAILS) > delta_o, _ALL_HOLD),
        assumptions=("For labels that are coin flips.",),
        uses=("tree_continuous", "tree_binned"),
        code=(_CONTINUOUS, _BINNED),
    ),
)
