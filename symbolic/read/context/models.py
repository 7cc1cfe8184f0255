"""The directives `measure`, `bandit` and `instance`: the author's own letters for the things of a model."""

from __future__ import annotations

from dataclasses import replace

from symbolic.read.context.hypotheses import MODEL, add
from symbolic.read.context.ranges import bounds, subject
from symbolic.read.formulas.laws import LAW_OF, density_of
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.readings import readings
from symbolic.read.formulas.scope import Entry, Fact, Scope, as_integer
from symbolic.read.formulas.symbols import BESIDE, Slot, Symbol, lone_name, whole_symbol
from symbolic.read.tex.nodes import Nodes, Unread, written
from symbolic.terms.abbreviations import abbreviation, is_abbreviation
from symbolic.terms.build import Measure, outcome, probability
from symbolic.terms.logic import TRUE, And, Eq, ForAll, Implies
from symbolic.terms.names import notation
from symbolic.terms.sorts import HISTORY, INT, OUTCOME, REAL, function, law, measure
from symbolic.terms.tree import App, Notation, Num, Op, Term, Var, bind, fresh, substitute
from symbolic.theories.bandits.constants import REWARD_BASE, Bandit, Instance

_ARM, _TIME, _MEMBER, _REWARD = Var("the arm", INT), Var("the round", INT), Var("the member", INT), Var("the reward")


def _symbol(nodes: Nodes) -> Symbol:
    symbol = whole_symbol(nodes, power_is_index=True)
    if symbol is None:
        raise Unread(f"a symbol is wanted in place of `{written(nodes)}`")
    return symbol.with_letters_apart()


def _enter(scope: Scope, symbol: Symbol, roles: list[Var | None], value: Term, domain: Term = TRUE) -> Term:
    """Let a symbol stand for a term. Each slot has the parameter that fills it, or None if it is written as it is."""
    parameters = tuple(role for role in roles if role is not None)
    if is_abbreviation(inner := value):
        value, domain = inner.args[-1], And(*(part for part in (domain, inner.args[-2]) if part != TRUE))
    named = abbreviation(symbol.notation(role is None for role in roles), *parameters, value=value, domain=domain)
    pattern = tuple(
        (slot.position, slot.text if role is None else None) for slot, role in zip(symbol.slots, roles, strict=True)
    )
    scope.enter(Entry(symbol.name, pattern, parameters, named, is_primitive=True))
    scope.exact.add(symbol.name)
    scope.declared.add(symbol.name)
    scope.stated.add(symbol.name)
    return named


def _roles(symbol: Symbol, known: dict[str, Var | None], other: Var | None, what: str) -> list[Var | None]:
    """Slots with a `known` text get that role. Of the rest, the one that is a letter gets the role `other`."""
    free = [slot for slot in symbol.slots if slot.text not in known and (lone_name(slot.nodes) or "pi") != "pi"]
    if other is not None and len(free) != 1:
        raise Unread(f"`{symbol.name}` needs exactly one letter for {what}")
    return [other if slot in free else known.get(slot.text) for slot in symbol.slots]


def declare_measure(scope: Scope, law_nodes: Nodes, density_nodes: Nodes, kind: Fact) -> None:
    name = _symbol(law_nodes).with_numerals_in_name()
    if name.slots:
        raise Unread(f"a measure needs a plain name, not `{written(law_nodes)}`")
    declared = probability(name.name)
    scope.guessed.discard(Var(name.name, declared.term.sort))
    scope.first_law = scope.first_law or declared
    tags = [name.name]
    scope.enter(Entry(name.name, (), (), declared.term, kind.exact, is_primitive=True))
    if density_nodes:
        symbol = _symbol(
            density_nodes[:-1] if density_nodes[-1].is_group("(") else density_nodes
        ).with_numerals_in_name()
        density, point = Var(symbol.name, function(OUTCOME, REAL)), Var("the point", OUTCOME)
        scope.enter(Entry(symbol.name, ((BESIDE, None),), (point,), density(point), is_primitive=True))
        scope.densities.add(density)
        scope.base = scope.base or Measure(Var("lambda", measure(OUTCOME)))
        add(scope, declared.has_density(density(outcome()), scope.base), replace(kind, cue=MODEL))
        tags.append(symbol.name)
    for tag in tags:
        scope.enter(Entry(LAW_OF + tag, (), (), declared.term))
    scope.declared.update(tags)
    scope.exact.update(tags if kind.exact else ())


def give_family(scope: Scope, name: str, member: Term) -> None:
    """`given P = Ber(p)` of a declared measure: it is that law on the line, and its density is that family's."""
    declared = probability(name).term
    tags = [key for key, found in scope.entries.items() if found and found[0].value == declared]
    named = abbreviation(notation(name), value=member)
    for tag in tags:
        scope.enter(Entry(tag, (), (), named, is_primitive=True))
        density = Var(tag.removeprefix(LAW_OF), function(OUTCOME, REAL))
        if density in scope.densities:
            value = abbreviation(notation(density.name, 0, 1), _REWARD, value=density_of(member, _REWARD))
            scope.enter(Entry(density.name, ((BESIDE, None),), (_REWARD,), value, is_primitive=True))
            scope.densities.remove(density)
    scope.facts = [fact for fact in scope.facts if fact.cue != MODEL or declared not in fact.term.free]
    scope.base = scope.base if scope.densities else None
    scope.first_law = Measure(named) if scope.first_law == Measure(declared) else scope.first_law


def _count(scope: Scope, nodes: Nodes) -> Term:
    def read(reader: Reader) -> Term:
        whole = reader.integer(reader.number(nodes))
        if whole is None:
            raise Unread(f"`{written(nodes)}` must be an integer")
        return whole

    return readings(scope, read)[0].value


def declare_bandit(scope: Scope, parts: dict[str, Nodes], kind: Fact) -> None:
    arms, horizon = (
        _count(scope, parts[part]) if part in parts else Var(default, INT)
        for part, default in (("arms", "K"), ("horizon", "T"))
    )
    for size, least in ((arms, 1), (horizon, 0)):
        if isinstance(size, Num) and size.value < least:
            raise Unread(f"a bandit cannot have {size} arms or rounds")
        for variable in size.free:
            scope.retype(Var(variable.name), as_integer(variable))
            scope.exact.add(variable.name)
        stated = (
            bound
            for fact in scope.facts
            if fact.exact and subject(fact.term) == str(size)
            for bound in bounds(fact.term)
        )
        if not isinstance(size, Num) and not any(bound.is_lower and bound.value >= least for bound in stated):
            scope.facts.append(replace(kind, term=size >= least, cue=MODEL))
    scope.bandit = bandit = Bandit(arms, horizon)
    scope.space, scope.instances, scope.base = HISTORY, set(), None
    unnamed = bandit.instance("nu")
    scope.first_law, scope.has_own_instance = unnamed.law, False
    time = written(parts["horizon"]) if "horizon" in parts else "T"
    for part, value in (("action", bandit.action[_TIME]), ("reward", bandit.reward[_TIME])):
        if part in parts:
            symbol = _symbol(parts[part])
            _enter(scope, symbol, _roles(symbol, {}, _TIME, "the round"), value)
    if "pulls" in parts:
        symbol = _symbol(parts["pulls"])
        texts = [slot.text for slot in symbol.slots]
        time = "t" if time not in texts and len(texts) > 1 else time
        roles = _roles(symbol, {time: _TIME}, _ARM, f"the arm, and `{time}` for the round")
        _enter(scope, symbol, roles, bandit.pulls_by(_TIME if _TIME in roles else horizon, _ARM))


def declare_instance(scope: Scope, name_nodes: Nodes, family: Nodes, parts: dict[str, Nodes], kind: Fact) -> None:
    if scope.bandit is None:
        raise Unread("an instance needs a `bandit` directive before it")
    name = (
        Symbol(written(name_nodes) or "nu") if written(name_nodes).isdigit() or not name_nodes else _symbol(name_nodes)
    )
    _Declaration(scope, scope.bandit, name, family, kind).enter(parts)


class _Declaration:
    def __init__(self, scope: Scope, bandit: Bandit, name: Symbol, family: Nodes, kind: Fact) -> None:
        self.scope, self.bandit, self.name, self.kind = scope, bandit, name, replace(kind, cue=MODEL)
        self.known: dict[str, Var | None] = dict.fromkeys((name.name, str(bandit.horizon), "pi"))
        self.in_family: Term = TRUE
        self.members: list[Var] = []
        if family:
            letter = family[0].text

            def read(reader: Reader) -> Term:
                with reader.binding(letter, _MEMBER):
                    return reader.proposition(family)

            self.in_family, self.members = readings(scope, read, declaring=True)[0].value, [_MEMBER]
            self.known[letter] = _MEMBER
        self.roles = [self.known.get(slot.text) for slot in name.slots]
        if family and _MEMBER not in self.roles:
            raise Unread(f"a family of instances needs `{family[0].text}` in its name")
        self.tag = name.name + "".join(f"_{s.text}" for s, r in zip(name.slots, self.roles, strict=True) if r is None)

    def enter(self, parts: dict[str, Nodes]) -> None:
        scope = self.scope
        letter = self._letter(parts)
        arms = Var(letter, function(*(INT for _ in self.members), INT, law(REAL)))(*self.members)
        laws = bind(_ARM, arms(_ARM), "i")
        instance = Instance(self.bandit, self.tag.replace(" ", ""), letter, laws)
        scope.instances.add(self.name.name)
        scope.exact.add(self.name.name)
        self._enter_law(instance)
        if "laws" in parts:
            self._enter_arms(instance, _symbol(parts["laws"]), letter)
        used: list[Term] = []
        for part, value, role in (
            ("means", instance.mean[_ARM], _ARM),
            ("best", instance.best_mean, None),
            ("gaps", instance.gap[_ARM], _ARM),
            ("regret", instance.regret, None),
        ):
            if part in parts:
                used.append(self._enter_quantity(_symbol(parts[part]), value, role))
        triggers = frozenset[Op | Var](term.op for term in (*used, instance.mean[_ARM]) if isinstance(term, App))
        self._imply(instance.has_means, triggers)

    def _letter(self, parts: dict[str, Nodes]) -> str:
        """A name for the variable behind the arms' laws, which no other instance has."""
        if "laws" not in parts:
            return f"p_{self.tag}".replace(" ", "")
        symbol = _symbol(parts["laws"])
        fixed = [slot.text for slot in symbol.slots if slot.text.isdigit() or slot.text.strip() == self.name.name]
        return "_".join((symbol.name, *fixed))

    def _imply(self, term: Term, triggers: frozenset[Op | Var]) -> None:
        for member in self.members:
            shown = fresh("a", INT, term.free)
            term = ForAll(shown, substitute(Implies(self.in_family, term), {member: shown}))
        self.scope.facts = [fact for fact in self.scope.facts if fact.term != term or not fact.trigger]
        self.scope.facts.append(replace(self.kind, term=term, trigger=triggers))

    def _enter_law(self, instance: Instance) -> None:
        inner = self.name.notation(role is None for role in self.roles)
        shown = Notation(f"P_{inner.plain}", f"P_{{{inner.latex}}}")
        assert isinstance(instance.law.term, App)
        value = abbreviation(shown, *self.members, value=instance.law.term.args[-1], domain=self.in_family)
        pattern = tuple(
            (s.position, s.text if r is None else None) for s, r in zip(self.name.slots, self.roles, strict=True)
        )
        self.scope.enter(Entry(LAW_OF + self.name.name, pattern, tuple(self.members), value))
        for short in self._short_names():
            self.scope.enter(Entry(LAW_OF + short, (), (), value))
        if not self.scope.has_own_instance and not self.members:
            self.scope.first_law, self.scope.has_own_instance = Measure(value), True

    def _short_names(self) -> list[str]:
        """`E_0` is the expectation under `nu_0`, and `E'` under `nu'`."""
        numerals = [slot.text for slot in self.name.slots if slot.text.isdigit()]
        primes = ["'"] if self.name.name.endswith("'") else []
        return [] if self.members else numerals[:1] or primes

    def _enter_arms(self, instance: Instance, symbol: Symbol, letter: str) -> None:
        if symbol.positions[-1:] == (BESIDE,) and len(symbol.slots) > 1 + len(self.members):
            symbol = replace(symbol, slots=symbol.slots[:-1])
        roles = _roles(symbol, self.known, _ARM, "the arm")
        is_arm = And(*(part for part in (self.in_family, self.bandit.is_arm(_ARM)) if part != TRUE))
        named = _enter(self.scope, symbol, roles, instance.laws(_ARM), is_arm)
        density = Var(letter, function(*(INT for _ in self.members), INT, REAL, REAL))
        at_reward = replace(symbol, slots=(*symbol.slots, Slot(BESIDE, ())))
        value = _enter(self.scope, at_reward, [*roles, _REWARD], density(*self.members, _ARM, _REWARD), is_arm)
        self.scope.densities.add(density)
        self._imply(
            self._for_each_arm(Measure(named).has_density(bind(_REWARD, value, "x"), REWARD_BASE)),
            frozenset((density,)),
        )

    def _for_each_arm(self, claim: Term) -> Term:
        arm = fresh("i", INT, claim.free)
        return ForAll((arm, 1, self.bandit.arms), substitute(claim, {_ARM: arm}))

    def _enter_quantity(self, symbol: Symbol, value: Term, role: Var | None) -> Term:
        """Name a mean, a gap or the regret. A symbol that has a meaning already keeps it, and is said to equal it."""
        roles = _roles(symbol, self.known, role, "the arm")
        before = self._earlier_meaning(symbol, roles)
        if before is None:
            return _enter(self.scope, symbol, roles, value, self.in_family)
        assert isinstance(value, App)
        equation = Eq(value.args[-1], before)
        self._imply(equation if role is None else self._for_each_arm(equation), frozenset())
        return value

    def _earlier_meaning(self, symbol: Symbol, roles: list[Var | None]) -> Term | None:
        entry, arguments = self.scope.entry(symbol), [role for role in roles if role is not None]
        if entry is not None:
            fits = not entry.is_primitive and entry.exact and len(entry.parameters) == len(arguments)
            return substitute(entry.value, dict(zip(entry.parameters, arguments, strict=True))) if fits else None
        plain = Var(symbol.name, function(*(INT for _ in arguments), REAL))
        constrained = any(plain in fact.term.free for fact in self.scope.facts if fact.firm)
        return plain(*arguments) if constrained and len(arguments) == len(roles) else None
