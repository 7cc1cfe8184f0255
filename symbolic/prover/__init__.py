"""Proof search. It may be wrong without harm: all that it returns has been through the kernel."""
