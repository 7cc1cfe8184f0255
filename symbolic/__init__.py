"""A proof checker for bandit theory and information theory.

>>> import symbolic
>>> symbolic.prove("x**2 + 1 >= 2*x").to_dict()["steps"][0]["verdict"]
'proved'
"""

lazy from symbolic.api.kl import kl
lazy from symbolic.api.prove import prove
lazy from symbolic.api.simulate import simulate
lazy from symbolic.api.verify import verify
lazy from symbolic.terms.errors import InputError

__all__ = ["InputError", "kl", "prove", "simulate", "verify"]
__version__ = "0.2.0"
