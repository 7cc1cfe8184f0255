"""Logic and linear arithmetic on formulas whose nonlinear parts are large and do not matter."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.derived import linear
from symbolic.tactics.real.laws import for_all
from symbolic.tactics.real.structure import CONNECTIVES
from symbolic.terms import definitions, ops
from symbolic.terms.logic import Implies
from symbolic.terms.memory import memo
from symbolic.terms.tree import App, Num, Term, Var

_LINEAR = {*CONNECTIVES, *ops.RELATIONS, ops.ADD, ops.SUB, ops.NEG, ops.ITE, ops.FLOOR}
_LINEAR |= {definitions.ABS, definitions.IS_INTEGER}


def plainly(goal: Term, *facts: Theorem) -> Theorem:
    """A goal that follows from the facts whatever their nonlinear parts are, as the caller knows it does.

    Z3 sees only the skeleton, with a variable for each such part, and sees each skeleton once.
    """
    variables: dict[Term, Var] = {}

    def skeleton(term: Term) -> Term:
        if isinstance(term, Num):
            return term
        if isinstance(term, App) and _is_linear(term):
            return App(term.op, tuple(map(skeleton, term.args)))
        if term not in variables:
            variables[term] = Var(f"part {len(variables)}", term.sort)
        return variables[term]

    general = _proved(skeleton(Implies(*(fact.conclusion for fact in facts), goal)), tuple(variables.values()))
    return kernel.modus_ponens(kernel.specialise(general, *variables), *facts)


def _is_linear(term: App) -> bool:
    if term.op is ops.MUL:
        return any(isinstance(factor, Num) for factor in term.args)
    return isinstance(term.args[1], Num) if term.op is ops.DIV else term.op in _LINEAR


@memo
def _proved(statement: Term, variables: tuple[Var, ...]) -> Theorem:
    return for_all(variables, linear(statement))
