"""What a term is worth in a concrete model. Shares only the terms with the kernel."""
