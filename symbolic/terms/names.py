r"""The one convention between the names of variables and LaTeX.

A name is a stem, its primes, and parts after underscores. A part is a mark (`hat`, `cal`, `star`), a subscript, or
`sup` and then a superscript.

>>> print(latex_name("mu'_hat_1"), latex_name("R_sup_UCB"), latex_name("F_cal_t"))
\hat{\mu}'_{1} R^{\mathrm{UCB}} \mathcal{F}_{t}
>>> str(Name("mu", marks=("hat",), primes=1, below=("1",)))
"mu'_hat_1"
"""

import re
from dataclasses import dataclass

from symbolic.terms.glyphs import ACCENTS, FONTS, GREEK, latex_text
from symbolic.terms.tree import Notation

MARKS = {command: command.removeprefix("math") for command in (*FONTS, *ACCENTS) if command not in ("mathrm", "mathit")}
"""The mark that each LaTeX command of one argument leaves in a name."""
RAISED = {"star": "*", "dagger": r"\dagger", "plus": "+", "minus": "-"}
"""The marks that stand as superscripts."""
_COMMANDS = {mark: command for command, mark in MARKS.items()}
_SHORT = {"eps": "varepsilon", "lam": "lambda", "lamda": "lambda"}


@dataclass(frozen=True)
class Name:
    stem: str  # a letter, a Greek letter spelt out, or a word
    marks: tuple[str, ...] = ()  # values of `MARKS`, innermost first, and keys of `RAISED`
    primes: int = 0
    below: tuple[str, ...] = ()  # each a numeral or a stem with its primes
    above: tuple[str, ...] = ()

    def __str__(self) -> str:
        raised = ("sup", *self.above) if self.above else ()
        return "_".join((self.stem + "'" * self.primes, *self.marks, *self.below, *raised))

    @property
    def latex(self) -> str:
        """Its subscript, if it has one, comes last."""
        text = _word(self.stem)
        for mark in self.marks:
            text = rf"\{_COMMANDS[mark]}{{{text}}}" if mark in _COMMANDS else text
        above = " ".join([*(RAISED[mark] for mark in self.marks if mark in RAISED), *map(_word, self.above)])
        below = ",".join(map(_word, self.below))
        return text + "'" * self.primes + (f"^{{{above}}}" if above else "") + (f"_{{{below}}}" if below else "")


def parsed(name: str) -> Name:
    """The parts of a name. Digits after a stem are a subscript, so `v1` is set as `v_1` is."""
    head, *parts = name.split("_")
    match = re.fullmatch(r"([A-Za-z]+)([0-9]*)('*)", head)
    if match is None or not all(parts):
        return Name(name)
    split = parts.index("sup") if "sup" in parts[:-1] else len(parts)
    marks = tuple(part for part in parts[:split] if part in _COMMANDS or part in RAISED)
    below = tuple(part for part in (match[2], *parts[:split]) if part and part not in marks)
    return Name(_SHORT.get(match[1], match[1]), marks, len(match[3]), below, tuple(parts[split + 1 :]))


def _word(word: str) -> str:
    stem = word.rstrip("'")
    primes = word[len(stem) :]
    if stem in GREEK:
        return "\\" + word
    if re.fullmatch(r"[A-Za-z]|[0-9]+", stem):
        return word
    return (rf"\mathrm{{{stem}}}" if re.fullmatch(r"[A-Za-z0-9]+", stem) else rf"\text{{{latex_text(stem)}}}") + primes


def latex_name(name: str) -> str:
    """A name as LaTeX. Whatever the name holds, this is inert."""
    name = name.removesuffix("°")  # that marks the bound letter of notation with no theory
    return parsed(name).latex


def subscripted(latex: str, below: str) -> str:
    """The LaTeX of a name, with a further subscript."""
    if not below:
        return latex
    return f"{latex[:-1]},{below}}}" if "_{" in latex and latex.endswith("}") else f"{latex}_{{{below}}}"


def notation(name: str, subscripts: int = 0, arguments: int = 0) -> Notation:
    """`name` with its first shown terms as subscripts and the rest in brackets, as in `n_T(i)`."""
    slots = [f"#{position}" for position in range(subscripts + arguments)]
    below, beside = ", ".join(slots[:subscripts]), ", ".join(slots[subscripts:])
    brackets = f"({beside})" if beside else ""
    return Notation(name + (f"[{below}]" if below else "") + brackets, subscripted(latex_name(name), below) + brackets)
