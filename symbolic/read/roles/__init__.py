"""Stage 3: what each symbol is, from all its uses and from what the text declares."""
