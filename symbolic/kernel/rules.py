"""The rules of inference. Each matches a shape, checks a condition and builds its result."""

from collections.abc import Sequence
from functools import lru_cache

from symbolic.kernel.measurability import require_measurable
from symbolic.kernel.theorem import Rejected, Theorem, derive
from symbolic.terms import defining, ops, sorts, tree
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import And, Eq, Not, is_app
from symbolic.terms.tree import App, Call, Lam, Op, Term, Var, bind

_filled = lru_cache(maxsize=50_000)(tree.fill)


def _parts(term: Term, op: Op) -> tuple[Term, ...]:
    if not is_app(term, op):
        raise Rejected(f"expected a term of the form {op.name}(...), got {term}")
    return term.args


def _binder(term: Term, quantifier: Op) -> Lam:
    (binder,) = _parts(term, quantifier)
    assert isinstance(binder, Lam)
    return binder


def _require_same(found: Term, expected: Term) -> None:
    if found != expected:
        raise Rejected(f"expected {expected}, got {found}")


def _require_value(value: Term, sort: sorts.Sort) -> None:
    if value.loose or not sorts.fits(value.sort, sort):
        raise Rejected(f"{value} is not a closed term of sort {sort}")
    require_measurable(value)


def assume(proposition: Term) -> Theorem:
    """p |- p"""
    return derive(proposition, hypotheses=frozenset((proposition,)))


def discharge(proposition: Term, theorem: Theorem) -> Theorem:
    """From p |- q, |- p implies q."""
    return derive(
        ops.IMPLIES(proposition, theorem.conclusion), [theorem], hypotheses=theorem.hypotheses - {proposition}
    )


def modus_ponens(implication: Theorem, *premises: Theorem) -> Theorem:
    """From p1 implies ... implies q, and each p, q."""
    rest = implication.conclusion
    for premise in premises:
        expected, rest = _parts(rest, ops.IMPLIES)
        _require_same(premise.conclusion, expected)
    return derive(rest, [implication, *premises])


def conjoin(*theorems: Theorem) -> Theorem:
    """From each p, their conjunction; from none, truth."""
    return derive(And(*(theorem.conclusion for theorem in theorems)), theorems)


def split(theorem: Theorem) -> tuple[Theorem, Theorem]:
    """From p and q, each of them."""
    left, right = _parts(theorem.conclusion, ops.AND)
    return derive(left, [theorem]), derive(right, [theorem])


def cases(proposition: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """From p |- q and not p |- q, |- q."""
    _require_same(if_false.conclusion, if_true.conclusion)
    left = (if_true.hypotheses - {proposition}) | (if_false.hypotheses - {Not(proposition)})
    return derive(if_true.conclusion, [if_true, if_false], hypotheses=left)


def generalise(variable: Var, theorem: Theorem) -> Theorem:
    """From p(x), where no hypothesis mentions x, for all x p(x)."""
    if any(variable in hypothesis.free for hypothesis in theorem.hypotheses):
        raise Rejected(f"{variable} is not arbitrary: a hypothesis mentions it")
    return derive(ops.FORALL(bind(variable, theorem.conclusion)), [theorem])


def specialise(theorem: Theorem, *values: Term) -> Theorem:
    """From for all x1 ... xn p(x1, ..., xn), p at the values."""
    body = theorem.conclusion
    for value in values:
        binder = _binder(body, ops.FORALL)
        _require_value(value, binder.domain)
        body = binder.body
    return derive(_filled(body, values), [theorem])


def on_space(theorem: Theorem, space: sorts.Sort) -> Theorem:
    """What holds, on no hypothesis about outcomes, on an arbitrary space holds on a particular one."""
    if space not in sorts.SPACES or any(defining.on_space(h, space) != h for h in theorem.hypotheses):
        raise Rejected(f"cannot move {theorem} to the space {space}")
    return derive(defining.on_space(theorem.conclusion, space), [theorem])


def witness(existential: Term, value: Term, theorem: Theorem) -> Theorem:
    """From p(value), there is an x with p(x)."""
    binder = _binder(existential, ops.EXISTS)
    _require_value(value, binder.domain)
    _require_same(theorem.conclusion, binder(value))
    return derive(existential, [theorem])


def choose(existence: Theorem, variable: Var, theorem: Theorem) -> Theorem:
    """From some x with p(x), and p(v) |- q where nothing else mentions v, |- q."""
    binder = _binder(existence.conclusion, ops.EXISTS)
    left = theorem.hypotheses - {binder(variable)}
    if variable.sort is not binder.domain or any(variable in t.free for t in (*left, binder, theorem.conclusion)):
        raise Rejected(f"{variable} is not a new name for the witness of {existence.conclusion}")
    return derive(theorem.conclusion, [existence, theorem], hypotheses=left | existence.hypotheses)


def reflexive(term: Term) -> Theorem:
    """|- a = a"""
    return derive(Eq(term, term))


def symmetric(equation: Theorem) -> Theorem:
    """From a = b, b = a."""
    left, right = _parts(equation.conclusion, ops.EQ)
    return derive(Eq(right, left), [equation])


def transitive(first: Theorem, *others: Theorem) -> Theorem:
    """From a = b, b = c, ..., y = z, a = z."""
    start, end = _parts(first.conclusion, ops.EQ)
    for equation in others:
        left, right = _parts(equation.conclusion, ops.EQ)
        _require_same(left, end)
        end = right
    return derive(Eq(start, end), [first, *others])


def convert(equivalence: Theorem, theorem: Theorem) -> Theorem:
    """From p = q and p, q."""
    left, right = _parts(equivalence.conclusion, ops.EQ)
    _require_same(theorem.conclusion, left)
    return derive(right, [equivalence, theorem])


def rewrite(term: Term, *equations: Theorem) -> Theorem:
    """From each a = b, term = the term with each a replaced by its b, under binders too."""
    sides = [_parts(equation.conclusion, ops.EQ) for equation in equations]
    replacements = {pair[0]: pair[1] for pair in sides}
    return derive(Eq(term, tree.replace(term, replacements)), equations)


def congruence(term: App | Call, equations: Sequence[Theorem | None]) -> Theorem:
    """op(a1, ...) = op(b1, ...) from each a = b, or None to keep a. Functions need: for all x, f(x) = g(x)."""
    arguments = []
    for argument, equation in zip(tree.children(term), equations, strict=True):
        if equation is None:
            arguments.append(argument)
            continue
        if isinstance(argument, Lam):
            binder = _binder(equation.conclusion, ops.FORALL)
            left, right = (Lam(binder.domain, side, argument.name) for side in _parts(binder.body, ops.EQ))
            _require_same(left, argument)
            arguments.append(right)
        else:
            before, after = _parts(equation.conclusion, ops.EQ)
            _require_same(before, argument)
            arguments.append(after)
    result = App(term.op, tuple(arguments)) if isinstance(term, App) else tree.call(*arguments)
    return derive(Eq(term, result), [equation for equation in equations if equation is not None])


def unfold(term: App) -> Theorem:
    """|- a defined constant at its arguments = what it stands for."""
    return derive(Eq(term, defining.unfolded(term)))


def erase(term: Term) -> Theorem:
    """|- a term = itself without its abbreviations."""
    return derive(Eq(term, erased(term)))
