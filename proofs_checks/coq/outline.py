"""A statement taken apart: each of its conclusions, with the variables and the premises that stand before it."""

from dataclasses import dataclass, replace

from proofs_checks.coq.gallina import applied, call_of, is_type, reduced, shown, with_parts

KEPT_WHOLE = {"is_infimum", "is_random_row"}
"""These say what a variable is, and are not taken apart."""


@dataclass(frozen=True)
class Conclusion:
    term: tuple
    variables: tuple = ()
    """Their names. That of a variable which is only said to exist starts with ∃."""
    types: tuple = ()
    premises: tuple = ()

    def __str__(self):
        return shown(self.term)


def conclusions(library, name):
    assert library.defines(name), f"statements/ does not define {name}"
    return list(_conclusions(library, Conclusion(library.body(name))))


def _conclusions(library, so_far):
    term = reduced(so_far.term)
    name, arguments = call_of(term)
    if term[0] == "all":
        _, variable, kind, body = term
        if variable == "_":
            more = {"premises": (*so_far.premises, *conjuncts(library, kind))}
        elif kind == ("type", "Type"):
            more = {"types": (*so_far.types, variable)}
        else:
            assert is_type(kind), f"the variable {variable} hides the premise {shown(kind)}"
            more = {"variables": (*so_far.variables, variable)}
        yield from _conclusions(library, replace(so_far, term=body, **more))
    elif name == "ex" and arguments[0][0] == "fun":
        _, variable, _, body = arguments[0]
        yield from _conclusions(
            library, replace(so_far, term=body, variables=(*so_far.variables, f"∃{variable}"))
        )
    elif name == "and":
        for part in arguments:
            yield from _conclusions(library, replace(so_far, term=part))
    elif library.defines(name) and name not in KEPT_WHOLE:
        yield from _conclusions(library, replace(so_far, term=_unfolded(library, term)))
    else:
        yield replace(so_far, term=with_parts(term, lambda part, _: reduced(part)))


def conjuncts(library, premise):
    """A name is written out if it stands for a conjunction, so that no premise can hide in one."""
    name, arguments = call_of(premise := reduced(premise))
    if name == "and":
        return [each for part in arguments for each in conjuncts(library, part)]
    if library.defines(name) and call_of(inside := _unfolded(library, premise))[0] == "and":
        return conjuncts(library, inside)
    return [premise]


def _unfolded(library, term):
    head, arguments = term[1:] if term[0] == "app" else (term, ())
    return reduced(applied(library.body(head[1]), arguments))
