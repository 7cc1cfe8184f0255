"""The trusted kernel. These names are its whole interface, and nothing else makes a `Theorem`.

Rules       natural deduction with equality, and the unfolding of definitions
Axioms      `AXIOMS` is data; `axiom(name)` asserts one
Oracles     `identity` (rational functions), `arithmetic` (Z3), `enclosure` (Arb)
Calculus    `differentiate` and `continuity`
Verdict     `obligations` says what it takes for a term to be defined, and `accepts` says "proved"
"""

from symbolic.kernel.arithmetic import arithmetic, restart_solver
from symbolic.kernel.axioms import AXIOMS, Axiom, axiom
from symbolic.kernel.calculus import continuity, differentiate
from symbolic.kernel.definedness import accepts, meaning, obligations
from symbolic.kernel.enclosure import enclosure
from symbolic.kernel.identity import identity
from symbolic.kernel.rules import (
    assume,
    cases,
    choose,
    congruence,
    conjoin,
    convert,
    discharge,
    erase,
    generalise,
    modus_ponens,
    on_space,
    reflexive,
    rewrite,
    specialise,
    split,
    symmetric,
    transitive,
    unfold,
    witness,
)
from symbolic.kernel.theorem import Rejected, Theorem

__all__ = [
    "AXIOMS",
    "Axiom",
    "Rejected",
    "Theorem",
    "accepts",
    "arithmetic",
    "assume",
    "axiom",
    "cases",
    "choose",
    "congruence",
    "conjoin",
    "continuity",
    "convert",
    "differentiate",
    "discharge",
    "enclosure",
    "erase",
    "generalise",
    "identity",
    "meaning",
    "modus_ponens",
    "obligations",
    "on_space",
    "reflexive",
    "restart_solver",
    "rewrite",
    "specialise",
    "split",
    "symmetric",
    "transitive",
    "unfold",
    "witness",
]
