"""`Cov(X, Y)` in documents."""

from symbolic.read.context.directives import Language
from symbolic.read.elaborate.reader import Reader, Syntax
from symbolic.read.parse.symbols import head_of
from symbolic.read.parse.tree import Kind, Node
from symbolic.terms.tree import Term
from symbolic.theories.covariance.constants import COVARIANCE
from symbolic.theories.probability.law_syntax import integrands, measure_of


def _covariance(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.APPLY or head_of(node).text not in ("Cov", "cov") or reader.look_up(node):
        return None
    pair = node.parts[1].inner
    if pair.signs != (",",):
        return None
    against, drawn, power = measure_of(reader, node.parts[0])
    value = COVARIANCE(
        against.term, *integrands(reader, against, drawn, lambda: tuple(map(reader.number, pair.operands)))
    )
    return value ** reader.number(power) if power else value


LANGUAGE = Language(Syntax(numbers=(_covariance,)))
