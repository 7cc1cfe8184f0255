"""The files of a document."""

from __future__ import annotations

from pathlib import Path

from symbolic.read.tex.markdown import markdown_tokens
from symbolic.read.tex.tokens import Token, tokenised
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_DOCUMENT_BYTES, MAX_INPUTS

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_TEX = (".tex", ".sty", ".cls", ".ltx", ".def", ".tikz")


class Sources:
    """Reads a document and what it inputs, and remembers their lines."""

    def __init__(self, document: Path) -> None:
        self._folder = document.parent
        home = self._folder.resolve()
        self._project = next((folder for folder in (home, *home.parents) if (folder / ".git").exists()), home)
        self._lines: dict[str, list[str]] = {}
        self._bytes = self._reads = 0

    def tokens(self, path: Path) -> list[Token]:
        try:
            if path.exists() and not path.is_file():
                raise InputError("this is not a file", str(path))
            self._bytes += path.stat().st_size
            self._reads += 1
            if self._bytes > MAX_DOCUMENT_BYTES:
                raise InputError(f"the document is beyond the limit of {MAX_DOCUMENT_BYTES:,} bytes", str(path))
            if self._reads > MAX_INPUTS:
                raise InputError(f"the document inputs more than the limit of {MAX_INPUTS:,} files", str(path))
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError("this is not UTF-8 text: save the file as UTF-8", str(path), line) from None
        except OSError as error:
            raise InputError(error.strerror or "cannot be read", str(path)) from None
        if "\0" in text:
            raise InputError("this is not UTF-8 text: save the file as UTF-8", str(path))
        self._lines[str(path)] = text.split("\n")
        return (markdown_tokens if path.suffix.lower() in MARKDOWN else tokenised)(text, str(path))

    def find(self, name: str, at: Token, suffix: str) -> Path | None:
        """The file that `\\input` or `\\usepackage` means, if it exists. It must be TeX, and inside the project."""
        for folder in (self._folder, Path(at.file).parent):
            for path in (folder / f"{name}{suffix}", folder / name):
                try:
                    inside = path.resolve().is_relative_to(self._project)
                    if inside and not path.is_file():
                        continue
                except OSError, ValueError, RuntimeError:
                    continue
                if not inside:
                    raise InputError(f"{name} is outside the document's project, {self._project}", at.file, at.line)
                return path if path.resolve().suffix.lower() in _TEX else None
        return None

    def excerpt(self, file: str, first: int, last: int) -> str:
        return "\n".join(line.strip() for line in self._lines.get(file, [])[first - 1 : last])
