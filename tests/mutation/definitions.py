"""Every small change to a definition under the graded Coq theorems, against the witnesses and the ties alone.

No proof is compiled, so a mutant that only a proof script would notice survives. Name definitions to run fewer.
A mutant that only drops or eases a premise says more than its theorem, and is not counted. The run fails unless 95%
of the others are killed.
"""

import argparse
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

from proofs_checks.coq import shape
from proofs_checks.coq.build import Development
from proofs_checks.coq.gallina import Library, applied, call_of, parts_of, printed_text, shown, with_parts
from proofs_checks.coq.tie import Reader, confirm, expected
from proofs_checks.coq.witnesses import TIES

CPU_SECONDS = 30
ASKS_LESS = "not counted: its premises ask no more than the claim, and all else is the same"
RIVALS = {
    **{
        "Rplus": "Rminus",
        "Rminus": "Rplus",
        "Rmult": "Rdiv",
        "Rdiv": "Rmult",
        "Rmin": "Rmax",
        "Rmax": "Rmin",
    },
    **{"Nat.add": "Nat.sub", "Nat.sub": "Nat.add", "Nat.mul": "Nat.add", "and": "or", "or": "and"},
    **{"Rlt": "Rgt", "Rgt": "Rlt", "Rle": "Rge", "lt": "le", "le": "lt", "true": "false", "false": "true"},
}
OF_ONE_TYPE = {
    "Rplus",
    "Rminus",
    "Rmult",
    "Rdiv",
    "Rmin",
    "Rmax",
    "sqrt",
    "ln",
    "exp",
    "S",
    "Nat.pred",
    "negb",
}
OF_ONE_TYPE |= {"Nat.add", "Nat.sub", "Nat.mul", "and", "or", "not", "app"}
"""Each can be dropped in favour of an argument."""
COMPARISONS = {"Rlt", "Rgt", "Rle"}


def _call(name, *arguments):
    return applied(("ref", name), arguments)


def changes(term, scope):
    """What may stand in the place of a term. ``scope`` has the type of each variable whose type is known."""
    name, arguments = call_of(term)
    counts = [("var", each) for each, kind in scope.items() if kind == ("type", "nat")]
    if name in RIVALS:
        yield f"as {RIVALS[name]}", _call(RIVALS[name], *arguments)
    if name in OF_ONE_TYPE and len(arguments) == 1 + (name[0] in "RNao" and name != "Nat.pred"):
        yield from ((f"only part {place}", each) for place, each in enumerate(arguments, 1))
    if name in COMPARISONS:
        left, right = arguments
        yield "left plus 1", _call(name, _call("Rplus", left, ("num", 1.0)), right)
        yield "left capped", _call(name, _call("Rmin", left, ("num", 1000.0)), right)
        if counts:
            size = _call("INR", counts[0])
            yield (
                "left plus a trifle",
                _call(name, _call("Rplus", left, _call("exp", _call("Ropp", size))), right),
            )
            roomy = _call("S", _call("S", _call("S", counts[0])))
            small = _call("le", counts[-1], _call("Nat.mul", roomy, _call("Nat.mul", roomy, roomy)))
            yield "only below a size with no number", _call("and", small, term)
    if name == "INR" and arguments:
        yield "one more", _call("INR", _call("S", *arguments))
    match term:
        case ("num", number):
            yield "plus 1", ("num", number + 1)
        case ("var", variable) if variable in scope:
            if rivals := [
                each for each, kind in scope.items() if kind == scope[variable] and each != variable
            ]:
                yield f"made {rivals[-1]}", ("var", rivals[-1])
        case ("all", variable, ("type", "nat") as kind, body) if variable != "_":
            for what, relation, number in (
                ("below 1000", "lt", 1000),
                ("at 2", "eq", 2),
                ("below 0", "lt", 0),
            ):
                premise = _call(relation, ("var", variable), ("num", number))
                yield f"only {what}", ("all", variable, kind, ("all", "_", premise, body))


def mutated(term, scope):
    """Each label, with the whole term as it becomes."""
    for what, new in changes(term, scope):
        yield f"{shown(term)[:50]}: {what}", new
    for place, (part, bound) in enumerate(parts_of(term)):
        if term[0] == "app" and place == 0 and part[0] == "ref":
            continue
        inner = {name: kind for name, kind in scope.items() if name not in bound}
        if term[0] in ("fun", "all") and bound and term[1] != "_":
            inner[term[1]] = term[2]
        for label, new in mutated(part, inner):
            places = iter(range(len(parts_of(term))))
            yield (
                label,
                with_parts(
                    term, lambda old, _, at=places, new=new, place=place: new if next(at) == place else old
                ),
            )


class OutOfTime(Exception):
    pass


def _out_of_time(*_):
    raise OutOfTime


class Trials:
    def __init__(self, library):
        self.library, self.original, self.record = library, library.body, shape.on_record()
        self.under = {tie: set(library.under(("ref", tie.theorem))) for tie in TIES}
        self.prepared, self.seconds, self.outcomes = cache(self._prepare), {}, {}
        self.used = {}
        for tie in TIES:
            self.prepared(tie)
            start, reader = time.process_time(), Reader(library)
            self.used[tie] = confirm(tie, reader, *self.prepared(tie))
            self.seconds[tie] = time.process_time() - start
            self.outcomes[tie] = reader.by_how_much.outcomes

    @staticmethod
    def _prepare(tie):
        return (worlds := list(tie.worlds())), list(expected(tie, worlds))

    def fate(self, name, term):
        self.library.body = lambda other: term if other == name else self.original(other)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            return self._fate(name)
        except AssertionError:
            return "a witness or its premises"
        except (OutOfTime, ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
            return "no value in a witness"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.library.body = self.original

    def _fate(self, name):
        if any(shape.thresholds(self.library, [name])):
            return "a cap or a threshold"
        if shape.beyond_witnesses(self.library) != self.record["definitions"]:
            return "the record of what was read"
        reader, used = Reader(self.library), dict(self.used)
        for tie in sorted((tie for tie in TIES if name in self.under[tie]), key=self.seconds.get):
            used[tie] = confirm(tie, reader, *self.prepared(tie))
        if shape.not_compared(self.library, used) != self.record["conclusions"]:
            return "the record of what was read"
        for tie in TIES:  # The others have not changed.
            for key, ways in self.outcomes[tie].items() if name not in self.under[tie] else ():
                reader.by_how_much.outcomes[key] |= ways
        is_new = shape.one_sided(reader) - self.record["one_sided"].keys()
        if is_new:
            return "a condition that goes one way"
        before, after = ([each.term for tie in TIES for each in found[tie]] for found in (self.used, used))
        return ASKS_LESS if before == after and name not in self.library.under(*after) else "survived"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="DEFINITION")
    parser.add_argument("--sample", type=int, help="try only so many mutants, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        library = Library(printed_text(Development(Path(folder))))
    names = options.names or sorted(
        filter(library.defines, library.under(*(("ref", n) for n in shape.graded())))
    )
    mutants = [(name, *each) for name in names for each in mutated(library.body(name), {})]
    print(f"{len(mutants)} mutants of {len(names)} definitions", flush=True)
    if options.sample:
        mutants = random.Random(options.seed).sample(mutants, options.sample)
    signal.signal(signal.SIGPROF, _out_of_time)
    trials, fates = Trials(library), Counter()
    for name, label, term in mutants:
        fates[fate := trials.fate(name, term)] += 1
        if fate == "survived":
            print(f"SURVIVED in {name}: {label!r}", flush=True)
    for fate, count in fates.most_common():
        print(f"{count:6}  {fate}")
    counted = len(mutants) - fates[ASKS_LESS]
    killed = counted - fates["survived"]
    print(f"{killed} of {counted} killed ({killed / counted:.1%})")
    sys.exit(killed < 0.95 * counted)


if __name__ == "__main__":
    main()
