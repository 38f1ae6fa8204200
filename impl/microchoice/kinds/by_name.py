"""One entry for both models, for callers that hold a set of options, such as the command line."""

from typing import Any

from microchoice.certificate.base import Certificate
from microchoice.errors import InputError, require_choice
from microchoice.kinds.perceptron.training import certify_perceptron
from microchoice.kinds.tree.training import certify_tree
from microchoice.methods import TRAINED_MODELS, Default

_PERCEPTRON_ONLY = ("keep", "bias", "scale", "restarts", "step_weights")


def model_options(model: str, **options: Any) -> dict[str, Any]:
    """The options that are set and that this model takes. One that would be ignored is refused."""
    require_choice("model", model, TRAINED_MODELS)
    if model == "tree":
        for name in _PERCEPTRON_ONLY:
            if options.pop(name, default := getattr(Default, name)) != default:
                raise InputError(f"the option {name!r} is for perceptrons, and has no meaning for a tree")
    return {name: value for name, value in options.items() if value is not None}


def certify_model(model: str, X: Any, y: Any, **options: Any) -> Certificate:
    options = model_options(model, **options)
    return certify_tree(X, y, **options) if model == "tree" else certify_perceptron(X, y, **options)
