"""Stage 5: what is claimed where, and which facts are in scope there. Each fact is certain or guessed."""
