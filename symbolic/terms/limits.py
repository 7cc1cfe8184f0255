"""Every limit on input. Past one, a reader refuses at once with an `InputError`. docs/limits.md lists them."""

from math import inf, lgamma, log, log10

from symbolic.terms import definitions, ops
from symbolic.terms.errors import InputError
from symbolic.terms.tree import App, Num, Term, children

MAX_CLAIM_CHARACTERS = 20_000
"""Of one claim, hypothesis or distribution."""
MAX_HYPOTHESES = 200
"""Of one claim."""
MAX_NESTING = 100
"""Brackets, calls, signs and powers inside one another."""
MAX_OPERATIONS = 1_000
"""Signs and calls in one claim."""
MAX_DIGITS = 4_000
"""Of a numeral, and of the number that a power or factorial of numerals stands for."""
MAX_EXPONENT = 10_000
"""The size of a numerical exponent. Those of powers inside one another are multiplied."""
MAX_ARMS = 1_000
"""Of a simulated bandit."""
MAX_HORIZON = 1_000_000
"""Rounds of one simulated run."""
MAX_RUNS = 1_000_000_000
"""Of one simulation."""
MAX_MEAN = 1_000
"""The size of the mean of a simulated Gaussian arm."""
MAX_DOCUMENT_BYTES = 2_000_000
"""Of a document, with its inputs and macro files."""
MAX_NOTEBOOK_BYTES = 100_000_000
"""Of a notebook with its code and pictures. Its Markdown is a document."""
MAX_INPUTS = 1_000
"""Files that one document inputs, counted each time."""
MAX_EXPANDED_TOKENS = 1_000_000
"""What the macros of one document expand to."""
MAX_AMBIGUITIES = 3
"""Of one formula, for all its readings to be checked. With more, the usual reading is a guess."""


def require_moderate(term: Term) -> None:
    """Refuse a term whose powers would take too long to work out, such as `9**9**9`."""
    _measured(term, {})


def _measured(term: Term, known: dict[Term, tuple[float | None, float]]) -> tuple[float | None, float]:
    """A bound on the digits of a term made of numerals alone, and the highest power that it takes of any part."""
    if isinstance(term, Num):
        return log10(max(abs(term.value.numerator), term.value.denominator)), 1
    if term in known:
        return known[term]
    parts = [_measured(part, known) for part in children(term)]
    sizes = [size for size, _ in parts if size is not None]
    digits = sum(sizes) if isinstance(term, App) and len(sizes) == len(parts) else None
    power = max((power for _, power in parts), default=1)
    match term:
        case App(ops.ADD | ops.SUB) if digits is not None:
            digits = max(sizes) + log10(2)
        case App(ops.POW, (base, exponent)) if parts[1][0] is not None:
            size = _at_most(exponent, parts[1][0])
            power = max(parts[1][1], parts[0][1] * max(size, 1))
            digits = None if digits is None else sizes[0] * max(size, 1)
            if power > MAX_EXPONENT and (base.free or base.loose or digits == 0):
                raise InputError(f"the exponent of {_brief(term)} is beyond the limit of {MAX_EXPONENT:,}")
        case App(ops.GAMMA | definitions.FACTORIAL, (argument,)) if digits is not None:
            digits = lgamma(min(_at_most(argument, digits), 1e9) + 1) / log(10)
    if digits is not None and digits > MAX_DIGITS and isinstance(term, App) and term.op in _GROWING:
        raise InputError(f"{_brief(term)} has more than {MAX_DIGITS:,} digits")
    known[term] = digits, power
    return digits, power


_GROWING = (ops.POW, ops.GAMMA, definitions.FACTORIAL)


def _at_most(number: Term, digits: float) -> float:
    if digits > 300:
        return inf
    return float(abs(number.value)) if isinstance(number, Num) else 10**digits


def _brief(term: Term) -> str:
    text = str(term)
    return text if len(text) <= 60 else text[:57] + "..."
