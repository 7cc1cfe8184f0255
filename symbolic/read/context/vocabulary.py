"""The English in which hypotheses are stated. A sentence is matched in lower case, with `§n` for its formulas."""

import re


def _any(phrases: str) -> str:
    return "(?:" + "|".join(phrase.strip() for phrase in phrases.split(",")) + r")(?= |$)"


CUES = re.compile(
    "(?:^|(?<= ))(?:"
    + "|".join(
        f"(?P<{mood}>{_any(phrases)})"
        for mood, phrases in {
            "throughout": "throughout, from now on, henceforth, in what follows, in the sequel, always assume",
            "denied": "not, unless, fails?, except, cannot, neither, never, either, or(?! equal), false, otherwise",
            "every": "for (?:all|any|every|each|arbitrary), given any, whatever",
            "suppose": "suppos(?:e|ing), assum(?:e|ing|ption), requir(?:e|ing), restrict",
            "let": """let(?:ting)?(?! us), fix(?:ing)?, consider, defin(?:e|ing), denot(?:e|ing), writ(?:e|ing),
                set(?:ting)?, put(?:ting)?,
                tak(?:e|ing)(?! (?:the |a )?(?:expect|log|square|root|limit|deriv|union|compl|sup|max|min)),
                choos(?:e|ing), choice, pick(?:ing)?, select, given(?! by),
                substitut(?:e|ing)(?= §|$), plug(?:ging)?(?: in)?(?= §|$),
                there are, in this section, here and below, wlog,
                without loss of generality""",
            "case": """if, when, whenever, in case, in the case, provided, as long as, as soon as, once,
                at(?! least| most)""",
            "since": "since, because, as(?= §), recall(?:ing)?",
            "where": "where, here, with, valid",
            "range": "for, on, over",
            "claim": """then, we have, gives?, yields?, impl(?:y|ies), hence, thus, so, therefore, get, obtain, follows,
                shows?, note, observe, use, using, (?<![a-z] )by, apply(?:ing)?, conclude, claim, prove, know, see,
                holds?,
                means that, i e, that is, equivalent(?:ly)?, becomes, reads, leaves""",
        }.items()
    )
    + ")"
)

EXAMPLE = re.compile(_any("for example, for instance, as an example, e g"))
"""A sentence that starts so says nothing that lasts."""
CONDITIONS = re.compile(
    r"\b"
    + _any(
        r"""small(?:er|est)?, large(?:r|st)?, greatest, the least, the first, the last, m(?:in|ax)imal, big,
        enough, sufficiently, tiny, close, near, such that, so that, satisf\w+,
        solv\w+, solutions?, roots?, chosen, prime, even, odd, powers? of, multiples?, divisible, divides, divisor,
        increasing,
        decreasing, nonincreasing, nondecreasing, monotone, sorted, ordered, symmetric, \w*gaussians?, normal,
        bernoulli, uniform\w*, bounded, optimal, m(?:in|ax)imi[sz]\w+, distinct, unique, best, suitabl\w+,
        appropriate\w*, universal, absolute, for some, exists?, cent(?:re|ere)d, normali[sz]ed, disjoint, partition,
        simplex, distributed, median, fixed point, negligible, related, tuned, conjugate"""
    )
)
"""Words that put a condition on a symbol."""
DESCRIPTIVE = re.compile(
    r"\b" + _any(r"best, optimal, the (?:largest|smallest|first|last|least), m(?:in|ax)imi[sz]\w+, bounded")
)
"""Of those, the words that merely describe a symbol which directives have pinned down."""
SPELLED_OUT = re.compile(
    r"(?:such that|so that|satisf\w+)(?= [§:_]|\s*$)|standard (?:normal|gaussian)|independent or not"
)
CLAUSE_END = re.compile(r"[;:]|(?:^| ), (?!and|which|where|chosen|both|assumed|independent)|\b(?:then|we)\b")
BEYOND_DIRECTIVES = re.compile(
    r"\b" + _any(r"independent\w*, uncorrelated, iid, i i d, convex, concave, lipschitz, \w*martingale, markov chain")
)

FILLER = re.compile(
    ",|"
    + _any(
        """:, some, and, be, is, are, both, all, an?, any, the, two, three, fixed, arbitrary, given, each, which, that,
        strictly, with, has, have, having, takes?, taking, values?, valued, lies?, lying, to, also, finite, numbers?,
        constants?, parameters?, scalars?, weights?, sequences?, denotes?, entries, means(?! §), rates?,
        probabilit(?:y|ies), biases, losses, gaps, rewards, of, every, it, they, always, surely, almost"""
    )
)
PLURAL = re.compile(_any("are, be(?! an?\\b), both, exceed, lie, have, take, add, sum, denote"))
COPULA = re.compile(_any("be, is, are, denotes?, has, have, stands, represents?, counts, measures, equals"))
BOUNDARY = re.compile(r"$|[;()]|§|" + CUES.pattern.removeprefix("(?:^|(?<= ))") + "|" + _any("we, their, its, this"))

_SET = "(?:interval|range|set)"
_N = r"(?P<value>§\d+)"
PROPERTIES = {
    name: re.compile(pattern + r"(?= |$)")
    for name, pattern in {
        "random": r"(?:real )?(?:valued )?(?:random variables?|r v s?)",
        "event": r"events?",
        "law": r"(?:probability (?:measure|distribution)|distribution|law)s?",
        "densities": rf"densit(?:y|ies)(?: functions?)? {_N}(?: and (?P<second>§\d+))?",
        "independent": r"(?:mutually )?independent(?! of| or| copies)",
        "subgaussian": rf"{_N} sub ?gaussian",
        "weights": r"probability vector",
        "integer": r"integers?|whole numbers?",
        "natural": r"natural numbers?",
        "real": r"reals?",
        "function": r"functions?",
        "> 0": r"positive(?! semi| definite)",
        "\\ge 0": r"nonnegative",
        "< 0": r"negative",
        "\\le 0": r"nonpositive",
        "\\ne 0": r"nonzero",
        "square": r"square integrable|finite (?:variance|second moment)",
        "integrable": r"integrable|finite (?:mean|expectation)",
        "open unit": r"(?:in|from|on) the open unit interval",
        "unit": r"(?:in|from|on) the (?:closed )?unit interval",
        "strictly between": rf"strictly between {_N} and (?P<second>§\d+)",
        "between": rf"between {_N} and (?P<second>§\d+)",
        "\\ge": rf"(?:at least|no (?:less|smaller) than|(?:greater|larger) than or equal to|bounded below by) {_N}",
        "\\le": rf"(?:at most|no (?:more|greater|larger) than|(?:less|smaller) than or equal to|bounded above by) {_N}",
        ">": rf"(?:exceeds?|exceeding|above|(?:greater|larger|bigger|more) than) {_N}",
        "<": rf"(?:below|(?:less|smaller) than) {_N}",
        "\\in": rf"(?:bounded |supported )?(?:in|from|on|belongs? to)(?: the(?: open| closed)? {_SET})? {_N}",
        "total": rf"(?:adds? up|adding up|sums?(?: up)?|summing(?: up)?) to {_N}|(?:sum|total) (?P<second>§\d+)",
        "standard": r"standard (?:normal|gaussian)",
        "bernoulli": rf"bernoulli(?: random variables?)? with (?:parameter|mean|success probability) {_N}",
        "gaussian": r"(?:normal|gaussian)s?",
        "centred": r"cent(?:re|ere)d",
        "mean": rf"(?:mean|expectation|expected value) {_N}",
        "variance": rf"variance {_N}",
        "deviation": rf"standard deviation {_N}",
    }.items()
}
COUNTS = re.compile(
    r"(?:number of \w+|horizon|sample size|index|round|arm|expert) _|_ (?:be|is|denotes?) the number of|_ "
    + _any("arms, rounds, experts, actions, samples, steps, pulls, trials, times, observations, outcomes, hypotheses")
)
"""The words around a symbol, which stands as `_`, that make it an integer."""
HARMLESS = re.compile(r"(?:^|\b)(?:constants?|numbers?|scalars?|factor|shift|any|all|every|each|arbitrary)$")
_BEFORE_NUMERAL = ("least", "most", "than", "exceed", "exceeds", "to", "between", "mean", "variance", "and")
NUMERAL = re.compile(
    "(?:" + "|".join(f"(?<={word} )" for word in _BEFORE_NUMERAL) + r")(?:zero|one|two|three|four|[0-9./]*[0-9])\b"
)
NUMERALS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4"}

TO_BE_MET = re.compile(
    r"\b"
    + _any(
        r"""(?:suffices|enough|sufficient|necessary) (?:that|if|to have|to take|to ensure), (?:need|want|require|ask)$,
        (?:need|want|require|ask|ensure|guarantee) that, solv(?:e|es|ing), solution, equivalent(?:ly| to)?$,
        conditions?(?: is| reads| becomes)?$, constraints?, subject to, derivative.* (?:zero|vanish\w*|§\d+),
        stationary, contradiction, equality(?: holds)? (?:if|when|iff), exactly when, only if, only when, iff, until,
        equating, the equation$, consider$, updat\w+, increment\w*,
        (?:cho\w+|pick\w*|select\w*|set|tak\w+|tun\w+|normali\w+) .*so that$, such that$,
        (?<=\w )for which$, where$, if$, when$"""
    )
)
"""The first relation of a display after one of these may be a condition to be met, and no claim."""
SPOKEN_OF = re.compile(
    "(?:, )?"
    + _any(
        """then, implies, is equivalent, is satisfied, is met, is false, fails, does not, cannot, has, can only, iff,
        (?:holds |is true )?(?:only |exactly )?(?:if|when|whenever|provided|as long as|for (?:small|large))(?!.*§)"""
    )
)
"""Likewise if the words after it start in one of these ways."""
NOT_ALWAYS = re.compile(
    r"\b"
    + _any(
        r"""(?:on|under) (?:the|this|that)(?: \w+)? event, there exists?, there is (?:an?|some), for some, eventually,
        with (?:high )?probability, w h p, infinitely often, (?:is|are) (?:called|said), we (?:say|call)"""
    )
)
"""A display after one of these is not claimed for all values and outcomes."""
ALMOST_SURELY = re.compile(r"\b" + _any("a s, almost surely, a e, almost everywhere"))
TRAILING = re.compile(
    r"\b" + _any("where, here, for, whenever, when, if, provided, valid, with, as long as, since, because, on")
)
NEXT_CLAUSE = re.compile(
    r"(?:^| )(?:(?:and|while|whereas|but)(?! §\d+(?: ,| and|$| (?:is|are)\b))"
    r"|so|then|hence|thus|therefore|which (?!holds|is (?:valid|true))|we)\b"
)
OPENS_HYPOTHESIS = re.compile(
    r"\b(?:suppos\w+|assum\w+|if|when|whenever|provided|long as|that|satisf\w+|with|and|let)$"
)
OPENS_CLAIM = re.compile(r"\b(?:show|note|prove|see|so|implies|follows|recall|observe|know|find|get) that$")
DEFINES = re.compile(
    r"\b"
    + _any(
        r"""let, set(?:ting)?, put(?:ting)?, tak(?:e|ing), choos(?:e|ing), choice(?: is)?, pick(?:ing)?, where, with,
        defin\w+(?:.* (?:as|by))?, writ(?:e|ing), consider"""
    )
    + r"[ :]*$"
)
"""A displayed `x = ...` right after one of these gives `x` a new meaning."""
CHOOSES = re.compile(
    r"\b" + _any(r"(?:optim|minimi|maximi)\w+.* (?:at|by|is|for|when|gives|yields), best .* is, solving.*") + r"[ :]*$"
)
"""A displayed `x = ...` after one of these picks a value."""
ON_AN_EVENT = re.compile(
    r"(?:^|, |\b(?:work|working|argue|condition|conditioning|conditionally) )on (?:§|th\w+ (?:\w+ )?event)"
)
