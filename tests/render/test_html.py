import json
import re
import shutil
import subprocess
from html import unescape
from xml.etree import ElementTree

import pytest

from symbolic.judge.results import Result
from symbolic.judge.steps import Place, Step, Verdict
from symbolic.kernel import AXIOMS
from symbolic.plain import read_term
from symbolic.render.html import page, section
from symbolic.render.mathml import mathml
from symbolic.terms.definitions import ROOT
from symbolic.terms.remarks import remark
from symbolic.terms.tree import Var

MARKUP = '"><script>document.title = "ran"</script><img src=x>'
CHILDREN = {"mfrac": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3, "munderover": 3}
PROBE = """<script>
const visible = () => [...document.querySelectorAll("details")].filter(step => step.checkVisibility()).length;
const [above, below] = [...document.querySelector("mfrac").children].map(part => part.getBoundingClientRect());
const found = {all: visible(), stacked: above.bottom <= below.top, title: document.title};
found.images = document.images.length;
document.getElementById("attention").click();
found.attention = visible();
document.getElementById("attention").click();
const search = document.getElementById("search");
search.value = "Lemma_A";
search.dispatchEvent(new Event("input"));
found.searched = visible();
found.links = [...document.querySelectorAll("svg a")].map(a => !!document.getElementById(a.href.baseVal.slice(1)));
document.body.innerHTML = `<output>${JSON.stringify(found)}</output>`;
</script>"""


def sample():
    true = Step(Place(), Verdict.PROVED, read_term("x/2 <= x"))
    citing = Step(Place(), Verdict.PROVED, read_term("x >= 0"), cites=("lemma_a",))
    false = Step(Place(label=MARKUP), Verdict.REFUTED, Var(MARKUP) > 0, reason=remark("{}", MARKUP), source=MARKUP)
    return page(
        "sample", [section(Result("lemma_a", (true,))), section(Result(MARKUP, (citing, false), MARKUP, MARKUP))]
    )


def test_mathml_is_well_formed_and_holds_no_latex():
    for axiom in AXIOMS.values():
        root = ElementTree.fromstring(f"<p>{mathml(axiom.statement)}</p>")
        assert all(len(node) == CHILDREN.get(node.tag, len(node)) for node in root.iter()), axiom.name
        assert not re.search(r"\\|math|frac|left|right", "".join(root.itertext())), axiom.name


def test_the_page_needs_no_other_file_and_escapes_all_text():
    html = sample()
    assert not re.search(r"<img|<link|https?:|url\(", html)
    assert html.count("<script>") == 1
    assert "✗ refuted" in html


@pytest.mark.skipif(shutil.which("chromium") is None, reason="Chromium is not installed")
def test_a_browser_typesets_and_filters_the_page(tmp_path):
    (tmp_path / "page.html").write_text(sample() + PROBE, encoding="utf-8")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [
        "chromium",
        "--headless",
        "--no-sandbox",
        f"--user-data-dir={tmp_path / 'profile'}",
        *offline,
        "--dump-dom",
    ]
    dom = subprocess.run(
        [*command, (tmp_path / "page.html").as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    assert json.loads(unescape(re.search("<output>(.*)</output>", dom)[1])) == {
        "all": 3,
        "attention": 1,
        "searched": 1,
        "stacked": True,
        "title": "stepcheck: sample",
        "images": 0,
        "links": [True, True],
    }


def test_an_accent_below_and_a_root_have_their_own_markup():
    x = Var("x")
    assert '<munder accentunder="true">' in mathml(Var("x_underline"))
    assert '<mover accent="true">' in mathml(Var("x_hat"))
    assert mathml(ROOT(x, 3)) == "<math><mroot><mrow><mi>x</mi></mrow><mrow><mn>3</mn></mrow></mroot></math>"
