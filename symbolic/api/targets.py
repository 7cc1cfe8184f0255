"""Turn what users name (theorems, groups and files) into things to check."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import proofs
from symbolic import kernel
from symbolic.api.proof_files import theorems_in, user_errors
from symbolic.numeric.search import search
from symbolic.script.results import Result
from symbolic.script.starting import start_a_check
from symbolic.script.theorems import Theorem
from symbolic.script.verdict import Stated
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE
from symbolic.terms.remarks import Remark, remark

Target: TypeAlias = "str | os.PathLike[str] | Theorem"
_DOCUMENTS = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd")


@dataclass(frozen=True)
class Document:
    name: str
    macros: tuple[str, ...]


Subject: TypeAlias = Theorem | Document


def subjects(targets: Target | Iterable[Target] | None = None, macros: Sequence[str] = ()) -> list[Subject]:
    """Each theorem and document that the targets name, once and in order. With no target, the whole library."""
    listed = [targets] if isinstance(targets, str | os.PathLike | Theorem) else list(targets or ()) or ["all"]
    return list(dict.fromkeys(subject for target in listed for subject in _named(target, tuple(macros))))


def checked(subject: Subject) -> Result:
    if isinstance(subject, Theorem) and subject.script.__module__.startswith(f"{proofs.__name__}."):
        return subject.result
    start_a_check()
    kernel.restart_solver()  # what is said of a user's work should not depend on what was checked before it
    if isinstance(subject, Document):
        from symbolic.read.documents import check_document

        return check_document(subject.name, subject.macros, proofs.LIBRARY)
    subject.library = subject.library or _Lemmas()
    result = _outlined(subject).result
    return replace(result, notes=(*result.notes, *_vacuity(result)))


class _Lemmas:
    """The library, stated only when a step of a user's proof has found nothing else."""

    def __iter__(self) -> Iterator[Stated]:
        return (theorem.lemma for theorem in proofs.LIBRARY.values())


def _vacuity(result: Result) -> list[Remark]:
    hypotheses = [hypothesis.term for hypothesis in result.hypotheses]
    if not hypotheses or any(search(TRUE, hypotheses, seconds=5, thorough=deep).cases for deep in (False, True)):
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
    members = tuple(proofs.LIBRARY) if name == "all" else proofs.GROUPS.get(name, (name,))
    if all(member in proofs.LIBRARY or member in proofs.ERRATA for member in members):
        return [(proofs.LIBRARY if member in proofs.LIBRARY else proofs.ERRATA)[member] for member in members]
    raise InputError(_unknown(name))


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    if os.path.isdir(name):
        return f"{name} is a directory: name the .tex, .md or .py files in it"
    if os.path.exists(name) or Path(name).suffix:
        return f"{name} is not a .tex, .md or .py file"
    close = get_close_matches(name, [*proofs.GROUPS, *proofs.LIBRARY, *proofs.ERRATA], 1)
    advice = f"did you mean {close[0]}?" if close else "`stepcheck list` shows them"
    return f"no theorem or group is called {name!r}: {advice}"
