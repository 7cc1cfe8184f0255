"""Stage 2: from the tokens of a formula to an untyped tree. It never fails, and never drops a token."""
