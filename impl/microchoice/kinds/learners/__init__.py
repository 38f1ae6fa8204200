"""A learner written on `framework`, as a kind of classifier: with a certificate, a page and `verify`."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from microchoice import framework
from microchoice.core.methods import Method
from microchoice.core.paths import Run
from microchoice.data.dataset import as_dataset
from microchoice.errors import InputError
from microchoice.kinds.learners.certificate import LearnerCertificate, Stored, dense
from microchoice.kinds.learners.recount import LearnerRecount
from microchoice.numerics.rounding import fraction_up
from microchoice.options import KEEP, N_TEST, STEPS
from microchoice.registry import Kind
from microchoice.request import TRAINED_HERE, Request

_FORMS: dict[type, Method] = {
    framework.FiniteAlgorithm: Method("finite", "binomial", framework.certify_finite, in_paper=True),
    framework.ContinuousAlgorithm: Method(
        "continuous", "hypergeometric", framework.certify_continuous, 4, in_paper=True
    ),
    framework.MistakeDrivenAlgorithm: Method(
        "paper", "gat-wor", framework.certify_mistake_driven, 1, in_paper=True
    ),
}
_ASSUMPTION = "The learner, which is not built in, uses the training rows only where the framework allows."


def learner_kind(
    name: str,
    learner: type,
    *,
    store: Callable[[Any], Any] = lambda state: state,
    load: Callable[[Any], Any] = lambda data: data,
) -> Kind:
    """The kind, for `register`, of a learner of one of the framework's three forms.

    Parameters
    ----------
    name : str
        What ``--model`` calls it.
    learner : type
        It is called with the number of encoded columns. It then gets X as a dense matrix of floats, in which NaN is a
        missing value, and y as each row's place among the sorted classes.
    store, load : callable
        From a state to data that JSON can hold, and back.
    """
    if not (
        methods := [
            each for form, each in _FORMS.items() if isinstance(learner, type) and issubclass(learner, form)
        ]
    ):
        raise InputError(
            f"a learner must be a subclass of one of the framework's three forms, not {learner!r}"
        )

    @dataclass(frozen=True, kw_only=True, repr=False)
    class OfThisLearner(LearnerCertificate):
        stored = Stored(learner, load, store)

    def certify(X: Any, y: Any, request: Request) -> LearnerCertificate:
        request.find_columns(X, y)
        data, method = request.rows_to_certify(as_dataset(X, y)), request.method
        options = {name: request[name] for name in ("max_steps", "keep")}
        found = method.bound(
            learner(data.columns.width),
            dense(data.features),
            data.codes,
            delta=-fraction_up(-request.budget.overall),
            pub=request.pub,
            seed=request.seed,
            **options,
            **({"n_test": method.ghost_size(data.rows, request["n_test"])} if method.has_ghost else {}),
        )
        try:
            state = json.loads(json.dumps(store(found.state), allow_nan=False))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"JSON cannot hold the state of {name!r}, so give learner_kind a store: {error}"
            ) from error
        counted = OfThisLearner.stored.counted(data, state)
        if counted.total.errors != found.train_errors:
            raise InputError(f"once the state of {name!r} is stored and loaded, it predicts otherwise")
        run, assumptions = Run(found.trace, found.step), (*TRAINED_HERE, _ASSUMPTION)
        return request.issue(
            OfThisLearner, data, run, counted, assumptions=assumptions, state=state, **options
        )

    options = (STEPS, KEEP, *([N_TEST] if methods[0].has_ghost else []))
    return Kind(
        name=name,
        methods=methods[:1],
        options=options,
        certify=certify,
        certificate=OfThisLearner,
        description=f"{__name__}.certificate:LearnerDescription",
        recount=LearnerRecount,
    )
