"""The ways in which an evaluation ends without a value."""

from symbolic.terms.tree import Term


class CannotTell(Exception):
    """The evaluator does not know. It is never evidence for or against a claim."""


class TooClose(CannotTell):
    """Two numbers agree as far as they were computed, but were not shown to be equal."""


class Undefined(Exception):
    """A term certainly has no value in the model. It may be loose, if it stands under a binder."""

    def __init__(self, term: Term) -> None:
        self.term = term
