"""Sums, products, powers and the elementary functions."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from symbolic.read.formulas import binders, chance, integrals, letters
from symbolic.read.formulas.ellipses import filled_in
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.symbols import ABOVE, BELOW, SEPARATORS, Cursor, lone_name
from symbolic.read.tex.cleaning import formula_of
from symbolic.read.tex.nodes import COLUMN, GAP, RELATIONS, ROW, Kind, Node, Nodes, Unread, has, split, without, written
from symbolic.terms import definitions, ops
from symbolic.terms.build import Abs, Ind, ceil, e, exp, floor, log, maximum, minimum, sqrt
from symbolic.terms.limits import MAX_DIGITS, MAX_OPERATIONS
from symbolic.terms.logic import If
from symbolic.terms.sorts import INT, REAL, is_number
from symbolic.terms.tree import Num, Term, Var, substitute

_ELEMENTARY = {
    "log": log,
    "ln": log,
    "exp": exp,
    "sinh": definitions.SINH,
    "cosh": definitions.COSH,
    "tanh": definitions.TANH,
    "arctan": ops.ATAN,
    "erf": ops.ERF,
}
_BRACKETS = {"\\lvert": Abs, "\\lfloor": floor, "\\lceil": ceil}
_STARTS_FACTOR = ("\\frac", "\\sqrt", "\\binom", "\\nabla", "\\partial", *binders.SIGNS, *integrals.SIGNS)
_WITHOUT_THEORY = ("\\otimes", "\\circ", "\\odot", "\\oplus", "\\cup", "\\cap", "\\setminus", "\\mapsto", "\\bmod")
_OTHERWISE = ("otherwise", "else", "elsewhere", "ow", "o.w.", "otherwise.", "otherwise,")


def number(reader: Reader, nodes: Nodes) -> Term:
    nodes = without(nodes, GAP)
    if len(nodes) > 4 * MAX_OPERATIONS:
        raise Unread(f"it is beyond the limit of {MAX_OPERATIONS:,} operations")
    for sign, op in (("\\wedge", minimum), ("\\vee", maximum)):
        if has(nodes, sign) and not has(nodes[1:], "+", "-"):
            return reduce(op, map(reader.number, split(nodes, sign)))
    cursor = Cursor(nodes)
    terms: list[tuple[str, Term | None]] = [("+", signed_product(reader, cursor))]
    while cursor.at_sign("+", "-"):
        sign = cursor.take().text
        terms.append((sign, None if cursor.take_sign("\\dots") else signed_product(reader, cursor)))
    if cursor.rest:
        raise Unread("cannot read", cursor.rest[0])
    known = filled_in(reader, terms, ops.SUM)
    return reduce(lambda total, item: total + item[1] if item[0] == "+" else total - item[1], known[1:], known[0][1])


def signed_product(reader: Reader, cursor: Cursor) -> Term:
    if cursor.take_sign("-"):
        term = reader.product(cursor)
        return Num(-term.value) if isinstance(term, Num) else -term
    if cursor.position == 0:
        cursor.take_sign("+")
    factors: list[tuple[str, Term | None]] = [("*", factor(reader, cursor))]
    while True:
        if cursor.take_sign("/"):
            factors.append(("/", _denominator(reader, cursor)))
            continue
        explicit = cursor.take_sign("\\cdot", "*")
        if cursor.take_sign("\\dots"):
            factors.append(("*", None))
        elif explicit or starts_factor(cursor):
            factors.append(("*", reader.product(cursor) if cursor.at_sign("-") else factor(reader, cursor)))
        else:
            break
    known = filled_in(reader, factors, ops.PRODUCT)
    result = known[0][1]
    for sign, term in known[1:]:
        result = result / term if sign == "/" else _times(reader, result, term)
    return result


def _times(reader: Reader, left: Term, right: Term) -> Term:
    """Vectors and matrices do not commute, so their product is an unknown function."""
    if _has_array(reader, left) and _has_array(reader, right) and _has_matrix(reader, left * right):
        return letters.unknown_function(reader, "product", [left, right])
    return left * right


def _has_array(reader: Reader, term: Term) -> bool:
    arrays = reader.scope.usage.arrays
    return bool(arrays) and any(variable.name in arrays or variable.name == "transpose" for variable in term.free)


def _has_matrix(reader: Reader, term: Term) -> bool:
    arrays = reader.scope.usage.arrays
    return any(v.name == "transpose" or (v.name in arrays and v.name[0].isupper()) for v in term.free)


def _denominator(reader: Reader, cursor: Cursor) -> Term:
    start = cursor.position
    result = -factor(reader, cursor) if cursor.take_sign("-") else factor(reader, cursor)
    if starts_factor(cursor) and not reader.second_reading(f"`/{written(cursor.nodes[start:][:6])}`"):
        while starts_factor(cursor):
            result *= factor(reader, cursor)
    return result


def starts_factor(cursor: Cursor) -> bool:
    node = cursor.peek()
    if node is None or node.kind is Kind.TEXT:
        return False
    return node.text in _STARTS_FACTOR if node.kind is Kind.SIGN else True


def _starts_operator(cursor: Cursor) -> bool:
    node = cursor.peek()
    return node is not None and (
        node.is_sign(*binders.SIGNS, *integrals.SIGNS)
        or (node.kind is Kind.WORD and (node.text in _ELEMENTARY or node.text in binders.WORDS))
        or chance.is_operator(node)
    )


def factor(reader: Reader, cursor: Cursor) -> Term:
    start = cursor.position
    term = _primary(reader, cursor)
    if not is_number(term.sort):
        raise Unread(f"`{written(cursor.nodes[start : cursor.position])}` is no number")
    while cursor.at_sign("!", ABOVE, BELOW, "'"):
        sign = cursor.take()
        script = () if sign.text in "!'" else cursor.take().items
        if sign.text == "!" and not cursor.at_sign("!"):
            term = definitions.FACTORIAL(term)
        elif written(script) == "+":
            term = maximum(term, 0)
        elif sign.text == ABOVE:
            term = raised(reader, term, script)
        else:
            term = reader.unknown(cursor.nodes[start : cursor.position])
    last, following = cursor.nodes[cursor.position - 1], cursor.peek()
    if (
        following
        and following.kind is Kind.DIGIT
        and last.is_group("{")
        and not last.close
        and written([last]).isdigit()
    ):
        raise Unread(f"TeX takes only one digit of `{written([last, following])}` as a script: add braces")
    return term


def raised(reader: Reader, base: Term, exponent: Nodes) -> Term:
    text, scope = written(exponent), reader.scope
    is_transposed = text == "T" and "T" not in reader.bound and not scope.knows_number("T")
    if text == "\\top" or (is_transposed and ("T" not in scope.usage.named_in_prose or _has_array(reader, base))):
        return base ** reader.number(exponent) if isinstance(base, Num) else _transposed(reader, base)
    if has(exponent, *_WITHOUT_THEORY, *SEPARATORS, "*") or any(has(n.items, *SEPARATORS) for n in exponent[:1]):
        return letters.unknown_function(reader, "raised", [base, reader.unknown(exponent)])
    power = reader.number(exponent)
    if _has_matrix(reader, base):
        return letters.unknown_function(reader, "power", [base, power])
    return exp(power) if base == e else base**power


def _transposed(reader: Reader, base: Term) -> Term:
    new = {v.name for v in base.free if isinstance(v, Var) and v.sort is not INT} - reader.scope.usage.arrays
    if len(base.free) == 1:
        reader.scope.usage.arrays |= new
    return letters.unknown_function(reader, "transpose", [base])


def _primary(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.peek() or cursor.take()
    if node.kind is Kind.DIGIT or (node.is_sign(".") and len(cursor.rest) > 1):
        return _digits(reader, cursor)
    if node.kind is Kind.GROUP:
        return _group(reader, cursor)
    if node.is_sign("\\frac"):
        return _fraction(reader, cursor)
    if node.is_sign("\\sqrt", "\\binom"):
        _, first, second = cursor.take(), cursor.take().items, reader.number(cursor.take().items)
        if node.text == "\\binom":
            return definitions.BINOMIAL(reader.number(first), second)
        return _root(second, reader.number(first)) if first else sqrt(second)
    if node.is_sign(*binders.SIGNS) or (node.kind is Kind.WORD and node.text in binders.WORDS):
        return binders.binder(reader, cursor)
    if node.is_sign(*integrals.SIGNS):
        return integrals.integral(reader, cursor)
    if node.is_sign("\\nabla", "\\partial"):
        return _unknown_operator(reader, cursor, 1)
    if node.kind is Kind.WORD and node.text in _ELEMENTARY:
        return _elementary(reader, cursor)
    if node.kind not in (Kind.LETTER, Kind.WORD, Kind.TEXT):
        raise Unread("cannot read", node)
    found = chance.operator(reader, cursor)
    return letters.letter(reader, cursor) if found is None else found


def _digits(reader: Reader, cursor: Cursor) -> Term:
    indicator = chance.indicator_written_one(reader, cursor)
    if indicator is not None:
        return indicator
    text = ""
    while (node := cursor.peek()) and (node.kind is Kind.DIGIT or (node.is_sign(".") and "." not in text)):
        text += cursor.take().text
    if len(text) > MAX_DIGITS or text == ".":
        raise Unread(f"a numeral must have between 1 and {MAX_DIGITS:,} digits")
    return Num(Fraction(text))


def _unknown_operator(reader: Reader, cursor: Cursor, length: int) -> Term:
    """A derivative, with all that it might act on."""
    start = cursor.position
    cursor.position += length
    while cursor.rest and not cursor.at_sign("+", "-"):
        cursor.take()
    return reader.unknown(cursor.nodes[start : cursor.position])


def _group(reader: Reader, cursor: Cursor) -> Term:
    start, node = cursor.position, cursor.take()
    if node.is_group("cases"):
        return _cases(reader, node)
    if node.is_group("[") and has(node.items, *RELATIONS):
        return Ind(reader.proposition(node.items))
    if node.is_group("\\lvert", "\\lVert") and (distance := chance.distance(reader, node, cursor)) is not None:
        return distance
    if node.is_group("\\lvert") and written(node.items) in reader.scope.sets:
        total = formula_of("\\sum_{i \\in} 1")
        return reader.number([*total[:2], total[2].holding([*total[2].items, *node.items]), total[3]])
    if (
        node.is_group("[")
        and cursor.at_sign(BELOW, ABOVE)
        and (ends := _between_ends(reader, node, cursor)) is not None
    ):
        return ends
    if node.is_group("\\lvert") and len(node.items) == 1 and node.items[0].text.endswith("_cal"):
        return binders.size_of(reader, written(node.items))
    if node.is_group("\\lvert") and chance.is_event(reader, node.items):
        return Abs(reader.unknown([node]))
    is_number_inside = not has(node.items, *_WITHOUT_THEORY, *SEPARATORS, *RELATIONS, ":")
    if node.is_group("(", "[", "\\{", "{", *_BRACKETS) and is_number_inside:
        inner = reader.number(node.items)
        return _BRACKETS[node.text](inner) if node.text in _BRACKETS else inner
    if cursor.at_sign(BELOW):
        cursor.position += 2
    if node.is_group("(") and cursor.at_group("(", "[", "\\{"):
        cursor.take()
    value = reader.unknown(cursor.nodes[start : cursor.position])
    return Abs(value) if node.is_group("\\lVert", "\\lvert") else value


def _between_ends(reader: Reader, node: Node, cursor: Cursor) -> Term | None:
    """`[F(x)]_a^b`, after an integral."""
    start, (below, above) = cursor.position, cursor.scripts()
    name = lone_name(split(below, "=")[0]) if has(below, "=") else reader.scope.last_integrated
    if not (below and above and name) or "\\infty" in written([*below, *above]):
        cursor.position = start
        return None
    values = []
    for end in (above, below):
        with reader.binding(name, reader.number(split(end, "=")[-1])):
            values.append(reader.number(node.items))
    return values[0] - values[1]


def _cases(reader: Reader, node: Node) -> Term:
    result: Term | None = None
    rows = [split(without(row, GAP), COLUMN) for row in split(node.items, ROW) if row]
    for cells in reversed(rows):
        value, condition = _trimmed(cells[0]), _trimmed([item for cell in cells[1:] for item in cell])
        if written(condition).lower() in _OTHERWISE and result is None:
            result = reader.number(value)
            continue
        if condition and condition[0].text.lower() in ("if", "for", "when"):
            condition = condition[1:]
        holds, term = reader.proposition(condition), reader.number(value)
        result = letters.partial(term, holds) if result is None else If(holds, term, result)
    if result is None:
        raise Unread("there is no case in", node)
    return result


def _trimmed(nodes: list[Node]) -> list[Node]:
    return _trimmed(nodes[:-1]) if nodes and nodes[-1].is_sign(",", ".", ";") else nodes


def _fraction(reader: Reader, cursor: Cursor) -> Term:
    _, above, below = cursor.rest[:3]
    if (
        (
            letters.is_differential(reader, above.items[:1], alone=True)
            and not letters.is_differential(reader, above.items)
        )
        or letters.is_differential(reader, above.items, alone=True)
    ) and letters.is_differential(reader, below.items):
        return _differentiated(reader, cursor)
    cursor.position += 3
    ratio = chance.likelihood_ratio(reader, above.items, below.items, cursor)
    return reader.number(above.items) / reader.number(below.items) if ratio is None else ratio


def _differentiated(reader: Reader, cursor: Cursor) -> Term:
    """`d/dx` acts on the product after it. Any other derivative is an unknown."""
    start, (_, above, below) = cursor.position, cursor.rest[:3]
    name = lone_name(below.items[1:])
    if len(above.items) == 1 and name is not None:
        variable, point = reader.new_variable(name, REAL), reader.number(below.items[1:])
        cursor.position += 3
        try:
            with reader.binding(name, variable):
                return substitute(letters.slope(reader.product(cursor), variable), {variable: point})
        except Unread:
            cursor.position = start
    return _unknown_operator(reader, cursor, 3)


def _elementary(reader: Reader, cursor: Cursor) -> Term:
    name = cursor.take().text
    base, power = cursor.scripts()
    if (base and name != "log") or written(power) == "-1":
        raise Unread(f"cannot read the script of `{name}`")
    if written(base) == "+" or written(power) == "+":
        return maximum(log(_argument(reader, cursor, name)), 0)
    value: Term = _ELEMENTARY[name](_argument(reader, cursor, name))
    if base:
        value /= log(reader.number(base))
    elif name == "log" and reader.scope.usage.counts_bits and reader.second_reading("the base of `log`", settled=True):
        value /= log(2)
    return value ** reader.number(power) if power else value


def _argument(reader: Reader, cursor: Cursor, name: str) -> Term:
    start = cursor.position
    question = f"`{name} {written(cursor.rest[:6])}`"
    if cursor.at_group("(", "[", "\\{"):
        inner = reader.number(cursor.take().items)
        if cursor.at_sign("!") or (
            cursor.at_sign(ABOVE) and name != "exp" and reader.second_reading(question, settled=True)
        ):
            cursor.position = start
            return reader.factor(cursor)
        return inner
    if cursor.at_sign("-"):
        raise Unread(f"it is unclear where {question} ends")
    is_closed = cursor.at_sign("\\frac") or cursor.at_group("{")
    value = reader.factor(cursor)
    if starts_factor(cursor) and not _starts_operator(cursor):
        is_coefficient = isinstance(value, Num)
        if is_coefficient != reader.second_reading(question, settled=is_closed):
            while starts_factor(cursor) and not _starts_operator(cursor):
                value *= reader.factor(cursor)
    if cursor.at_sign("/") and (value == Num(1) or reader.second_reading(question + " ", settled=True)):
        cursor.take()
        value /= reader.factor(cursor)
    return value


def _root(radicand: Term, degree: Term) -> Term:
    is_even = isinstance(degree, Num) and degree.value % 2 == 0
    return radicand ** (1 / degree) if is_even else definitions.ROOT(radicand, degree)
