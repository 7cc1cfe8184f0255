"""Algebra that SymPy does for a proof. What it returns is only a claim until the kernel has checked the step."""

from collections.abc import Callable, Sequence
from typing import Any

lazy import sympy

from symbolic.judge.steps import Derivation
from symbolic.terms import tree
from symbolic.terms.errors import InputError
from symbolic.terms.tree import Term, Var
lazy from symbolic.terms.sympy_bridge import Bridge


def _derived(operation: str, term: Term, positive: Sequence[Term], work: Callable[[Any, Any], Any]) -> Derivation:
    bridge = Bridge(positive)
    return Derivation(operation, term, bridge.from_sympy(work(sympy, bridge.to_sympy(term))))


def cancel(term: Term) -> Derivation:
    """Cancel common factors."""
    return _derived(
        "cancel common factors", term, (), lambda sympy, value: value.replace(lambda e: e.is_Mul, sympy.cancel)
    )


def expand_logs(term: Term, positive: Sequence[Term] = ()) -> Derivation:
    """Expand logarithms of products, quotients and powers of the `positive` terms."""
    return _derived("expand the logarithm", term, positive, lambda sympy, expression: sympy.expand_log(expression))


def collect(term: Term) -> Derivation:
    """Take constants out of sums and expectations, and give each term its own."""
    bridge = Bridge(structured=True)
    given = bridge.to_sympy(term)
    collected = sympy.factor_terms(given.expand(log=False, power_exp=False, power_base=False))
    return Derivation("collect terms", term, term if collected == given else bridge.from_sympy(collected))


def substitute(term: Term, variable: Var, value: Term, positive: Sequence[Term] = ()) -> Derivation:
    """Put a value for a variable, and simplify."""
    there = tree.substitute(term, {variable: value})
    found = _derived(f"substitute {variable}", there, positive, _tidied)
    return Derivation(found.operation, term, found.after)


def _tidied(sympy: Any, expression: Any) -> Any:
    return sympy.factor_terms(expression.replace(sympy.exp, lambda exponent: sympy.exp(sympy.cancel(exponent))))


def maximiser(term: Term, variable: Var, positive: Sequence[Term] = ()) -> Term:
    """The one positive value of the variable at which the term's derivative vanishes."""
    bridge = Bridge([variable, *positive])
    expression, unknown = bridge.to_sympy(term), bridge.to_sympy(variable)
    # At a stationary point of a product the logarithmic derivative vanishes too, and has no exponentials left.
    slope = sum(sympy.diff(factor, unknown) / factor for factor in sympy.Mul.make_args(expression))
    roots = [
        root for root in sympy.roots(sympy.numer(sympy.together(slope)), unknown) if not root.could_extract_minus_sign()
    ]
    if len(roots) != 1:
        raise InputError(f"SymPy finds no single positive {variable} at which {term} is largest")
    return bridge.from_sympy(roots[0])
