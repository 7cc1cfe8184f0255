"""The words of the grammar. `docs/documents.md` states it for authors.

In these patterns `§` and a number stand for an inline formula, `¤` and a number for a display, and `®` for a reference.
"""

import re
from dataclasses import dataclass

from symbolic.read.context.scope import Source
from symbolic.read.roles.solving import Role


def phrase(pattern: str) -> re.Pattern[str]:
    """Matches whole words, and the space after them."""
    return re.compile(rf"(?:{pattern}) ", re.IGNORECASE)


_WE = r"(?:we (?:now |also |further |then |thus |therefore |finally |next |may |can )?|let us )"
_EVERY = r"(?:all|every|each|any|an arbitrary|arbitrary)"
CUES = (
    (
        Source.THROUGHOUT,
        phrase(
            r"throughout(?: th(?:is|e|ese) (?:paper|section|chapter|notes?|proof))?(?: ,)?"
            r"(?: let| (?:we )?assume(?: that)?)?"
        ),
    ),
    (Source.SUPPOSED, phrase(rf"{_WE}?(?:suppose|assume)(?: also| further| now| in addition)?(?: that)?")),
    (Source.LET, phrase(rf"{_WE}?(?:let|fix|define|set|put|choose|pick|take)(?: now)?|write")),
    (Source.FOR, phrase(rf"(?:valid )?for(?: {_EVERY})?|where|here|given")),
    (Source.IF, phrase(r"if|when(?:ever)?|provided(?: that)?|as long as")),
)
GOES_ON = phrase(r"with|such that|satisfying|(?:and )?satisf(?:y|ies)")
"""Adds to a hypothesis, or puts a condition on a claim."""
_FINDS = r"(?:have|has|get|obtain|find|see|deduce|conclude|compute|arrive at|are left with|end up with)"
_SHOWS = r"(?:gives|yields|implies|shows|means|becomes|leads to|proves|guarantees|tells us)"
CLAIMS = phrase(
    r"then|hence|thus|therefore|so(?! that)|consequently|(?:we|one) (?:\w+ly |also |now |then |thus "
    rf"|therefore |always )?{_FINDS}"
    r"(?: that)?|it (?:follows|holds)(?: that)?|(?:note|notice|observe|recall|check) that"
    rf"|(?:this|which|that) {_SHOWS}(?: that)?"
    rf"|{_SHOWS}(?: that)?|it is (?:clear|easy to (?:see|check|verify)) that|i e|that is"
    r"|in (?:other words|particular)|clearly|trivially"
    r"|the following (?:(?:in)?equality |identity |bound )?holds|(?:or )?equivalently|since|because|as a result"
)
_NAME = r"(?-i:[A-Z]\w+(?:'s?)? )"
_KNOWN_RESULT = r"(?:inequality|lemma|theorem|bound|formula|identity|rule|trick)"
_REASON = (
    rf"(?:the )?(?:{_NAME}{{1,3}}|triangle |union |chain |product |binomial |quadratic |geometric series "
    rf"|tangent line ){_KNOWN_RESULT}"
    rf"|{_NAME}{{0,2}}(?-i:(?!Lemma|Theorem|Prop|Cor|Ass|Def|Eq)[A-Z][\w']+)"
    r"|(?:convexity|concavity|linearity|monotonicity)(?: of (?:the )?(?:logarithm|exponential|square root"
    r"|expectations?))?"
    r"|(?:a |an )?(?:direct |simple |short |routine |elementary )?"
    r"(?:computation|calculation|calculus|algebra|expansion)"
)
_DOING = (
    r"(?:expanding|rearranging|simplifying|squaring|factoring|collecting|completing|cancelling|combining"
    r"|integrating|taking)"
)
_THINGS = (
    r"(?:(?:the )?(?:square|squares|terms|product|brackets|logarithms?|logs|square roots?|expectations?)"
    r"|(?:on )?both sides)"
)
HARMLESS = phrase(
    rf"(?:by|using|applying) (?:{_REASON})|{_NAME}{{1,3}}{_KNOWN_RESULT}(?! \d| ®)"
    rf"|(?:after )?{_DOING}(?: {_THINGS}){{0,2}}"
    r"|now|next|also|again|further(?:more)?|moreover|finally|indeed|similarly|likewise|in addition|altogether|always"
    r"|as (?:claimed|desired|required)|holds|(?:this|which) (?:completes|finishes|ends) the proof|and|that|[,:;]"
)
_RESULT = (
    r"(?:(?:lemma|theorem|proposition|corollary|equation|eq|inequality|definition|assumption) )?"
    r"(?:®|\( \d[\d.]* \)|\d[\d.]*)"
)
CITING = phrase(
    rf"(?:by|using|applying|from) (?:{_RESULT}(?: (?:,|and) {_RESULT})*|definition|construction|assumption|hypothesis)"
    r"|substituting|plugging (?:this )?in|putting everything together"
)
"""These leave the hypotheses as they are, but may bring in more."""
STIPULATES = re.compile(
    r"(?:(?:^|\b(?:we|us|now|then|also|and) |, )(?:(?P<supposes>(?:suppose|assume)(?: that)?)|define|let|set|put)"
    r"|\bdefined? (?:as|by)(?: follows)?|\bdefine (?:\S+ ){1,8}(?:as|by)|(?<=¤\d )where|(?<=¤\d\d )where) (?:: )?$",
    re.IGNORECASE,
)
"""Just before a display, in a sentence outside the grammar, these make it a likely definition or hypothesis."""
REASON = re.compile(r"\b(?:use[sd]?|using|follows?|since|because|due|holds|by|where|here|as|recall)\b", re.IGNORECASE)
"""A formula after one of these may be the reason for a display before it."""
ON_EVENT = re.compile(r"\b(?:on|under) (?:the (?:\w+ )?event )?$", re.IGNORECASE)
ALMOST_SURELY = phrase(r"almost surely|a s")
DENIAL = re.compile(
    r"\b(?:not|no|never|without|drop|fails?|unless|even if|what if|only if|iff|equality|tight|suffices?|cannot)\b",
    re.IGNORECASE,
)
"""What follows one of these in a sentence may be what the author denies, or is yet to bring about."""
CASE = re.compile(
    r"^(?:otherwise|else|in the (?:other|remaining|opposite|second) case)\b|[,;] otherwise\b", re.IGNORECASE
)
NEW_CASE = re.compile(r"^case\b|\bin general\b|\bcontradiction\b|\babsurd\b|\bgeneral case\b", re.IGNORECASE)
PASSING = re.compile(r"\bfor (?:example|instance)\b|\be g\b|\bspecial case\b|\bexperiments?\b", re.IGNORECASE)

WARNING = re.compile(
    r"\b(?:up to|modulo|mod|ignor\w+|neglect\w*|suppress\w*|omit\w*|approx\w*|roughly|asymptotic\w*|line to line|order"
    r"|sufficiently|(?:large|small) enough|suffices?|need|want|wish|require\w*|if and only if|iff"
    r"|equivalent|solv\w+|balanc\w+"
    r"|not|false|wrong|fails?|contradict\w*|disprove|conjecture\w*|with (?:high )?probability"
    r"|on the (?:\w+ )?event|exists?"
    r"|without loss|wlog|symmetry|regime|condition\w*|such that|so that|satisf\w+|ensure\w*|say|call\w*|bits?|base)\b",
    re.IGNORECASE,
)
"""Near a relation, these suggest that it is not claimed exactly, or not for all values."""

NUMBERS = {word: str(value) for value, word in enumerate(("zero", "one", "two", "three", "four", "five"))}
VALUE = rf"(§\d+|\d[\d./]*|{'|'.join(NUMBERS)})"


@dataclass(frozen=True)
class Property:
    """Words that describe a symbol. In the formulas `x` is the symbol, and `a` and `b` are the values in the words."""

    pattern: re.Pattern[str]
    formulas: tuple[str, ...] = ()
    role: Role | None = None
    of_list: bool = False  # `x` is all the symbols together
    certain: bool = True


def described(
    pattern: str, *formulas: str, role: Role | None = None, of_list: bool = False, certain: bool = True
) -> Property:
    return Property(phrase(pattern.replace("VALUE", VALUE)), formulas, role, of_list, certain)


PROPERTIES = (
    described(r"integers?|whole numbers?", role=Role.INTEGER),
    described(r"natural numbers?", r"x \in \mathbb{N}", role=Role.INTEGER),
    described(r"real valued functions?|real functions?|functions?", role=Role.FUNCTION),
    described(r"reals?(?! valued| random)", role=Role.REAL),
    described(r"numbers?|constants?|parameters?|scalars?", role=Role.NUMBER),
    described(r"(?:strictly )?positive", "x > 0"),
    described(r"non ?negative", r"x \ge 0"),
    described(r"(?:strictly )?negative", "x < 0"),
    described(r"non ?positive", r"x \le 0"),
    described(r"non ?zero", r"x \ne 0"),
    described(r"(?:(?:lying |taking values |with values )?in|lies? in) the open unit interval", "0 < x < 1"),
    described(r"(?:(?:lying |taking values |with values )?in|lies? in) the (?:closed )?unit interval", r"x \in [0, 1]"),
    described(r"(?:(?:lying |taking values |with values )?in|lies? in)(?: the interval)? VALUE", r"x \in a"),
    described(r"strictly between VALUE and VALUE", "a < x < b"),
    described(r"between VALUE and VALUE", r"a \le x \le b", certain=False),
    described(r"at least VALUE", r"x \ge a"),
    described(r"at most VALUE", r"x \le a"),
    described(r"(?:greater|larger|bigger) than VALUE", "x > a"),
    described(r"(?:less|smaller) than VALUE", "x < a"),
    described(
        r"(?:that |which )?(?:add(?:s|ing)? up|sum(?:s|ming)?) to VALUE", r"\operatorname{total}(x) = a", of_list=True
    ),
)
ARTICLE = phrase(r"an?|the|two|three|any|all|each|both|some(?! §)|fixed|given|arbitrary|real valued|real(?= random)")
COPULA = phrase(r"be|is|are")
NOUN = phrase(r"horizon|rate|step size|learning rate|gap|level|threshold")
"""Names for a number, which say no more than that."""
