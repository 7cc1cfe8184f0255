"""Tables of named moves, which say what the prover tries and in what order."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum

from symbolic.kernel import Theorem
from symbolic.terms.tree import App, Op, Term


class Effort(IntEnum):
    EVIDENT = 0  # arithmetic from the facts as they stand
    SIDE = 1  # a side condition: normal forms, signs, integrability
    ROUTINE = 2  # a step: lemmas, pointwise reasoning, cases
    THOROUGH = 3  # induction, and all that the real prover has


@dataclass(frozen=True)
class Move[GoalType]:
    """One way to prove a goal. `attempt` gives the proof, or None."""

    cost: float  # from 0 to 100; cheap moves are tried first
    name: str
    attempt: Callable[[GoalType], Theorem | None]
    least: Effort = Effort.ROUTINE  # it is tried at the efforts from `least` to `most`
    most: Effort = Effort.THOROUGH
    heads: tuple[Op, ...] = ()  # the outermost constants of the goals that it is for, if not all
    when: Callable[[GoalType], bool] | None = None
    final: bool = False  # if it is tried, no later move is


class Table[GoalType]:
    """Moves in the order of their costs. The sum of two tables has the moves of both."""

    def __init__(self, *moves: Move[GoalType]) -> None:
        self.moves = sorted(moves, key=lambda move: move.cost)
        self._chosen: dict[tuple[Op | None, Effort], list[Move[GoalType]]] = {}

    def __add__(self, other: Table[GoalType]) -> Table[GoalType]:
        return Table(*self.moves, *other.moves)

    def for_goal(self, statement: Term, effort: Effort) -> list[Move[GoalType]]:
        op = statement.op if isinstance(statement, App) else None
        if (op, effort) not in self._chosen:
            fitting = [move for move in self.moves if not move.heads or op in move.heads]
            self._chosen[op, effort] = [move for move in fitting if move.least <= effort <= move.most]
        return self._chosen[op, effort]


class ByHead[Entry]:
    """What to do with a term, by its outermost constant. The sum of two tables has the entries of both, in order."""

    def __init__(self, entries: Mapping[Op, Entry] | None = None) -> None:
        self._entries: dict[Op, tuple[Entry, ...]] = {op: (entry,) for op, entry in (entries or {}).items()}
        self.heads = frozenset(self._entries)

    def __add__(self, other: ByHead[Entry]) -> ByHead[Entry]:
        both = ByHead[Entry]()
        both.heads = self.heads | other.heads
        both._entries = {op: self[op] + other[op] for op in both.heads}
        return both

    def __getitem__(self, op: Op) -> tuple[Entry, ...]:
        return self._entries.get(op, ())
