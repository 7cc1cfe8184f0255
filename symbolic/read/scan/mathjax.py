"""The macros in a configuration of MathJax, KaTeX or MyST, as the TeX that defines them."""

import re
from collections.abc import Iterator
from typing import Any

from symbolic.terms.errors import InputError

_IN_A_SCRIPT = re.compile(r"""\b[Mm]acros["']?\s*:\s*\{((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^{}"'])*)\}""")
_STRING = r"""(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)')"""
_ENTRY = re.compile(rf"""(\w+)["']?\s*:\s*(?:\[\s*)?{_STRING}(?:\s*,\s*\d\s*,\s*{_STRING}\s*\])?""")


def configured_macros(text: str, file: str) -> str:
    """Those of a whole file: YAML, or a script."""
    if not file.lower().endswith((".yml", ".yaml")):
        return in_script(text)
    found = in_yaml(text)
    if found is None:
        raise InputError("this is not valid YAML", file)
    return found


def in_script(script: str) -> str:
    r"""
    >>> in_script(r'tex: {macros: {RR: "{\\bf R}", bold: ["{\\bf #1}", 1]}}')
    '\\renewcommand\\RR[0]{{\\bf R}} \\renewcommand\\bold[1]{{\\bf #1}}'
    """
    found = []
    for table in _IN_A_SCRIPT.findall(script):
        for entry in _ENTRY.finditer(table):
            default = entry[4] if entry[5] is None else entry[5]
            body = re.sub(r"\\(.)", r"\1", entry[2] or entry[3] or "")
            found.append(_definition(entry[1], body, default and re.sub(r"\\(.)", r"\1", default)))
    return " ".join(found)


def in_yaml(text: str) -> str | None:
    """None if the text is not YAML."""
    if not re.search(r"[Mm]acros|math|header-includes", text):
        return ""
    import yaml

    try:
        return " ".join(_definitions(yaml.load(text, yaml.BaseLoader), set()))  # this loader builds only strings
    except yaml.YAMLError, RecursionError:
        return None


def _definitions(settings: Any, seen: set[int]) -> Iterator[str]:
    if not isinstance(settings, dict) or id(settings) in seen:  # aliases may share a part many times over
        return
    seen.add(id(settings))
    for key, value in settings.items():
        if key == "header-includes":
            yield from (line for line in (value if isinstance(value, list) else [value]) if isinstance(line, str))
        elif key in ("macros", "Macros", "math") and isinstance(value, dict):
            for name, meaning in value.items():
                body, *rest = meaning if isinstance(meaning, list) and meaning else [meaning]
                if isinstance(body, str) and (key != "math" or name.startswith("\\")):
                    yield _definition(name.lstrip("\\"), body, str(rest[1]) if len(rest) > 1 else None)
        else:
            yield from _definitions(value, seen)


def _definition(name: str, body: str, default: str | None) -> str:
    count = max(map(int, re.findall(r"#(\d)", body)), default=0)
    return f"\\renewcommand\\{name}[{count}]{'' if default is None else f'[{default}]'}{{{body}}}"
