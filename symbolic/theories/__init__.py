"""One folder a theory. `standard` lists them, and docs/architecture.md shows how to add one."""
