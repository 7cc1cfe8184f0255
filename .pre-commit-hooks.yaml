- id: stepcheck
  name: stepcheck
  description: Refuse a commit whose LaTeX or Markdown has a wrong step
  entry: sh -c 'stepcheck verify "$@" || test $? -eq 3' --
  language: python
  files: \.(tex|md)$
  require_serial: true
