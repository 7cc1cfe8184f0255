"""What a reader must be told to understand a theorem's statement."""

from collections.abc import Iterator, Sequence

from symbolic.judge.results import Result
from symbolic.judge.steps import Hypothesis
from symbolic.render.details import Detail, listed
from symbolic.terms import ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.logic import Eq, is_app
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Lam, Term, children, opened, subterms


def integers_of(terms: Sequence[Term]) -> list[Term]:
    """The integer variables of a statement, which its terms do not show."""
    return sorted({variable for term in terms for variable in term.free if variable.sort is INT}, key=str)


def equation(definition: Term) -> Term:
    """An abbreviation with what it stands for."""
    assert isinstance(definition, App)
    return Eq(definition, definition.args[-1])


def definitions_in(terms: Sequence[Term], definitions: Sequence[Term]) -> list[Term]:
    """Those of the definitions that the terms use, directly or through others."""
    if not definitions:
        return []
    used = {part.op for term in terms for part in subterms(term) if isinstance(part, App)}
    return [definition for definition in definitions if isinstance(definition, App) and definition.op in used]


def instances_in(terms: Sequence[Term]) -> list[Remark]:
    """What each law of a bandit's history stands for, since `P_nu` and `R_nu` do not show the arms."""
    found: dict[str, Remark] = {}
    pending, seen = list(reversed(terms)), set[Term]()
    while pending:
        term = pending.pop()
        if term in seen:
            continue
        seen.add(term)
        if is_abbreviation(term) and len(term.args) == 2 and is_app(law := term.args[-1], ops.HISTORY_LAW):
            arms, horizon, policy, laws = law.args
            template = "{} is the law of {} rounds of the policy {} on {} arms, of which arm {} has the law {}"
            found.setdefault(str(term), remark(template, term, horizon, policy, arms, *opened(laws)))
        pending += [opened(term)[1]] if isinstance(term, Lam) else reversed(children(term))
    return list(found.values())


def statement(hypotheses: Sequence[Hypothesis], definitions: Sequence[Term], conclusion: Term) -> Iterator[Detail]:
    terms = [*(hypothesis.term for hypothesis in hypotheses), conclusion]
    if integers := integers_of(terms):
        yield Detail("integers", listed(integers, ", "))
    if hypotheses:
        yield Detail("given", listed(terms[:-1]))
    stated = definitions_in(terms, definitions)
    yield from (Detail("let", remark("{}", equation(definition))) for definition in stated)
    yield Detail("then", remark("{}", conclusion))
    yield from (Detail("where", instance) for instance in instances_in(terms))


def with_proof_definitions(result: Result) -> Iterator[Detail]:
    """A theorem's statement, and then the names that only its proof uses."""
    assert result.conclusion is not None
    yield from statement(result.hypotheses, result.definitions, result.conclusion)
    stated = definitions_in([result.conclusion, *(h.term for h in result.hypotheses)], result.definitions)
    yield from (Detail("in the proof", remark("{}", equation(d))) for d in result.definitions if d not in stated)
