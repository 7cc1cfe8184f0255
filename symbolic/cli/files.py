"""Output files: written whole or not at all, and never over a person's work unasked."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from symbolic.terms.errors import InputError
lazy from symbolic.render.seals import is_untouched


@dataclass(frozen=True)
class OutputFile:
    path: Path
    force: bool = False
    sources: Sequence[str] = ()  # what is being checked, which not even `force` overwrites

    def require_writable(self) -> None:
        """Call this before the work is done, to refuse early."""
        try:
            fault = self._fault()
        except OSError as error:
            fault = error.strerror or "cannot be read"
        if fault:
            raise InputError(fault, str(self.path))

    def write(self, content: bytes) -> None:
        self.require_writable()  # someone may have saved a file there meanwhile
        try:
            if self.path.exists() and not self.path.is_file():  # a device or a pipe must not be replaced
                self.path.write_bytes(content)
                return
            target = self.path.resolve()
            with tempfile.TemporaryDirectory(dir=target.parent) as folder:
                draft = Path(folder, "draft")
                draft.write_bytes(content)
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
        except OSError as error:
            raise InputError(error.strerror or "cannot be written", str(self.path)) from None

    def _fault(self) -> str | None:
        if self.path.is_dir():
            return "is a directory"
        if not self.path.parent.is_dir():
            return "its directory does not exist"
        if not self.path.is_file():
            return None
        if any(os.path.exists(source) and self.path.samefile(source) for source in self.sources):
            return "is one of the files being checked, so it is not overwritten"
        if self.force or self.path.stat().st_size == 0 or is_untouched(self.path.read_bytes()):
            return None
        return "was not written by stepcheck, or was edited since: choose another name, or overwrite it with --force"
