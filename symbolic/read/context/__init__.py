"""For each step of a document, the facts in scope, each with its line and its standing."""
