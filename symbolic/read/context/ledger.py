"""What reading a document yields: the questions to check, the formulas to offer them, and what was taken as given."""

from dataclasses import dataclass, field

from symbolic.judge.results import Taken
from symbolic.judge.steps import Place
from symbolic.read.context.scope import Fact, Scope
from symbolic.read.elaborate.readings import Statement
from symbolic.read.parse.formulas import Formula
from symbolic.read.scan.outline import Block
from symbolic.read.scan.sources import Sources
from symbolic.read.scan.tokens import Token


@dataclass(eq=False)
class Frame:
    """A section, a theorem, a proof or another block."""

    block: Block
    name: str
    outer: Scope  # as it was before the block
    level: int = 0  # of a section
    informal: bool = False  # words alone mark it
    labels: list[str] = field(default_factory=list)
    title: str = ""  # of a theorem, such as "Lemma 2"
    proves: Frame | None = None
    for_proof: Scope | None = None  # of a theorem: what its proof starts from
    claims: list[list[Fact]] = field(default_factory=list)  # of a theorem: for each claim, its own conditions
    offers_before_claim: int = 0  # of a theorem: how many offers came before its last claim
    is_stated: bool = False  # of an informal theorem: its paragraph has ended


@dataclass(eq=False)
class Run:
    """A chain of relations, which a later display may continue."""

    sides: list[Formula]
    signs: list[str] = field(default_factory=list)
    questions: dict[int, Question] = field(default_factory=dict)  # by the place of the sign

    def between(self, first: int, last: int) -> Statement | None:
        """What its links say of two sides, if they all point one way."""
        signs = {"=" if sign in (":=", "=:") else sign for sign in self.signs[first:last]}
        orders = signs - {"="}
        sign = "=" if not orders else "<" if orders <= {"<", "\\le"} else ">" if orders <= {">", "\\ge"} else None
        if last == first + 1:
            sign = min(signs)
        elif sign in ("<", ">") and sign not in orders:
            sign = "\\le" if sign == "<" else "\\ge"
        return None if sign is None else Statement((self.sides[first], self.sides[last]), (sign,))


@dataclass(frozen=True, eq=False)
class Offer:
    """A formula of the document, which a step may rest on."""

    fact: Fact
    number: int  # among the offers
    sentence: int
    frames: tuple[Frame, ...]
    conditions: tuple[Fact, ...]  # the hypotheses about its symbols where it stands
    run: Run | None = None  # the chain that claims it, if it is a step
    is_reason: bool = False  # it may explain a display just before it
    labels: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Question:
    """One step, with all that it is to be read and judged by."""

    statement: Statement
    place: Place
    source: str
    scope: Scope
    frames: tuple[Frame, ...]
    sentence: int
    offers: int  # how many came before it
    run: Run | None = None
    link: int = 0  # its place in the run
    labels: list[str] = field(default_factory=list)
    cited: frozenset[str] = frozenset()  # the labels that the words around it refer to
    hints: tuple[tuple[str, Token], ...] = ()  # what `by` directives name
    caveat: str = ""  # why the words around it may not claim it for all values
    warning: str = ""  # words near it which suggest that it is not claimed exactly
    is_assumed: bool = False
    almost_surely: bool = False
    general: frozenset[str] = frozenset()  # the letters after a "for" around it

    @property
    def states(self) -> Frame | None:
        """The theorem whose statement it is part of."""
        return stated_in(self.frames)


def stated_in(frames: tuple[Frame, ...]) -> Frame | None:
    inner = next((frame for frame in reversed(frames) if frame.block in (Block.THEOREM, Block.PROOF)), None)
    return inner if inner and inner.block is Block.THEOREM else None


@dataclass
class Ledger:
    sources: Sources
    questions: list[Question] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    taken: list[Taken] = field(default_factory=list)
