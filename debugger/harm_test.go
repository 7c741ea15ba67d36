package debugger_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const shopCode = `kit.cc.find('Canvas/Mgr').getComponent('Shop')`

// whenTold is closed at the first notice or console line that has a text.
func (g *game) whenTold(text string) <-chan struct{} {
	told := make(chan struct{})
	tell := sync.OnceFunc(func() { close(told) })
	g.t.Cleanup(g.On(func(event copse.Event) {
		if strings.Contains(event.Text, text) {
			tell()
		}
	}))
	return told
}

func (g *game) await(done <-chan struct{}, what string) {
	g.t.Helper()
	select {
	case <-done:
	case <-g.ctx.Done():
		g.t.Fatalf("%s never came", what)
	}
}

// runsFrames returns once the game has run for a while, and fails if it stops.
func (g *game) runsFrames(n int) {
	g.t.Helper()
	g.running(g.run(fmt.Sprintf(`for (let i = 0; i < %d; i++) await new Promise(requestAnimationFrame)`, n)), "nothing should hold it")
}

func TestAPressIsNotMadeAfterItsCommandHasEnded(t *testing.T) {
	t.Parallel()
	const spawnBoss = `{ class Boss extends kit.Component { attack() { kit.attacked = true } }
		kit.node(kit.cc.find('Canvas'), 'Boss', { parts: [kit.register('Boss', Boss)] }) } 0`
	for name, end := range map[string]func(*game, <-chan error){
		"another breakpoint": func(g *game, ended <-chan error) {
			g.set(call, "Shop.withTax", debugger.Options{Once: true})
			g.run(`void setTimeout(() => ` + shopCode + `.withTax(1))`)
			Equal(g.t, "the command", <-ended, nil)
			g.resume()
		},
		"cleared": func(g *game, ended <-chan error) {
			Must(g.Debugger.Clear(g.ctx))(g.t)
			Refused(g.t, <-ended, fault.Canceled, "removed")
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := play(t, StandIn, "Shop.ts", "plain")
			pending, ended := g.whenTold("pending"), make(chan error, 1)
			go func() { ended <- Err(g.Break(g.ctx, debugger.Spec{Kind: call, Target: "Boss.attack"}, "Canvas/Buy")) }()
			g.await(pending, "the notice")
			end(g, ended)
			g.run(spawnBoss)
			Equal(t, "binding", g.Debugger.Refresh(g.ctx), nil)
			g.runsFrames(20)
			Equal(t, "the gold", Get(t, g.Session, "Canvas/Mgr:Shop.gold"), "100")
		})
	}
}

func TestAPressThatWaitsForItsButtonEndsWithAStop(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain")
	g.set(call, "Shop.withTax", debugger.Options{Once: true})
	waiting := g.whenTold("waiting")
	go func() {
		<-waiting
		_, _ = g.Game.Eval(g.ctx, `void setTimeout(() => `+shopCode+`.withTax(1))`)
	}()
	g.Game.ExpectBoot()
	g.stoppedAt(g.press("Canvas/Late"), "withTax")
	g.eval(0, `void kit.button(kit.cc.find('Canvas'), 'Late', {}, this, 'onBuy')`)
	g.resume()
	g.runsFrames(20)
	Equal(t, "the gold", Get(t, g.Session, "Canvas/Mgr:Shop.gold"), "100")
}

func TestAnEvalThatMeetsAHiddenPauseStillStops(t *testing.T) {
	g := play(t, StandIn, "Shop.ts", "plain")
	g.set(debugger.KindTrace, "Shop.withTax") // each return is a pause, which takes most of the page's time below
	g.set(call, "Shop.onSale")
	g.run(`void setInterval(() => { for (let i = 0; i < 10; i++) ` + shopCode + `.withTax(i) }, 1)`)
	for range 10 {
		g.stoppedAt(g.run(shopCode+".onSale()"), "onSale")
		g.resume()
	}
}

func TestClearingATraceOfABusyMethodDoesNotCrashTheTab(t *testing.T) {
	g := play(t, StandIn, "Shop.ts", "plain")
	g.run(`void setInterval((shop) => { for (let i = 0; i < 20; i++) shop.onSale() }, 0, ` + shopCode + `)`)
	for range 40 {
		Must(g.Debugger.Clear(g.ctx, g.set(debugger.KindTrace, "Shop.onSale").ID))(t)
	}
	g.runsFrames(2)
}

func TestClearingAsAStepReturnsDoesNotCrashTheTab(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain-min")
	for range 25 {
		g.set(debugger.KindCall, "Shop.onBuy")
		g.press("Canvas/Buy")
		for g.step(into) != nil {
			continue // through the merged statements, whose breakpoints are swept beside the clearing
		}
		g.reset()
	}
	g.runsFrames(2)
}

func TestLeavingDuringATraceOfABusyMethodDoesNotCrashTheTab(t *testing.T) {
	for name, load := range map[string]struct {
		calls, leaves int
	}{"short tasks": {20, 25}, "one long task": {1e9, 1}} {
		t.Run(name, func(t *testing.T) {
			ctx, tab := Context(t), SharedChrome(t).Open(t, StandIn.Serve(t, Load(t, "Shop.ts").Files(t, "plain")).URL+"/")
			Ready(t, tab.Connect(t)).Close()
			for range load.leaves {
				s, traced := tab.Connect(t), make(chan struct{})
				first := sync.OnceFunc(func() { close(traced) })
				s.On(func(event copse.Event) {
					if event.Type == "trace" {
						first()
					}
				})
				Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindTrace, Target: "Shop.onSale"}))(t)
				Eval(t, s, fmt.Sprintf(`void (window.busy ??= setInterval((shop) => { for (let i = 0; i < %d; i++) shop.onSale() }, 0, %s))`, load.calls, shopCode))
				<-traced
				s.Close()
			}
			Equal(t, "ending the loop", tab.Call(ctx, "Runtime.terminateExecution", nil, nil), nil)
			Equal(t, "what is wrong with the tab", tab.Blocked(), nil)
		})
	}
}

// spoiling is a browser's address at which one of a client's commands gets a parameter that V8 refuses, while spoils is set.
func spoiling(t *testing.T, chrome *Chrome, method string, spoils *atomic.Bool) string {
	version := Must(http.DefaultClient.Do(Must(http.NewRequestWithContext(t.Context(), http.MethodGet, chrome.URL+"/json/version", nil))(t)))(t) //nolint:bodyclose // it is closed below
	defer version.Body.Close()
	address := regexp.MustCompile(`ws://[^"]+`).FindString(string(Must(io.ReadAll(version.Body))(t)))
	site := Serve(t, nil, nil)
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		client, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
		if err != nil {
			return false
		}
		defer client.Close()
		browser, _, err := websocket.DefaultDialer.Dial(address, nil) //nolint:bodyclose // an upgrade has no body
		if err != nil {
			return false
		}
		relay := func(from, to *websocket.Conn) {
			defer to.Close()
			for kind, data, err := from.ReadMessage(); err == nil; kind, data, err = from.ReadMessage() {
				if spoils.Load() && bytes.Contains(data, []byte(method)) {
					data = bytes.Replace(data, []byte(`"scriptId":"`), []byte(`"scriptId":"9999`), 1)
				}
				_ = to.WriteMessage(kind, data)
			}
		}
		go relay(browser, client)
		relay(client, browser)
		return false
	})
	return strings.Replace(site.URL, "http", "ws", 1) + "/devtools/browser/x"
}

func TestAStepThatV8RefusesLeavesTheGameStopped(t *testing.T) {
	t.Parallel()
	fixture, spoils := Load(t, "Shop.ts"), &atomic.Bool{}
	tab := SharedChrome(t).Open(t, StandIn.Serve(t, fixture.Files(t, "plain")).URL+"/")
	s := Must(copse.Connect(Context(t), copse.Options{BrowserURL: spoiling(t, tab.Chrome, "Debugger.stepOver", spoils), Match: tab.Match}))(t)
	t.Cleanup(s.Close)
	g := &game{Ready(t, s), fixture, t, Context(t)}
	g.set(call, "Shop.buy")
	pause := g.press("Canvas/Buy")
	spoils.Store(true)
	Refused(t, Err(g.Debugger.Step(g.ctx, over, false)), fault.Failed, "refused")
	Equal(t, "it is still at that pause", g.Debugger.Current() == pause, true)
	spoils.Store(false)
	g.stoppedAt(g.step(over), "pay")
}

// gatedMap plays the shop, whose source map is served only if gate returns true.
func gatedMap(t *testing.T, gate func(http.ResponseWriter, *http.Request) bool) *game {
	fixture := Load(t, "Shop.ts")
	site := StandIn.Serve(t, fixture.Files(t, "babel-min"))
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		return !strings.HasSuffix(r.URL.Path, ".map") || gate(w, r)
	})
	return &game{Ready(t, SharedChrome(t).Open(t, site.URL+"/").Connect(t)), fixture, t, Context(t)}
}

func TestATimeoutHoldsBehindAnotherClientsWork(t *testing.T) {
	t.Parallel()
	asked, release := make(chan struct{}), make(chan struct{})
	g := gatedMap(t, func(http.ResponseWriter, *http.Request) bool {
		close(asked)
		<-release
		return true
	})
	slow := make(chan error, 1)
	go func() { slow <- Err(g.Debugger.Set(g.ctx, debugger.Spec{Kind: line, Target: g.At(t, "pay")})) }()
	g.await(asked, "the request for the map")
	brief, cancel := context.WithTimeout(g.ctx, 50*time.Millisecond)
	defer cancel()
	Refused(t, Err(g.Debugger.Set(brief, debugger.Spec{Kind: call, Target: "Shop.buy"})), fault.Timeout)
	close(release)
	Equal(t, "the slow one", <-slow, nil)
	g.stoppedAt(g.press("Canvas/Buy"), "pay")
}

func TestAMapThatFailedOnceIsTriedAgain(t *testing.T) {
	t.Parallel()
	var isUp atomic.Bool
	g := gatedMap(t, func(w http.ResponseWriter, _ *http.Request) bool {
		if !isUp.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return isUp.Load()
	})
	early := g.set(call, "Shop.buy", debugger.Options{If: "price === 30"})
	Refused(t, g.set(line, g.At(t, "record")).Pending, fault.NotFound, "503")
	isUp.Store(true)
	Equal(t, "a new breakpoint is bound", g.set(line, g.At(t, "pay")).Bound, true)
	Must(g.Debugger.AwaitBinding(g.ctx, early.ID, func(b debugger.Breakpoint) bool { return b.String() == g.At(t, "buy") }))(t)
	Equal(t, "a condition in the source's names", g.stoppedAt(g.press("Canvas/Buy"), "buy").ConditionError, "")
	for _, marker := range []string{"pay", "record"} {
		g.resume()
		g.stoppedAt(g.next(), marker)
	}
}

func TestBreakpointsComeBackWithThePage(t *testing.T) {
	t.Parallel()
	fixture := Load(t, "Shop.ts")
	files := fixture.Files(t, "babel-min")
	files["help.html"] = `<script>onload = () => console.log('on the other page')</script>`
	tab := SharedChrome(t).Open(t, StandIn.Serve(t, files).URL+"/")
	g := &game{Ready(t, tab.Connect(t)), fixture, t, Context(t)}
	g.set(call, "Canvas/Mgr:Shop.buy")
	g.set(debugger.KindTrace, "Shop.withTax")
	last := g.set(line, g.At(t, "record"))
	for round := 1; round <= 2; round++ {
		left, back := g.whenTold("on the other page"), g.whenTold(fmt.Sprint("back ", round, " from the cache: true"))
		g.run(fmt.Sprintf(`onpageshow = (event) => console.log('back %d from the cache: ' + event.persisted)`, round))
		tab.Post("Runtime.evaluate", map[string]string{"expression": "location = 'help.html'"})
		g.await(left, "the other page")
		tab.Post("Runtime.evaluate", map[string]string{"expression": "history.back()"})
		g.await(back, "the cached page")
		Must(g.Debugger.AwaitBinding(g.ctx, last.ID, func(b debugger.Breakpoint) bool { return b.Bound }))(t)
		Equal(t, "the rest of that binding", g.Debugger.Refresh(g.ctx), nil)
		g.stoppedAt(g.press("Canvas/Buy"), "buy")
		g.resume()
		g.stoppedAt(g.next(), "record")
		g.resume()
		g.runsFrames(1)
		for _, b := range g.Debugger.List() {
			Equal(t, "the hits of "+b.Target, b.Hits, round)
		}
	}
}

func TestAnEndlessConditionIsEnded(t *testing.T) {
	t.Parallel()
	onShop(t, func(t *testing.T, g *game) {
		Eval(t, g.Session, `void (kit.hang = () => { for (;;); })`)
		for _, spec := range []debugger.Spec{
			{Kind: call, Target: "Shop.buy", Options: debugger.Options{If: "kit.hang()"}},
			{Kind: line, Target: g.At(t, "pay"), Options: debugger.Options{Log: "{(() => { while (price > 1); })()}"}},
			{Kind: change, Target: "Canvas/Mgr:Shop.gold", Options: debugger.Options{If: "kit.hang()"}},
		} {
			Must(g.Debugger.Set(g.ctx, spec))(t)
			if spec.Kind == line {
				g.running(g.call("Canvas/Mgr:Shop.buy", 1), "this time it ends")
			}
			Equal(t, spec.Target, strings.Contains(g.press("Canvas/Buy").ConditionError, "had not ended"), true)
			g.reset()
		}
		Equal(t, "the handlers ran to their ends", Get(t, g.Session, "Canvas/Mgr:Shop.gold"), "5")

		// The engine calls update by name, so this one is tested in a wrapper.
		Eval(t, g.Session, `void (kit.cc.js.getClassByName('Goblin').prototype.hang = kit.hang)`)
		g.set(call, "Goblin.update", debugger.Options{If: "this.hang()"})
		Equal(t, "in a wrapper", strings.Contains(g.stoppedAt(g.next(), "update").ConditionError, "had not ended"), true)
		g.reset()
		g.runsFrames(2)
	})
}

func TestAWaitEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	g := play(t, StandIn, "Shop.ts", "plain")
	Eval(t, g.Session, `void Object.defineProperty(`+shopCode+`, 'polled', { get() { if (++kit.polls === 2) setTimeout(() => this.withTax(1)) } }), kit.polls = 0`)
	g.set(call, "Shop.withTax", debugger.Options{Once: true})
	g.stoppedAt(Must(g.WaitFor(g.ctx, "Canvas/Mgr:Shop.polled", bridge.Wanted{Equals: []byte("1")}))(t).Paused, "withTax")
	polls := Eval(t, g.Session, "kit.polls")
	g.resume()
	g.runsFrames(10)
	Equal(t, "reads of the game's getter", Eval(t, g.Session, "kit.polls"), polls)
}

// TestRandomDebuggingLeavesABusyGameRunning does what users may, in any order and without a breath in between.
func TestRandomDebuggingLeavesABusyGameRunning(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv("COPSE_SEED"), 10, 64)
	rounds, _ := strconv.Atoi(os.Getenv("COPSE_ORACLE"))
	for _, build := range []string{"plain", "babel-min"} {
		t.Run(build, func(t *testing.T) {
			g, random := play(t, StandIn, "Shop.ts", build), rand.New(rand.NewPCG(seed, 1))
			g.run(`void setInterval((shop) => { shop.gold = 100; shop.history.length = 0; shop.onBuy(null, 'sword'); shop.onSale() }, 0, ` + shopCode + `)`)
			method := func() string { return "Shop." + []string{"onBuy", "buy", "withTax", "onSale"}[random.IntN(4)] }
			place := func() string {
				return g.At(t, []string{"callBuy", "withTax", "pay", "record", "return"}[random.IntN(5)])
			}
			var done []string
			for range 60 * max(rounds, 1) {
				var err error
				choice, options := random.IntN(12), []debugger.Options{{}, {Once: true}, {Log: "."}, {If: "false"}}[random.IntN(4)]
				done = append(done, fmt.Sprint(choice, options.Once, options.Log, options.If))
				switch set := g.Debugger.List(); {
				case choice == 0:
					_, err = g.Debugger.Set(g.ctx, debugger.Spec{Kind: debugger.KindTrace, Target: method()})
				case choice == 1:
					_, err = g.Debugger.Set(g.ctx, debugger.Spec{Kind: debugger.KindCall, Target: method(), Options: options})
				case choice == 2:
					_, err = g.Debugger.Set(g.ctx, debugger.Spec{Kind: line, Target: place(), Options: options})
				case choice < 7 && len(set) > 0:
					_, err = g.Debugger.Clear(g.ctx, set[random.IntN(len(set))].ID)
				case choice == 7:
					err = g.Debugger.Resume(g.ctx)
				default:
					_, err = g.Debugger.Step(g.ctx, []debugger.StepKind{over, into, out}[random.IntN(3)], false)
				}
				// A breakpoint may have removed itself, and a step needs a stop.
				if err != nil && !fault.Is(err, fault.NotFound, fault.NotPaused) {
					t.Fatalf("%v, after %q", err, done[max(len(done)-12, 0):])
				}
			}
			Must(g.Debugger.Clear(g.ctx))(t)
			g.Close()
			tab := Tab{Tab: Must(SharedChrome(t).Attach(g.ctx, g.Tab.TargetID))(t)}
			tab.Await(t, "(window.frames0 ??= kit.cc.director.getTotalFrames()) + 2 < kit.cc.director.getTotalFrames()")
		})
	}
}
