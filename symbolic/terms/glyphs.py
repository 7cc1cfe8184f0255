"""The LaTeX commands that we print, with the characters they stand for. No other command reaches our output."""

import re
import unicodedata

_GREEK = """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ
omega ω ell ℓ Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω"""
_SIGNS = """le ≤ ge ≥ leq ≤ geq ≥ ne ≠ neq ≠ ll ≪ lesssim ≲ sim ∼ in ∈ mid ∣ cdot ⋅ times × otimes ⊗ pm ± circ ∘ ast ∗
star ⋆ dagger † top ⊤ bot ⊥ perp ⟂ prime ′ infty ∞ dots … to → mapsto ↦ implies ⟹ iff ⟺ neg ¬ land ∧ lor ∨ cap ∩ cup ∪
setminus ∖ forall ∀ exists ∃ colon : sum ∑ prod ∏ int ∫ partial ∂ nabla ∇ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ lvert |
succ ≻ bigotimes ⨂
rvert | lVert ‖ rVert ‖ Vert ‖ langle ⟨ rangle ⟩ | ‖ { { } } # # % % & & _ _ $ $"""


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


GREEK, SIGNS = _table(_GREEK), _table(_SIGNS)
ACCENTS = _table("hat ^ bar ¯ tilde ~ check ˇ dot ˙ ddot ¨ breve ˘ vec → underline _")
FONTS = ("mathrm", "mathit", "mathcal", "mathbb", "mathbf", "mathsf", "mathfrak")
OPERATORS = ("log", "exp", "min", "max", "arg", "sinh", "cosh", "tanh", "arctan", "det", "sup", "inf")
SPACES = {",": 0.17, ";": 0.28, " ": 0.33, "!": 0.0, "quad": 1.0}
"""Their widths in ems."""
ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", **{character: "\\" + character for character in "{}#%&_$"}}
TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#\d+|.", re.DOTALL)

_STRUCTURE = ("frac", "sqrt", "binom", "operatorname", "text", "left", "right")
_KNOWN = {*GREEK, *SIGNS, *ACCENTS, *FONTS, *OPERATORS, *SPACES, *_STRUCTURE}
_KNOWN |= {escape[1:].removesuffix("{}") for escape in ESCAPES.values()} | {"ensuremath"}
_AS_MATHEMATICS = {glyph: rf"\ensuremath{{\{name}}}" for name, glyph in (GREEK | SIGNS).items() if not glyph.isascii()}
_TYPOGRAPHY = {"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "−": "-"}


def latex_text(text: str) -> str:
    r"""Any text as LaTeX that only sets it, with nothing that pdflatex lacks.

    >>> print(latex_text(r"50% of \input{x} ≤ Ж"))
    50\% of \textbackslash{}input\{x\} \ensuremath{\leq} [U+0416]
    """

    def character(given: str) -> str:
        known = ESCAPES.get(given) or _AS_MATHEMATICS.get(given) or _TYPOGRAPHY.get(given)
        if known or " " <= given <= "~" or given in "àáâäçèéêëìíîïñòóôöøùúûüýßÀÁÂÄÇÈÉÊÍÑÓÖØÚÜčćłőřšűž":
            return known or given
        return " " if given.isspace() else f"[U+{ord(given):04X}]"

    return "".join(map(character, unicodedata.normalize("NFC", text)))


def is_inert(latex: str) -> bool:
    r"""Whether a formula uses known commands alone and stays inside its own braces.

    >>> is_inert(r"\hat{\mu}_{#0}"), is_inert(r"\input{x}"), is_inert("}{"), is_inert("^^5cinput")
    (True, False, False, False)
    """
    depth = 0
    for token in TOKEN.findall(latex):
        depth += (token == "{") - (token == "}")
        known = token[1:] in _KNOWN if token[0] == "\\" else " " <= token[0] < "~" and token not in ("$", "%", "&", "#")
        if depth < 0 or not known:
            return False
    return depth == 0 and "^^" not in latex
