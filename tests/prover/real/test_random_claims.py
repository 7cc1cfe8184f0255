"""Verdicts on random claims, held against mpmath, which shares nothing with the prover or the evaluator."""

import ast
import operator
from itertools import product

import mpmath
from hypothesis import example, given, settings
from hypothesis import strategies as st

import symbolic

DIGITS, TOLERANCE = 120, mpmath.mpf(10) ** -90
PLACES = ["-3", "-1", "-1/2", "-1/1000", "0", "1/1000", "1/4", "1/2", "9/10", "1", "3/2", "2", "7", "40"]
RANGES = ["{} > 0", "{} >= 0", "0 < {} < 1", "0 <= {} <= 1", "{} >= 1", "{} > -1", "-1 <= {} <= 2"]
# True for some constants and ranges and false for others, so that both verdicts are hard to reach.
SHAPES = [
    "log(1 + {a}) {r} {a} - {c}*{a}**2",
    "exp({a}) {r} 1 + {a} + {c}*{a}**2",
    "sqrt({a} + {b}) {r} {c}*(sqrt({a}) + sqrt({b}))",
    "{a}*log({a}/{b}) {r} {c}*({a} - {b})",
    "(1 + {a})**{c} {r} 1 + {c}*{a}",
    "{a} {r} {b}",
    "{a} + {c} {r} {b}",
]


def power(base, exponent):
    if base < 0 and exponent != int(exponent):
        raise ValueError
    return base**exponent


def within(function, domain):
    def checked(x):
        if not domain(x):
            raise ValueError
        return function(x)

    return checked


OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: power,
    ast.USub: operator.neg,
    "exp": mpmath.exp,
    "log": within(mpmath.log, lambda x: x > 0),
    "sqrt": within(mpmath.sqrt, lambda x: x >= 0),
    "abs": abs,
    "min": min,
    "max": max,
}
HOLDS = {
    ast.LtE: lambda gap: gap <= 0,
    ast.Lt: lambda gap: gap < 0,
    ast.GtE: lambda gap: gap >= 0,
    ast.Gt: lambda gap: gap > 0,
    ast.Eq: lambda gap: gap == 0,
}


def worth(node, point):
    match node:
        case ast.Constant(value):
            return mpmath.mpf(str(value))
        case ast.Name(name):
            return +mpmath.e if name == "e" else point[name]
        case ast.BinOp(left, op, right):
            return OPERATIONS[type(op)](worth(left, point), worth(right, point))
        case ast.UnaryOp(op, operand):
            return OPERATIONS[type(op)](worth(operand, point))
        case ast.Call(ast.Name(name), arguments):
            return OPERATIONS[name](*(worth(argument, point) for argument in arguments))
    sides = [worth(side, point) for side in (node.left, *node.comparators)]
    gaps = [mpmath.chop(a - b, TOLERANCE) for a, b in zip(sides, sides[1:], strict=False)]  # noqa: RUF007
    return all(HOLDS[type(op)](gap) for op, gap in zip(node.ops, gaps, strict=True))


def outcome(text, point):
    """A number, True or False; None where there is no value."""
    try:
        return worth(ast.parse(text, mode="eval").body, point)
    except ValueError, ZeroDivisionError:
        return None


def compound(parts):
    forms = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "min({}, {})", "max({}, {})"]
    forms += ["exp(-{})", "log({})", "log(1 + {})", "sqrt({})", "abs({})", "({}**2)"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


terms = st.recursive(st.sampled_from(["x", "y", "x", "y", "1", "2"]), compound, max_leaves=3)
claims = st.builds(
    str.format,
    st.sampled_from(SHAPES),
    a=terms,
    b=terms,
    c=st.sampled_from(["(1/3)", "(1/2)", "1", "(3/2)", "2"]),
    r=st.sampled_from(["<=", ">=", "<=", ">=", "<", ">", "=="]),
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(claims, st.sampled_from(RANGES), st.sampled_from(RANGES))
@example("log(1 + x) >= x - (1/2)*x**2", "{} >= 0", "{} > 0")
@example("log(1 + x) >= x - (1/2)*x**2", "{} > -1", "{} > 0")
@example("x*log(x/y) >= x - y", "{} >= 0", "{} > 0")
def test_every_verdict_agrees_with_an_independent_evaluation(claim, range_of_x, range_of_y):
    hypotheses = [range_of_x.format("x"), range_of_y.format("y")]
    step = symbolic.prove(claim, given=hypotheses, timeout=1).to_dict()["steps"][0]
    with mpmath.workdps(DIGITS):
        if step["verdict"] == "proved":
            for x, y in product(PLACES, repeat=2):
                point = {"x": outcome(x, {}), "y": outcome(y, {})}
                if all(outcome(hypothesis, point) for hypothesis in hypotheses):
                    assert outcome(claim, point) is True, point
        elif step["verdict"] != "open":
            point = {name: outcome(value, {}) for name, value in step["witness"].items()}
            assert all(outcome(hypothesis, point) for hypothesis in hypotheses)
            assert outcome(claim, point) is (False if step["verdict"] == "refuted" else None)
