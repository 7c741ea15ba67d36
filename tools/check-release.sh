#!/bin/sh
# Tries the last commit as users get it, outside the checkout: as an archive, by go install, and as a library.
set -eu
cd "$(dirname "$0")/.."

module=$(go list -m)
version=v0.999.0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone -q . "$work/origin"
git -C "$work/origin" tag $version
cd "$work"

expect() {
	wanted=$1
	shift
	output=$("$@") || { echo "failed: $*: $output"; exit 1; }
	case $output in
	*"$wanted"*) echo "ok: $*" ;;
	*) echo "no $wanted from $*: $output" && exit 1 ;;
	esac
}

try_binary() {
	expect "copse-debug $version" "$1" --version
	expect assets/scripts/Shop.ts "$1" break_in Canvas/Mgr:Shop.buy --press Canvas/BuyBtn --demo
}

os=$(go env GOOS) arch=$(go env GOARCH)
sh origin/tools/release.sh $version "$os/$arch"
tar -xzf origin/dist/*.tar.gz
try_binary "./copse-debug_${version}_${os}_$arch/copse-debug"

# The module comes from the clone, into a cache of its own; its requirements come from the usual cache.
GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
export GOPROXY GOMODCACHE="$work/modules" GOFLAGS="-modcacherw -trimpath" GOPRIVATE="$module" GOBIN="$work/bin" CGO_ENABLED=0
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/origin.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
go install "$module/cmd/copse-debug@$version"
try_binary bin/copse-debug

cp -R origin/tools/testdata/importer .
cd importer
go mod init example.com/importer
go get "$module@$version"
go mod tidy
expect "Shop.buy" go run .
