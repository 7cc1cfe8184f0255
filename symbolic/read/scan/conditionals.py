"""TeX's conditionals, and those of LaTeX that take their branches as arguments."""

import operator
import re
from collections.abc import Callable, Mapping

from symbolic.read.scan.definitions import NO_VALUE, TRUE, Macro
from symbolic.read.scan.tokens import END_OF_FILE, GUESS, SPACE, Stream, Token, spelling

_WITH_ARGUMENTS = re.compile(
    r"\\(?:(?P<test>IfBoolean|IfNoValue|IfValue|IfBlank)(?P<branches>TF|T|F)"
    r"|(?P<two>ifthenelse|ifstrempty|ifblank|ifstrequal|ifdef|ifundef|ifcsdef|iftoggle|ifbool|@ifundefined|@ifstar"
    r"|@ifnextchar|@ifmtarg|@ifpackageloaded|@ifclassloaded))"
)
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def is_primitive(text: str) -> bool:
    r"""Whether a command is a conditional that `\fi` ends."""
    return text.startswith("\\if") and text != "\\iff" and not _WITH_ARGUMENTS.fullmatch(text)


def skip_branch(stream: Stream, *, to_else: bool) -> str:
    r"""Drop the tokens up to the matching `\fi`, or `\else`, and say which it was."""
    depth, last = 0, ""
    for token in stream:
        if token.text == END_OF_FILE:
            stream.push([token])
            break
        if depth == 0 and (token.text == "\\fi" or (to_else and token.text == "\\else")):
            return token.text
        depth += (is_primitive(token.text) and last != "\\newif") - (token.text == "\\fi")
        last = token.text
    return "\\fi"


class Tests:
    """Decides conditions from the macros that are defined. None means that only TeX could tell."""

    def __init__(self, macros: Mapping[str, Macro], expanded: Callable[[list[Token]], list[Token]]) -> None:
        self._macros, self._expanded = macros, expanded

    def primitive(self, at: Token, stream: Stream) -> bool | None:
        if at.text in ("\\iftrue", "\\iffalse"):
            return at.text == "\\iftrue"
        if at.text == "\\ifmmode":
            return True  # the other branch sets the same between dollars
        if at.text == "\\ifdefined":
            return stream.name() in self._macros
        if at.text in ("\\ifx", "\\if"):
            first, second = stream.token(at).text, stream.token(at).text
            if at.text == "\\ifx":
                return self._meaning(first) == self._meaning(second)
            return first == second if len(first) == len(second) == 1 else None
        return self._numbers(stream) if at.text == "\\ifnum" else None

    def _meaning(self, text: str) -> object:
        macro = self._macros.get(text)
        if macro is not None:
            return spelling(macro.body)
        return (text,) if text[0] != "\\" or text in ("\\relax", "\\\\") else None

    def _numbers(self, stream: Stream) -> bool | None:
        taken: list[Token] = []
        stream.skip_spaces()
        while len(taken) < 40:
            text = stream.peek()
            is_last = re.search(r"[<=>] *[-\w\\]", spelling(taken)) is not None
            if not (text.isdigit() or (not is_last and (text in (*_ORDERS, SPACE, "-") or text[:1] == "\\"))):
                break
            taken.append(next(iter(stream)))
        match = re.fullmatch(r"(-?\d{1,9})([<=>])(-?\d{1,9})", spelling(self._expanded(taken)).replace(SPACE, ""))
        return bool(_ORDERS[match[2]](int(match[1]), int(match[3]))) if match else None

    def chosen(self, at: Token, stream: Stream) -> list[Token] | None:
        """The branch that a conditional with arguments takes, or None if the token is no such conditional."""
        match = _WITH_ARGUMENTS.fullmatch(at.text)
        if match is None:
            return None
        name = match["test"] or match["two"]
        tested = [stream.argument() for _ in range({"@ifstar": 0, "ifstrequal": 2}.get(name, 1))]
        branches = {letter: stream.argument() for letter in match["branches"] or "TF"}
        holds = self._holds(name, tested, stream)
        if holds is None:
            return [at._replace(text=GUESS), *(branches["T"] if at.depth == 0 else []), *branches.get("F", [])]
        return branches.get("T" if holds else "F", [])

    def _holds(self, name: str, tested: list[list[Token]], stream: Stream) -> bool | None:
        text = spelling(tested[0]).strip() if tested else ""
        if name == "@ifstar":
            return stream.take("*")
        if name == "@ifnextchar":
            return stream.next_text() == {"\\bgroup": "{"}.get(text, text)
        if name == "ifthenelse":
            return self._if_then(Stream(tested[0]))
        known = {
            "IfBoolean": text == TRUE,
            "IfNoValue": text == NO_VALUE,
            "IfValue": text != NO_VALUE,
            **dict.fromkeys(("IfBlank", "ifstrempty", "ifblank", "@ifmtarg"), not text),
            "ifstrequal": text == spelling(tested[-1]).strip(),
            "ifdef": text in self._macros,
            "ifundef": text not in self._macros,
            "ifcsdef": "\\" + text in self._macros,
            "@ifundefined": "\\" + text not in self._macros,
        }
        return known.get(name)

    def _if_then(self, test: Stream) -> bool | None:
        command = test.name()
        if command not in ("\\equal", "\\isempty"):
            return None
        first = spelling(self._expanded(test.argument()))
        second = spelling(self._expanded(test.argument())) if command == "\\equal" else ""
        return None if test.next_text() else first == second
