package bench

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// growth times a fresh connection's first operation on a page, and on one with ten times as much, and counts the bytes that it allocates.
func growth(b *testing.B, page func(scale int) Tab, op string) {
	var laps []lap
	var allocated [2]uint64
	for i, scale := range []int{1, 10} {
		tab := page(scale)
		laps = append(laps, func() time.Duration {
			host := ops.NewHost(tab.Options())
			defer host.Close()
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			took := timed(func() { invoke(b, host, op, nil) })()
			runtime.ReadMemStats(&after)
			allocated[i] = after.TotalAlloc - before.TotalAlloc
			return took
		})
	}
	times := race(b, laps...)
	b.ReportMetric(times[1]/times[0], "x-time")
	b.ReportMetric(float64(allocated[1])/float64(allocated[0]), "x-memory")
}

func BenchmarkGrowth(b *testing.B) {
	after := func(b *testing.B, count int, statement string) func(int) Tab {
		return func(scale int) Tab {
			tab, host := open(b, shape{nodes: 10})
			Eval(b, host.Session(), fmt.Sprintf("window.kept = []; for (let i = 0; i < %d; i++) %s; 0", count*scale, statement))
			return tab
		}
	}
	b.Run("10000_nodes", func(b *testing.B) {
		growth(b, func(scale int) Tab { tab, _ := open(b, shape{nodes: 10_000 * scale}); return tab }, "snapshot")
	})
	b.Run("500_scripts", func(b *testing.B) {
		growth(b, after(b, 500, "kept.push((0, eval)(`(() => ${i})\\n//# sourceURL=${location.origin}/part${i}.js`))"), "sources")
	})
	// Chrome replays no more than 1,000 lines to a new connection.
	b.Run("100_log_lines", func(b *testing.B) { growth(b, after(b, 100, "console.log('line', i, { i })"), "logs") })
}
