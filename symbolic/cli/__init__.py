"""The `stepcheck` command: arguments in, one call, an exit status out. Commands import the prover when they run."""
