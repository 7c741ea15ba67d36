package bench

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/ui"
)

// terminal is the real UI on a simulated screen of 120x40.
type terminal struct {
	tcell.SimulationScreen
	shown notify.Change
	text  atomic.Value
}

func (term *terminal) Show() {
	term.SimulationScreen.Show()
	var text []byte
	cells, width, _ := term.GetContents()
	for i, cell := range cells {
		if text = append(text, cell.Bytes...); i%width == width-1 {
			text = append(text, '\n')
		}
	}
	term.text.Store(string(text))
	term.shown.Signal()
}

func (term *terminal) await(b *testing.B, done func(screen string) bool) string {
	for patience := time.After(Patience / 6); ; {
		next := term.shown.Next()
		screen, _ := term.text.Load().(string)
		if done(screen) {
			return screen
		}
		select {
		case <-next:
		case <-patience:
			b.Fatalf("the screen stayed at:\n%s", screen)
		}
	}
}

func (term *terminal) sees(b *testing.B, text string) string {
	return term.await(b, func(screen string) bool { return strings.Contains(screen, text) })
}

func openUI(b *testing.B, client ops.Client) *terminal {
	b.Setenv("COPSE_STATE_DIR", b.TempDir())
	term := &terminal{SimulationScreen: tcell.NewSimulationScreen("UTF-8")}
	Equal(b, "starting the screen", term.Init(), nil)
	term.SetSize(120, 40)
	ctx, quit := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- ui.RunOn(ctx, client, term) }()
	b.Cleanup(func() {
		quit()
		Equal(b, "the UI's end", <-ended, nil)
	})
	term.sees(b, "Buy button")
	return term
}

// spinSource stops 22 frames deep, in a loop in which each step is on another line.
const spinSource = `function spin(depth) {
  if (depth > 0) return spin(depth - 1) + 1;
  const item = { name: 'sword', price: 30 };
  let sum = 0;
  debugger;
  while (!kit.enough) {
    sum += item.price;
    kit.sum = sum;
  }
}
setTimeout(() => spin(21));`

func runScript(b *testing.B, tab Tab, source string) {
	tab.Post("Runtime.evaluate", runtime.NewEvaluateArgs(source+"\n//# sourceURL=http://localhost/assets/spin.js"))
	b.Cleanup(func() {
		Must(tab.Runtime.Evaluate(context.Background(), runtime.NewEvaluateArgs("kit.enough = true")))(b)
	})
}

// bareSpinStep is bareStep in spinSource, in a tab of its own.
func bareSpinStep(b *testing.B) lap {
	tab, _ := open(b, shape{nodes: 100})
	pauses := barePauses(b, tab)
	runScript(b, tab, spinSource)
	<-pauses
	return bareStep(b, tab, pauses)
}

// currentCode is the start of the source's row that has the arrow.
func currentCode(screen string) string {
	_, code, _ := strings.Cut(screen, " → ")
	code = strings.TrimSpace(code)
	return code[:min(len(code), 5)]
}

// BenchmarkUIStep times a step from its key to the screen that has the arrow on the next line. The target is 5 x-bare.
func BenchmarkUIStep(b *testing.B) {
	var oneLine strings.Builder
	for i := 0; oneLine.Len() < 5<<20; i++ {
		fmt.Fprintf(&oneLine, "function f%d(a){kit.total+=a*%d;return a}", i, i)
	}
	oneLine.WriteString(strings.ReplaceAll(spinSource, "\n", ""))
	for _, each := range []struct {
		name, source string
		nodes        int
	}{{"small", spinSource, 100}, {"100000_nodes", spinSource, 100_000}, {"5MB_line", "(() => {" + oneLine.String() + "})()", 100}} {
		b.Run(each.name, func(b *testing.B) {
			bare := bareSpinStep(b)
			tab, host := open(b, shape{nodes: each.nodes})
			Equal(b, "engaging the debugger", host.Session().Debugger.Engage(b.Context()), nil)
			term := openUI(b, host)
			runScript(b, tab, each.source)
			code := currentCode(term.await(b, func(screen string) bool { return currentCode(screen) == "debug" }))
			step := timed(func() {
				term.InjectKey(tcell.KeyRune, 'n', tcell.ModNone)
				code = currentCode(term.await(b, func(screen string) bool { return currentCode(screen) != code && currentCode(screen) != "" }))
			})
			times := race(b, step, bare)
			b.ReportMetric(times[0]/times[1], "x-bare")
		})
	}
}

// BenchmarkUIIdle is the share of the page's main thread that an idle UI takes. The game's own loop is halted, so all that runs is the UI's. The target is 2%.
func BenchmarkUIIdle(b *testing.B) {
	for _, scene := range []shape{{nodes: 100}, {nodes: 100_000}} {
		b.Run(scene.String(), func(b *testing.B) {
			tab, host := open(b, scene)
			invoke(b, host, "eval", ops.Args{"expr": "void (kit.cc.game.pause?.(), window.requestAnimationFrame = () => 0)"})
			invoke(b, host, "sources", nil)
			openUI(b, host)
			Equal(b, "enabling metrics", tab.Call(b.Context(), "Performance.enable", map[string]any{"timeDomain": "threadTicks"}, nil), nil)
			busy := func() time.Duration {
				var reply struct {
					Metrics []struct {
						Name  string  `json:"name"`
						Value float64 `json:"value"`
					} `json:"metrics"`
				}
				Equal(b, "reading metrics", tab.Call(b.Context(), "Performance.getMetrics", nil, &reply), nil)
				for _, metric := range reply.Metrics {
					if metric.Name == "TaskDuration" {
						return time.Duration(metric.Value * float64(time.Second))
					}
				}
				b.Fatal("the browser reports no TaskDuration")
				return 0
			}
			// A lap is as long as the longest pause between two reads of the scene, so that each has one.
			const window = 4 * time.Second
			times := race(b, func() time.Duration {
				before := busy()
				time.Sleep(window)
				return busy() - before
			})
			b.ReportMetric(100*times[0]/float64(window.Milliseconds()), "%-of-time")
		})
	}
}
