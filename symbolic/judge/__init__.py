"""Give a claim its verdict: test it, try to prove it, and say what is left."""
