"""Markdown as the tokens of the LaTeX that says the same. Only its mathematics, headings and code matter here."""

import re

from symbolic.read.tex.tokens import HEADING, PARAGRAPH, SPACE, Token, directive, tokenised

_SAME_PARAGRAPH = r"(?!\n[ \t]*\n)"
_PIECE = re.compile(
    rf"""(?P<front_matter>\A---[ \t]*\n(?:[^\n]*\n)*?(?:---|\.\.\.)[ \t]*$)
    |^[ \t>]*(?P<math_fence>`{{3,}})[ \t]*\{{?math\}}?[^\n]*\n(?P<fenced>.*?)^[ \t>]*(?P=math_fence)
    |(?P<code>^[ \t>]*(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}}).*?(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
        |<(?P<tag>pre|code|script|style)\b.*?(?:</(?P=tag)>|\Z))
    |<!--\s*stepcheck\s*:(?P<directive>.*?)(?:-->|\Z)
    |(?P<comment><!--.*?(?:-->|\Z))
    |\$`(?P<quoted>[^`\n]+)`\$
    |(?P<span>(?P<ticks>`+)(?:{_SAME_PARAGRAPH}.){{1,2000}}?(?P=ticks)|\]\([^)\s$]*\))
    |\{{\#(?P<label>[^}}\n]*)\}}
    |^[ ]{{0,3}}(?P<heading>\#{{1,6}})[ \t]
    |\$\$(?P<dollars>.*?)(?:\$\$|\Z)
    |\\\\\[(?P<escaped>(?:(?!\\\\\[\D){_SAME_PARAGRAPH}.){{0,20000}}?)\\\\\]
    |\\\[(?P<brackets>(?:(?!(?<!\\)\\\[){_SAME_PARAGRAPH}.)*?)\\\]
    |(?P<environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z))
    |\\\\?\((?P<parentheses>(?:(?!\\\(){_SAME_PARAGRAPH}.){{0,2000}}?)\\\\?\)
    |\$(?P<inline>(?:\\.|{_SAME_PARAGRAPH}[^$\\]){{1,2000}}?)\$(?!\d)
    |(?P<definition>^\\(?:(?:re)?newcommand|def|DeclareMathOperator)[^\n]*)
    |(?P<paragraph>\n(?:[ \t>]*\n)+)
    |\\\$|[a-zA-Z]+|.""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DISPLAYS = ("fenced", "dollars", "escaped", "brackets")
_INLINE = ("quoted", "parentheses", "inline")
_CONTAINER = re.compile(r"\s*(?:[-*+]\s|\d+[.)]\s|!!!|\?\?\?|:|\[\^|<)")
_SITE_ESCAPE = re.compile(r"\\\\[\[\]{};,]|\\_|\\begin\\\{|\\\\\\\\")


def markdown_tokens(text: str, file: str) -> list[Token]:
    text = _without_indented_code(text)
    tokens: list[Token] = []
    line, in_heading = 1, False
    matches = list(_PIECE.finditer(text))
    has_inline_signs = any(match.lastgroup in _INLINE for match in matches)
    for match in matches:
        kind, piece = match.lastgroup, match[0]
        if kind in _DISPLAYS or kind in _INLINE:
            assert kind is not None
            is_display = kind in _DISPLAYS and (has_inline_signs or not _is_amid_words(text, match))
            start = line + text.count("\n", match.start(), match.start(kind))
            opening, closing = ("\\[", "\\]") if is_display else ("\\(", "\\)")
            formula = tokenised(_unescaped(match[kind], text, match), file, start)
            tokens += [Token(opening, file, line), *formula, Token(closing, file, line + piece.count("\n"))]
        elif kind in ("environment", "definition"):
            tokens += tokenised(piece, file, line)
        elif kind == "directive":
            for offset, row in enumerate(re.split(r"\n\s*stepcheck\s*:", match[kind])):
                tokens += directive(row, file, line + offset)
        elif kind == "label":
            tokens += [Token(text, file, line) for text in ("\\label", "{", *match[kind], "}")]
        elif kind == "heading":
            tokens += [Token(HEADING, file, line), Token(str(len(match[kind])), file, line)]
            in_heading = True
        elif kind == "paragraph" or (in_heading and piece == "\n"):
            tokens.append(Token(PARAGRAPH, file, line))
            in_heading = False
        elif kind is None and piece not in "*_${}\\>":
            tokens += [Token(SPACE if letter.isspace() else letter, file, line) for letter in piece.lstrip("\\$")]
        line += piece.count("\n")
    return tokens


def _is_amid_words(text: str, match: re.Match[str]) -> bool:
    """Some site generators write inline mathematics with two dollars as well."""
    before, after = text[max(match.start() - 2, 0) : match.start()], text[match.end() : match.end() + 2]
    return "\n" not in match[0] and bool(re.fullmatch(r"[a-z,] ", before) and re.fullmatch(r" [a-z]|[,.]\s", after))


def _unescaped(formula: str, text: str, match: re.Match[str]) -> str:
    """A formula without the marks of a block quotation, or the backslashes that a site generator takes away."""
    start = text.rfind("\n", 0, match.start()) + 1
    if text[start : start + 8].lstrip().startswith(">"):
        formula = re.sub(r"(?m)(?<=\n)[ \t]*>", "", formula)
    if match.lastgroup == "escaped" or (_SITE_ESCAPE.search(formula) and not re.search(r"\\\\\s|\\\\\[\d", formula)):
        return re.sub(r"\\([\\_*])|(?<=\\begin)\\(?=\{)", r"\1", _plain_environments(formula))
    return formula


def _plain_environments(formula: str) -> str:
    return re.sub(r"(\\(?:begin|end))\\\{([a-z]+)\\?(\*?)\\\}", r"\1{\2\3}", formula)


def _without_indented_code(text: str) -> str:
    """Blank the lines of indented code. Indented text in a list, or in a display, is not code."""
    lines, in_container, in_formula, may_start = [], False, False, True
    for line in text.split("\n"):
        indented = line.startswith(("    ", "\t"))
        if indented and may_start and not in_container and not in_formula:
            lines.append("")
            continue
        if line.strip() and not line[0].isspace():
            in_container = bool(_CONTAINER.match(line)) or (in_container and not may_start)
        elif line.strip() and not indented:
            in_container = True
        in_formula ^= line.count("$$") % 2 == 1
        may_start = not line.strip()
        lines.append(line)
    return "\n".join(lines)
