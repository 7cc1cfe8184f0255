"""The outcomes of property tests, as lines of text."""

from symbolic.render.text import counted, printable, short_path, tally
from symbolic.script.properties import Outcome


def _cases(outcomes: list[Outcome]) -> str:
    simulated = sum(outcome.simulated for outcome in outcomes)
    exact = counted(sum(outcome.cases for outcome in outcomes), "exact case")
    return exact + (f" and {simulated:,} simulated" if simulated else "")


def described(name: str, outcomes: list[Outcome], verbose: bool) -> str:
    lines = [f"{short_path(name)}: {tally(outcome.status for outcome in outcomes)}, in {_cases(outcomes)}"]
    for outcome in outcomes:
        if verbose or outcome.status != "passed":
            place = outcome.subject.place
            label = f"({place.label}) " if place.label else ""
            lines.append(
                f"  {short_path(place.file or '')}:{place.line}: {outcome.status}: {label}{outcome.subject.statement}"
            )
            lines.append(f"    {outcome.explanation or _cases([outcome])}")
    return "\n".join(map(printable, lines))
