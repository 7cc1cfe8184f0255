"""A checksum inside each file that stepcheck writes, by which it tells its own output from a person's work."""

import re
from collections.abc import Callable
from hashlib import sha256
from zlib import crc32

_SEAL = re.compile(rb"stepcheck checksum [0-9a-f]{16}")
_PNG_HEADER = 33  # bytes of the signature and the chunk that must come first


def _png_text(seal: bytes) -> bytes:
    chunk = b"tEXtComment\0" + seal
    return (len(chunk) - 4).to_bytes(4) + chunk + crc32(chunk).to_bytes(4)


_COMMENTS: dict[str, Callable[[bytes], bytes]] = {
    **dict.fromkeys(("tex", "pdf"), lambda seal: b"% " + seal + b"\n"),
    **dict.fromkeys(("html", "svg"), lambda seal: b"<!-- " + seal + b" -->\n"),
    "png": _png_text,
}


def _seal(content: bytes) -> bytes:
    return b"stepcheck checksum " + sha256(content).hexdigest()[:16].encode()


def sealed(content: bytes, kind: str) -> bytes:
    """The content of a file, with its checksum as a comment."""
    if kind == "png":
        position = _PNG_HEADER
    elif kind == "pdf":  # anything before this keyword would move what the file points at
        position = content.rindex(b"startxref")
    else:
        position = content.index(b"\n") + 1
    return content[:position] + _COMMENTS[kind](_seal(content)) + content[position:]


def is_untouched(content: bytes) -> bool:
    r"""Whether stepcheck wrote a file and nobody has edited it. Git may have changed its line ends.

    >>> output = sealed(b"one\ntwo\n", "tex")
    >>> is_untouched(output), is_untouched(output + b"three\n")
    (True, False)
    """
    found = _SEAL.search(content)
    return found is not None and any(
        _seal(version.replace(comment(found[0]), b"", 1)) == found[0]
        for version in (content, content.replace(b"\r\n", b"\n"))
        for comment in set(_COMMENTS.values())
    )
