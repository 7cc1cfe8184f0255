"""Results as lines of text. Every line passes through `printable`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from symbolic.judge.results import Result, Taken
from symbolic.judge.steps import Step, Verdict
from symbolic.render.causes import Cause, causes, in_full, snippet
from symbolic.render.details import Detail, details, findings, listed, overall, source_of, step_details
from symbolic.render.github import Annotation
from symbolic.render.statements import with_proof_definitions
from symbolic.render.text import counted, printable, short_path, tally

_GREEN, _RED, _YELLOW = 32, 31, 33
_COLOURS = {Verdict.PROVED: _GREEN, Verdict.REFUTED: _RED, Verdict.UNDEFINED: _RED, Verdict.ERROR: _RED}
_LONG_LINE = 120  # past this, a list has a line for each item
_VERDICT_WIDTH = max(map(len, Verdict))


def detail_lines(found: Iterable[Detail], indent: int = 4) -> Iterator[str]:
    for heading, content in found:
        lead = f"{' ' * indent}{heading}: "
        if len(lead) + len(str(content)) <= _LONG_LINE:
            yield printable(f"{lead}{content}")
            continue
        for is_break, parts in groupby(content.parts, lambda part: isinstance(part, str) and part == "; "):
            if not is_break:
                yield printable(lead + "".join(map(str, parts)))
                lead = " " * len(lead)


def stated(step: Step) -> str:
    label = f"({step.place.label}) " if step.place.label else ""
    return printable(label + (source_of(step) if step.statement is None else str(step.statement)))


def _taken(taken: Taken) -> str:
    how = ("skipped" if taken.kind == "skipped" else f"taken as a {taken.kind}") + ", on a guess" * taken.is_guess
    return printable(f"{short_path(taken.file)}:{taken.line}: {how}: {taken.statement}")


def annotations_of(result: Result) -> list[Annotation]:
    """Each step that needs attention, for GitHub."""
    found = []
    for step in (step for step in result.steps if not step.holds):
        message = "\n".join([stated(step), *detail_lines(step_details(step), 0)])
        place = step.edit or step.place
        found.append(Annotation(step.verdict.value, message, place.file, place.line))
    return found


@dataclass(frozen=True)
class Terminal:
    colour: bool = False
    verbose: bool = False
    explained: int | None = None  # show only the steps at this line, with all that is known of them

    def verdict(self, verdict: Verdict, width: int = 0) -> str:
        word = f"\x1b[1;{_COLOURS.get(verdict, _YELLOW)}m{verdict}\x1b[0m" if self.colour else str(verdict)
        return word + " " * (width - len(verdict))

    def result(self, result: Result, name_width: int = 0) -> str:
        """One line, and then each step that needs attention, or every step if verbose."""
        verdicts = [step.verdict for step in result.steps]
        count = counted(len(verdicts), "step") if set(verdicts) == {Verdict.PROVED} else tally(verdicts)
        about = printable(f"{short_path(result.name):{name_width}}  " + ", ".join(filter(None, (result.title, count))))
        lines = [f"{self.verdict(overall(result), _VERDICT_WIDTH - 2)} {about}"]
        if self.verbose and result.conclusion is not None:
            if result.summary:
                lines.append(printable(f"    {result.summary}"))
            lines += detail_lines(with_proof_definitions(result))
        if self.explained is not None:
            return "\n".join([*lines, *self._explanation(result)])
        if result.is_document and not self.verbose:
            lines += [line for step in in_full(result) for line in self._placed(step)]
            lines += [self._cause(cause, result.name) for cause in causes(result)]
        for step in result.steps if self.verbose or not result.is_document else ():
            if not step.holds or (self.verbose and step.source):
                lines += self._placed(step)
            elif self.verbose:
                lines += [f"  {self.verdict(step.verdict)} {stated(step)}", *detail_lines(details(step), 6)]
        lines += map(_taken, result.taken if self.verbose else ())
        lines += [printable(f"note: {note}") for note in result.notes]
        return "\n".join(lines) + ("\n" if self.verbose else "")

    def _placed(self, step: Step) -> Iterator[str]:
        place = ":".join(str(part) for part in (short_path(step.place.file or ""), step.place.line) if part)
        yield f"{printable(place or step.place.theorem)}: {self.verdict(step.verdict)}: {stated(step)}"
        if step.edit is None:
            yield from detail_lines(step_details(step))
            return
        yield from (printable(f"    {line}") for line in snippet(step.edit))
        yield from detail_lines(each for each in details(step) if each.heading != "repair")

    def _cause(self, cause: Cause, main: str) -> str:
        return printable(f"{len(cause.places):5,} {cause.verdict}: {cause.words} ({cause.where(main)})")

    def _explanation(self, result: Result) -> list[str]:
        steps = [step for step in result.steps if step.place.line == self.explained]
        found = [line for step in steps for line in self._placed(step)]
        found += [_taken(each) for each in result.taken if each.line == self.explained]
        return found or [f"note: no relation sign of a step stands at line {self.explained}"]

    def claim(self, step: Step) -> str:
        """The answer to one claim."""
        given = [Detail("given", listed([hypothesis.term for hypothesis in step.given]))] if step.given else []
        found = details(step) if self.verbose else [*given, *findings(step)]
        return "\n".join([f"{self.verdict(step.verdict)}: {stated(step)}", *detail_lines(found)])
