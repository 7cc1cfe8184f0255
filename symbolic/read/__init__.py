"""Plain, LaTeX and Markdown text, read into steps."""
