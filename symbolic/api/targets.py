"""Turn what users name (theorems, groups and files) into things to check."""

import os
import re
from collections import ChainMap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
lazy from difflib import get_close_matches

import proofs
from symbolic import kernel
from symbolic.api.proof_files import theorems_in, user_errors
from symbolic.judge.interpreter import unhindered
from symbolic.judge.results import Result
from symbolic.judge.starting import start_a_check
from symbolic.language.theorems import Theorem
from symbolic.models.pool import THOROUGH, pool
from symbolic.models.problems import Problem
from symbolic.prover.library import Library
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE
from symbolic.terms.remarks import Remark, remark
from symbolic.theories.standard import STANDARD, THEOREMS
lazy from symbolic.read.documents import Knowledge, check_document
lazy from symbolic.theories.syntax import LANGUAGE

type Target = str | os.PathLike[str] | Theorem
_DOCUMENTS = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")

_UNASKED = Library(lambda: (theorem.lemma for theorem in proofs.LIBRARY.values()))
_THEOREMS = ChainMap[str, Theorem](proofs.LIBRARY, proofs.ERRATA, THEOREMS)  # type: ignore[arg-type]
_GROUPS = {**proofs.GROUPS, "all": tuple(proofs.LIBRARY), "theories": tuple(THEOREMS)}


@dataclass(frozen=True)
class Document:
    name: str
    macros: tuple[str, ...]


type Subject = Theorem | Document


def subjects(targets: Target | Iterable[Target] | None = None, macros: Sequence[str] = ()) -> list[Subject]:
    """Each theorem and document that the targets name, once and in order. With no target, the whole library."""
    listed = [targets] if isinstance(targets, str | os.PathLike | Theorem) else list(targets or ()) or ["all"]
    return list(dict.fromkeys(subject for target in listed for subject in _named(target, tuple(macros))))


def checked(subject: Subject) -> Result:
    return unhindered(partial(_checked, subject))


def _checked(subject: Subject) -> Result:
    if isinstance(subject, Theorem) and subject.script.__module__.startswith(("proofs.", "symbolic.theories.")):
        return subject.result
    start_a_check()
    kernel.restart_solver()  # what is said of a user's work should not depend on what was checked before it
    if isinstance(subject, Document):
        return check_document(subject.name, Knowledge(LANGUAGE, STANDARD, proofs.LIBRARY, _UNASKED), subject.macros)
    subject.library = subject.library or _UNASKED
    result = _outlined(subject).result
    return replace(result, notes=(*result.notes, *_vacuity(result)))


def _vacuity(result: Result) -> list[Remark]:
    hypotheses = [hypothesis.term for hypothesis in result.hypotheses]
    if not hypotheses or pool(Problem(TRUE, hypotheses, STANDARD.meanings), THOROUGH):
        return []
    return [remark("no instance of the hypotheses of {} was found, so it may hold vacuously", result.name)]


def outlines(targets: Target | Iterable[Target] | None = None) -> list[Theorem]:
    """The theorems that the targets name, stated but not checked."""
    return [_outlined(subject) for subject in subjects(targets)]


def _outlined(subject: Subject) -> Theorem:
    if isinstance(subject, Document):
        raise InputError("only theorems can be listed; `stepcheck verify -v` shows a document's steps", subject.name)
    with user_errors(subject.script.__code__.co_filename):
        subject.outline  # noqa: B018 (runs the author's function)
    return subject


def _named(target: Target, macros: tuple[str, ...]) -> Sequence[Subject]:
    if isinstance(target, Theorem):
        return [target]
    if not isinstance(target, str | os.PathLike):
        raise InputError(f"expected a name, a path or a theorem, not {type(target).__name__}")
    name = os.fspath(target)
    suffix = Path(name).suffix.lower()
    if suffix == ".py":
        return theorems_in(name)
    if suffix in _DOCUMENTS:
        return [Document(name, macros)]
    if name in _GROUPS or name in _THEOREMS:
        return [_THEOREMS[member] for member in _GROUPS.get(name, (name,))]
    if os.path.isdir(name) and (found := _documents_in(Path(name))):
        return [Document(str(path), macros) for path in found]
    raise InputError(_unknown(name))


def _documents_in(folder: Path) -> list[Path]:
    """Hidden folders are left out. If some TeX files begin a document, the others are taken for their parts."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _DOCUMENTS and path.is_file())
    files = [path for path in files if not any(part.startswith(".") for part in path.relative_to(folder).parts)]
    tex = [path for path in files if path.suffix.lower() in (".tex", ".ltx")]
    roots = [path for path in tex if re.search(rb"^[ \t]*\\documentclass", path.read_bytes(), re.MULTILINE)]
    return [path for path in files if path in roots or path not in tex or not roots]


def _unknown(name: str) -> str:
    if os.path.isdir(name):
        return f"{name} is a directory with no .tex or .md file in it"
    if os.path.exists(name) or Path(name).suffix:
        return f"{name} is not a .tex, .md or .py file"
    close = get_close_matches(name, [*_GROUPS, *_THEOREMS], 1)
    advice = f"did you mean {close[0]}?" if close else "`stepcheck list` shows them"
    return f"no theorem or group is called {name!r}: {advice}"
