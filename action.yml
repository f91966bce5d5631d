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
  since:
    description: Check only what changed since this git ref. The checkout must have its history.
    default: ""
  sarif-file:
    description: Also write a SARIF log to this path.
    default: ""

runs:
  using: composite
  steps:
    # Installing Go would change it for the caller's later steps, so a Go that is there is left alone.
    # It fetches the toolchain that forge needs by itself.
    - id: go
      shell: bash
      run: command -v go >/dev/null || echo "missing=true" >>"$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing == 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build forge
      shell: bash
      working-directory: ${{ github.action_path }}
      # The job's own settings, such as another GOOS or -mod=vendor, are for its own code.
      run: |
        export CGO_ENABLED=0 GOOS="" GOARCH="" GOFLAGS=-buildvcs=false GOTOOLCHAIN=auto GOWORK=off
        go build -o "$RUNNER_TEMP/forge$(go env GOEXE)" ./cmd/forge
    - name: Lint skills
      shell: bash
      # Inputs go through the environment, so that they are never read as shell code.
      env:
        LINT_PATHS: ${{ inputs.paths }}
        LINT_FAIL_ON: ${{ inputs.fail-on }}
        LINT_TARGET: ${{ inputs.target }}
        LINT_BASELINE: ${{ inputs.baseline }}
        LINT_SINCE: ${{ inputs.since }}
        LINT_SARIF: ${{ inputs.sarif-file }}
      run: |
        arguments=(--fail-on "$LINT_FAIL_ON" --target "$LINT_TARGET" --baseline "$LINT_BASELINE" --since "$LINT_SINCE" --)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<<"$LINT_PATHS"
        if [ -n "$LINT_SARIF" ]; then
          mkdir -p -- "$(dirname -- "$LINT_SARIF")"
          : >"$LINT_SARIF" # a file that cannot be written fails here, where it is not taken for findings
          "$RUNNER_TEMP/forge" lint --format sarif "${arguments[@]}" >"$LINT_SARIF" || [ $? -eq 1 ]
        fi
        "$RUNNER_TEMP/forge" lint --format github "${arguments[@]}"
