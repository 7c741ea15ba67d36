#!/bin/sh
# Writes docs/tui.svg: the real binary in tmux, stopped at the demo's bug. It needs tmux and a browser.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
term() { tmux -u -f /dev/null -L "copse-picture-$$" "$@"; }
trap 'term kill-server 2>/dev/null || true; rm -rf "$work"' EXIT

sees() {
	tries=0
	until term capture-pane -p | grep -qF "$1"; do
		tries=$((tries + 1))
		[ "$tries" -lt 300 ] || { term capture-pane -p >&2; echo "the screen never showed: $1" >&2; exit 1; }
		sleep 0.1
	done
}

go build -o "$work/copse-debug" ./cmd/copse-debug
unset NO_COLOR
COPSE_STATE_DIR=$work term new-session -d -x 160 -y 32 "$work/copse-debug" demo
sees unreachable
term send-keys / SaleBtn && sees Canvas/SaleBtn
term send-keys Enter && sees 'b break on press'
term send-keys Enter && sees Shop.onSale
term send-keys b p && sees STOPPED
term send-keys w this.gold Enter n n s n n && sees 'discount = 0.5'
sees 'this.gold = 100'
term capture-pane -p -e -N >"$work/screen"
term send-keys q
go run tools/picture.go <"$work/screen" >"$work/tui.svg"
mv "$work/tui.svg" docs/tui.svg
