package ops_test

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// faultyGame counts each start of a handler in storage, which outlasts its document.
const faultyGame = `
class Risky extends kit.Component {
	begin() {
		localStorage.runs = Number(localStorage.runs ?? 0) + 1;
		console.log('begun');
	}
	hang() {
		this.begin();
		return new Promise((resolve) => { kit.finish = resolve; });
	}
	leave() {
		this.begin();
		location.reload();
		return new Promise((resolve) => { kit.finish = resolve; });
	}
	ask() {
		this.begin();
		alert('Sure?');
		kit.answered = true;
	}
	spin() {
		this.begin();
		for (kit.spinning = true; kit.spinning; ) kit.spins = 1;
	}
	wait() {
		const finished = this.hang();
		return finished;
	}
	async slow() {
		await this.hang();
		kit.finished = true;
	}
}
kit.register('Risky', Risky);
kit.scene('Main', (canvas) => {
	const risky = kit.node(canvas, 'Mgr', { parts: [Risky] }).getComponent(Risky);
	['ask', 'spin'].forEach((name, i) => kit.button(canvas, name, { y: 60 * i }, risky, name));
});`

// A faulty is the game in a tab of the user's, with a host whose socket the test can cut.
type faulty struct {
	*ops.Host
	t     *testing.T
	tab   Tab
	begun chan struct{}
	cut   func()
}

func openFaulty(t *testing.T) *faulty {
	f := &faulty{t: t, begun: make(chan struct{}, 10)}
	f.tab = SharedChrome(t).Open(t, StandIn.Serve(t, Script(faultyGame)).URL+"/#level2")
	Ready(t, f.tab.Connect(t)).Close()
	f.tab.Console.Listeners.Add(func(entry cdpclient.ConsoleEntry) {
		if entry.Text == "begun" {
			f.begun <- struct{}{}
		}
	})
	options := f.tab.Options()
	options.BrowserURL, f.cut = relay(t, f.tab.Chrome.Port)
	f.Host = ops.NewHost(options)
	t.Cleanup(f.Close)
	f.must("eval", ops.Args{"expr": "localStorage.clear()"})
	return f
}

// relay passes connections on to a port of this machine. cut drops those that are open.
func relay(t *testing.T, port string) (address string, cut func()) {
	listener := Must((&net.ListenConfig{}).Listen(Context(t), "tcp", "127.0.0.1:0"))(t)
	var open sync.Map
	cut = func() {
		open.Range(func(conn, _ any) bool {
			_ = conn.(net.Conn).Close()
			return true
		})
	}
	t.Cleanup(func() {
		_ = listener.Close()
		cut()
	})
	pass := func(to, from net.Conn) {
		open.Store(to, nil)
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if far, err := (&net.Dialer{}).DialContext(t.Context(), "tcp", "127.0.0.1:"+port); err == nil {
				go pass(near, far)
				go pass(far, near)
			}
		}
	}()
	return "http://" + listener.Addr().String(), cut
}

func (f *faulty) try(op string, args ops.Args) error {
	return Err(ops.Do[struct{}](Context(f.t), f, op, args))
}

func (f *faulty) must(op string, args ops.Args) copse.Outcome {
	f.t.Helper()
	outcome, err := ops.Do[copse.Outcome](Context(f.t), f, op, args)
	if err != nil {
		f.t.Fatalf("%s: %v", op, err)
	}
	return outcome
}

// begin starts an operation, and returns once the game's handler has begun. outcome waits for its end.
func (f *faulty) begin(op string, args ops.Args) (outcome func() error) {
	f.t.Helper()
	ended := make(chan error, 1)
	ctx := Context(f.t)
	go func() { ended <- Err(ops.Do[struct{}](ctx, f, op, args)) }()
	select {
	case <-f.begun:
	case <-time.After(ops.DefaultTimeout):
		f.t.Fatalf("%s never reached the game: %v", op, <-ended)
	}
	return func() error { return <-ended }
}

func (f *faulty) ranOnce() {
	f.t.Helper()
	SameJSON(f.t, "the handler's runs", f.must("eval", ops.Args{"expr": "localStorage.runs"}).Value.Value, `"1"`)
}

func (f *faulty) status() copse.Status {
	f.t.Helper()
	return Must(ops.Do[copse.Status](Context(f.t), f, "info", nil))(f.t)
}

func method(name string) ops.Args { return ops.Args{"sel": "Canvas/Mgr:Risky." + name} }

func (f *faulty) stopIn(name string) {
	f.t.Helper()
	f.must("break_in", method(name))
	Equal(f.t, "it stopped", f.must("call", method(name)).Paused != nil, true)
}

func TestLosingTheGameEndsWhatWaitsForIt(t *testing.T) {
	losses := map[string]struct {
		cause   func(*faulty)
		reason  fault.Reason
		mention string
		// mend is the operation that the error names.
		mend string
	}{
		"crash": {func(f *faulty) { f.tab.Post("Page.crash", nil) }, fault.Crashed, "reload", "reload"},
		"closed tab": {func(f *faulty) {
			f.tab.Chrome.Session().Post("Target.closeTarget", map[string]string{"targetId": f.tab.TargetID})
		}, fault.NoTab, "closed", ""},
		"dropped socket": {func(f *faulty) { f.cut() }, fault.NoBrowser, "connect again", "connect"},
	}
	waits := map[string]func(*faulty) (outcome func() error){
		"in a call": func(f *faulty) func() error { return f.begin("call", method("hang")) },
		"in a step": func(f *faulty) func() error {
			f.stopIn("slow")
			outcome := f.begin("debug_step", ops.Args{"kind": "over"})
			// The step is to be waiting at its await. Chrome crashes a tab that loses its debugger just as that suspends.
			Equal(f.t, "the page's answer", f.tab.Call(Context(f.t), "Runtime.evaluate", ops.Args{"expression": "new Promise((done) => setTimeout(done))", "awaitPromise": true}, nil), nil)
			return outcome
		},
		"at a stop": func(f *faulty) func() error {
			f.stopIn("wait")
			f.must("debug_step", ops.Args{"kind": "over"})
			return func() error { return f.try("wait_pause", ops.Args{"after": 2}) }
		},
	}
	for lossName, loss := range losses {
		for waitName, wait := range waits {
			t.Run(lossName+" "+waitName, func(t *testing.T) {
				t.Parallel()
				f := openFaulty(t)
				outcome := wait(f)
				loss.cause(f)
				Refused(t, outcome(), loss.reason, loss.mention)
				for op, args := range map[string]ops.Args{"snapshot": nil, "press": {"ref": "Canvas/ask"}, "locals": nil, "pause": nil, "wait_pause": nil} {
					Refused(t, f.try(op, args), loss.reason, loss.mention)
				}
				if loss.mend == "" {
					return
				}
				f.must(loss.mend, nil)
				Equal(t, "no stop is left over", f.status().Paused == nil, true)
				if loss.reason != fault.Crashed { // a crash may lose the last write to storage
					f.ranOnce()
				}
				f.must("wait_for", ops.Args{"sel": "Ready:Node.active"})
				f.stopIn("ask")
			})
		}
	}
}

func TestConnectingToACrashedTabSaysSo(t *testing.T) {
	f := openFaulty(t)
	outcome := f.begin("call", method("hang"))
	f.tab.Post("Page.crash", nil)
	Refused(t, outcome(), fault.Crashed)
	Refused(t, Err(copse.Connect(Context(t), f.tab.Options())), fault.Crashed, "reload it in the browser")
}

func TestANavigationMidCallIsReportedAndNotRetried(t *testing.T) {
	for op, args := range map[string]ops.Args{
		"call": method("leave"),
		"eval": {"expr": "kit.cc.find('Canvas/Mgr').getComponent('Risky').leave()"},
	} {
		t.Run(op, func(t *testing.T) {
			f := openFaulty(t)
			f.Session().Game.ExpectBoot() // the one state in which a selector is tried again
			Refused(t, f.try(op, args), fault.Interrupted, "navigated")
			f.ranOnce()
		})
	}
}

func TestANavigationMidStepEndsTheStep(t *testing.T) {
	f := openFaulty(t)
	f.stopIn("slow")
	outcome := f.begin("debug_step", ops.Args{"kind": "over"})
	Equal(t, "reloading", f.tab.Reload(Context(t)), nil)
	Refused(t, outcome(), fault.Interrupted, "navigated")
	f.ranOnce()
	f.must("wait_for", ops.Args{"sel": "Ready:Node.active"})
	Equal(t, "the breakpoint is there still", f.must("call", method("slow")).Paused.Reason, "breakpoint")
}

func TestAnAlertIsNamedAndCanBeAnswered(t *testing.T) {
	for name, isReal := range map[string]bool{"press": false, "real press": true} {
		t.Run(name, func(t *testing.T) {
			f := openFaulty(t)
			Refused(t, f.try("press", ops.Args{"ref": "Canvas/ask", "real": isReal}), fault.Dialog, "may have run", "Sure?", "dialog accept")
			Refused(t, f.try("press", ops.Args{"ref": "Canvas/ask"}), fault.Dialog)
			Refused(t, f.try("call", method("ask")), fault.Dialog)
			Refused(t, f.try("eval", ops.Args{"expr": "localStorage.runs++"}), fault.Dialog)
			Equal(t, "info names it", strings.Contains(f.status().Problem, "Sure?"), true)
			f.must("dialog", ops.Args{"answer": "accept"})
			SameJSON(t, "the handler went on", f.must("eval", ops.Args{"expr": "kit.answered"}).Value.Value, "true")
			f.ranOnce()
		})
	}
}

func TestAHiddenTabCanBeDebugged(t *testing.T) {
	f := openFaulty(t)
	var window struct {
		ID int `json:"windowId"`
	}
	Equal(t, "its window", f.tab.Call(Context(t), "Browser.getWindowForTarget", nil, &window), nil)
	f.tab.Post("Browser.setWindowBounds", ops.Args{"windowId": window.ID, "bounds": ops.Args{"windowState": "minimized"}})
	f.must("eval", ops.Args{"expr": "document.hidden || new Promise((done) => document.addEventListener('visibilitychange', done))"})

	Refused(t, f.try("debug_step", ops.Args{"kind": "frame"}), fault.Unsupported, "hidden")
	Equal(t, "pause", f.must("pause", nil).Paused.Reason, "pause")
	f.must("debug_step", ops.Args{"kind": "resume"})
	f.stopIn("wait")
	Equal(t, "a step", f.must("debug_step", ops.Args{"kind": "over"}).Paused.Reason, "step")
	f.must("debug_step", ops.Args{"kind": "resume"})
	f.ranOnce()
}

func (f *faulty) loopForever() {
	f.t.Helper()
	ctx, giveUp := context.WithCancel(Context(f.t))
	defer giveUp()
	go f.Invoke(ctx, "press", ops.Args{"ref": "Canvas/spin"}.JSON())
	<-f.begun
	Refused(f.t, f.try("snapshot", ops.Args{ops.TimeoutKey: "200ms"}), fault.Timeout, "pause")
}

func TestPauseGetsIntoAnEndlessLoop(t *testing.T) {
	f := openFaulty(t)
	f.must("sources", nil) // it returns once the debugger is on
	f.loopForever()
	Equal(t, "where", f.must("pause", nil).Paused.Frames[0].Fn, "Risky.spin")
	f.must("eval_frame", ops.Args{"frame": 0, "expr": "Object.defineProperty(kit, 'spinning', {get: () => false, set() {}})"})
	f.must("debug_step", ops.Args{"kind": "resume"})
	f.ranOnce()
}

func TestReloadEndsALoopThatBeganBeforeDebugging(t *testing.T) {
	f := openFaulty(t)
	f.loopForever()
	Refused(t, f.try("pause", ops.Args{ops.TimeoutKey: "200ms"}), fault.Timeout, "reload")
	f.must("reload", nil)
	f.ranOnce()
	f.must("wait_for", ops.Args{"sel": "Ready:Node.active"})
	f.stopIn("ask")
}
