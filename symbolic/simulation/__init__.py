"""Real policies on Gaussian and Bernoulli arms, vectorised over runs, and what a term is worth on their samples."""
