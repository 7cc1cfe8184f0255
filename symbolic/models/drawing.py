"""Numbers, truths and functions of them, made from cells; and the pieces from which theories make other values."""

from collections.abc import Callable
from dataclasses import dataclass

from symbolic.models import curves, numbers
from symbolic.models.cells import ANY_REAL, ANY_WHOLE, CHANCE, Path, Span
from symbolic.models.curves import Real, sign
from symbolic.models.irrationals import Number
from symbolic.models.measures import LEBESGUE, Measure, WithDensity
from symbolic.models.model import Meanings, Model, SortMeaning, Value
from symbolic.models.numbers import HALF
from symbolic.models.recipes import from_equations, from_tangents
from symbolic.models.spelling import spelled
from symbolic.terms import sorts
from symbolic.terms.sorts import INT, PROP, REAL, Sort

LAST_INDEX = 12  # a sequence is constant from here on, so finitely many cells give all of it
SHAPE = "shape"


@dataclass(eq=False)
class Function:
    apply: Callable[[Value], Value]
    formula: Callable[[], str] | None = None  # None for a table
    factor: str = ""  # what multiplies the table

    def __call__(self, argument: Value) -> Value:
        return self.apply(argument)


def outcomes(model: Model) -> int:
    return (1, 2, 2, 2, 3, 4)[model.choice(("outcomes",), 6)]


def shares_of_one(model: Model, path: Path, count: int) -> list[Number]:
    """Chances that add up to 1. Each cell takes its share of what is left, so all are linear in each cell."""
    model.spend(count)
    shares, left = [], 1
    for position in range(count - 1):
        shares.append(left * model.read((*path, "share", position), CHANCE))
        left = left - shares[-1]
    return [*shares, left]


# Functions


def last_index(model: Model, result: Sort, path: Path) -> int:
    """Some sequences are constant. One of truths ends soon, since nothing but luck can mend it."""
    if model.choice((*path, SHAPE), 6) == 1:
        return 1
    return 3 if sorts.final(result) is PROP else LAST_INDEX


def of_integer(model: Model, result: Sort, path: Path) -> Function:
    last = last_index(model, result, path)

    def apply(index: Real) -> Value:
        if sign(index - last) >= 0 or sign(index + last) <= 0:
            index = sign(index) * last
        return model.drawn(result, (*path, curves.integer(index)))

    return Function(apply)


def _of_real(model: Model, result: Sort, path: Path) -> Function:
    kind = model.choice((*path, "kind"), 4) if result is REAL else 3
    if kind == 3:
        return Function(
            lambda x: model.drawn(
                result, (*path, "x <= 0" if sign(x) <= 0 else "x > 1" if sign(x - 1) > 0 else "0 < x <= 1")
            )
        )
    a, b, c = (model.drawn(REAL, (*path, "coefficient", n)) if n < 2 or kind == 1 else 0 for n in range(3))
    if kind == 2:
        return Function(lambda x: a * curves.exp(b * x), lambda: f"x: ({spelled(a)})*exp(({spelled(b)})*x)")
    terms = [(a, ""), (b, "*x"), (c, "*x**2")]
    return Function(
        lambda x: a + (b + c * x) * x,
        lambda: "x: " + (" + ".join(spelled(n) + text for n, text in terms if sign(n)).replace("+ -", "- ") or "0"),
    )


# Measures


@dataclass(eq=False)
class Named(WithDensity):
    name: Callable[[], str]

    def description(self) -> str:
        return self.name()


def normal(mean: Number, variance: Number) -> Measure:
    height = numbers.power(2 * numbers.pi() * variance, -HALF)
    return Named(
        LEBESGUE,
        lambda x: height * curves.exp(curves.divide((x - mean) * (x - mean), -2 * variance)),
        lambda: f"Normal({spelled(mean)}, {spelled(variance)})",
    )


# Policies


def _numbers(span: Span) -> SortMeaning:
    return SortMeaning(
        lambda model, path: model.read(path, span),
        lambda _, run: curves.unknown(run, whole=span.whole),
        lambda _, value, __: spelled(value),
    )


MEANINGS = Meanings(
    sorts={
        REAL: _numbers(ANY_REAL),
        INT: _numbers(ANY_WHOLE),
        PROP: SortMeaning(
            lambda model, path: bool(model.choice(path, 2)),
            lambda _, run: run.choose((False, True)),
            lambda _, value, __: str(value).lower(),
        ),
    },
    functions={INT: of_integer, REAL: _of_real},
    recipes={"equations": from_equations, "tangents": from_tangents},
)
"""What the evaluator knows with no theory."""
