"""Markdown as the tokens of the LaTeX that says the same.

markdown-it-py tells code from text. Mathematics is found by Pandoc's rules, and also as site generators want it.
"""

import re
from collections.abc import Iterator

from symbolic.read.scan import mathjax
from symbolic.read.scan.tokens import HEADING, PARAGRAPH, SPACE, Token, directive, tokenised
from symbolic.terms.limits import MAX_NESTING

_SAME_PARAGRAPH = r"(?!\n[ \t]*\n)"
_PIECE = re.compile(
    rf"""(?P<code><(?P<tag>pre|code|script|style)\b.*?(?:</(?P=tag)>|\Z))
    |<!--\s*stepcheck\s*:(?P<directive>.*?)(?:-->|\Z)
    |(?P<comment><!--.*?(?:-->|\Z)|</?(?:br|p|b|i|em|strong|center|u|a|span)\b[^<>\n$]{{0,200}}>)
    |^[ \t>]*:{{3,}}(?P<division>[^\n]*(?:\n[ \t]*:[\w-]+:[^\n]*)*)
    |\$`(?P<quoted>[^`\n]+)`\$
    |\{{math\}}`(?P<role>[^`\n]+)`
    |(?:\{{(?:eq|ref|numref|prf:ref)\}}`|\]\(\#|(?<!\w)@(?=\w+-))(?P<reference>[\w:.-]*\w)[`)]?
    |(?P<span>(?P<ticks>`+)(?:{_SAME_PARAGRAPH}.){{1,2000}}?(?P=ticks)|\]\([^)\s$]*\))
    |\{{\#(?P<label>[^}}\s]*)[^}}\n]*\}}
    |(?<=\$\$)[ ]*\((?P<myst_label>[\w:.-]+)\)[ ]*$
    |^[ ]{{0,3}}(?P<heading>\#{{1,6}})[ \t]
    |^[ \t>]*(?P<item>[-*+]|\d{{1,3}}[.)])[ \t]
    |\$\$(?P<dollars>.*?)(?:\$\$|\Z)
    |\\\\\[(?P<escaped>(?:(?!\\\\\[\D){_SAME_PARAGRAPH}.){{0,20000}}?)\\\\\]
    |\\\[(?P<brackets>(?:(?!(?<!\\)\\\[){_SAME_PARAGRAPH}.)*?)\\\]
    |(?P<environment>\\begin\{{(?P<name>(?!theorem|lemma|proof)[a-zA-Z]+\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z))
    |\\\\?\((?P<parentheses>(?:(?!\\\(){_SAME_PARAGRAPH}.){{0,2000}}?)\\\\?\)
    |\$(?P<inline>(?:\\.|{_SAME_PARAGRAPH}[^$\\]){{1,2000}}?)(?<!\$)\$(?!\d)(?!(?<=\s\$)\$)
    |(?P<definition>^\\(?:(?:re)?newcommand|providecommand|def|let|DeclareMathOperator)[^\n]*
        |\\(?:begin|end|eqref|ref|label)\{{[^}}\n]{{0,200}}\}})
    |(?P<paragraph>\n(?:[ \t>]*\n)+)
    |\\\$|[a-zA-Z]+|.""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[^\n]*:|#)((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_DISPLAYS = ("dollars", "escaped", "brackets")
_INLINE = ("quoted", "role", "parentheses", "inline")
_SITE_ESCAPE = re.compile(r"\\\\[\[\]{};,]|\\_|\\begin\\\{|\\\\\\\\")
_WITH_TEXT = re.compile(
    r"\{(prf:\w+|admonition|note|tip|hint|important|warning|caution|attention|seealso|dropdown|toggle|margin|sidebar"
    r"|exercise|solution|theorem|lemma|proposition|corollary|definition|proof|remark|example|card|div|tab-\w+)\b"
)
_QUARTO_KINDS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "def": "definition"}


def markdown_tokens(text: str, file: str) -> list[Token]:
    tokens: list[Token] = []
    if front := _FRONT_MATTER.match(text):
        tokens += tokenised(mathjax.in_yaml(front[1]) or "", file)
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = "\n".join(_without_code(text.split("\n")))
    matches = list(_PIECE.finditer(text))
    has_inline_signs = any(match.lastgroup in _INLINE for match in matches)
    amid_words = (match[0] for match in matches if match.lastgroup in _DISPLAYS and _is_amid_words(text, match))
    has_inline_signs |= all(
        re.search(r"[=<>≤≥]|\\[lg]eq?\b", each) for each in amid_words
    )  # no lone symbol is a display
    line, in_heading, divisions = 1, False, list[str]()
    for match in matches:
        kind, piece = match.lastgroup, match[0]
        if kind in _DISPLAYS or kind in _INLINE:
            is_display = kind in _DISPLAYS and (has_inline_signs or not _is_amid_words(text, match))
            tokens += _formula(text, match, Token("\\[" if is_display else "\\(", file, line))
        elif kind == "heading":
            tokens += [Token(HEADING, file, line), Token(str(len(match[kind])), file, line)]
            in_heading = True
        elif kind == "paragraph" or (in_heading and piece == "\n"):
            tokens.append(Token(PARAGRAPH, file, line))
            in_heading = False
        elif kind == "division":
            tokens += _division(match[kind], divisions, Token("", file, line))
        elif kind is not None:
            tokens += _other(kind, match, Token("", file, line))
        elif piece not in "*_${}\\>":
            tokens += [Token(SPACE if letter.isspace() else letter, file, line) for letter in piece.lstrip("\\$")]
        line += piece.count("\n")
    return tokens


def _command(name: str, argument: str, at: Token) -> list[Token]:
    return [at._replace(text=text) for text in (name, "{", *argument, "}")]


def _other(kind: str, match: re.Match[str], at: Token) -> Iterator[Token]:
    if kind in ("environment", "definition"):
        yield from tokenised(match[0], at.file, at.line, _column(match.string, match.start()))
    elif kind == "directive":
        for offset, row in enumerate(re.split(r"\n\s*stepcheck\s*:", match[kind])):
            yield from directive(row, at.file, at.line + offset)
    elif kind in ("label", "myst_label", "reference"):
        yield from _command("\\ref" if kind == "reference" else "\\label", match[kind], at)
    elif kind == "item":
        yield at._replace(text="\\item")
    elif kind == "code" and match["tag"] == "script":
        yield from tokenised(mathjax.in_script(match[0]), at.file, at.line)
    elif kind == "span" and match["ticks"]:
        yield at._replace(text="\\verb")


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", max(offset - 100_000, 0), offset) - 1


def _formula(text: str, match: re.Match[str], opening: Token) -> list[Token]:
    kind = match.lastgroup or ""
    inside = tokenised(
        _unescaped(match[kind], text, match), opening.file, opening.line, _column(text, match.start(kind))
    )
    closing = Token("\\]" if opening.text == "\\[" else "\\)", opening.file, opening.line + match[0].count("\n"))
    return [opening, *inside, closing]


def _division(header: str, opened: list[str], at: Token) -> list[Token]:
    """`::: {#thm-a}` and `:::{prf:lemma}` as environments."""
    if not header.strip():
        return _command("\\end", opened.pop(), at) if opened else []
    label = re.search(r"(?:#|:(?:label|name):\s*)([\w:.-]+)", header)
    words = re.findall(r"[a-zA-Z]+", header.replace("prf:", ""))
    opened.append(_QUARTO_KINDS.get(words[0], words[0]) if words else "division")
    return _command("\\begin", opened[-1], at) + (_command("\\label", label[1], at) if label else [])


def _is_amid_words(text: str, match: re.Match[str]) -> bool:
    """Some site generators write inline mathematics with two dollars as well."""
    before, after = text[max(match.start() - 2, 0) : match.start()], text[match.end() : match.end() + 2]
    return "\n" not in match[0] and bool(re.fullmatch(r"[a-z,] ", before) and re.fullmatch(r" [a-z]|[,.]\s", after))


def _unescaped(formula: str, text: str, match: re.Match[str]) -> str:
    """A formula without the marks of a block quotation, or the backslashes that a site generator takes away."""
    start = match.start() - _column(text, match.start())
    if text[start : start + 8].lstrip().startswith(">"):
        formula = re.sub(r"(?m)(?<=\n)([ \t]*)>", r"\1 ", formula)
    if match.lastgroup == "escaped" or (_SITE_ESCAPE.search(formula) and not re.search(r"\\\\\s|\\\\\[\d", formula)):
        plain = re.sub(r"(\\(?:begin|end))\\\{([a-z]+)\\?(\*?)\\\}", r"\1{\2\3}", formula)
        return re.sub(r"\\([\\_*])|(?<=\\begin)\\(?=\{)", r"\1", plain)
    return formula


def _without_code(lines: list[str], depth: int = 0) -> list[str]:
    """The same lines with code blanked, a fence of mathematics as a display, and one of text as a division."""
    from markdown_it import MarkdownIt

    blocks = MarkdownIt("commonmark").disable(["inline", "html_block", "reference"]).parse("\n".join(lines))
    lines, checked, in_display = list(lines), 0, False
    for block in (block for block in blocks if block.type in ("fence", "code_block") and block.map):
        start, end = block.map or (0, 0)
        in_display ^= sum(map(_display_signs, lines[checked:start])) % 2 == 1
        checked = start
        if block.type == "fence":
            lines[start:end], checked = _fence(lines[start:end], block.info.strip(), block.markup, depth), end
        elif not in_display and not _is_continued(lines, start):
            lines[start:end], checked = [""] * (end - start), end
    return lines


def _display_signs(line: str) -> int:
    return len(re.findall(r"\$\$|\\begin\{|\\end\{|<!--|-->", re.sub(r"`[^`]*`", "", line)))


def _is_continued(lines: list[str], start: int) -> bool:
    """Whether indented lines belong to an admonition, a footnote or a definition, which CommonMark does not know."""
    above = (line for line in lines[max(start - 200, 0) : start][::-1] if line.strip() and not line[0].isspace())
    return re.match(r"!!!|\?\?\?|: |\[\^|<", next(above, "")) is not None


def _fence(lines: list[str], info: str, markup: str, depth: int) -> list[str]:
    is_closed = len(lines) > 1 and lines[-1].strip(" \t>").startswith(markup)
    inside, closing = lines[1 : len(lines) - is_closed], int(is_closed)
    if re.match(r"\{?math\b", info):
        rows = [re.sub(r"^[ \t>]*:(?:label|name):\s*(\S+)", r"\\label{\1}", line) for line in inside]
        rows = [re.sub(r"^[ \t>]*:[\w-]+:.*", "", row) for row in rows]
        return [lines[0].partition(markup)[0] + "$$" + info.partition("}")[2], *rows, *["$$"] * closing]
    if _WITH_TEXT.match(info) and depth < MAX_NESTING:
        indent = lines[0].find(markup)
        text = _without_code([line[min(indent, len(line) - len(line.lstrip(" >"))) :] for line in inside], depth + 1)
        return [":::" + info, *text, *[":::"] * closing]
    return [""] * len(lines)
