#!/usr/bin/env bash
# Installs each named tool that is missing, and says so. The Makefile calls it.
# Usage: scripts/setup.sh TOOL..., with the tools that are listed at the end of this file.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/.tools
PATH=$tools/node/bin:$PATH
oldest_node=20
installed_node=22

say() { echo "setup: $*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; elif have sudo; then sudo "$@"; else say "apt needs root, and there is no sudo"; return 1; fi
}

apt_updated=
apt_update() {
  have apt-get || return 1
  # One unreachable source is no reason to give up on the others.
  [ -n "$apt_updated" ] || as_root apt-get update -qq || true
  apt_updated=yes
}

apt_install() {
  apt_update && say "installing $* with apt" &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

brew_install() { have brew && say "installing ${*: -1} with Homebrew" && brew install "$@"; }

conda_install() {
  have micromamba && say "installing $2 from conda-forge into ${1#"$PWD"/}" &&
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "$2" >/dev/null
}

# need_command COMMAND PACKAGE
need_command() {
  have "$1" || apt_install "$2" || brew_install "$2" || fail "$1 is missing; install it with your package manager"
}

have_browser() {
  local name
  for name in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser \
    {"$HOME",}/Applications/{"Chromium.app/Contents/MacOS/Chromium","Google Chrome.app/Contents/MacOS/Google Chrome"}; do
    # Ubuntu's package can be a stub that only asks for a snap.
    if have "$name" && "$name" --version >/dev/null 2>&1; then return; fi
  done
  return 1
}

need_browser() {
  if [ -n "${FORGE_BROWSER:-}" ]; then
    have "$FORGE_BROWSER" || fail "FORGE_BROWSER names $FORGE_BROWSER, which is not a program"
    return
  fi
  have_browser && return
  say "Chromium is missing"
  apt_install chromium || apt_install chromium-browser || brew_install --cask chromium || true
  have_browser || fail "could not install Chromium; install it or Chrome, and set FORGE_BROWSER if it is not on PATH"
}

have_node() {
  hash -r
  have node && [ "$(node -p 'parseInt(process.versions.node)')" -ge "$oldest_node" ]
}

apt_node() {
  local major
  apt_update || return 1
  major=$(LC_ALL=C apt-cache policy nodejs | sed -nE 's/^ *Candidate: ([0-9]+:)?([0-9]+)\..*/\2/p')
  [ "${major:-0}" -ge "$oldest_node" ] || { say "this distribution's Node is too old"; return 1; }
  apt_install nodejs
}

# macOS has shasum where Linux has sha256sum.
sha256_of() { if have sha256sum; then sha256sum "$1"; else shasum -a 256 "$1"; fi; }

# Node's own build, for a system that offers none new enough.
download_node() {
  local base=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}/latest-v$installed_node.x platform sum file
  platform=$(go env GOHOSTOS)-$(go env GOHOSTARCH | sed s/amd64/x64/)
  have curl || apt_install curl ca-certificates || return 1
  say "downloading Node $installed_node from $base into .tools/node"
  read -r sum file < <(curl -fsSL "$base/SHASUMS256.txt" | grep -E " node-v[0-9.]+-$platform\.tar\.gz$") || return 1
  mkdir -p "$tools/node" && curl -fsSL -o "$tools/$file" "$base/$file" || return 1
  if [ "$(sha256_of "$tools/$file" | cut -d' ' -f1)" != "$sum" ]; then
    say "$file does not match its checksum"
    return 1
  fi
  tar -xzf "$tools/$file" -C "$tools/node" --strip-components 1 && rm "$tools/$file"
}

need_node() {
  have_node && return
  say "Node $oldest_node or later is missing"
  { apt_node && have_node; } || { brew_install node && have_node; } ||
    { conda_install "$tools/node" "nodejs=$installed_node" && have_node; } || { download_node && have_node; } ||
    fail "could not install Node; install version $oldest_node or later, and put it first on PATH"
  if [ -d "$tools/node" ]; then say "to use this Node outside make: export PATH=\"$tools/node/bin:\$PATH\""; fi
}

need_packages() {
  local stamp=node_modules/.installed-lock
  cmp -s package-lock.json "$stamp" && return
  need_command npm npm
  say "installing the JavaScript development tools into node_modules"
  npm ci --ignore-scripts --no-audit --no-fund --loglevel error
  cp package-lock.json "$stamp"
}

# need_go_program PACKAGE VERSION
need_go_program() {
  local name=${1##*/}
  local folder=$tools/$name-$2
  [ -x "$folder/bin/$name" ] && return
  conda_install "$folder" "$name=$2" && return
  say "building $name $2 into .tools, which can take a few minutes"
  GOBIN=$folder/bin go install "$1@v$2"
}

for tool in "$@"; do
  case $tool in
    browser | node | packages) "need_$tool" ;;
    xvfb) if [ "$(uname)" = Linux ]; then need_command Xvfb xvfb; fi ;;
    # Where the system has no such package, the tests are only slower.
    headless-shell) have chromium-headless-shell || apt_install chromium-headless-shell 2>/dev/null || true ;;
    git | jq | make | npm | python3) need_command "$tool" "$tool" ;;
    time) need_command /usr/bin/time time ;;
    golangci-lint=*) need_go_program github.com/golangci/golangci-lint/v2/cmd/golangci-lint "${tool#*=}" ;;
    actionlint=*) need_go_program github.com/rhysd/actionlint/cmd/actionlint "${tool#*=}" ;;
    *) fail "unknown tool: $tool" ;;
  esac
done
