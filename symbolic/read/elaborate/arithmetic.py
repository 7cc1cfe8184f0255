"""Sums, products, powers, brackets and the elementary functions."""

from dataclasses import replace
from fractions import Fraction
from functools import reduce

from symbolic.read.elaborate.ellipses import filled_in
from symbolic.read.elaborate.letters import partial, slope, symbol_and_power
from symbolic.read.elaborate.reader import Reader, Rule, Unread
from symbolic.read.elaborate.unknown import (
    as_written,
    hole,
    opaque,
    structure,
    structured,
    unknown,
    with_generic_points,
    with_holes,
)
from symbolic.read.parse.spellings import DOTS, EVALUATED, INFINITY
from symbolic.read.parse.symbols import free, head_of, lone_name, names_in, symbol_of
from symbolic.read.parse.tree import BRACKETS, EMPTY, Kind, Node, infix
from symbolic.read.roles.calls import ASYMPTOTIC
from symbolic.read.roles.usage import BASE_QUESTION, TRANSPOSES, Base
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import abbreviation, erased
from symbolic.terms.build import Abs, Ind, ceil, e, exp, floor, log, maximum, minimum, sqrt
from symbolic.terms.inspection import as_app
from symbolic.terms.limits import MAX_DIGITS
from symbolic.terms.logic import If
from symbolic.terms.sorts import REAL, is_function
from symbolic.terms.tree import App, Notation, Num, Term, Var, substitute

_ELEMENTARY = {"log": log, "ln": log, "exp": exp, "arctan": ops.ATAN, "erf": ops.ERF}
_ELEMENTARY |= {"sinh": definitions.SINH, "cosh": definitions.COSH, "tanh": definitions.TANH}
_ROUNDINGS = {"||": Abs, "⌊⌋": floor, "⌈⌉": ceil}
_NO_NUMBER = (Kind.LIST, Kind.SPLIT, Kind.RELATION, Kind.LOGIC, Kind.EMPTY)
_OTHERWISE = ("otherwise", "else", "elsewhere", "ow", "o.w")


def _numeral(_: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.NUMERAL:
        return None
    if len(node.text) > MAX_DIGITS or len(node.text.partition("e")[2]) > 4:
        raise Unread(f"a numeral may have at most {MAX_DIGITS:,} digits")
    return Num(Fraction(node.text))


def _sum(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.SUM:
        return None
    if not {"+", "-"}.issuperset(node.signs):
        raise Unread("`\\pm` stands for two claims")
    items = list(zip(("+", *node.signs), node.operands, strict=True))
    terms = [(sign, None if part.is_sign(DOTS) else reader.number(part)) for sign, part in items[not items[0][1] :]]
    if terms[0][0] == "-" and (first := terms[0][1]) is not None:
        terms[0] = ("+", Num(-first.value) if isinstance(first, Num) else -first)
    known = filled_in(terms, ops.SUM)
    return reduce(lambda total, item: total + item[1] if item[0] == "+" else total - item[1], known[1:], known[0][1])


def _product(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.PRODUCT:
        return None
    if not {"", "/", "*", "\\cdot", "\\times"}.issuperset(node.signs):
        return structured(reader, node)
    if "*" in node.signs and not all(part.kind is Kind.NUMERAL for part in node.operands[:1]):
        reader.guess("`*` is a product")
    if any(
        a.kind is b.kind is Kind.NUMERAL and not s
        for a, s, b in zip(node.operands, node.signs, node.operands[1:], strict=False)
    ):
        raise Unread(f"two numerals stand side by side in `{node.written[:40]}`")
    if node.parts[0].kind is Kind.NUMERAL and not node.signs[0] and _is_plain_fraction(node.parts[2]):
        reader.guess(f"`{node.parts[0].text}{node.parts[2].written}` is a product, and no mixed number")
    items = zip(("*", *("/" if sign == "/" else "*" for sign in node.signs)), node.operands, strict=True)
    known = filled_in(
        [(sign, None if part.is_sign(DOTS) else reader.number(part)) for sign, part in items], ops.PRODUCT
    )
    return reduce(lambda total, item: total / item[1] if item[0] == "/" else total * item[1], known[1:], known[0][1])


def _is_plain_fraction(node: Node) -> bool:
    return node.is_a(Kind.COMMAND, "\\frac") and all(part.kind is Kind.NUMERAL for part in node.parts)


def _operation(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.OPERATION:
        return None
    if set(node.signs) not in ({"\\wedge"}, {"\\vee"}):
        return structured(reader, node)
    if any(part.kind in (Kind.SUM, Kind.PRODUCT) for part in node.operands):
        reader.guess(f"`{node.signs[0]}` binds more loosely than sums and products")
    return reduce(minimum if node.signs[0] == "\\wedge" else maximum, map(reader.number, node.operands))


def _fence(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.FENCE:
        return None
    inner = node.inner
    if node.text == "||" and inner.is_a(Kind.FENCE, "||"):
        return _norm(reader, replace(inner, text="‖‖"))
    if node.text in ("[]", "{}") and inner.kind is Kind.RELATION:
        if node.text == "{}":
            reader.guess("an event in a sum stands for its indicator")
        return Ind(reader.proposition(inner))
    if node.text == "‖‖":
        return _norm(reader, node)
    if inner.kind in _NO_NUMBER or node.text not in (*BRACKETS, "", *_ROUNDINGS):
        return structured(reader, node)
    if node.text in ("[]", "{}") and (symbol_of(inner) or inner.kind is Kind.NUMERAL):
        return structured(reader, node)  # brackets that group nothing mean something else
    if node.text == "||" and any(map(reader.known.usage.is_array, names_in(inner))):
        return _norm(reader, node)
    return _ROUNDINGS[node.text](reader.number(inner)) if node.text in _ROUNDINGS else reader.number(inner)


def _norm(reader: Reader, node: Node) -> Term:
    """All that is known of it is that it is not negative."""
    value = structured(reader, node)
    assert isinstance(value, App)
    return value.op(*value.args[:-1], Abs(value.args[-1]))


def _command(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.COMMAND:
        return None
    if node.text == "\\frac":
        found = _derivative(reader, node, EMPTY)
        return reader.number(node.parts[0]) / reader.number(node.parts[1]) if found is None else found
    if node.text == "\\binom":
        return definitions.BINOMIAL(*map(reader.number, node.parts))
    if node.text == "!":
        if node.parts[0].is_a(Kind.COMMAND, "!"):
            return opaque(reader, node)
        return definitions.FACTORIAL(reader.number(node.parts[0]))
    if node.text != "\\sqrt":
        return opaque(reader, node) if node.text == EVALUATED else structured(reader, node)
    radicand = reader.number(node.parts[1])
    if not node.parts[0]:
        return sqrt(radicand)
    degree = reader.number(node.parts[0])
    is_even = isinstance(degree, Num) and degree.value % 2 == 0
    return radicand ** (1 / degree) if is_even else definitions.ROOT(radicand, degree)


def after_differential(reader: Reader, node: Node) -> Node | None:
    """What follows the `d` of `dx`, which is nothing for a `d` alone. None if the node starts with no such `d`."""
    first = node.items(Kind.PRODUCT)[0]
    head = head_of(first)
    if head.is_sign("\\partial"):
        operand = first.parts[1:] if first.kind is Kind.APPLY else ()
        return infix(Kind.PRODUCT, "", [*operand, *node.items(Kind.PRODUCT)[1:]])
    is_letter = head.is_a(Kind.LETTER, "d") and "d" not in reader.bound and not reader.known.declared.get("d")
    if (
        not (head.is_a(Kind.WORD, "d") or is_letter)
        or any(node.signs)
        or (first.kind is Kind.SCRIPTS and first.parts[1])
    ):
        return None
    if first.kind is Kind.APPLY:
        return first.parts[1] if first is node else None
    return infix(Kind.PRODUCT, "", node.items(Kind.PRODUCT)[1:])


def _derivative(reader: Reader, fraction: Node, operand: Node) -> Term | None:
    """`df/dx`, or `d/dx` before an operand. It is worked out if that is a formula in `x`, and else is unknown."""
    above, below = (after_differential(reader, part) for part in fraction.parts)
    if above is None or not below:
        return None
    body, name = above or operand, lone_name(below)
    whole = infix(Kind.PRODUCT, "", [fraction, operand]) if operand else fraction
    first = fraction.parts[0].items(Kind.PRODUCT)[0]
    is_higher = (first.parts[0] if first.kind is Kind.APPLY else first).kind is Kind.SCRIPTS
    if not body or name is None or name not in free(body) or is_higher:
        return opaque(reader, whole)
    along, at = Var(f"{name}°"), reader.number(below)
    with reader.binding({name: along}):
        value = reader.number(body)
    if not any(is_function(variable.sort) for variable in erased(value).free):
        if any(variable != along and not reader.known.declared.get(variable.name) for variable in value.free):
            reader.guess(f"the other symbols do not depend on `{below.written}`")
        try:
            return substitute(slope(value, along), {along: at})
        except Unread:
            pass
    reader.unknowns.add(along)
    reader.guess(f"the derivative in `{below.written}` exists")
    return unknown(
        reader,
        infix(
            Kind.PRODUCT,
            "",
            [
                Node(Kind.SIGN, f"\\partial_{{{below.written}}}"),
                Node(Kind.FENCE, "()", (infix(Kind.LIST, ";", [hole(0), hole(1)]),)),
            ],
        ),
        [value, at],
    )


def _differentiated(reader: Reader, node: Node) -> Term | None:
    """`d/dx` acts on the factors after it."""
    for position, part in enumerate(node.parts[:-1] if node.kind is Kind.PRODUCT else ()):
        if part.is_a(Kind.COMMAND, "\\frac") and after_differential(reader, part.parts[0]) is EMPTY:
            rest = node.parts[position + 2 :]
            found = _derivative(reader, part, replace(node, parts=rest) if len(rest) > 1 else rest[0])
            before = node.parts[: max(position - 1, 0)]
            if found is not None and before:
                return reader.number(replace(node, parts=before) if len(before) > 1 else before[0]) * found
            return found
    return None


def _cases(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.TABLE:
        return None
    if node.text != "cases" or any(len(row.parts) < 2 for row in node.parts) or not node.parts:
        return structured(reader, node)
    result: Term | None = None
    for row in reversed(node.parts):
        value, condition = reader.number(row.parts[0]), infix(Kind.LIST, ",", [cell for cell in row.parts[1:] if cell])
        if result is None and condition.text.lower().strip(" .,") in _OTHERWISE:
            result = value
        else:
            holds = reader.proposition(condition)
            result = partial(value, holds) if result is None else If(holds, value, result)
    return result


def _elementary(reader: Reader, node: Node) -> Term | None:
    head = head_of(node)
    if node.kind is not Kind.APPLY or reader.look_up(node):
        return None
    operator, operand = node.parts
    if operator.is_a(Kind.LETTER, "Gamma") and operand.inner.kind is not Kind.LIST:
        return ops.GAMMA(reader.number(operand.inner))
    if head.kind is not Kind.WORD or head.text not in _ELEMENTARY or operator.text == "'":
        return None
    base, power = operator.parts[1:] or (EMPTY, EMPTY)
    argument = reader.number(operand.inner if operand.is_a(Kind.FENCE, *BRACKETS) else operand)
    if "+" in (base.written, power.written) and head.text in ("log", "ln"):
        return maximum(log(argument), 0)
    if (base and head.text != "log") or (power and (power.written == "- 1" or power.kind in (Kind.FENCE, Kind.SIGN))):
        return unknown(reader, replace(node, parts=(operator, Node(Kind.FENCE, "()", (hole(0),)))), [argument])
    value: Term = _ELEMENTARY[head.text](argument)
    if base:
        value /= log(reader.number(base))
    elif head.text == "log" and _is_binary(reader):
        value = abbreviation(Notation("log2(#0)", "\\log_2\\left(#0\\right)"), argument, value=value / log(2))
    return value ** reader.number(power) if power else value


def _is_binary(reader: Reader) -> bool:
    base = reader.known.usage.base
    if base is Base.NATURAL:
        return False
    if base is Base.UNCLEAR:
        reader.guess("`log` is to the base e or 2")
    return (base is Base.BINARY) != reader.choices.is_second(BASE_QUESTION, settled=base is Base.HINTED)


def _symbol(reader: Reader, node: Node) -> Term | None:
    is_call = node.kind is Kind.APPLY and node.parts[1].kind is Kind.FENCE
    is_asymptotic = is_call and ASYMPTOTIC.fullmatch(node.parts[0].text) and not reader.look_up(node)
    if is_asymptotic and not reader.known.declared.get(node.parts[0].text + "("):
        raise Unread(f"there is no theory of `{node.parts[0].written}(...)`")
    found = symbol_and_power(reader, node)
    return found and (raised(reader, found[0], found[1], node) if found[1] else found[0])


def raised(reader: Reader, base: Term, exponent: Node, whole: Node) -> Term:
    names, known = names_in(whole.parts[0]), reader.known
    is_number = exponent.text in reader.bound or exponent.text in reader.roles.seen or known.declared.get(exponent.text)
    is_array = any(map(known.usage.is_array, names))
    is_mark = exponent.written in ("T", "c", "C") and not isinstance(base, Num) and base != e
    if exponent.written == "T" and is_mark:
        is_mark = is_array or not (is_number or "T" in known.usage.named)
    elif is_mark:
        is_mark = not is_number and any(name[0].isupper() for name in names)
    if exponent.written == "+":
        return maximum(base, 0)
    if (
        is_mark
        or exponent.text == "T_sf"
        or (not free(exponent) and not any(part.kind is Kind.NUMERAL for part in exponent.walk()))
    ):
        mark = Node(Kind.SIGN, TRANSPOSES[0]) if exponent.text in ("T", "T_sf") else exponent
        return unknown(reader, Node(Kind.SCRIPTS, "", (Node(Kind.FENCE, "()", (hole(0),)), EMPTY, mark)), [base])
    if exponent.written == "T" and not is_number:
        reader.guess(f"`{whole.written[:40]}` is a power")
    if exponent.kind in _NO_NUMBER or exponent.kind is Kind.OPERATION or exponent.is_a(Kind.COMMAND, "\\otimes", "+/"):
        arguments = [base]
        return unknown(
            reader, Node(Kind.SCRIPTS, "", (hole(0), EMPTY, with_holes(reader, exponent, arguments))), arguments
        )
    power = reader.number(exponent)
    return exp(power) if base == e else base**power


def _scripted(reader: Reader, node: Node) -> Term | None:
    """Scripts on something that is no symbol."""
    if node.kind is not Kind.SCRIPTS:
        return None
    base, below, above = node.parts
    base = replace(base.inner, text="‖‖") if base.is_a(Kind.FENCE, "||") and base.inner.is_a(Kind.FENCE, "||") else base
    if base.is_a(Kind.COMMAND, EVALUATED) or (base.is_a(Kind.FENCE, "[]") and below and above):
        return _evaluated(reader, node)
    if node.text:
        return opaque(reader, node)
    if not below:
        return raised(reader, reader.number(base), above, node)
    if below.written == "+":
        value = maximum(reader.number(base), 0)
    else:
        arguments: list[Term] = []
        is_norm = base.is_a(Kind.FENCE, "‖‖", "||")
        inside = with_holes(reader, base.inner, arguments)
        shown = replace(base, parts=(inside,)) if base.kind is Kind.FENCE else Node(Kind.FENCE, "()", (inside,))
        mark = below if below.kind is Kind.NUMERAL else with_holes(reader, below, arguments)
        value = as_app(unknown(reader, Node(Kind.SCRIPTS, "", (shown, mark, EMPTY)), arguments))
        value = value.op(*value.args[:-1], Abs(value.args[-1])) if is_norm else value
    return raised(reader, value, above, node) if above else value


def _evaluated(reader: Reader, node: Node) -> Term:
    """`[F(x)]_a^b` and `F(x)|_{x = a}`."""
    (body,), below, above = node.parts[0].parts, *node.parts[1:]
    letters = sorted(name for name in free(body) - free(below) - free(above) if name in tuple("stuvxyz"))
    name = lone_name(below.parts[0]) if below.signs == ("=",) else letters[0] if len(letters) == 1 and above else None
    if name is None or name not in free(body) or any(part.is_sign(INFINITY) for part in node.walk()):
        return opaque(reader, node)
    if below.signs != ("=",):
        reader.guess(f"the ends of `{node.written[:40]}` are values of `{name}`")
    values = []
    for end in filter(None, (above, below)):
        with reader.binding({name: reader.number(end.items(Kind.RELATION)[-1])}):
            values.append(reader.number(body))
    return values[0] - values[1] if above else values[0]


def _without_theory(reader: Reader, node: Node) -> Term | None:
    if node.kind is Kind.BINDER and node.text not in ("\\forall", "\\exists"):
        return with_generic_points(reader, node)
    if node.kind is Kind.TEXT or node.is_sign("\\emptyset"):
        return opaque(reader, node)
    if node.is_sign(INFINITY):
        raise Unread("there is no arithmetic on `\\infty`")
    if node.kind is not Kind.APPLY:
        return None
    operator, operand = node.parts
    arguments: list[Term] = []
    if head_of(operator).kind is not Kind.SIGN:
        inside = Node(
            Kind.FENCE,
            "()",
            (with_holes(reader, operand.inner if operand.is_a(Kind.FENCE, *BRACKETS) else operand, arguments),),
        )
        return unknown(reader, replace(node, parts=(as_written(reader, operator, arguments), inside)), arguments, REAL)
    call = operand.parts[0] if operand.kind is Kind.SCRIPTS else operand
    if call.kind is not Kind.APPLY or not symbol_of(call.parts[0]):
        return opaque(reader, node)
    # A gradient is a function of its own: its value at a point does not follow from the function's value there.
    named = replace(
        call, parts=(as_written(reader, call.parts[0], arguments), structure(reader, call.parts[1], arguments))
    )
    form = replace(node, parts=(as_written(reader, operator, arguments), named))
    value = unknown(reader, form, arguments, varies=bool(reader.means))
    return (
        value
        if call is operand
        else raised(reader, value, operand.parts[2], operand)
        if not operand.parts[1]
        else opaque(reader, node)
    )


NUMBERS: tuple[Rule, ...] = (
    *(_numeral, _sum, _differentiated, _product, _fence, _command, _elementary, _symbol, _scripted),
    *(_operation, _cases, _without_theory),
)
