r"""Terms as LaTeX, which needs amsmath and amssymb.

>>> from symbolic.terms.build import exp, reals, sqrt
>>> K, T = reals("K T")
>>> print(latex(exp(-T / K) / 16 * sqrt((K - 1) * T)))
\frac{e^{-T/K}}{16} \sqrt{(K - 1) T}
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.glyphs import is_inert, latex_text
from symbolic.terms.layout import Form, Level, Piece, Printer, Slot
from symbolic.terms.logic import is_app
from symbolic.terms.names import latex_name, subscripted
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import App, Notation, Num, Op, Term

_SIGNS = {
    ops.IMPLIES: r" \implies ",
    ops.OR: r" \text{ or } ",
    ops.AND: r" \text{ and } ",
    ops.EQ: " = ",
    ops.NE: r" \ne ",
    ops.LT: " < ",
    ops.LE: r" \le ",
    ops.GT: " > ",
    ops.GE: r" \ge ",
    ops.LESSSIM: r" \lesssim ",
    ops.ABSOLUTELY_CONTINUOUS: r" \ll ",
    ops.ADD: " + ",
    ops.SUB: " - ",
}
_EXTREMA = {
    "Max": r"\max",
    "Min": r"\min",
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
}


def _operator(template: str) -> Form:
    return Form(template, Level.OPERATOR, (Level.OPERATOR,))


_FORMS = {
    "brackets": Form(r"\left(#0\right)", Level.ATOM),
    "loose": Form("?_{#0}"),
    "function": Form(r"#0 \mapsto #1", Level.ANY),
    "neg": Form("-#0", Level.SIGNED, (Level.OPERATOR,)),
    "fraction": Form(r"\frac{#0}{#1}", Level.POWER),
    "small fraction": Form("#0/#1", Level.LOGARITHM, (Level.PRODUCT, Level.POWER)),
    "power": Form("#0^{#1}", Level.POWER, (Level.CALL,)),
    "short exp": Form("e^{#0}", Level.POWER),
    "exp": Form(r"\exp\left(#0\right)", Level.POWER),
    "log": Form(r"\log #0", Level.LOGARITHM, (Level.CALL,)),
    "log of a fraction": Form(r"\log #0", Level.LOGARITHM),
    "sqrt": Form(r"\sqrt{#0}", Level.POWER),
    "root": Form(r"\sqrt[{#1}]{#0}", Level.POWER),
    "abs": Form(r"\left\lvert #0 \right\rvert"),
    "floor": Form(r"\left\lfloor #0 \right\rfloor"),
    "ceil": Form(r"\left\lceil #0 \right\rceil"),
    "factorial": Form("#0!", Level.POWER, (Level.CALL,)),
    "binomial": Form(r"\binom{#0}{#1}"),
    **{name: Form(rf"\{name}\left\{{#0, #1\right\}}", Level.POWER) for name in ("min", "max")},
    **{name: Form(rf"\{name}\left(#0\right)", Level.POWER) for name in ("sinh", "cosh", "tanh")},
    "atan": Form(r"\arctan\left(#0\right)", Level.POWER),
    "gamma": Form(r"\Gamma\left(#0\right)"),
    "digamma": Form(r"\psi\left(#0\right)"),
    "polygamma": Form(r"\psi^{(#0)}\left(#1\right)"),
    "Ind": Form(r"\mathbf{1}\left\{#0\right\}"),
    "pi": Form(r"\pi", Level.ATOM),
    "e": Form("e", Level.ATOM),
    "integer": Form(r"#0 \in \mathbb{Z}", Level.RELATION),
    "whole": Form(r"#0 \in \mathbb{Z}"),
    "range": Form(r"#0 \in \{#1, \dots, #2\}"),
    "not": Form(r"\neg #0", Level.NOT, (Level.SUM,)),
    "iff": Form(r"#0 \iff #1", Level.ANY, (Level.OR, Level.OR)),
    "forall": Form(r"\forall #0 \colon #1", Level.ANY),
    "exists": Form(r"\exists #0 \colon #1", Level.ANY),
    "Sum": _operator(r"\sum_{#1=#2}^{#3} #0"),
    "Product": _operator(r"\prod_{#1=#2}^{#3} #0"),
    "Series": _operator(r"\sum_{#1=#2}^{\infty} #0"),
    **{name: _operator(sign + r"_{#2 \le #1 \le #3} #0") for name, sign in _EXTREMA.items()},
    "integral_between": _operator(r"\int_{#2}^{#3} #0 \,d#1"),
    "integral_above": _operator(r"\int_{#2}^{\infty} #0 \,d#1"),
    "integral_below": _operator(r"\int_{-\infty}^{#2} #0 \,d#1"),
    "integral against lebesgue": _operator(r"\int_{-\infty}^{\infty} #0 \,d#1"),
    "integral against counting": _operator(r"\sum_{#1=-\infty}^{\infty} #0"),
    "integral against a measure": _operator(r"\int #0 \,d#2(#1)"),
    "hidden integral": _operator(r"\int #0 \,d#2"),
    "with_density": Form(r"\mathrm{Density}_{#1 \sim #2}\left(#0\right)"),
    "lebesgue": Form(r"\mathrm{Leb}"),
    # Under a measure, the slots are its tag, the measure and the bodies.
    "integral": Form(r"\mathbb{E}_{#0}\left[#2\right]"),
    "Var": Form(r"\operatorname{Var}_{#0}\left[#2\right]"),
    "Prob": Form(r"\mathbb{P}_{#0}\left(#2\right)"),
    **dict.fromkeys(("conditional", "expectation_given"), Form(r"\mathbb{E}_{#0}\left[#2 \;\middle|\; #3\right]")),
    "finite": Form(r"#0 < \infty", Level.RELATION),
    "almost_surely": Form(r"#2 \quad #1\text{-a.s.}", Level.ANY, (Level.ANY, Level.ANY, Level.OR)),
    "almost_everywhere": Form(r"#2 \quad #1\text{-a.e.}", Level.ANY, (Level.ANY, Level.ANY, Level.OR)),
    "distribution": Form(r"\mathrm{Law}_{#0}\left(#2\right)"),
    "measure of": Form(r"#1\left(#0\right)", slots=(Level.ANY, Level.POWER)),
    "almost all": Form(r"#0 \quad \text{for } #2\text{-almost all } #1", Level.ANY, (Level.OR,)),
    "element": Form("#0(d#1)"),
    "small likelihood_ratio": Form("d#0/d#1", Level.LOGARITHM),
    "drawn": Form(r"#0 \sim #1", Level.RELATION),
    "at value": Form("#0 = #1", Level.RELATION, (Level.SUM, Level.SUM)),
    "has_density": Form(r"#0 \text{ has density } #1 \text{ against } #2", Level.RELATION, (Level.SUM, Level.SUM)),
    "likelihood_ratio": Form(r"\frac{d#0}{d#1}", Level.POWER),
    "coordinate": Form("{#0}_{#1}", slots=(Level.CALL,)),
    "product_law": _operator(r"\bigotimes_{#1=1}^{#2} #0"),
    "product_base": Form("#1^{#0}", Level.POWER, (Level.ANY, Level.CALL)),
    "NormalVector": Form(r"\mathcal{N}_{#0}\left(#1, #2\right)"),
    "det": Form(r"\det #1", Level.LOGARITHM, (Level.ANY, Level.CALL)),
    "inverse": Form("({#1}^{-1})_{#2,#3}", slots=(Level.ANY, Level.CALL)),
    "positive_definite": Form(r"#1 \succ 0", Level.RELATION, (Level.ANY, Level.SUM)),
    "mixture": Form(r"\frac{#0 + #1}{2}", Level.POWER),
    "action": Form("A_{#1}"),
    "reward": Form("X_{#0}"),
    "before": Form(r"\mathrm{past}_{#0}"),
    "choice": Form("#1_{#2}(#3)"),
    "history_law": Form("P^{#2,#3}_{#0,#1}", Level.POWER),
}
_SCRIPT = re.compile(r"[_^]\{[^{}]*\}|\\frac\{#0\}\{#1\}")
_TALL = re.compile(r"\\(?:frac|sum|prod|bigotimes|int|binom|begin|max_|min_|operatorname\*)(?![a-z])")
_SIZING = re.compile(r"\\(?:left|right)(?![A-Za-z])")
_LIGHT = (ops.ADD, ops.SUB, ops.MUL, ops.DIV, ops.NEG, ops.POW)
_MOST_LIGHT_SYMBOLS = 5


def _is_light(exponent: Term) -> bool:
    """Whether a term can be read in the small type of a superscript."""

    def symbols(term: Term) -> int:
        if is_app(term, *_LIGHT):
            return sum(map(symbols, term.args))
        return _MOST_LIGHT_SYMBOLS + 1 if isinstance(term, App) and term.args and not is_abbreviation(term) else 1

    return symbols(exponent) <= _MOST_LIGHT_SYMBOLS


def _ends_raised(text: str) -> bool:
    """Whether a further superscript would collide with one that is there."""
    flat = text
    while (shorter := re.sub(r"(?<!\\)\{(?:[^{}]|\\[{}])*(?<!\\)\}", ".", flat)) != flat:
        flat = shorter
    return re.search(r"(?:\^(?:\\[A-Za-z]+|.)|')(?:_(?:\\[A-Za-z]+|.))?$", flat) is not None


class _Latex(Printer):
    SIGNS = _SIGNS
    FORMS = _FORMS
    _small = False  # in a subscript, a superscript or a fraction

    @cached_property
    def _lookalikes(self) -> Counter[str]:
        return Counter(map(latex_name, {variable.name for variable in self._whole.free}))

    def name(self, name: str) -> Piece:
        text = latex_name(name)
        is_short_form = re.fullmatch(r"eps|lam|lamda|[A-Za-z]+[0-9]+", name) is not None
        return Piece(rf"\mathit{{{name}}}" if is_short_form and self._lookalikes[text] > 1 else text)

    def call(self, callee: Piece, subscripts: Sequence[Term], arguments: Sequence[Slot]) -> Piece:
        below = ",".join(self._in_script(index).text for index in subscripts)
        head = Piece(subscripted(self.at(callee, Level.POWER), below), callee.level)
        return self.form("measure of", Piece(self.listed(arguments)), head) if arguments else head

    def own_notation(self, op: Op, notation: Notation | None) -> str:
        if notation is not None and is_inert(notation.latex):
            return notation.latex
        if notation is not None:
            parts = re.split(r"(#\d+)", notation.plain)
            return "".join(part if at % 2 else rf"\text{{{latex_text(part)}}}" for at, part in enumerate(parts) if part)
        slots = ", ".join(f"#{position}" for position in range(len(op.parameters)))
        head = rf"\mathrm{{{op.name}}}" if re.fullmatch("[A-Za-z]+", op.name) else rf"\text{{{latex_text(op.name)}}}"
        return head + (rf"\left({slots}\right)" if slots else "")

    def tag(self, measure: Term) -> Piece:
        piece = self._in_script(measure)
        match = re.fullmatch(r"(?:P|\\mathbb\{P\})_\{(.*)\}", piece.text)
        return Piece(match[1]) if match and is_abbreviation(measure) and is_inert(match[1]) else piece

    def _in_script(self, slot: Slot) -> Piece:
        outside, self._small = self._small, True
        piece = self.piece(slot)
        self._small = outside
        return piece

    def form(self, key: str, *slots: Slot) -> Piece:
        return super().form(f"small {key}" if self._small and f"small {key}" in _FORMS else key, *slots)

    def filled(self, form: Form, slots: Sequence[Slot]) -> Piece:
        small = {int(slot) for script in _SCRIPT.findall(form.template) for slot in re.findall(r"#(\d+)", script)}
        pieces = [self._in_script(slot) if position in small else slot for position, slot in enumerate(slots)]
        text, level = super().filled(form, pieces)
        if not _TALL.search(text):
            text = _SIZING.sub("", text.replace(r"\;\middle|\;", r"\mid"))
        return Piece(text, level)

    def application(self, term: App) -> Piece:
        match term.op, term.args:
            case ops.MUL, (left, right):
                return self._product(left, right)
            case ops.DIV, sides:
                return self.form("fraction", *sides)
            case ops.POW, (base, exponent):
                below = self.piece(base)
                below = Piece(below.text, Level.POWER) if _ends_raised(below.text) else below
                return self.form("power", below, exponent)
            case ops.EXP, (exponent,):
                return self.form("short exp" if _is_light(exponent) else "exp", exponent)
            case ops.LOG, (argument,):
                inside = self.piece(argument)
                bare = inside.level is Level.POWER and inside.text.startswith(r"\frac")
                return self.form("log of a fraction" if bare else "log", inside)
            case ops.POLYGAMMA, (Num(0), argument):
                return self.form("digamma", argument)
            case ops.ITE, _:
                return self._cases(term)
        return super().application(term)

    def _product(self, left: Term, right: Term) -> Piece:
        first, second = self.piece(left), self.piece(right)
        is_quotient = is_app(right, ops.DIV, ops.LIKELIHOOD_RATIO) or (isinstance(right, Num) and "/" in second.text)
        if is_app(right, ops.MUL) or (self._small and is_quotient) or second.level < Level.OPERATOR:
            second = self.form("brackets", second)
        before = self.at(first, Level.LOGARITHM)
        runs_on = first.level is Level.LOGARITHM and not second.text.startswith((r"\log", r"\sum"))
        reads_as_numeral = re.match(r"\d|\\frac\{\d+\}\{\d+\}", second.text) or (
            isinstance(left, Num) and second.text.startswith((r"\frac", r"\mathbf{1}"))
        )
        crowded = (
            is_app(left, ops.SQRT, definitions.ROOT)
            or re.search(r"(?:\]|\\\}|\\mathrm\{\w+\})$", before)
            or second.text.startswith(r"\mathrm")
        )
        sign = r" \cdot " if runs_on or reads_as_numeral else r" \, " if crowded else " "
        return Piece(before + sign + second.text, min(second.level, Level.PRODUCT))

    def _cases(self, term: Term) -> Piece:
        rows = []
        while is_app(term, ops.ITE):
            rows.append(rf"{self.at(term.args[1])} & \text{{if }} {self.at(term.args[0])}")
            term = term.args[2]
        rows.append(rf"{self.at(term)} & \text{{otherwise}}")
        return Piece(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.SUM)


def latex(term: Term) -> str:
    return _Latex(term).text()


def sides(term: Term) -> tuple[str, str]:
    """The left side of a relation between numbers, and the rest of it. Any other statement is all left side."""
    if not is_app(term, *ops.RELATIONS, ops.LESSSIM) or not is_number(term.args[0].sort):
        return latex(term), ""
    printer = _Latex(term)
    return printer.at(term.args[0], Level.SUM), _SIGNS[term.op].lstrip() + printer.at(term.args[1], Level.SUM)


def notebook_table(rows: Iterable[tuple[str, Term | None]]) -> str:
    """Formulas with a word before each, as Jupyter displays them."""
    cells = (rf"\text{{{word}}} & \displaystyle {'' if term is None else latex(term)}" for word, term in rows)
    return r"$$\begin{array}{rl} " + r" \\ ".join(cells) + r" \end{array}$$"
