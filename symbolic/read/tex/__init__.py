"""From files to displays, prose and directives: the part of reading that knows TeX and Markdown, not mathematics."""
