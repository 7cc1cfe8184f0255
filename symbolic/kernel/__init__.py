"""The trusted kernel. These names are its whole interface, and nothing else makes a `Theorem`.

Rules       natural deduction with equality, and the unfolding of definitions
Axioms      `AXIOMS` is data; `axiom(name)` asserts one
Oracles     `identity` (rational functions), `arithmetic` (Z3), `enclosure` (Arb)
Calculus    `differentiate` and `continuity`
Verdict     `obligations` is what a claim must show to have a value, `granted` is what a hypothesis lets a proof
            assume, and `accepts` says "proved"

A rule that is misused raises `Rejected`. A case beyond an oracle raises `NotApplicable`, which is a kind of that.
"""

from symbolic.kernel.arithmetic import arithmetic, restart_solver
from symbolic.kernel.axioms import AXIOMS, Axiom, axiom
from symbolic.kernel.calculus import continuity, differentiate
from symbolic.kernel.definedness import obligations
from symbolic.kernel.enclosure import enclosure
from symbolic.kernel.identity import identity
from symbolic.kernel.meanings import accepts, granted, meaning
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
from symbolic.kernel.theorem import NotApplicable, Rejected, Theorem

__all__ = [
    "AXIOMS",
    "Axiom",
    "NotApplicable",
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
    "granted",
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
