"""Check a LaTeX or Markdown file as it stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from symbolic.judge.results import Result, Taken
from symbolic.language.theorems import Theorem
from symbolic.prover.library import Library
from symbolic.read.check.checker import Checker
from symbolic.read.context.directives import Language
from symbolic.read.context.document import read
from symbolic.read.context.ledger import Ledger
from symbolic.read.scan.macros import Expander
from symbolic.read.scan.outline import Directive, Part, Sentence, outline
from symbolic.read.scan.sources import MARKDOWN, Sources
from symbolic.terms.remarks import remark
from symbolic.theory import Theory


@dataclass(frozen=True)
class Knowledge:
    """The mathematics that documents are read and judged with."""

    language: Language
    theory: Theory
    library: Mapping[str, Theorem] = field(default_factory=dict)  # what `by` may name
    unasked: Library | None = None


def read_document(path: str | Path, language: Language, macros: Sequence[str | Path] = ()) -> Ledger:
    """Its steps and its facts, with nothing checked. Raises `InputError` for a bad file or directive."""
    path = Path(path)
    sources = Sources(path)
    expander, preamble = Expander(sources), list[Part]()
    for file in dict.fromkeys((*sources.companions(), *map(Path, macros))):
        parts = outline(expander.file(file, without=path), expander.theorems, markdown=file.suffix.lower() in MARKDOWN)
        sentences = (part for part in parts if isinstance(part, Sentence) and str(file) in map(str, macros))
        preamble += [
            Sentence(each.at, [piece for piece in each.pieces if isinstance(piece, Directive)]) for each in sentences
        ]
    expander.missing.clear()
    parts = outline(expander.file(path), expander.theorems, markdown=path.suffix.lower() in MARKDOWN)
    ledger, _ = read(
        [*(each for each in preamble if isinstance(each, Sentence) and each.pieces), *parts],
        path.name,
        language,
        sources,
    )
    ledger.taken += [
        Taken(at.file, at.line, "skipped", f"\\input{{{name}}}", is_guess=True) for name, at in expander.missing
    ]
    return ledger


def check_document(path: str | Path, knowledge: Knowledge, macros: Sequence[str | Path] = ()) -> Result:
    """Give each step a verdict. Raises `InputError` for a bad file or directive."""
    ledger = read_document(path, knowledge.language, macros)
    checker = Checker(ledger, knowledge.theory, knowledge.library, knowledge.unasked)
    steps = tuple(checker.steps())
    missing = [
        remark(
            "{}:{}: {} was not read: it is missing, outside the project, or no TeX source",
            each.file,
            str(each.line),
            each.statement,
        )
        for each in ledger.taken
        if each.statement.startswith("\\input")
    ]
    notes, taken = (*checker.notes, *missing), tuple(ledger.taken)
    return Result(str(path), steps, definitions=checker.definitions(), notes=notes, taken=taken, is_document=True)
