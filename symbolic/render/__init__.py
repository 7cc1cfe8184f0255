"""Results, written for a terminal, LaTeX and HTML."""
