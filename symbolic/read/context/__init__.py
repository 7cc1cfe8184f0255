"""What a document says about its symbols, in directives and in prose."""
