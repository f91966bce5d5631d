#!/usr/bin/env bash
# Forges generated/ afresh from the demo site, and writes the page of lint rules.
set -euo pipefail
cd "$(dirname "$0")/.."
bin/forge rules --format markdown >docs/rules.md

listen=127.0.0.1:8765
source scripts/serve-demo.sh
skill=$scratch/tern-and-tackle
bin/forge new "$site/shop" --yes --name tern-and-tackle --out "$scratch" --goal "Search the shop's products by name." \
  --step 'type "Search products" "lantern"' --step 'press Enter' --param query=lantern --any-host \
  --field sku=TT-1000 --field 'name=Storm Lantern 100' --field price=14.50
bin/forge new "$site/stores?region=north" --yes --into "$skill" --action stores --goal "List the stores in a region." \
  --param region=north
bin/forge new "$site/journal?q=knots" --yes --into "$skill" --action journal --goal "Search the journal's articles." \
  --param query=knots --optional query

rm -rf generated
mkdir generated
mv "$skill" generated/
