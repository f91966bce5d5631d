name: forge lint
description: Check Agent Skills for faults, weak descriptions and directives.
branding:
  icon: check-circle
  color: orange

inputs:
  paths:
    description: Files or folders to check, one a line.
    default: .
  fail-on:
    description: The least severity that fails the step, error or warning.
    default: error
  target:
    description: A host to be strict for, such as claude-code, or spec.
    default: ""
  baseline:
    description: A file of accepted findings.
    default: ""
  sarif-file:
    description: Also write a SARIF log to this path.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build forge
      shell: bash
      working-directory: ${{ github.action_path }}
      run: CGO_ENABLED=0 go build -o "$RUNNER_TEMP/forge$(go env GOEXE)" ./cmd/forge
    - name: Lint skills
      shell: bash
      # Inputs go through the environment, so that they are never read as shell code.
      env:
        LINT_PATHS: ${{ inputs.paths }}
        LINT_FAIL_ON: ${{ inputs.fail-on }}
        LINT_TARGET: ${{ inputs.target }}
        LINT_BASELINE: ${{ inputs.baseline }}
        LINT_SARIF: ${{ inputs.sarif-file }}
      run: |
        arguments=(--fail-on "$LINT_FAIL_ON" --target "$LINT_TARGET" --baseline "$LINT_BASELINE" --)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<<"$LINT_PATHS"
        if [ -n "$LINT_SARIF" ]; then
          "$RUNNER_TEMP/forge" lint --format sarif "${arguments[@]}" >"$LINT_SARIF" || [ $? -eq 1 ]
        fi
        "$RUNNER_TEMP/forge" lint --format github "${arguments[@]}"
