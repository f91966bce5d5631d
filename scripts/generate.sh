#!/usr/bin/env bash
# Forges generated/ afresh from the demo site, and writes the page of lint rules.
set -euo pipefail
cd "$(dirname "$0")/.."
forge=$PWD/bin/forge
site=http://127.0.0.1:8765

"$forge" rules --format markdown >docs/rules.md

scratch=$(mktemp -d)
export FORGE_HOME=$scratch/home FORGE_ALLOW_HOSTS=127.0.0.1
exec 3< <(exec "$forge" demo --serve --listen "${site#http://}" 2>&1)
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
read -r first_line <&3
[[ $first_line = Serving* ]] || { echo "$first_line" >&2; exit 1; }

skill=$scratch/tern-and-tackle
"$forge" new "$site/shop" --yes --name tern-and-tackle --out "$scratch" --goal "Search the shop's products by name." \
  --step 'type "Search products" "lantern"' --step 'press Enter' --param query=lantern \
  --field sku=TT-1000 --field 'name=Storm Lantern 100' --field price=14.50
"$forge" new "$site/stores?region=north" --yes --into "$skill" --action stores --goal "List the stores in a region." \
  --param region=north
"$forge" new "$site/journal?q=knots" --yes --into "$skill" --action journal --goal "Search the journal's articles." \
  --param query=knots

rm -rf generated
mkdir generated
mv "$skill" generated/
