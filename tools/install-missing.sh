#!/bin/sh
# Installs those of the named things that are missing, and says so first.
# Usage: install-missing.sh [browser] [node] [tmux] [cc] [packages]
set -eu
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null 2>&1; }

fail() {
	echo "$*" >&2
	exit 1
}

# The same places as cdpclient.FindChrome.
has_browser() {
	[ -z "${COPSE_CHROME:-}" ] || return 0
	for name in google-chrome google-chrome-stable chromium chromium-browser chrome microsoft-edge; do
		if has "$name"; then return 0; fi
	done
	for app in "Google Chrome" Chromium "Microsoft Edge"; do
		if [ -d "/Applications/$app.app" ] || [ -d "${HOME:-}/Applications/$app.app" ]; then return 0; fi
	done
	return 1
}

# packages_of MANAGER THING
packages_of() {
	case $1:$2 in
	brew:browser) echo google-chrome ;; # Homebrew's Chromium is unsigned, and macOS refuses to start it
	apk:browser) echo chromium chromium-swiftshader ;;
	*:browser) echo chromium ;;
	brew:node) echo node ;;
	*:node) echo nodejs npm ;;
	apt-get:cc) echo gcc libc6-dev ;;
	apk:cc) echo gcc musl-dev ;;
	*:cc) echo gcc ;;
	*) echo "$2" ;;
	esac
}

# shellcheck disable=SC2086 # $sudo and $packages are lists of words
install() {
	for manager in apt-get dnf pacman apk brew ""; do
		if has "$manager"; then break; fi
	done
	[ -n "$manager" ] || fail "Missing: $*. Found none of apt-get, dnf, pacman, apk and brew; install that by hand and run this again."
	packages=$(for thing; do packages_of "$manager" "$thing"; done | xargs)
	sudo=
	if [ "$manager" != brew ] && [ "$(id -u)" != 0 ]; then
		has sudo || fail "Missing: $*. There is no sudo; as root, install $packages with $manager, and run this again."
		sudo=sudo
	fi
	echo "Missing: $*. Installing $packages with ${sudo:+sudo }$manager."
	case $manager in
	apt-get)
		$sudo apt-get update
		$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $packages
		;;
	dnf) $sudo dnf install -y $packages ;;
	pacman) $sudo pacman -S --needed --noconfirm $packages ;;
	apk) $sudo apk add $packages ;;
	brew) brew install $packages ;;
	esac
}

missing=
wants_packages=
for thing; do
	case $thing in
	browser) has_browser ;;
	node) has node && has npm ;;
	tmux) has tmux ;;
	cc) has "${CC:-cc}" || has gcc || has clang ;;
	packages) wants_packages=yes ;;
	*) fail "$0 does not know \"$thing\"; it takes browser, node, tmux, cc and packages." ;;
	esac || missing="$missing $thing"
done
# shellcheck disable=SC2086 # a list of words
[ -z "$missing" ] || install $missing

# npm writes this file last, so it also tells of an install that was cut short.
installed=node_modules/.package-lock.json
if [ -n "$wants_packages" ] && { [ ! -f $installed ] || [ -n "$(find package-lock.json -newer $installed)" ]; }; then
	echo "Installing the linters and test packages into node_modules/ with npm ci."
	npm ci --no-audit --no-fund
fi
