// Package debugger holds breakpoints, the run state and stepping.
//
// One goroutine, the runner, owns the run state. Each pause of V8's goes to the
// filter, which returns an action: show it, resume, or make the next move of a
// step. The runner carries that out. Breakpoints are in a table of their own,
// which the binder and the placer turn into V8's. docs/architecture.md has the terms.
package debugger

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// Debugger debugs the game in one tab. It costs the page nothing until Enable.
type Debugger struct {
	// Scripts is empty until Enable.
	Scripts *frames.Scripts
	// Events are told in order, on the debugger's goroutine, so listeners must neither block nor call the debugger.
	Events notify.Listeners[Event]

	game   *bridge.Game
	tab    *cdpclient.Tab
	table  *table
	runner *runner
	binder *binder
	filter *filter
	tracer *tracer

	// enabling guards preparesSessions, and is held while V8's debugger is switched on or is suspended.
	enabling         notify.Lock
	preparesSessions bool
	enabled          atomic.Bool
	addsBinding      sync.Once
	// joined are the sessions that have answered Debugger.enable. Only the connection's reader uses it.
	joined map[*cdpclient.Session]bool
}

// Event is news from the debugger.
type Event struct {
	// Type is paused, resumed, breakpoints, log, trace or notice.
	Type       string  `json:"type"`
	Paused     *Pause  `json:"paused,omitzero"`
	Breakpoint int     `json:"breakpoint,omitzero"`
	Text       string  `json:"text,omitempty"`
	Call       *Traced `json:"call,omitzero"`
}

// New prepares a debugger for a game.
func New(game *bridge.Game) *Debugger {
	d := &Debugger{game: game, tab: game.Tab, table: &table{}, enabling: notify.NewLock(), joined: map[*cdpclient.Session]bool{}}
	d.Scripts = frames.NewScripts(d.tab, func(script *frames.Script) { d.binder.remap(script) })
	d.runner = newRunner(d.tab.Life(), d.Events.Emit)
	d.binder = newBinder(game, d.Scripts, d.table, d.runner)
	d.tracer = newTracer(d.binder)
	d.filter = &filter{
		game: game, scripts: d.Scripts, table: d.table, binder: d.binder, tracer: d.tracer,
		stepper:    stepper{game, d.binder.placer},
		statements: &statements{binder: d.binder, streaks: map[frames.Place]streak{}},
		mailbox:    &mailbox{reports: map[*cdpclient.Session][]report{}},
	}
	d.runner.runsOn = d.binder.sweepLater
	game.IsStopped = func() bool { return d.Current() != nil }
	game.Stops = func() int { return int(d.runner.shown.Load()) }
	game.UntilStop = d.untilStop
	game.Lapsed = func() {
		d.applyIfEnabled()
		go d.binder.deoptimizePatched()
	}
	d.tab.On(d.handle)
	return d
}

func (d *Debugger) applyIfEnabled() {
	if d.enabled.Load() {
		d.binder.applyLater()
	}
}

// Enable turns V8's debugger on, which is enough to read scripts. It takes 100 ms or more on a real game.
func (d *Debugger) Enable(ctx context.Context) (err error) {
	if d.enabled.Load() {
		return nil
	}
	if err := d.enabling.Acquire(ctx); err != nil {
		return err
	}
	defer d.enabling.Release()
	switch {
	case d.enabled.Load():
	case d.preparesSessions:
		err = cdpclient.Each(d.tab.Sessions(), func(s *cdpclient.Session) error { return d.prepare(ctx, s) })
	default:
		d.preparesSessions = true
		err = d.tab.Prepare(ctx, d.prepare)
	}
	d.enabled.Store(err == nil)
	return err
}

// Engage is Enable for debugging. It joins a pause that another debugger has caused.
func (d *Debugger) Engage(ctx context.Context) error {
	if err := d.tab.Blocked(); fault.Is(err, fault.Crashed) {
		return err // a crashed tab drops what it is sent
	}
	// The binding is a global of the page's until the agent takes it, so a client that only reads scripts adds none.
	d.addsBinding.Do(func() {
		_ = d.tab.Prepare(ctx, func(_ context.Context, s *cdpclient.Session) error {
			s.Post("Runtime.addBinding", runtime.NewAddBindingArgs(d.bindingName()))
			return nil
		})
	})
	if err := d.Enable(ctx); err != nil {
		return err
	}
	return d.runner.awaitFiltered(ctx)
}

// IsEnabled reports whether the game may stop.
func (d *Debugger) IsEnabled() bool { return d.enabled.Load() }

// Suspend lets the game run as if this connection had no debugger, for a process that is about to be
// unable to answer. restore puts the breakpoints back. What happens in between is not seen.
func (d *Debugger) Suspend(ctx context.Context) (restore func(), err error) {
	if err := d.enabling.Acquire(ctx); err != nil {
		return func() {}, err
	}
	if !d.preparesSessions {
		return d.enabling.Release, nil
	}
	err = d.disable(ctx)
	return func() {
		d.enabling.Release()
		ctx, cancel := context.WithTimeout(d.tab.Life(), backgroundTimeout)
		defer cancel()
		if d.Enable(ctx) == nil { // else the next operation tries again
			d.binder.awaitRest(ctx)
		}
	}, err
}

func (d *Debugger) disable(ctx context.Context) error {
	d.enabled.Store(false)
	return cdpclient.Each(d.tab.Sessions(), func(s *cdpclient.Session) error {
		defer d.runner.forget(s)
		return s.Call(ctx, "Debugger.disable", nil, nil)
	})
}

// removalWait allows for a flood of traced calls before V8's answers.
const removalWait = 10 * time.Second

// Leave goes before a detach, and waits a while for the page's task to end. Chrome would otherwise switch the debugger
// off in the middle of the game's code, which crashes the tab just after a breakpoint at a return (anchors.go).
func (d *Debugger) Leave(wait time.Duration) {
	if !d.enabled.Load() {
		return
	}
	page, release := d.tab.Guard(d.tab.Life())
	defer release()
	ctx, cancel := context.WithTimeout(page, wait)
	defer cancel()
	// A page that is busy for longer still takes out a trace's breakpoints.
	if d.disable(ctx) != nil && d.table.remove(ofKind(KindTrace)) > 0 {
		ctx, cancel := context.WithTimeout(page, removalWait)
		defer cancel()
		_ = d.binder.placer.reconcile(ctx) // there is nothing else to try
	}
}

const (
	asyncDepth = 8
	// maxCollectedScripts bounds the bytes that V8 keeps of scripts that are gone. Each evaluation is one.
	maxCollectedScripts = 4 << 20
)

// prepare switches a session's debugger on.
func (d *Debugger) prepare(ctx context.Context, s *cdpclient.Session) error {
	if err := d.Scripts.Prepare(ctx, s); err != nil {
		return cdpclient.Explain(ctx, err)
	}
	enabled := make(chan error, 1)
	err := s.Send("Debugger.enable", debugger.NewEnableArgs().SetMaxScriptsCacheSize(maxCollectedScripts), func(err error) {
		maps.DeleteFunc(d.joined, func(s *cdpclient.Session, _ bool) bool { return s.Life().Err() != nil })
		if !d.joined[s] {
			context.AfterFunc(s.Life(), func() {
				d.runner.forget(s)
				d.filter.mailbox.take(s)
			})
		}
		d.joined[s] = true
		d.filter.mailbox.take(s) // what the page said while no pause could follow
		enabled <- err
	})
	if err != nil {
		return err
	}
	s.Post("Debugger.setAsyncCallStackDepth", debugger.NewSetAsyncCallStackDepthArgs(asyncDepth))
	s.Post("Debugger.setBlackboxPatterns", debugger.NewSetBlackboxPatternsArgs(frames.EnginePatterns))
	select {
	case err = <-enabled:
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-s.Life().Done():
		err = context.Cause(s.Life())
	}
	if err != nil {
		return err
	}
	// This interrupts the page, and so would overtake Debugger.enable.
	s.Post("Debugger.setBreakpointByUrl", debugger.NewSetBreakpointByURLArgs(bridge.TrapLine).SetURL(d.game.AgentURL()))
	return d.binder.join(ctx, s)
}

func (d *Debugger) bindingName() string { return d.game.Name + "_send" }

// handle hands V8's events on. It runs on the connection's reader.
func (d *Debugger) handle(event cdpclient.Event) {
	s := event.Session
	switch event.Method {
	case "Debugger.paused":
		paused, _ := cdpclient.Params[debugger.PausedReply](event)
		detail := &pauseDetail{PausedReply: paused, session: s, scripts: d.Scripts, wasThere: !d.joined[s]}
		d.runner.paused(s, func(ctx context.Context, now situation) action { return d.filter.decide(ctx, detail, now) })
	case "Debugger.resumed":
		d.filter.mailbox.take(s)
		d.runner.resumed(s)
	case "Debugger.breakpointResolved":
		resolved, _ := cdpclient.Params[debugger.BreakpointResolvedReply](event)
		go d.binder.placer.breakpointResolved(s, resolved)
	case "Runtime.executionContextsCleared":
		d.filter.mailbox.take(s)
		d.runner.documentsCleared(s)
	case "Runtime.executionContextDestroyed":
		if d.joined[s] {
			d.runner.documentGone()
			d.binder.announce()
		}
	case "Runtime.exceptionThrown":
		d.runner.threwUncaught(s)
	case "Page.frameNavigated":
		d.runner.navigated(s)
		// A page that comes back from the back/forward cache does not boot, so nothing in it asks to be bound.
		if navigated, _ := cdpclient.Params[page.FrameNavigatedReply](event); navigated.Type == page.NavigationTypeBackForwardCacheRestore {
			d.applyIfEnabled()
		}
	case "Runtime.bindingCalled":
		if call, _ := cdpclient.Params[runtime.BindingCalledReply](event); call.Name == d.bindingName() {
			d.route(s, call)
		}
	}
}

// route hands a report on. It runs on the connection's reader.
func (d *Debugger) route(session *cdpclient.Session, call runtime.BindingCalledReply) {
	r := report{document: d.tab.Context(session, call.ExecutionContextID)}
	if r.document == nil || jsonx.Unmarshal([]byte(call.Payload), &r) != nil {
		return
	}
	switch {
	case r.Type == "log":
		d.tracer.output(Event{Type: "log", Breakpoint: r.ID, Text: r.Text})
	case r.Type == "outcomes":
		d.binder.rebindLater(r.document)
	case r.Type == "call", r.Type == "threw", r.Type == "return" && !r.HasValue:
		d.tracer.add(r, nil)
	default:
		d.filter.mailbox.add(session, r)
	}
}
