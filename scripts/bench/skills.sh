#!/usr/bin/env bash
# Times generated skills against hand-written scripts and agent-browser, on the demo site.
# An argument keeps only the races whose names hold it, such as "checks".
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PWD/node_modules/.bin:$PATH
source scripts/serve-demo.sh

new() {
  bin/forge new "$site$2" --yes --name "$1" --goal "Search the site." --out "$scratch" "${@:3}" >/dev/null 2>"$scratch/log" ||
    { cat "$scratch/log" >&2; exit 1; }
}
product=(--param query=lantern --field sku=TT-1000 --field 'name=Storm Lantern 100')
new api '/shop?q=lantern' "${product[@]}" --field price=14.50
new drawn '/shop?q=lantern' "${product[@]}" --source dom
new served '/journal?q=knots' --param query=knots \
  --field "title=A beginner's guide to knots, part 1" --field 'author=Maren Ødegård'

mkdir "$scratch/unchecked"
for skill in api served; do
  node scripts/bench/skills/unchecked.mjs bin/forge "$scratch/$skill" "$scratch/unchecked/$skill"
done

# The other tools get the skills' browser, kept on loopback as theirs is.
browser=$(bin/forge doctor --json | node -p 'JSON.parse(fs.readFileSync(0)).tools.find(({ name }) => name === "browser").detail')
printf '#!/usr/bin/env bash\nexec %q --no-sandbox --no-proxy-server %q "$@"\n' "$browser" \
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' >"$scratch/browser"
chmod +x "$scratch/browser"

# A second home has the HTML parser. A stand-in for npm gives it the project's own copy.
mkdir "$scratch/npm"
printf '#!/usr/bin/env bash\nln -s %q node_modules\n' "$PWD/node_modules" >"$scratch/npm/npm"
chmod +x "$scratch/npm/npm"
PATH=$scratch/npm:$PATH FORGE_HOME=$scratch/parsing node "$scratch/served/scripts/run.mjs" --setup >/dev/null

AGENT_BROWSER_SOCKET_DIR=$scratch node scripts/bench/skills/race.mjs "$site" "$scratch" "$scratch/browser" "$@"
