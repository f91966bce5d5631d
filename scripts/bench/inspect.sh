#!/usr/bin/env bash
# Times `forge inspect` against `jq empty` on a generated 500 MB HAR, and gives the peak memory of each.
set -euo pipefail
cd "$(dirname "$0")/../.."
scripts/setup.sh jq

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
go run ./scripts/bench/genhar 500 >"$folder/large.har"

# The system's time gives peak memory: in kilobytes on Linux, and in bytes on macOS.
measure() {
  if [ "$(uname)" = Darwin ]; then
    /usr/bin/time -l "$@" 2>"$folder/time" >/dev/null
    awk '/ real /{s=$1} /maximum resident/{print s, $1/1024}' "$folder/time"
  else
    scripts/setup.sh time
    /usr/bin/time -f '%e %M' -o "$folder/time" "$@" >/dev/null
    cat "$folder/time"
  fi
}

for _ in 1 2 3; do
  measure bin/forge inspect "$folder/large.har" >>"$folder/forge"
  measure jq empty "$folder/large.har" >>"$folder/jq"
done

median() { sort -n "$folder/$1" | sed -n 2p; }
echo "$(median forge) $(median jq)" | awk '{
  printf "forge inspect  %5.1f s  %5d MB\njq empty       %5.1f s  %5d MB\n", $1, $2/1024, $3, $4/1024
  printf "ratio %.2f, median of 3 (target: under 1, in under 300 MB)\n", $1/$3
}'
