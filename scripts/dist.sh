#!/usr/bin/env bash
# Builds the release archives and their checksums into dist/.
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1:?usage: scripts/dist.sh VERSION}

rm -rf dist
for os in linux darwin windows; do
  for arch in amd64 arm64; do
    name=forge_${version}_${os}_$arch
    mkdir -p "dist/$name"
    CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/forge
    cp LICENSE README.md "dist/$name/"
    if [ $os = windows ]; then
      scripts/setup.sh zip
      (cd dist && zip -qr "$name.zip" "$name")
    else
      tar -czf "dist/$name.tar.gz" -C dist "$name"
    fi
    rm -r "dist/$name"
  done
done
cd dist
../scripts/sha256.sh forge_* | tee checksums.txt
