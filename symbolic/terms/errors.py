"""The one exception that means "the input is at fault"."""


class InputError(ValueError):
    """Bad input from a user. Commands print it without a traceback and exit with status 2."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class SortError(InputError):
    """A term that makes no sense, such as the logarithm of a proposition."""
