"""A number that stands for all numbers, and a run of real code along each of its branches.

A comparison that the premises do not decide forks the run, so a cap or a size threshold is a branch of its own, and
needs a proof of its own. What cannot be followed, such as a call into C, fails the check.

The proofs trust the stand-ins below for Python's arithmetic, and these contracts of ``numerics``, which the
cross-checks hold: a ball encloses its value; `ball_up` and `fraction_up` are at least their argument.
"""

import builtins
import functools
import itertools
import math
import numbers
import operator
import sys
from contextlib import ExitStack
from fractions import Fraction
from types import SimpleNamespace
from unittest.mock import patch

import sympy
import z3

from microchoice.errors import InputError
from microchoice_theory.prover import Translation, proved

_MOST_BRANCHES = 2000
BALL, WIDE = "ball", "a real type wider than float"


class Branch:
    """One way through the code: the ``choices`` made at its forks, and the ``premises`` that those amount to."""

    current = None

    def __init__(self, choices, rounds):
        self.rounds, self.premises, self.forks = rounds, [], []
        self._planned, self._made, self._names = choices, [], itertools.count()
        self._translate, self._solver = Translation(), z3.Solver()
        self._solver.set("rlimit", 2_000_000)

    def number(self, name, kind=Fraction, **signs):
        """A fresh number of this Python type, of which only the sympy assumptions ``signs`` are known."""
        signs |= {"integer": True} if kind is int else {"real": True}
        return Number(sympy.Symbol(f"{name}{next(self._names)}", **signs), kind)

    def assume(self, *premises):
        for premise in map(_in_normal_form, premises):
            self.premises.append(premise)
            self._solver.add(self._translate(premise))

    def either(self, *values):
        """Each of these values, on a branch of its own."""
        if len(self._made) < len(self._planned):
            place = self._planned[len(self._made)]
        else:
            place = 0
            self.forks += ([*self._made, other] for other in range(1, len(values)))
        self._made.append(place)
        return values[place]

    def decide(self, condition):
        """True or False. A side is left out only if z3 proves that the premises exclude it."""
        condition = _in_normal_form(condition)
        if condition in (sympy.true, sympy.false):
            return bool(condition)
        holds = self._translate(condition)
        sides = {True: holds, False: z3.Not(holds)}
        possible = [
            side for side, it in sides.items() if self._solver.check(it, *self._translate.facts) != z3.unsat
        ]
        side = self.either(*possible)
        self.assume(condition if side else sympy.Not(condition))
        return side

    def resolved(self, term):
        """The term with each Min and Max decided, as the code's ``min`` and ``max`` are."""

        def chosen(part):
            least, other = part.args
            return least if self.decide(least <= other) == isinstance(part, sympy.Min) else other

        return term.replace(lambda part: isinstance(part, sympy.Min | sympy.Max), chosen)

    def prove(self, goal, what):
        goal = _in_normal_form(goal)
        assert goal == sympy.true or proved(goal, *self.premises), (
            f"{what}: no proof of {goal} where {self.premises}"
        )

    def prove_equal(self, value, term, what):
        self.prove(sympy.Eq(_in_normal_form(term_of(value) - term), 0), what)

    def prove_safe(self, value, term, what):
        """The value is at least the term; and it is the term itself if nothing rounds."""
        if not self.rounds:
            self.prove_equal(value, self.resolved(term), what)
        elif not _is_infinite(value):
            self.prove(term_of(value) >= term, what)

    def rounded(self, value, *, up):
        """A float for the value: at least it if ``up``, and else anywhere."""
        if not self.rounds:
            return Number(value.term, float)
        result = self.number("rounded", float)
        self.assume(*([result.term >= value.term] if up else []))
        return result


def on_every_branch(check, *, rounds, refusals=False):
    """Run ``check(branch)`` for each branch. The core may refuse its input there only if ``refusals`` allows."""
    waiting, finished = [[]], 0
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            if name.startswith("microchoice.core.") or name in (
                "microchoice.pubs.rate_bound",
                "microchoice.pubs.base",
            ):
                stand_ins = {
                    name: new for name, new in _STAND_INS.items() if name in vars(module) | vars(builtins)
                }
                stack.enter_context(patch.dict(vars(module), stand_ins))
        for _ in range(_MOST_BRANCHES):
            Branch.current = branch = Branch(waiting.pop(), rounds)
            try:
                check(branch)
                finished += 1
            except AssertionError:
                raise
            except Exception as error:
                if not (refusals and isinstance(error, InputError)):
                    raise AssertionError(
                        f"the code cannot be followed where {branch.premises}: {error!r}"
                    ) from error
            if not (waiting := waiting + branch.forks):
                assert finished, "every branch was refused"
                return
    raise AssertionError("the code has too many branches")


@functools.cache
def _in_normal_form(term):
    """Each logarithm is split into those of its factors. The prover then asks that each factor is positive."""
    term = sympy.sympify(term)
    term = term.replace(sympy.log, lambda x: sympy.expand_log(sympy.log(sympy.factor(x)), force=True))
    return term.replace(sympy.floor, lambda x: sympy.floor(sympy.expand(x), evaluate=False))


def term_of(value):
    return value.term if isinstance(value, Number) else sympy.Rational(*Fraction(value).as_integer_ratio())


def _is_infinite(value):
    return isinstance(value, float) and math.isinf(value)


def _kind_of(value):
    return value.kind if isinstance(value, Number) else int if isinstance(value, int) else type(value)


def _arithmetic(operation, *, reflected=False):
    def method(self, other):
        a, b = (other, self) if reflected else (self, other)
        if _is_infinite(other):
            assert operation is operator.add, "only a sum with infinity is followed"
            return other
        kinds, exact = {_kind_of(a), _kind_of(b)}, operation(term_of(a), term_of(b))
        if BALL in kinds:
            return Number(exact, BALL)
        if kinds <= {int, Fraction} and not (kinds == {int} and operation is operator.truediv):
            return Number(exact, Fraction if Fraction in kinds else int)
        return Branch.current.rounded(Number(exact, float), up=False)

    return method


def _comparison(operation, relation):
    def method(self, other):
        assert BALL not in (self.kind, _kind_of(other)), "a comparison of balls is not followed"
        if _is_infinite(other):
            return operation(0, other)
        return Branch.current.decide(relation(self.term, term_of(other)))

    return method


@numbers.Real.register
class Number:
    """A sympy ``term``, and the Python type that it stands for. Arithmetic with a float may round either way."""

    def __init__(self, term, kind):
        self.term, self.kind = sympy.sympify(term), kind

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, reflected=True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, reflected=True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, reflected=True)
    __pow__ = _arithmetic(operator.pow)
    __lt__, __le__ = _comparison(operator.lt, sympy.Lt), _comparison(operator.le, sympy.Le)
    __gt__, __ge__ = _comparison(operator.gt, sympy.Gt), _comparison(operator.ge, sympy.Ge)
    __eq__, __ne__ = _comparison(operator.eq, sympy.Eq), _comparison(operator.ne, sympy.Ne)

    def __neg__(self):
        return Number(-self.term, self.kind)

    def __bool__(self):
        return self != 0

    def __repr__(self):
        return str(self.term)

    @property
    def denominator(self):
        return Branch.current.number("denominator", int, positive=True)

    def bit_length(self):
        return Branch.current.number("bits", int, positive=True)

    def log(self):
        assert self.kind == BALL
        return Number(sympy.log(self.term), BALL)

    def log1p(self):
        return (self + 1).log()

    def upper(self):
        assert self.kind == BALL
        return Number(Branch.current.rounded(self, up=True).term, BALL)

    def fmpq(self):
        return Number(self.term, Fraction)

    def ceil(self):
        return -_floor(-self)


class AnyList:
    """A list of any ``length``. A loop over it meets one ``item``, which stands for each."""

    def __init__(self, length, item):
        self.length, self.item = length, item

    def __iter__(self):
        return iter([self.item])

    def __getitem__(self, place):
        assert isinstance(place, int), "only a single item can be taken"
        return self.item


def _floor(value):
    if _kind_of(value) is int:
        return value
    result = sympy.floor(sympy.expand(value.term), evaluate=False)
    Branch.current.assume(
        sympy.Le(result, value.term, evaluate=False), sympy.Lt(value.term - 1, result, evaluate=False)
    )
    for whole in [
        0,
        *(each for each in value.term.free_symbols if each.is_integer),
    ]:  # To z3 every number is real.
        Branch.current.assume(
            sympy.Implies(sympy.Le(whole, value.term), sympy.Le(whole, result, evaluate=False))
        )
    return Number(result, int)


def _type(real, convert):
    """A stand-in for a type, both to call and to give to ``isinstance``."""

    class Meta(type):
        def __instancecheck__(cls, value):
            return value.kind is real if isinstance(value, Number) else isinstance(value, real)

        def __call__(cls, *values):
            return convert(*values) if any(isinstance(each, Number) for each in values) else real(*values)

    return Meta(real.__name__, (), {})


def _as_float(value):
    if value.kind is float:
        return value
    nearest = Branch.current.rounded(value, up=False)
    nearest.of = value
    return nearest


def _next_up(nearest, towards):
    """The float after the one nearest to a value is above that value."""
    assert towards == math.inf
    return Branch.current.rounded(nearest.of, up=True)


def _as_int(value):
    return _floor(value) if value.kind is int or value >= 0 else -_floor(-value)


def _ball_up(value):
    assert value.kind == BALL
    branch = Branch.current
    return math.inf if branch.rounds and branch.either(False, True) else branch.rounded(value, up=True)


def _fraction_up(value):
    """It may overflow, unless the value is known to be below 1."""
    branch, value = Branch.current, Number(term_of(value), _kind_of(value))
    overflows = branch.rounds and not value.term.is_nonpositive and value >= 1 and branch.either(False, True)
    return math.inf if overflows else branch.rounded(value, up=True)


def _range(*ends):
    if not any(isinstance(end, Number) for end in ends):
        return range(*ends)
    index = Branch.current.number("index", int, nonnegative=True)
    items = AnyList(ends[0] if len(ends) == 1 else None, index)
    items.ends = ends
    return items


def _enumerate(items):
    if not isinstance(items, AnyList):
        return enumerate(items)
    return AnyList(items.length, (Branch.current.number("index", int, nonnegative=True), items.item))


def _whole(function):
    return lambda *values: Number(function(*map(term_of, values)), int)


perm = sympy.Function("perm", positive=True)
"""``math.perm``, where it is not 0."""
comb = sympy.Function("comb", positive=True)

_STAND_INS = {
    "Fraction": _type(Fraction, lambda top, bottom=1: Number(term_of(top) / term_of(bottom), Fraction)),
    "float": _type(float, _as_float),
    "int": _type(int, _as_int),
    "len": lambda items: items.length if isinstance(items, AnyList) else len(items),
    "range": _range,
    "enumerate": _enumerate,
    "ball": lambda value: Number(term_of(value), BALL),
    "ball_up": _ball_up,
    "fraction_up": _fraction_up,
    "math": SimpleNamespace(
        inf=math.inf,
        isinf=_is_infinite,
        floor=_floor,
        nextafter=_next_up,
        comb=_whole(comb),
        perm=_whole(perm),
        prod=lambda part: part.product,
    ),
}
