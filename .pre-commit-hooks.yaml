- id: forge-lint
  name: forge lint
  description: Check Agent Skills for faults, weak descriptions and directives.
  language: golang
  entry: forge lint
  # Deleting a script or adding a twin can break a skill that the commit does not touch.
  pass_filenames: false
  always_run: true
