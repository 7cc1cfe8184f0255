"""The library: one file a result."""
