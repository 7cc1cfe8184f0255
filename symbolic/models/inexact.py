"""Terms as functions of a point, in rounded arithmetic. They steer a search or estimate a number, and prove nothing."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from symbolic.terms import definitions, ops
from symbolic.terms.defining import unfolded
from symbolic.terms.inspection import is_arithmetic
from symbolic.terms.memory import memo
from symbolic.terms.tree import App, Num, Op, Term

type Code = Callable[[Any], Any]
"""From a point to a value. It raises `ArithmeticError` or `ValueError` where there is none."""
FLOATS: dict[Op, Callable[..., Any]] = {
    ops.ADD: operator.add,
    ops.SUB: operator.sub,
    ops.NEG: operator.neg,
    ops.DIV: operator.truediv,
    ops.POW: math.pow,
    ops.EXP: math.exp,
    ops.LOG: math.log,
    ops.SQRT: math.sqrt,
    ops.GAMMA: math.gamma,
    ops.ERF: math.erf,
    ops.ATAN: math.atan,
    ops.FLOOR: lambda x: float(math.floor(x)),
    ops.PI: lambda: math.pi,
    ops.EQ: lambda a, b: abs(a - b) <= 1e-12 * (abs(a) + abs(b)),
    ops.NE: operator.ne,
    ops.LT: operator.lt,
    ops.LE: operator.le,
    ops.GT: operator.gt,
    ops.GE: operator.ge,
    ops.NOT: operator.not_,
    ops.TRUE: lambda: True,
    ops.FALSE: lambda: False,
    definitions.ABS: abs,
    definitions.MIN: min,
    definitions.MAX: max,
}


class Walker(ABC):
    """Compiles arithmetic and logic. A subclass says what the unknowns are worth, and may use other numbers."""

    operations: Mapping[Op, Callable[..., Any]] = FLOATS

    def __init__(self) -> None:
        self.compiled: Callable[[Term], Code] = memo(self.code)

    @abstractmethod
    def unknown(self, term: Term) -> Code: ...

    def number(self, value: Fraction) -> Any:
        return float(value)

    def code(self, term: Term) -> Code:
        if isinstance(term, Num):
            number = self.number(term.value)
            return lambda _: number
        if not isinstance(term, App) or not (is_arithmetic(term) or term.op in self.operations):
            return self.unknown(term)
        operation = self.operations.get(term.op)
        if operation is None and term.op.definition is not None:
            return self.compiled(unfolded(term))
        match [self.compiled(argument) for argument in term.args]:
            case [] if operation:
                return lambda _: operation()
            case [f] if operation:
                return lambda at: operation(f(at))
            case [f, g] if operation:
                return lambda at: operation(f(at), g(at))
            case [f, g] if term.op is ops.MUL:
                return lambda at: (first := f(at)) and first * g(at)  # 0 * log(0) is 0, as in the logic
            case [f, g] if term.op is ops.AND:
                return lambda at: f(at) and g(at)
            case [f, g] if term.op is ops.OR:
                return lambda at: f(at) or g(at)
            case [f, g] if term.op is ops.IMPLIES:
                return lambda at: not f(at) or g(at)
            case [f, g, h] if term.op is ops.ITE:
                return lambda at: g(at) if f(at) else h(at)
        return self.unknown(term)
