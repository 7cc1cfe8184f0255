"""The files of a document."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from symbolic.read.scan.markdown import markdown_tokens
from symbolic.read.scan.mathjax import configured_macros
from symbolic.read.scan.notebooks import markdown_cells
from symbolic.read.scan.tokens import Token, tokenised
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_DOCUMENT_BYTES, MAX_INPUTS, MAX_NOTEBOOK_BYTES

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".ipynb")
_TEX = (".tex", ".sty", ".cls", ".ltx", ".def", ".tikz")
_CONFIGURATIONS = (".yml", ".yaml", ".js", ".json", ".html")
_SITE_FILES = ("_config.yml", "myst.yml", "_quarto.yml")
_INPUTENC = re.compile(rb"^[^%\n]*\\usepackage\s*\[\s*(\w+)\s*\]\s*\{inputenc\}", re.MULTILINE)
_ENCODINGS = {"latin1": "latin-1", "latin2": "iso8859-2", "latin9": "iso8859-15", "applemac": "mac-roman"}
_ENCODINGS |= {"ansinew": "cp1252", "cp1252": "cp1252", "cp1250": "cp1250", "cp1251": "cp1251"}
_ROOT = re.compile(r"^%+\s*!\s*TEX\s+root\s*=\s*(.+?)\s*$", re.IGNORECASE | re.MULTILINE)


class Sources:
    """Reads a document and what it inputs, and remembers their lines."""

    def __init__(self, document: Path) -> None:
        self._document = document
        home = document.parent.resolve()
        self._project = next((folder for folder in (home, *home.parents) if (folder / ".git").exists()), home)
        self._lines: dict[str, list[str]] = {}
        self._bytes = self._reads = 0
        self._declared_encoding: str | None = None

    def tokens(self, path: Path) -> list[Token]:
        suffix, text = path.suffix.lower(), self._text(path)
        if suffix in _CONFIGURATIONS:
            return tokenised(configured_macros(text, str(path)), str(path))
        if suffix == ".ipynb":
            text = markdown_cells(text, str(path))
        self._lines[str(path)] = text.split("\n")
        return (markdown_tokens if suffix in MARKDOWN else tokenised)(text, str(path))

    def _text(self, path: Path) -> str:
        try:
            if path.exists() and not path.is_file():
                raise InputError("this is not a file", str(path))
            self._count(path)
            content = path.read_bytes()
            if declared := _INPUTENC.search(content):
                self._declared_encoding = _ENCODINGS.get(declared[1].decode(), self._declared_encoding)
            text = self._decoded(content)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError("this is not UTF-8 text: save the file as UTF-8", str(path), line) from None
        except OSError as error:
            raise InputError(error.strerror or "cannot be read", str(path)) from None
        if "\0" in text:
            raise InputError("this is not UTF-8 text: save the file as UTF-8", str(path))
        return re.sub(r"\r\n?", "\n", text)

    def _decoded(self, content: bytes) -> str:
        """Many a file that was converted to UTF-8 still declares its old encoding, so that comes second."""
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError:
            return content.decode(self._declared_encoding or "utf-8")

    def _count(self, path: Path) -> None:
        size, is_notebook = path.stat().st_size, path.suffix.lower() == ".ipynb"
        self._bytes += 0 if is_notebook else size
        self._reads += 1
        if self._bytes > MAX_DOCUMENT_BYTES or size > MAX_NOTEBOOK_BYTES:
            limit = MAX_NOTEBOOK_BYTES if is_notebook else MAX_DOCUMENT_BYTES
            raise InputError(f"the document is beyond the limit of {limit:,} bytes", str(path))
        if self._reads > MAX_INPUTS:
            raise InputError(f"the document inputs more than the limit of {MAX_INPUTS:,} files", str(path))

    def companions(self) -> list[Path]:
        """What holds the document's macros unasked: the root that a chapter names, or its site's configuration."""
        if self._document.suffix.lower() in MARKDOWN:
            found = self._first(folder / name for folder in self._upwards(self._document) for name in _SITE_FILES)
            return [found] if found else []
        try:
            with self._document.open(encoding="utf-8-sig", errors="replace") as file:
                named = _ROOT.search(file.read(2000))
        except OSError:
            return []  # reading the document itself will say why
        root = self.find(named[1], [self._document], ".tex") if named else None
        return [root] if root and root.resolve() != self._document.resolve() else []

    def find(self, name: str, near: Iterable[Path], suffix: str) -> Path | None:
        r"""The TeX source inside the project that `\input` or `\usepackage` means, if there is one.

        TeX looks from the root's folder. That is beside one of the files `near`, or else above one of them.
        """
        near = list(near)
        folders = [*(file.parent for file in near), *(folder for file in near for folder in self._upwards(file))]
        name = name.strip().strip('"')
        path = self._first(folder / each for folder in dict.fromkeys(folders) for each in (name + suffix, name))
        return path if path and path.resolve().suffix.lower() in _TEX else None

    def _upwards(self, file: Path) -> Iterator[Path]:
        folder = file.parent
        while folder.resolve().is_relative_to(self._project):
            yield folder
            if folder.resolve() == self._project:
                break
            folder = folder.parent if folder.name not in ("", "..") else folder / ".."

    def _first(self, candidates: Iterable[Path]) -> Path | None:
        for path in candidates:
            try:
                if path.resolve().is_relative_to(self._project) and path.is_file():
                    return path
            except OSError, ValueError, RuntimeError:
                continue
        return None

    def lines(self, file: str) -> list[str]:
        return self._lines.get(file, [])

    def excerpt(self, file: str, first: int, last: int) -> str:
        return "\n".join(line.strip() for line in self.lines(file)[first - 1 : last])
