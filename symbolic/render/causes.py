"""A document's steps as its author wants them: those that look wrong, and one line for each cause of the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from symbolic.judge.results import Result
from symbolic.judge.steps import Edit, Step, Verdict

FINDINGS = (Verdict.ERROR, Verdict.REFUTED, Verdict.UNDEFINED, Verdict.SUSPECT)
_FEW, _MOST_CAUSES, _MOST_LINES, _WIDTH = 3, 6, 8, 100


@dataclass(frozen=True)
class Cause:
    verdict: str
    words: str
    places: Sequence[tuple[str, int]]

    def where(self, main: str) -> str:
        """The first lines, with their files where those are not the `main` one."""
        named = dict.fromkeys(
            str(line) if Path(file).name == Path(main).name else f"{Path(file).name}:{line}"
            for file, line in self.places
        )
        shown = ", ".join(list(named)[:_MOST_LINES]) + ", ..." * (len(named) > _MOST_LINES)
        return f"line {shown}" if len(named) == 1 else f"lines {shown}"


def in_full(result: Result) -> list[Step]:
    """What is wrong, then what is suspect. The other unsettled steps too, if they are few."""
    found = [step for verdict in FINDINGS for step in result.steps if step.verdict is verdict]
    rest = _rest(result)
    return found + rest if len(rest) <= _FEW else found


def _rest(result: Result) -> list[Step]:
    return [step for step in result.steps if not step.holds and step.verdict not in FINDINGS]


def causes(result: Result) -> list[Cause]:
    """For all that is not shown in full, the commonest first. Steps that passed their tests are never lumped."""
    groups: dict[tuple[Verdict, str], list[Step]] = defaultdict(list)
    rest = _rest(result)
    for step in rest if len(rest) > _FEW else ():
        groups[step.verdict, step.cause].append(step)
    ranked = sorted(
        groups, key=lambda key: (key[0] is not Verdict.CONDITIONAL, not groups[key][0].tested, -len(groups[key]))
    )
    for key in ranked[_MOST_CAUSES:] if len(ranked) > _MOST_CAUSES + 1 else ():
        groups[key[0], "other causes"] += groups.pop(key)
    found = [
        Cause(key[0], key[1], sorted((step.place.file or "", step.place.line or 0) for step in groups[key]))
        for key in dict.fromkeys((*ranked, *groups))
        if key in groups
    ]
    guessed = [(each.file, each.line) for each in result.taken if each.is_guess and each.kind != "skipped"]
    return found + [Cause("taken", "read as a definition or a hypothesis, on a guess", guessed)] * bool(guessed)


def snippet(edit: Edit) -> Iterator[str]:
    """The line with a caret under the slip, and the line as it should be.

    >>> print(*snippet(Edit("a.tex", 12, 6, "+", "-", "  = a + b")), sep="\\n")
    12 | = a + b
       |     ^ write `-` for `+`
    12 | = a - b
    """
    indent = len(edit.text) - len(edit.text.lstrip())
    start = min(edit.column, max(indent, edit.column - _WIDTH // 2) if len(edit.text) > _WIDTH else indent)

    def cut(text: str) -> str:
        return "..." * (start > indent) + text[start : start + _WIDTH].rstrip() + "..." * (len(text) > start + _WIDTH)

    caret = " " * (edit.column - start + 3 * (start > indent)) + "^" * max(len(edit.old) * bool(edit.proposed), 1)
    yield f"{edit.line} | {cut(edit.text)}"
    yield f"{' ' * len(str(edit.line))} | {caret} {edit.in_words}"
    if edit.proposed:
        yield f"{edit.line} | {cut(edit.proposed)}"
