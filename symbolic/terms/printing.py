"""Terms as plain text. What lies within the plain syntax reads back as the same term.

>>> from symbolic.terms.build import probability, random_variable, reals
>>> P, X, (a, b) = probability("P"), random_variable("X"), reals("a b")
>>> plain(P.E((X - P.E(X)) ** 2) <= (b - a) ** 2 / 4)
'E_P[(X - E_P[X])**2] <= (b - a)**2/4'
"""

import re
from collections.abc import Sequence

from symbolic.terms import ops
from symbolic.terms.layout import Form, Level, Piece, Printer, Slot
from symbolic.terms.tree import Notation, Op, Term

_SIGNS = {
    ops.IMPLIES: " implies ",
    ops.OR: " or ",
    ops.AND: " and ",
    ops.EQ: " == ",
    ops.NE: " != ",
    ops.LT: " < ",
    ops.LE: " <= ",
    ops.GT: " > ",
    ops.GE: " >= ",
    ops.LESSSIM: " <~ ",
    ops.ABSOLUTELY_CONTINUOUS: " << ",
    ops.ADD: " + ",
    ops.SUB: " - ",
    ops.MUL: "*",
    ops.DIV: "/",
    ops.POW: "**",
}
_FORMS = {
    "brackets": Form("(#0)", Level.ATOM),
    "loose": Form("?#0", Level.ATOM),
    "function": Form("#0 -> #1", Level.ANY),
    "neg": Form("-#0", Level.SIGNED, (Level.PRODUCT,)),
    "not": Form("not #0", Level.NOT, (Level.SUM,)),
    "iff": Form("#0 iff #1", Level.ANY, (Level.OR, Level.OR)),
    "ite": Form("#1 if #0 else #2", Level.ANY, (Level.OR, Level.OR)),
    "forall": Form("for all #0: #1", Level.ANY),
    "exists": Form("there is #0: #1", Level.ANY),
    "range": Form("#0 in #1..#2", slots=(Level.ATOM, Level.PRODUCT, Level.PRODUCT)),
    "whole": Form("integer #0"),
    **{name: Form(name + "(#0, (#1, #2, #3))") for name in ("Sum", "Product", "Max", "Min", "argmax", "argmin")},
    "Series": Form("Sum(#0, (#1, #2, oo))"),
    "integral_between": Form("Integral(#0, (#1, #2, #3))"),
    "integral_above": Form("Integral(#0, (#1, #2, oo))"),
    "integral_below": Form("Integral(#0, (#1, -oo, #2))"),
    "integral against lebesgue": Form("Integral(#0, (#1, -oo, oo))"),
    "integral against counting": Form("Sum(#0, (#1, -oo, oo))"),
    "integral against a measure": Form("Integral(#0, #1 ~ #2)"),
    "hidden integral": Form("Integral(#0, #2)"),
    "with_density": Form("Density(#0, #1 ~ #2)"),
    # Under a measure, the slots are its tag, the measure and the bodies.
    "integral": Form("E_#0[#2]", slots=(Level.ATOM,)),
    "Var": Form("Var_#0[#2]", slots=(Level.ATOM,)),
    "Prob": Form("Prob_#0(#2)", slots=(Level.ATOM,)),
    **dict.fromkeys(("conditional", "expectation_given"), Form("E_#0[#2 | #3]", slots=(Level.ATOM,))),
    "finite": Form("#0 < oo", Level.RELATION),
    "almost_surely": Form("#2 almost surely under #1", Level.ANY, (Level.ANY, Level.ANY, Level.OR)),
    "almost_everywhere": Form("#2 almost everywhere for #1", Level.ANY, (Level.ANY, Level.ANY, Level.OR)),
    "distribution": Form("Law_#0(#2)", slots=(Level.ATOM,)),
    "measure of": Form("#1(#0)", slots=(Level.ANY, Level.CALL)),
    "almost all": Form("#0 for almost all #1 ~ #2", Level.ANY, (Level.OR,)),
    "element": Form("#0(d#1)"),
    "drawn": Form("#0 ~ #1", Level.RELATION),
    "at value": Form("#0 == #1", Level.RELATION, (Level.SUM, Level.SUM)),
    "has_density": Form("#0 has density #1 against #2", Level.RELATION, (Level.SUM, Level.SUM)),
    "likelihood_ratio": Form("d#0/d#1", Level.PRODUCT, (Level.CALL, Level.CALL)),
    "coordinate": Form("#0[#1]", slots=(Level.CALL,)),
    "product_law": Form("Independent(#0, (#1, 1, #2))"),
    "product_base": Form("#1**#0", Level.POWER, (Level.CALL, Level.CALL)),
    "det": Form("det(#1)"),
    "inverse": Form("inverse(#1)[#2, #3]"),
    "positive_definite": Form("#1 is positive definite in #0 dimensions", Level.RELATION, (Level.PRODUCT, Level.SUM)),
    "mixture": Form("(#0 + #1)/2", Level.PRODUCT),
    "action": Form("A[#1]"),
    "reward": Form("X[#0]"),
    "before": Form("past(#0)"),
    "choice": Form("#1[#2](#3)"),
}


class _Plain(Printer):
    SIGNS = _SIGNS
    FORMS = _FORMS

    def name(self, name: str) -> Piece:
        return Piece(name)

    def call(self, callee: Piece, subscripts: Sequence[Term], arguments: Sequence[Slot]) -> Piece:
        below = f"[{self.listed(subscripts)}]" if subscripts else ""
        beside = f"({self.listed(arguments)})" if arguments else ""
        return Piece(self.at(callee, Level.CALL) + below + beside, Level.CALL) if below or beside else callee

    def own_notation(self, op: Op, notation: Notation | None) -> str:
        slots = ", ".join(f"#{position}" for position in range(len(op.parameters)))
        if notation is not None:
            return notation.plain
        return f"{op.name}({slots})" if slots else op.name

    def tag(self, measure: Term) -> Piece:
        text = self.at(measure).removeprefix("P_")
        return Piece(text, Level.ATOM if re.fullmatch(r"\w+'*", text) else Level.CALL)


def plain(term: Term) -> str:
    return _Plain(term).text()
