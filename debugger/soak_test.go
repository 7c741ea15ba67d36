package debugger_test

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const cyclesPerRound = 50

// A footprint is what a session holds on to, here and in the page.
type footprint struct {
	Goroutines, HeapKB, PageHeapKB int
	// Tokens are objects that were the arguments of earlier stops. Only a remote object can keep one alive.
	Tokens int
}

func (g *game) footprint() footprint {
	var page struct {
		UsedSize float64 `json:"usedSize"`
	}
	Equal(g.t, "collecting", g.Tab.Call(g.ctx, "HeapProfiler.collectGarbage", nil, nil), nil)
	Equal(g.t, "measuring", g.Tab.Call(g.ctx, "Runtime.getHeapUsage", nil, &page), nil)
	tokens := Must(strconv.Atoi(Eval(g.t, g.Session, `(kit.tokens = kit.tokens.filter((token) => token.deref())).length`)))(g.t)
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&memory)
	return footprint{runtime.NumGoroutine(), int(memory.HeapAlloc >> 10), int(page.UsedSize) >> 10, tokens}
}

// cycle stops in a method, reads and steps, and resumes.
func (g *game) cycle(n int) {
	// The price is an object so that the page can tell whether anything still holds it.
	pause := g.run(`new Promise((done) => setTimeout(() => {
		const price = { cycle: ` + strconv.Itoa(n) + `, valueOf: () => 1 }, shop = kit.cc.find('Canvas/Mgr').getComponent('Shop');
		(kit.tokens ??= []).push(new WeakRef(price));
		done(shop.buy(price));
		shop.history.length = 0;
		kit.taxed = 0;
	}))`)
	g.stoppedAt(pause, "buy")
	Equal(g.t, "whose stop it is", g.eval(0, "price.cycle"), strconv.Itoa(n))
	g.eval(0, "price")
	Equal(g.t, "the step's number", g.stoppedAt(g.step(debugger.StepOver), "pay").Seq, pause.Seq+1)
	g.resume()
}

// TestSoak runs COPSE_SOAK cycles of two stops each. Reloads free what a page holds, so they would hide a leak: it runs without them too.
// It measures the whole process, so it runs alone.
func TestSoak(t *testing.T) {
	cycles, _ := strconv.Atoi(os.Getenv("COPSE_SOAK"))
	t.Run("in one page", func(t *testing.T) { soak(t, max(cycles/cyclesPerRound, 6), 2, false) })
	t.Run("with reloads", func(t *testing.T) { soak(t, max(cycles/cyclesPerRound, 3), 1, true) })
}

// soak lets the first rounds fill the caches.
func soak(t *testing.T, rounds, warmUp int, reloads bool) {
	fixture := Load(t, "Shop.ts")
	g := &game{StandIn.Play(t, fixture.Files(t, "babel-min")), fixture, t, nil}
	var first, last footprint
	began := time.Now()
	for round := range rounds {
		var cancel context.CancelFunc
		g.ctx, cancel = context.WithTimeout(t.Context(), Patience)
		if round == 0 {
			g.set(debugger.KindCall, "Canvas/Mgr:Shop.buy")
		}
		for i := range cyclesPerRound {
			g.cycle(round*cyclesPerRound + i)
		}
		last = g.footprint()
		if round == warmUp {
			first = last
		}
		if last.Tokens > 2 {
			t.Fatalf("round %d: the page still holds the arguments of %d stops", round, last.Tokens)
		}
		if reloads {
			Must(g.Reload(g.ctx))(t)
			Ready(t, g.Session)
		}
		cancel()
	}
	t.Logf("%d stops in %v: from %+v to %+v", 2*rounds*cyclesPerRound, time.Since(began).Round(time.Second), first, last)
	allowedKB := 256
	if reloads {
		allowedKB = 2048 // the log of requests fills up to its limit
	}
	if last.Goroutines > first.Goroutines+10 || last.HeapKB > first.HeapKB+allowedKB || last.PageHeapKB > first.PageHeapKB+8<<10 {
		t.Errorf("it grew from %+v to %+v", first, last)
	}
}
