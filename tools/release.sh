#!/bin/sh
# Builds release archives and their checksums in dist/.
# Usage: tools/release.sh VERSION [OS/ARCH...]
set -eu
cd "$(dirname "$0")/.."

version=${1:?usage: tools/release.sh VERSION [OS/ARCH...]}
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p dist
dist=$PWD/dist

for target; do
	os=${target%/*} arch=${target#*/}
	name=copse-debug_${version}_${os}_$arch
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/copse-debug
	cp -R LICENSE README.md CHANGELOG.md docs editors "$stage/$name/"
	if [ "$os" = windows ]; then
		rm -f "$dist/$name.zip"
		(cd "$stage" && zip -qr "$dist/$name.zip" "$name")
	else
		tar -C "$stage" -czf "$dist/$name.tar.gz" "$name"
	fi
	echo "dist/$name"
done
(cd dist && shasum -a 256 "copse-debug_${version}_"*_* >"copse-debug_${version}.sha256")
