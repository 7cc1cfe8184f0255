"""Stage 1: files to sentences, formulas and the theorems around them. It knows TeX and Markdown, not mathematics."""
