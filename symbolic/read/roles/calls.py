"""Tell `n(1 - p)` from `f(x + 1)`. After this, a bracket that is applied to a symbol holds its arguments."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace

from symbolic.read.parse.expressions import Choices
from symbolic.read.parse.spellings import MEANS
from symbolic.read.parse.symbols import BESIDE, Symbol, bound_keys, free, head_of, lone_name, symbol_of
from symbolic.read.parse.tree import Kind, Node, infix, sign
from symbolic.read.roles.usage import Usage, is_argument_list, shape

ASYMPTOTIC = re.compile(r"(O|o|Omega|Theta|omega)(_cal)?(_tilde)?")
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "phi", "varphi", "psi", "Phi", "Psi", "ell")
_OPERATORS = (*MEANS, "P_bb", "I_bb", "N_cal")


@dataclass(frozen=True)
class Calls:
    usage: Usage
    choices: Choices
    numbers: Set[str] = frozenset()  # the shapes that are known to be numbers
    functions: Set[str] = frozenset()  # those that are known to take arguments

    def resolved(self, node: Node, bound: frozenset[str] = frozenset()) -> Node:
        r"""
        >>> from symbolic.read.parse.formulas import tree_of
        >>> Calls(Usage(), Choices()).resolved(tree_of("p(1-p)^2 f(p)")).signs
        ('', '')
        """
        if not node.parts:
            return node
        if (
            node.kind is Kind.APPLY
            and head_of(node).is_a(Kind.LETTER, "Pi")
            and (typed := self._with_typed_binder(infix(Kind.PRODUCT, "", node.parts)))
        ):
            return self.resolved(typed, bound)
        if factors := self._factors(node, bound):
            return infix(Kind.PRODUCT, "", [self.resolved(factor, bound) for factor in factors])
        if node.kind is Kind.BINDER:
            node = self._with_both_indices(node, bound)
            bound |= set(bound_keys(node))
        if node.kind is Kind.PRODUCT and (typed := self._with_typed_binder(node)):
            return self.resolved(typed, bound)
        if node.kind is Kind.PRODUCT:
            return self._product(node, bound)
        if node.kind is Kind.APPLY and node.parts[1].kind is not Kind.FENCE and self._factors(node.parts[1], bound):
            first, second = self._factors(node.parts[1], bound)
            if not self.choices.is_second(f"where `{node.written[:40]}` ends"):
                return self.resolved(
                    infix(Kind.PRODUCT, "", [replace(node, parts=(node.parts[0], first)), second]), bound
                )
        parts = tuple(self.resolved(part, bound) for part in node.parts)
        return (
            node if all(new is old for new, old in zip(parts, node.parts, strict=True)) else replace(node, parts=parts)
        )

    def _product(self, node: Node, bound: frozenset[str]) -> Node:
        parts: list[Node] = []
        for between, operand in zip((sign(""), *node.parts[1::2]), node.operands, strict=True):
            factors = self._factors(operand, bound)
            if not factors or (between.text == "/" and not self.choices.is_second(f"`/{operand.written[:40]}`")):
                parts += [between, self.resolved(operand, bound)]
            else:
                parts += [
                    between,
                    self.resolved(factors[0], bound),
                    sign("", operand),
                    self.resolved(factors[1], bound),
                ]
        return replace(node, parts=tuple(parts[1:]))

    def _with_typed_binder(self, node: Node) -> Node | None:
        r"""`\Pi_i x_i` and `\Sigma_{i=1}^n x_i` are typed for a product and a sum."""
        for place in range(0, len(node.parts) - 1, 2):
            head, rest = node.parts[place], node.parts[place + 2 :]
            if (
                head.kind is not Kind.SCRIPTS
                or not head.parts[0].is_a(Kind.LETTER, "Pi", "Sigma")
                or node.parts[place + 1].text
            ):
                continue
            body = replace(node, parts=rest) if len(rest) > 1 else rest[0]
            is_lone = head.parts[0].text == "Pi" and lone_name(head.parts[1]) in free(body) & set("ijk")
            if head.parts[1].signs == ("=",) or (
                is_lone and not self.choices.is_second(f"`{head.written}` as a product")
            ):
                binder = Node(
                    Kind.BINDER, "\\prod" if head.parts[0].text == "Pi" else "\\sum", (*head.parts[1:], body), head.at
                )
                return replace(node, parts=(*node.parts[:place], binder)) if place else binder
        return None

    def _factors(self, node: Node, bound: frozenset[str]) -> tuple[Node, ...]:
        """The symbol and the bracket, with any exponent on the bracket, if the node is their product."""
        if node.kind is Kind.SCRIPTS or node.is_a(Kind.COMMAND, "!"):
            inner = self._factors(node.parts[0], bound)
            if (
                node.kind is Kind.SCRIPTS
                and node.parts[1]
                and node.parts[0].kind is Kind.APPLY
                and symbol_of(node.parts[0].parts[0])
            ):
                is_entry = (
                    head_of(node).kind is Kind.LETTER
                    and node.parts[0].parts[0].parts
                    and node.parts[0].parts[1].inner.kind is Kind.SCRIPTS
                )
                inner = node.parts[0].parts if is_entry else inner
            return (inner[0], replace(node, parts=(inner[1], *node.parts[1:]))) if inner else ()
        if node.kind is not Kind.APPLY or node.parts[1].kind is not Kind.FENCE:
            return ()
        head, symbol = head_of(node), symbol_of(node.parts[0])
        if symbol is None or head.kind is not Kind.LETTER or (head.text in _OPERATORS and head.text != "E"):
            return ()
        return () if self._is_call(self.usage.folded(symbol), node, bound) else node.parts

    def _is_call(self, symbol: Symbol, node: Node, bound: frozenset[str]) -> bool:
        fence, key, usage = node.parts[1], shape(symbol), self.usage
        inner, is_round = fence.inner, fence.text == "()"
        is_number = key in self.numbers or symbol.key in bound or key == "e"
        if inner.kind in (Kind.LIST, Kind.SPLIT, Kind.RELATION, Kind.LOGIC, Kind.OPERATION):
            return not (is_number and fence.text == "[]" and inner.kind is Kind.RELATION)
        if is_round and (key in self.functions or symbol.name + BESIDE in self.functions):
            return True
        if symbol.name == "E" or (symbol.name == "Gamma" and is_round) or ASYMPTOTIC.fullmatch(symbol.name):
            return not is_number and (symbol.stem in ("E", "O", "o", "Gamma") or key not in usage.bare)
        question = f"`{node.written[:40]}` as a call or a product"
        if is_argument_list(inner) or (inner.signs == ("-",) and not inner.parts[0]):
            if symbol.stem in ("P", "Q") and not is_number:
                return True
            if not is_round:
                return not is_number and key not in usage.bare
            if is_number or (key in usage.bare and lone_name(inner) is None and symbol.stem not in _FUNCTION_LETTERS):
                return (key in usage.called and is_argument_list(inner) and inner.kind is not Kind.NUMERAL) != (
                    self.choices.is_second(question)
                )
            return True
        is_repeated = any(
            part.written == node.parts[0].written
            for whole in inner.walk()
            if whole.kind is not Kind.APPLY
            for part in whole.parts
        )
        if is_number or is_repeated:
            is_both = key in usage.called and is_round and not is_repeated
            return is_both and self.choices.is_second(question)
        is_likely = is_round and (symbol.stem in _FUNCTION_LETTERS or key in usage.called)
        if key in usage.bare and is_likely:
            is_shift = inner.kind is Kind.SUM and lone_name(inner.parts[0]) is not None and inner.parts[-1].text == "1"
            is_needless = inner.kind not in (Kind.SUM, Kind.COMMAND)
            is_call = (
                is_shift or is_needless or usage.called[key] > usage.bare[key] * (symbol.stem not in _FUNCTION_LETTERS)
            )
            return is_call != self.choices.is_second(question)
        return is_likely or (key not in usage.bare and self.choices.is_second(question))

    def _with_both_indices(self, binder: Node, bound: frozenset[str]) -> Node:
        """`i < j` under a sum binds `j` too, unless that has a meaning already."""
        below = binder.parts[0]
        names = [lone_name(side) for side in below.operands] if below.signs in (("<",), ("\\ne",), (">",)) else []
        if not names or not {"i", "j", "k", "l"}.issuperset(names) or names[1] in bound or names[1] in self.numbers:
            return binder
        if names[1] in self.usage.named and below.signs == ("\\ne",):
            return binder
        header = infix(Kind.SPLIT, ":", [infix(Kind.LIST, ",", below.operands), below])
        return replace(binder, parts=(header, *binder.parts[1:]))
