"""A proof checker for bandit theory and information theory.

>>> import symbolic
>>> symbolic.prove("x**2 + 1 >= 2*x").to_dict()["steps"][0]["verdict"]
'proved'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symbolic.api.kl import kl
    from symbolic.api.prove import prove
    from symbolic.api.simulate import simulate
    from symbolic.api.verify import verify
    from symbolic.terms.errors import InputError

__all__ = ["InputError", "kl", "prove", "simulate", "verify"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "terms.errors" if name == "InputError" else f"api.{name}"
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
