"""Bounds on a classifier's true error rate from its training run alone, after Gat (2003).

The public names are listed in ``__init__.pyi``. They load on first use, so that importing the package, and
``microchoice --help``, cost almost nothing.
"""

import lazy_loader

__version__ = "2.0.0"

__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
