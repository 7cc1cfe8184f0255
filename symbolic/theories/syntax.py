"""What the standard theories add to the reader of documents."""

from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec

from symbolic.read.context.directives import Language
from symbolic.read.context.phrases import PROPERTIES
from symbolic.read.elaborate.readings import with_basics
from symbolic.theories.standard import NAMES

# A later theory is the more particular one, so its rules are tried first.
_MODULES = [f"symbolic.theories.{name}.syntax" for name in reversed(NAMES)]
_THEORIES: Language = sum((import_module(name).LANGUAGE for name in _MODULES if find_spec(name)), Language())
LANGUAGE = replace(_THEORIES, syntax=with_basics(_THEORIES.syntax)) + Language(properties=PROPERTIES)
