# For pre-commit; docs/install.md shows their use. They run the udcompose that is on PATH.
- id: udcompose-check
  name: udcompose check
  description: Checks single parts and finished user data. Set `files` to suit your layout.
  language: system
  entry: udcompose check
  files: (^|/)user[-_]?data/.*\.(ya?ml|sh|toml|ps1|mime)$
  exclude: (^|/)(udcompose|values)\.ya?ml$

- id: udcompose-plan
  name: udcompose plan
  description: Checks the layout of udcompose.yaml, or of the manifest that `args` names.
  language: system
  entry: udcompose plan
  args: [-f, udcompose.yaml]
  # Any file may be one of the manifest's parts.
  always_run: true
  pass_filenames: false
