# shellcheck shell=bash
# Source this to serve the demo site at $site until the script ends, with a $scratch folder and a FORGE_HOME in it.
scratch=$(mktemp -d)
export FORGE_HOME=$scratch/home FORGE_ALLOW_HOSTS=127.0.0.1
exec 3< <(exec bin/forge demo --serve --listen "${listen:-127.0.0.1:0}" 2>&1)
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
read -r greeting <&3
[[ $greeting = Serving* ]] || { echo "$greeting" >&2; exit 1; }
site=${greeting##* }
