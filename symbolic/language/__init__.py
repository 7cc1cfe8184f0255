"""The proof language without its theories. A proof file imports `symbolic.script`, which adds them."""
