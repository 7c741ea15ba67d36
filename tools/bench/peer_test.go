package bench

import (
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func against(b *testing.B, ours, theirs lap) {
	times := race(b, ours, theirs)
	b.ReportMetric(times[1], "peer-ms")
	b.ReportMetric(times[1]/times[0], "x-faster")
}

func oneShots(b *testing.B, tab Tab, want string, args ...string) {
	args = append(append(args, "--attach"), tab.Flags()...)
	against(b, product(b).firstOutput(b, want, args...), peer(b).firstOutput(b, want, args...))
	product(b).reportMemory(b, "MB", args...)
	peer(b).reportMemory(b, "peer-MB", args...)
}

// BenchmarkPeer puts both on the same tab. Warm operations go through each one's MCP server, the peer's only lasting interface.
func BenchmarkPeer(b *testing.B) {
	peer(b)
	warm := func(b *testing.B, tab Tab, tool string, args ops.Args) {
		ours, theirs := product(b).agentOn(b, tab), peer(b).agentOn(b, tab)
		against(b, timed(func() { ours.call(b, tool, args) }), timed(func() { theirs.call(b, tool, args) }))
	}
	b.Run("one-shot_get", func(b *testing.B) {
		tab, _ := openG2048(b)
		oneShots(b, tab, "New Game", "get", "Canvas/NewGameButton/Label:Label.string")
	})
	b.Run("press", func(b *testing.B) {
		tab, _ := open(b, shape{nodes: 30})
		warm(b, tab, "press", ops.Args{"ref": "Canvas/Buy"})
	})
	b.Run("snapshot_10000", func(b *testing.B) {
		tab, _ := open(b, shape{nodes: 10_000})
		warm(b, tab, "snapshot", ops.Args{"relevant": false})
	})
	b.Run("interactive_1000", func(b *testing.B) {
		tab, _ := open(b, shape{nodes: 10_000, buttons: 1000})
		warm(b, tab, "interactive", nil)
	})
	b.Run("one-shot_scan", func(b *testing.B) {
		tab, _ := open(b, shape{nodes: 10_000, buttons: 1000})
		oneShots(b, tab, "Canvas/Buy", "scan")
	})
	b.Run("mcp_initialize", func(b *testing.B) {
		start := func(p program) lap {
			return func() time.Duration {
				var started *agent
				defer func() { started.stop() }()
				return timed(func() { started = p.startMCP(b) })()
			}
		}
		against(b, start(product(b)), start(peer(b)))
	})
}
