#!/usr/bin/env bash
# Times `forge lint` against `gh skill publish --dry-run` on a folder of real skills.
# Usage: scripts/bench/lint.sh FOLDER, or set FORGE_BENCH_SKILLS. It needs bin/forge, and gh 2.102 or later.
set -euo pipefail
skills=${1:-${FORGE_BENCH_SKILLS:-}}
if [ -z "$skills" ]; then
  echo "not run: set FORGE_BENCH_SKILLS to a folder of skills"
  exit 0
fi
skills=$(cd "$skills" && pwd)
cd "$(dirname "$0")/../.."
# Otherwise gh calls its makers after each run, from a process that slows the next command.
export GH_TELEMETRY=false GH_NO_UPDATE_NOTIFIER=1
[ -x bin/forge ] || { echo "run make build first" >&2; exit 1; }
gh skill publish --help | grep -- --dry-run >/dev/null || { echo "this gh has no skill publish" >&2; exit 1; }
CGO_ENABLED=0 go run ./scripts/bench/lintrace bin/forge "$skills"
