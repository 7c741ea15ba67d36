package bench

import (
	"context"
	"encoding/json"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// realGames have the size at which each can be played.
var realGames = []struct{ name, viewport string }{
	{"g2048", "240x420"}, {"balatro", "480x480"}, {"elevator", "400x720"}, {"pigtail", "960x640"}, {"voidtear", "1300x820"},
	{"bubbo", "240x420"}, {"xforge", "240x420"}, {"tiles", "240x420"}, {"fairygui", "240x420"}, {"solitaire", "480x310"},
}

const minute = 60 * 60

// BenchmarkRepeat plays a minute at random, as often as -benchtime says, from a slow server and beside a busy core.
func BenchmarkRepeat(b *testing.B) {
	for _, game := range realGames {
		b.Run(game.name, func(b *testing.B) {
			site, address := ServeRealGame(b, game.name)
			site.AddSums(b)
			site.Delay(20 * time.Millisecond)
			busy, rest := context.WithCancel(b.Context())
			defer rest()
			go func() {
				for busy.Err() == nil {
					continue
				}
			}()
			play := func(seed int) []int {
				s := Launch(b, copse.Options{URL: address, Seed: &seed, Viewport: game.viewport})
				defer s.Close()
				sums := PlayAtRandom(b, s, minute)
				if sources := s.Timing(b.Context()).Uncontrolled; sources != nil && seed == 2 {
					b.Log("uncontrolled:", sources)
				}
				return sums
			}
			first, same := play(1), 0
			for b.Loop() {
				if frame := FirstDifference(first, play(1)); frame < 0 {
					same++
				} else {
					b.Errorf("a run differs from frame %d on", frame)
				}
			}
			b.ReportMetric(float64(same), "same")
			b.ReportMetric(float64(FirstDifference(first, play(2))), "other-seed-differs-at")
			b.ReportMetric(float64(len(slices.Compact(first))), "scenes")
		})
	}
}

// BenchmarkAdvance runs a minute of each game, after ten seconds of random play.
func BenchmarkAdvance(b *testing.B) {
	for _, game := range realGames {
		b.Run(game.name, func(b *testing.B) {
			_, address := ServeRealGame(b, game.name)
			s := Launch(b, copse.Options{URL: address, Seed: new(1), Viewport: game.viewport})
			PlayAtRandom(b, s, minute/6)
			start := time.Now()
			for b.Loop() {
				Must(s.Advance(b.Context(), bridge.Span{Time: time.Minute}))(b)
			}
			b.ReportMetric(float64(b.N)*float64(time.Minute)/float64(time.Since(start)), "x-real-time")
		})
	}
}

// slidesScript waits as long as each thing takes, as a script for copse has to.
const slidesScript = `{"steps":[
{"op":"press","ref":"Canvas/Slide"}, {"op":"sleep","ms":400}, {"op":"get","sel":"Canvas/Mgr:Slides.isOpen","expect":{"value":true}},
{"op":"press","ref":"Canvas/Panel/Claim"}, {"op":"sleep","ms":1000}, {"op":"get","sel":"Canvas/Gold:Label.string"},
{"op":"press","ref":"Canvas/Slide"}, {"op":"sleep","ms":400}, {"op":"get","sel":"Canvas/Mgr:Slides.isOpen","expect":{"value":false}}]}`

// BenchmarkSeededScript runs one script through MCP on a game that has booted: with a seed, without one, and by the peer.
func BenchmarkSeededScript(b *testing.B) {
	address := BestCocos().Serve(b, Script(Load(b, "slides.js").Text)).URL + "/"
	running := func(a *agent) lap {
		return timed(func() { a.call(b, "run_script", ops.Args{"script": json.RawMessage(slidesScript)}) })
	}
	seeded := product(b).startMCP(b)
	b.Cleanup(seeded.stop)
	seeded.call(b, "connect", ops.Args{"url": address, "seed": 1})
	seeded.call(b, "wait_for", ops.Args{"sel": "Ready"})
	tab := SharedChrome(b).Open(b, address)
	Ready(b, tab.Connect(b))
	laps := []lap{running(seeded), running(product(b).agentOn(b, tab))}
	if os.Getenv("COPSE_PEER") != "" {
		laps = append(laps, running(peer(b).agentOn(b, tab)))
	}
	times := race(b, laps...)
	for i, name := range []string{"x-unseeded", "x-peer"}[:len(laps)-1] {
		b.ReportMetric(times[i+1]/times[0], name)
	}
}

// BenchmarkAnHour reports how much the page's heap and ours grow in an hour of game time, after a first ten minutes.
func BenchmarkAnHour(b *testing.B) {
	_, address := ServeRealGame(b, "g2048")
	s := Launch(b, copse.Options{URL: address, Seed: new(1), Viewport: "240x420"})
	heapsAfter := func(minutes int) (page, ours float64) {
		for range minutes {
			Must(s.Advance(b.Context(), bridge.Span{Time: time.Minute}))(b)
		}
		var heap struct {
			Used float64 `json:"usedSize"`
		}
		Equal(b, "collecting", s.Tab.Call(b.Context(), "HeapProfiler.collectGarbage", nil, nil), nil)
		Equal(b, "measuring", s.Tab.Call(b.Context(), "Runtime.getHeapUsage", nil, &heap), nil)
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return heap.Used / 1e3, float64(stats.HeapAlloc) / 1e3
	}
	page, ours := heapsAfter(10)
	for b.Loop() {
		pageAfter, oursAfter := heapsAfter(60)
		b.ReportMetric(pageAfter-page, "page-kB")
		b.ReportMetric(oursAfter-ours, "go-kB")
	}
}
