"""Stage 4: from a tree and the roles of its symbols to a term. A theory adds its own notation as a `Syntax`."""
