#!/usr/bin/env bash
# Prints the files' SHA-256 sums. macOS has shasum where Linux has sha256sum.
if command -v sha256sum >/dev/null; then exec sha256sum "$@"; fi
exec shasum -a 256 "$@"
