import pytest

from symbolic.read.scan.outline import ASIDE, END_OF_ASIDE, UNKNOWN, Begin, Block, Reference, Sentence, outline
from symbolic.read.scan.tokens import tokenised


def parts(text):
    return outline(tokenised(text), {})


def sentences(text):
    said = [part.pieces for part in parts(text) if isinstance(part, Sentence) and part.pieces]
    return [" ".join(piece if isinstance(piece, str) else type(piece).__name__ for piece in each) for each in said]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $x > 0$. Then stop.", ["Let Inline", "Then stop"]),
        ("Let $x > 0.$ Then stop.", ["Let Inline", "Then stop"]),
        ("Take e.g. 0.5 here.", ["Take e g 0.5 here"]),
        (r"We get \[ a \] where $b$. Next.", ["We get Display where Inline", "Next"]),
        (r"We get \[ a \] Next one.", ["We get Display", "Next one"]),
        ("We get\n\n\\[ a \\]\n\nas wanted", ["We get Display as wanted"]),
        (r"\[ a + \] \[ b \]", ["Display"]),
        ("One.\n% stepcheck: skip\n\\[ a \\]", ["One", "Directive Display"]),
        (r"Before \begin{document} Inside \end{document} After", ["Inside"]),
        (r"So\footnote{Not. This} it is.", [f"So {UNKNOWN} {ASIDE} Not This {END_OF_ASIDE} it is"]),
    ],
)
def test_text_is_cut_into_sentences(text, expected):
    assert sentences(text) == expected


def test_blocks_have_their_titles_and_labels():
    text = r"\subsection{Tails}\label{s} \begin{lemma}[Markov]\label{l} A. \end{lemma} \begin{proof} B. \end{proof}"
    assert [(part.block, part.title, part.labels) for part in parts(text) if isinstance(part, Begin)] == [
        (Block.SECTION, ("Tails",), ["s"]),
        (Block.THEOREM, ("Markov",), ["l"]),
        (Block.PROOF, (), []),
    ]


@pytest.mark.parametrize(
    ("text", "blocks"),
    [(r"\textbf{Lemma 2.} It holds.", [Block.THEOREM]), ("Proof. Clear.", [Block.PROOF]), ("Lemma 2 gives it.", [])],
)
def test_words_open_a_block_only_as_a_heading(text, blocks):
    assert [part.block for part in parts(text) if isinstance(part, Begin) and part.informal] == blocks


def test_reference_keeps_its_labels_and_a_citation_has_none():
    (sentence,) = parts(r"By \cref{a, b} and \citep[p.~3]{c}")
    assert sentence.pieces == ["By", Reference(("a", "b")), "and", Reference(())]
