"""From the nodes of a formula to a term."""
