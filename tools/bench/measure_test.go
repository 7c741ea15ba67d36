package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

// A lap does its work once, and says how long the part that counts took.
type lap func() time.Duration

func timed(work func()) lap {
	return func() time.Duration {
		start := time.Now()
		work()
		return time.Since(start)
	}
}

// race runs the laps in turn, so that they share the machine's moods, and returns their medians in milliseconds.
func race(b *testing.B, laps ...lap) (medians []float64) {
	start := time.Now()
	times := make([][]time.Duration, len(laps))
	round := func() {
		for i, run := range laps {
			times[i] = append(times[i], run())
		}
	}
	for b.Loop() {
		round()
	}
	for needsMore(len(laps), len(times[0]), time.Since(start)) {
		round()
	}
	for _, each := range times {
		slices.Sort(each)
		medians = append(medians, each[len(each)/2].Seconds()*1000)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medians[0], "ms")
	return medians
}

// needsMore gives a pair of laps more rounds, since a goal hangs on their ratio.
func needsMore(laps, rounds int, spent time.Duration) bool {
	return rounds < 5 || laps == 2 && (spent < 4*time.Second || rounds < 15 && spent < time.Minute)
}

func invoke(b *testing.B, client ops.Client, op string, args ops.Args) {
	b.Helper()
	result := client.Invoke(b.Context(), op, args.JSON())
	if failure := ops.FailureOf(result); failure != nil {
		b.Fatalf("%s: %s", op, failure.Message)
	}
}

type shape struct {
	nodes, buttons, enemies int
	deep                    bool
}

func (s shape) String() string {
	return fmt.Sprint(map[bool]string{true: "deep", false: "wide"}[s.deep], s.nodes)
}

// open plays testdata/arena.ts, minified and with its map, on the real 3.8 engine if there is one.
func open(b *testing.B, scene shape) (Tab, *ops.Host) {
	files := Load(b, "arena.ts").Files(b, "babel-min")
	files["assets/game/index.js"] = fmt.Sprintf("kit.shape={nodes:%d,buttons:%d,enemies:%d,deep:%t};kit.load('assets/game/main.js')", scene.nodes, scene.buttons, scene.enemies, scene.deep)
	files["assets/game/main.js"] = Load(b, "arena.ts").Files(b, "babel-min")["assets/game/index.js"]
	tab := SharedChrome(b).Open(b, BestCocos().Serve(b, files).URL+"/")
	host := hostOn(b, tab)
	Ready(b, host.Session())
	return tab, host
}

func openG2048(b *testing.B) (Tab, *ops.Host) {
	tab := OpenRealGame(b, "g2048", 1280, 800)
	host := hostOn(b, tab)
	invoke(b, host, "wait_for", ops.Args{"sel": "Canvas/NewGameButton"})
	return tab, host
}

func hostOn(b *testing.B, tab Tab) *ops.Host {
	host := ops.NewHost(tab.Options())
	host.Timeout = Patience
	b.Cleanup(host.Close)
	invoke(b, host, "connect", nil)
	return host
}
