"""The rules of inference. Each matches a shape, checks a condition and builds its result."""

from collections.abc import Sequence

from symbolic.kernel.measurability import require_measurable
from symbolic.kernel.theorem import Rejected, Theorem, derive, require_closed, statement
from symbolic.terms import defining, ops, sorts, tree
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import And, Eq, Not, is_app
from symbolic.terms.tree import App, Call, Lam, Op, Term, Var, bind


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
    require_closed(value)
    if not sorts.fits(value.sort, sort):
        raise Rejected(f"{value} is not of sort {sort}")
    require_measurable(value)


def _require_variable(variable: Var) -> None:
    if type(variable) is not Var:
        raise Rejected(f"{variable!r} is not a variable")


def assume(proposition: Term) -> Theorem:
    """p |- p"""
    require_closed(proposition)
    return derive(proposition, hypotheses=frozenset((proposition,)))


def discharge(proposition: Term, theorem: Theorem) -> Theorem:
    """From p |- q, |- p implies q."""
    require_closed(proposition)
    implication = ops.IMPLIES(proposition, statement(theorem))
    return derive(implication, [theorem], hypotheses=theorem.hypotheses - {proposition})


def modus_ponens(implication: Theorem, *premises: Theorem) -> Theorem:
    """From p1 implies ... implies q, and each p, q."""
    rest = statement(implication)
    for premise in premises:
        expected, rest = _parts(rest, ops.IMPLIES)
        _require_same(statement(premise), expected)
    return derive(rest, [implication, *premises])


def conjoin(*theorems: Theorem) -> Theorem:
    """From each p, their conjunction; from none, truth."""
    return derive(And(*map(statement, theorems)), theorems)


def split(theorem: Theorem) -> tuple[Theorem, Theorem]:
    """From p and q, each of them."""
    left, right = _parts(statement(theorem), ops.AND)
    return derive(left, [theorem]), derive(right, [theorem])


def cases(proposition: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """From p |- q and not p |- q, |- q."""
    require_closed(proposition)
    _require_same(statement(if_false), statement(if_true))
    left = (if_true.hypotheses - {proposition}) | (if_false.hypotheses - {Not(proposition)})
    return derive(statement(if_true), [if_true, if_false], hypotheses=left)


def generalise(variable: Var, theorem: Theorem) -> Theorem:
    """From p(x), where no hypothesis mentions x, for all x p(x)."""
    _require_variable(variable)
    general = ops.FORALL(bind(variable, statement(theorem)))
    if any(variable in hypothesis.free for hypothesis in theorem.hypotheses):
        raise Rejected(f"{variable} is not arbitrary: a hypothesis mentions it")
    return derive(general, [theorem])


def specialise(theorem: Theorem, *values: Term) -> Theorem:
    """From for all x1 ... xn p(x1, ..., xn), p at the values."""
    body = statement(theorem)
    for value in values:
        binder = _binder(body, ops.FORALL)
        _require_value(value, binder.domain)
        body = binder.body
    return derive(tree.fill(body, values), [theorem])


def on_space(theorem: Theorem, space: sorts.Sort) -> Theorem:
    """What holds, on no hypothesis about outcomes, on an arbitrary space holds on a particular one."""
    general = statement(theorem)
    if space not in sorts.SPACES or any(defining.on_space(h, space) != h for h in theorem.hypotheses):
        raise Rejected(f"cannot move {theorem} to the space {space}")
    return derive(defining.on_space(general, space), [theorem])


def witness(existential: Term, value: Term, theorem: Theorem) -> Theorem:
    """From p(value), there is an x with p(x)."""
    binder = _binder(existential, ops.EXISTS)
    _require_value(value, binder.domain)
    _require_same(statement(theorem), binder(value))
    return derive(existential, [theorem])


def choose(existence: Theorem, variable: Var, theorem: Theorem) -> Theorem:
    """From some x with p(x), and p(v) |- q where nothing else mentions v, |- q."""
    _require_variable(variable)
    binder, conclusion = _binder(statement(existence), ops.EXISTS), statement(theorem)
    if variable.sort is not binder.domain:
        raise Rejected(f"{variable} is not of sort {binder.domain}")
    left = theorem.hypotheses - {binder(variable)}
    if any(variable in term.free for term in (*left, binder, conclusion)):
        raise Rejected(f"{variable} is not a new name for the witness of {statement(existence)}")
    return derive(conclusion, [existence, theorem], hypotheses=left | existence.hypotheses)


def reflexive(term: Term) -> Theorem:
    """|- a = a"""
    require_closed(term)
    return derive(Eq(term, term))


def symmetric(equation: Theorem) -> Theorem:
    """From a = b, b = a."""
    left, right = _parts(statement(equation), ops.EQ)
    return derive(Eq(right, left), [equation])


def transitive(first: Theorem, *others: Theorem) -> Theorem:
    """From a = b, b = c, ..., y = z, a = z."""
    start, end = _parts(statement(first), ops.EQ)
    for equation in others:
        left, right = _parts(statement(equation), ops.EQ)
        _require_same(left, end)
        end = right
    return derive(Eq(start, end), [first, *others])


def convert(equivalence: Theorem, theorem: Theorem) -> Theorem:
    """From p = q and p, q."""
    left, right = _parts(statement(equivalence), ops.EQ)
    _require_same(statement(theorem), left)
    return derive(right, [equivalence, theorem])


def rewrite(term: Term, *equations: Theorem) -> Theorem:
    """From each a = b, term = the term with each a replaced by its b, under binders too."""
    require_closed(term)
    sides = [_parts(statement(equation), ops.EQ) for equation in equations]
    replacements = {pair[0]: pair[1] for pair in sides}
    return derive(Eq(term, tree.replace(term, replacements)), equations)


def congruence(term: App | Call, equations: Sequence[Theorem | None]) -> Theorem:
    """op(a1, ...) = op(b1, ...) from each a = b, or None to keep a. Functions need: for all x, f(x) = g(x)."""
    equations = tuple(equations)
    if not isinstance(term, App | Call) or len(equations) != len(tree.children(term)):
        raise Rejected(f"{term!r} is not an application with {len(equations)} parts")
    arguments = []
    for argument, equation in zip(tree.children(term), equations, strict=True):
        if equation is None:
            arguments.append(argument)
            continue
        if isinstance(argument, Lam):
            binder = _binder(statement(equation), ops.FORALL)
            left, right = (Lam(binder.domain, side, argument.name) for side in _parts(binder.body, ops.EQ))
            _require_same(left, argument)
            arguments.append(right)
        else:
            before, after = _parts(statement(equation), ops.EQ)
            _require_same(before, argument)
            arguments.append(after)
    result = App(term.op, tuple(arguments)) if isinstance(term, App) else tree.call(*arguments)
    return derive(Eq(term, result), [equation for equation in equations if equation is not None])


def unfold(term: App) -> Theorem:
    """|- a defined constant at its arguments = what it stands for."""
    if not isinstance(term, App) or term.op.definition is None:
        raise Rejected(f"{term!r} is not a defined constant")
    return derive(Eq(term, defining.unfolded(term)))


def erase(term: Term) -> Theorem:
    """|- a term = itself without its abbreviations."""
    require_closed(term)
    return derive(Eq(term, erased(term)))
