"""The directives `bandit` and `instance`: the author's own letters for the things of a bandit."""

from dataclasses import replace
from functools import partial
from operator import is_

from symbolic.read.context.directives import Language, Order, around, first_word, symbol_wanted
from symbolic.read.context.hypotheses import for_its_parameters
from symbolic.read.context.scope import Scope, Source
from symbolic.read.elaborate.glossary import Defined, Named, look_up, with_entry
from symbolic.read.elaborate.reader import Unread
from symbolic.read.elaborate.readings import built
from symbolic.read.parse.formulas import formula
from symbolic.read.parse.symbols import BESIDE, Slot, Symbol, free, lone_name
from symbolic.read.parse.tree import EMPTY, Node, letter
from symbolic.read.roles.solving import Role
from symbolic.read.scan.tokens import spelling
from symbolic.terms.abbreviations import abbreviation, is_abbreviation
from symbolic.terms.build import Measure
from symbolic.terms.inspection import as_app
from symbolic.terms.logic import TRUE, And, ForAll, Implies
from symbolic.terms.sorts import HISTORY, INT, REAL, function, law
from symbolic.terms.tree import App, Notation, Num, Op, Term, Var, bind, fresh, substitute
from symbolic.theories.bandits.constants import REWARD_BASE, Bandit, Instance
from symbolic.theories.bandits.means import settle_means
from symbolic.theories.probability.law_syntax import LAW_OF

_ARM, _TIME, _MEMBER, _REWARD = Var("the arm", INT), Var("the round", INT), Var("the member", INT), Var("the reward")
_PARTS = {
    "bandit": ("arms", "horizon", "action", "reward", "pulls"),
    "instance": ("laws", "means", "best", "gaps", "regret"),
}
type Slots = list[Var | None]
"""For each slot of a symbol, the parameter that fills it, or None if it is written as it is."""


def _parts(order: Order) -> dict[str, Node]:
    parts = {}
    for number, clause in enumerate(order.clauses):
        part, rest = first_word(clause)
        if part in _PARTS[order.keyword]:
            parts[part] = formula(rest).tree
        elif order.keyword == "instance" and number == 0:
            parts["name"], parts["family"] = around(clause, "for")
        else:
            raise Unread(f"`{spelling(clause).strip()}` is no part of it; use {', '.join(_PARTS[order.keyword])}")
    return parts


def _entry(symbol: Symbol, slots: Slots, value: Term, domain: Term = TRUE) -> Named:
    parameters, fixed = tuple(filter(lambda slot: slot is not None, slots)), tuple(slot is None for slot in slots)
    if is_abbreviation(inner := value):
        value, domain = inner.args[-1], And(*(part for part in (domain, inner.args[-2]) if part != TRUE))
    shown = [parameter for parameter in parameters if parameter is not None]
    return Named(symbol, fixed, tuple(shown), abbreviation(symbol.notation(fixed), *shown, value=value, domain=domain))


def _with(scope: Scope, entry: Named) -> Scope:
    """What the prose defined under that name gives way."""
    scope = scope.without(
        lambda old: old.defines is not None and old.source is not Source.DIRECTIVE and entry.fits(old.defines.symbol)
    )
    return replace(scope, named=with_entry(scope.named, entry))


def _slots(symbol: Symbol, known: dict[str, Var | None], other: Var | None, what: str) -> Slots:
    """Slots with a `known` name get that parameter. Of the rest, the one that is a letter gets `other`."""
    names = [lone_name(slot.node) or "pi" for slot in symbol.slots]
    unknown = [name for name in names if name not in known and name != "pi"]
    if other is not None and len(unknown) != 1:
        raise Unread(f"`{symbol.name}` needs exactly one letter for {what}")
    return [other if name in unknown else known.get(name) for name in names]


def _bandit(scope: Scope, order: Order) -> Scope:
    parts = {"arms": letter("K"), "horizon": letter("T")} | _parts(order)
    sizes = []
    for node, least in ((parts["arms"], 1), (parts["horizon"], 0)):
        scope = scope.adding(*(order.fact(built(letter(name)), Role.INTEGER) for name in sorted(free(node))))
        sizes.append(size := scope.elaborator.with_roles([built(node)]).reader().integer(node))
        if isinstance(size, Num) and size.value < least:
            raise Unread(f"a bandit cannot have {size} arms or rounds")
        scope = scope if isinstance(size, Num) else scope.adding(order.implied(size >= least))
    bandit, time = Bandit(sizes[0], sizes[1]), lone_name(parts["horizon"]) or "T"
    model = replace(scope.model, space=HISTORY, base=None, first_law=bandit.instance("nu").law, length=parts["arms"])
    scope = replace(scope, model=replace(model, labels=frozenset()).keeping("bandit", bandit).keeping("instances", 0))
    for part, value in (("action", bandit.action[_TIME]), ("reward", bandit.reward[_TIME])):
        if part in parts:
            symbol = symbol_wanted(parts[part])
            scope = _with(scope, _entry(symbol, _slots(symbol, {}, _TIME, "the round"), value))
    if "pulls" in parts:
        symbol = symbol_wanted(parts["pulls"])
        names = [lone_name(slot.node) for slot in symbol.slots]
        time = "t" if time not in names and len(names) > 1 else time
        slots = _slots(symbol, {time: _TIME}, _ARM, f"the arm, and `{time}` for the round")
        is_timed = any(slot is _TIME for slot in slots)
        scope = _with(scope, _entry(symbol, slots, bandit.pulls_by(_TIME if is_timed else bandit.horizon, _ARM)))
    return scope


def _instance(scope: Scope, order: Order) -> Scope:
    bandit = scope.model.parts.get("bandit")
    if not isinstance(bandit, Bandit):
        raise Unread("an instance needs a `bandit` directive before it")
    return _Declaration(scope, bandit, order).entered()


class _Declaration:
    def __init__(self, scope: Scope, bandit: Bandit, order: Order) -> None:
        self.scope, self.bandit, self.order, self.parts = scope, bandit, order, _parts(order)
        name, family = self.parts.get("name", EMPTY), self.parts.get("family", EMPTY)
        self.name = Symbol(name.text or "nu") if name.text.isdigit() or not name else symbol_wanted(name)
        self.known: dict[str, Var | None] = dict.fromkeys((self.name.name, str(bandit.horizon), "pi"))
        self.in_family: Term = TRUE
        self.members: list[Var] = []
        if family:
            member = lone_name(family.parts[0] if family.parts else family) or ""
            reader = scope.elaborator.with_roles([built(family)]).reader()
            with reader.binding({member: _MEMBER}):
                self.in_family, self.members = reader.proposition(family), [_MEMBER]
            self.known[member] = _MEMBER
        self.slots = [self.known.get(lone_name(slot.node) or "") for slot in self.name.slots]
        if family and all(slot is None for slot in self.slots):
            raise Unread("a family of instances needs its letter in its name")
        fixed = [slot.node.written for slot, own in zip(self.name.slots, self.slots, strict=True) if own is None]
        self.tag = "_".join((self.name.name, *fixed)).replace(" ", "").replace("\\", "")

    def entered(self) -> Scope:
        laws = self._letter()
        arms = Var(laws, function(*(INT for _ in self.members), INT, law(REAL)))(*self.members)
        instance = Instance(self.bandit, self.tag, laws, bind(_ARM, arms(_ARM), "i"))
        self._enter_law(instance)
        if "laws" in self.parts:
            self._enter_arms(instance, symbol_wanted(self.parts["laws"]), laws)
        quantities = (
            ("means", instance.mean[_ARM], _ARM),
            ("best", instance.best_mean, None),
            ("gaps", instance.gap[_ARM], _ARM),
            ("regret", instance.regret, None),
        )
        used = [
            self._enter_quantity(self.parts[part], value, role)
            for part, value, role in quantities
            if part in self.parts
        ]
        self._imply(
            instance.has_means, frozenset(term.op for term in (*used, instance.mean[_ARM]) if isinstance(term, App))
        )
        return self.scope

    def _letter(self) -> str:
        """A name for the variable behind the arms' laws, which no other instance has."""
        if "laws" not in self.parts:
            return f"p_{self.tag}"
        symbol = symbol_wanted(self.parts["laws"])
        names = [slot.node.text if slot.node.text.isdigit() else lone_name(slot.node) or "" for slot in symbol.slots]
        return "_".join((symbol.name, *(name for name in names if name.isdigit() or name == self.name.name)))

    def _imply(self, term: Term, triggers: frozenset[Op | Var]) -> None:
        for member in self.members:
            shown = fresh("a", INT, term.free)
            term = ForAll(shown, substitute(Implies(self.in_family, term), {member: shown}))
        scope = self.scope.without(lambda old: bool(old.trigger) and old.term == term)
        self.scope = scope.adding(replace(self.order.implied(term), trigger=triggers))

    def _enter_law(self, instance: Instance) -> None:
        fixed, model = tuple(slot is None for slot in self.slots), self.scope.model
        inner = self.name.notation(fixed)
        shown = Notation(f"P_{inner.plain}", f"P_{{{inner.latex}}}")
        value = abbreviation(shown, *self.members, value=as_app(instance.law.term).args[-1], domain=self.in_family)
        named = with_entry(
            self.scope.named, Named(replace(self.name, name=LAW_OF + self.name.name), fixed, tuple(self.members), value)
        )
        # `E_0` is the expectation under `nu_0`, and `E'` under `nu'`.
        numerals = [slot.node.text for slot in self.name.slots if slot.node.text.isdigit()]
        for short in [] if self.members else numerals[:1] or ["'"] * self.name.name.endswith("'"):
            named = with_entry(named, Named(Symbol(LAW_OF + short), (), (), value))
        if not model.parts["instances"] and not self.members:
            model = replace(model, first_law=Measure(value)).keeping("instances", 1)
        self.scope = replace(self.scope, named=named, model=replace(model, labels=model.labels | {self.name.name}))

    def _enter_arms(self, instance: Instance, symbol: Symbol, name: str) -> None:
        if symbol.positions[-1:] == (BESIDE,) and len(symbol.slots) > 1 + len(self.members):
            symbol = replace(symbol, slots=symbol.slots[:-1])
        slots = _slots(symbol, self.known, _ARM, "the arm")
        is_arm = And(*(part for part in (self.in_family, self.bandit.is_arm(_ARM)) if part != TRUE))
        density = Var(name, function(*(INT for _ in self.members), INT, REAL, REAL))
        at_reward = replace(symbol, slots=(*symbol.slots, Slot(BESIDE, letter("x"))))
        arm = _entry(symbol, slots, instance.laws(_ARM), is_arm)
        value = _entry(at_reward, [*slots, _REWARD], density(*self.members, _ARM, _REWARD), is_arm)
        scope = _with(_with(self.scope, arm), value)
        self.scope = replace(scope, model=replace(scope.model, densities=scope.model.densities | {density}))
        has_density = Measure(arm.value).has_density(bind(_REWARD, value.value, "x"), REWARD_BASE)
        self._imply(self._for_each_arm(has_density), frozenset((density,)))

    def _for_each_arm(self, claim: Term) -> Term:
        arm = fresh("i", INT, claim.free)
        return ForAll((arm, 1, self.bandit.arms), substitute(claim, {_ARM: arm}))

    def _enter_quantity(self, node: Node, value: Term, arm: Var | None) -> Term:
        """Name a mean, a gap or the regret. If a `let` gave the symbol a value, that becomes a hypothesis about it."""
        symbol = symbol_wanted(node)
        entry, before = (
            _entry(symbol, _slots(symbol, self.known, arm, "the arm"), value, self.in_family),
            look_up(self.scope.entries, node),
        )
        for fact in (
            self.scope.facts if before and isinstance(before.entry, Defined) and before.entry.by_directive else ()
        ):
            if before and fact.defines is before.entry:
                equation = for_its_parameters(self.scope, fact.statement, before.entry.symbol)
                self.scope = self.scope.without(partial(is_, fact)).adding(
                    replace(fact, statement=equation, defines=None)
                )
        self.scope = _with(self.scope, entry)
        return entry.value


LANGUAGE = Language(directives={"bandit": _bandit, "instance": _instance}, afterwards=(settle_means,))
