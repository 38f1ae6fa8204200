"""The registry's links: to code, and from claim to claim."""

import graphlib
import inspect
import pkgutil


def linked_source(link):
    """The source text behind ``module:qualified.name``. Raises if that code is gone."""
    target = pkgutil.resolve_name(link)
    return inspect.getsource(getattr(target, "fget", target))


def depths(claims):
    """The length of the longest chain of uses under each claim. Raises on a cycle or a dangling name."""
    uses = {claim.id: claim.uses for claim in claims}
    depth = {}
    for name in graphlib.TopologicalSorter(uses).static_order():
        depth[name] = max((depth[used] + 1 for used in uses[name]), default=0)
    return depth
