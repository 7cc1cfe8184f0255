- id: stepcheck
  name: stepcheck
  description: Check the displayed mathematics of LaTeX and Markdown files
  entry: stepcheck verify
  language: python
  files: \.(tex|md)$
  require_serial: true
