"""Small pieces of wording that every kind of output shares."""

import os
from collections import Counter
from collections.abc import Iterable


def printable(text: str) -> str:
    r"""Text on one line that cannot control a terminal.

    >>> print(printable("a\x1b[2J\nb"))
    a\x1b[2J b
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c in "\t\r\n\xa0" else ascii(c)[1:-1] for c in text)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def tally(verdicts: Iterable[str]) -> str:
    """
    >>> tally(["open", "proved", "proved"])
    '3 steps: 2 proved, 1 open'
    """
    counts = Counter(verdicts)
    parts = ", ".join(f"{number:,} {verdict}" for verdict, number in counts.most_common())
    return f"{counted(counts.total(), 'step')}: {parts}" if counts else "no step found"


def short_path(file: str) -> str:
    """A path from the working directory, if the file lies under it."""
    return file.removeprefix(os.getcwd() + os.sep)
