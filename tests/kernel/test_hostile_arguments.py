"""Every exported rule is fed ill-typed, lazy and aliased arguments. It must refuse them, or give a true theorem."""

from fractions import Fraction
from itertools import product
from random import Random
from types import SimpleNamespace

import pytest

from symbolic import kernel
from symbolic.kernel import Theorem, assume
from symbolic.models.evaluate import value
from symbolic.models.failures import CannotTell
from symbolic.models.model import Model
from symbolic.terms.build import Abs, exp, integers, outcome, reals
from symbolic.terms.logic import FALSE, And, Eq, Exists, ForAll, Implies, Not
from symbolic.terms.sorts import INT, PROP, REAL, function
from symbolic.terms.tree import Bound, Num, Term, Var, bind
from symbolic.theories.standard import STANDARD

x, y, z = reals("x y z")
(n,) = integers("n")
j = Var("j", function(INT, REAL))
positive, negative, same = assume(x > 0), assume(x < 0), assume(Eq(x, y))
some_positive = kernel.witness(Exists(x, x > 0), Num(1), kernel.arithmetic(Num(1) > 0))


def absurd_if_positive(term):
    """Both term > 0 and term <= 0 are assumed, so `choose` must not drop the first."""
    return kernel.arithmetic(FALSE, [assume(term > 0), assume(term <= 0)], "real")


# One good call of each rule. Its arguments are then replaced, one and two at a time.
CALLS = {
    "arithmetic": (FALSE, [positive, negative], "real"),
    "assume": (x > 0,),
    "axiom": ("exp_zero",),
    "cases": (x > 0, assume(y > 0), assume(y > 0)),
    "choose": (some_positive, z, kernel.witness(Exists(y, y > 0), z, assume(z > 0))),
    "congruence": (x + z, [same, None]),
    "conjoin": (positive, same),
    "continuity": (bind(x, 1 / x),),
    "convert": (assume(Eq(x > 0, y > 0)), positive),
    "differentiate": (bind(x, x**2),),
    "discharge": (x > 0, positive),
    "enclosure": (x * x, {x: (Fraction(1), Fraction(2))}, 64, 1),
    "erase": (x + 1,),
    "generalise": (z, kernel.reflexive(z)),
    "identity": (x / x, Num(1), [positive]),
    "modus_ponens": (kernel.discharge(x > 0, positive), positive),
    "on_space": (kernel.reflexive(outcome()), REAL),
    "reflexive": (x,),
    "rewrite": (exp(x), same),
    "specialise": (kernel.generalise(n, kernel.arithmetic(n * n >= n)), Num(3)),
    "split": (assume(And(x > 0, y > 0)),),
    "symmetric": (same,),
    "transitive": (same, assume(Eq(y, z))),
    "unfold": (Abs(x),),
    "witness": (Exists(n, 2 * n > 0), Num(1), kernel.arithmetic(2 * Num(1) > 0)),
}
NO_RULES = {"accepts", "granted", "meaning", "obligations", "restart_solver"}


class Fickle(list):
    """A list that is empty once it has been read."""

    def __iter__(self):
        items = self[:]
        self.clear()
        return iter(items)


class FickleBox(dict):
    """A box that is wider each time it is read."""

    def items(self):
        self[x] = (self[x][0] - 1, self[x][1] + 1)
        return list(super().items())


TERMS = [Num(0), Num(1) / 2, x, n, j, j(1), x - x, x > 0, Not(x > 0), FALSE, Bound(0, REAL), bind(x, x > 0)]
THEOREMS = [positive, same, assume(ForAll(x, x > 0)), *map(absurd_if_positive, (Num(0), j(1), x - x))]
THEOREMS += [kernel.arithmetic(FALSE, [assume(term > 0)], "real") for term in (Num(0), x - x)]
OTHERS = [
    None,
    0,
    -1,
    0.5,
    "x",
    INT,
    PROP,
    SimpleNamespace(conclusion=FALSE, hypotheses=frozenset(), basis=frozenset()),
]
LAZY = [
    lambda: map(assume, [x > 0, x < 0]),
    lambda: iter([positive]),
    lambda: iter([same, None]),
    lambda: Fickle([positive, negative]),
    lambda: Fickle([positive]),
    lambda: Fickle([same, None]),
    lambda: FickleBox({x: (Fraction(1), Fraction(2))}),
    lambda: {x: (2, 1)},
    lambda: {x: iter([1, 2])},
    lambda: {x * x: (0, 1), x: (0, 3)},
]
HOSTILE = [*(lambda item=item: item for item in (*TERMS, *THEOREMS, *OTHERS)), *LAZY]


def variations(arguments):
    for first, second in product(range(len(arguments)), repeat=2):
        pairs = [(make, make) for make in HOSTILE] if first == second else product(HOSTILE, repeat=2)
        for one, other in pairs if first <= second else ():
            changed = list(arguments)
            changed[first], changed[second] = one(), other()
            yield changed


def is_false_somewhere(theorem):
    for seed in range(40):
        try:
            if not value(
                Model(STANDARD.meanings, Random(seed), junk=True), Implies(*theorem.hypotheses, theorem.conclusion)
            ):
                return True
        except CannotTell:
            continue
    return False


def test_every_exported_rule_has_a_call_here():
    assert {name for name in kernel.__all__ if name.islower() and callable(getattr(kernel, name))} == {
        *CALLS,
        *NO_RULES,
    }


def test_a_false_theorem_would_be_noticed():
    assert is_false_somewhere(SimpleNamespace(hypotheses=(x > 0,), conclusion=Eq(x * x, x)))


@pytest.mark.parametrize("name", CALLS)
def test_a_rule_refuses_hostile_arguments_or_stays_sound(name):
    rule, made = getattr(kernel, name), {}
    assert rule(*CALLS[name])
    for arguments in variations(CALLS[name]):
        try:
            result = rule(*arguments)
        except kernel.Rejected, ValueError, TypeError, AttributeError:
            continue
        for theorem in result if isinstance(result, tuple) else filter(None, [result]):
            assert type(theorem) is Theorem
            assert all(isinstance(part, Term) and part.sort is PROP for part in theorem.hypotheses)
            made[theorem.hypotheses, theorem.conclusion] = theorem
    assert [theorem for theorem in made.values() if is_false_somewhere(theorem)] == []
