package ops

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// DefaultTimeout bounds an operation that names no timeout.
const DefaultTimeout = 30 * time.Second

// Host runs one client's operations on an attach in this process. It connects when the first one needs it to.
type Host struct {
	*attach
	*member
	// waitsAlone keeps other clients' selectors from ending this one's wait for the game's boot.
	waitsAlone bool
	view       atomic.Pointer[view]
	// queries runs what Query is asked.
	queries *Host
}

// An attach is what its clients share.
type attach struct {
	// Timeout bounds an operation that names none. 0 is no limit.
	Timeout time.Duration
	// Launches lets browser_navigate launch a browser when none is connected.
	Launches bool
	// Stays switches V8's debugger on with each connection. Once a handler loops forever, it is too late for that.
	Stays bool

	// connecting is held while the session is replaced, and options are those that led to it.
	connecting notify.Lock
	options    atomic.Pointer[copse.Options]
	session    atomic.Pointer[copse.Session]
	closed     atomic.Bool
	broadcast  notify.Listeners[Event]
	record     recording
	roster     roster
	released   releases
}

func newAttach(options copse.Options) *attach {
	a := &attach{Timeout: DefaultTimeout, connecting: notify.NewLock()}
	a.options.Store(&options)
	return a
}

// NewHost is the first client of a new attach. It does not connect yet.
func NewHost(options copse.Options) *Host { return newAttach(options).admit(&member{}) }

// scriptOwner lets a script clear what an earlier one set on the same session.
var scriptOwner = &debugger.Owner{}

// HostOn runs scripts' operations on a session that is there already.
func HostOn(s *copse.Session) *Host {
	h := newAttach(copse.Options{}).admit(&member{owner: scriptOwner})
	h.session.Store(s)
	h.view.Store(&view{s, s}) // its notices go to the session's own listeners
	return h
}

// Session is the present session, or nil.
func (a *attach) Session() *copse.Session { return a.session.Load() }

// Reconnect are the options that attach to a session's tab again.
func (a *attach) Reconnect(s *copse.Session) copse.Options {
	options := a.options.Load()
	return copse.Options{BrowserURL: options.BrowserURL, Engine: options.Engine, TabID: s.Tab.TargetID}
}

func (a *attach) emit(kind, text string) {
	a.broadcast.Emit(redactEvent(a.Session(), Event{Event: debugger.Event{Type: kind, Text: text}}))
}

func (a *attach) lock(ctx context.Context) (unlock func(), err error) {
	if err := a.connecting.Acquire(ctx); err != nil {
		return nil, err
	}
	return a.connecting.Release, nil
}

// connected returns the client's view of the session, and connects if there has been none.
// A lost one is not replaced unasked: the next game that is found may not be the one that was meant.
func (h *Host) connected(ctx context.Context) (*copse.Session, error) {
	if s := h.Session(); s != nil {
		return h.viewOf(s), context.Cause(s.Tab.Life())
	}
	unlock, err := h.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s := h.Session()
	if s == nil {
		s, err = h.connect(ctx, *h.options.Load())
	}
	return h.viewOf(s), err
}

// connect replaces the session, once the new one is there. The lock must be held.
func (h *Host) connect(ctx context.Context, options copse.Options) (*copse.Session, error) {
	options.Deferred, options.Log = true, h.options.Load().Log
	options.Notice = func(text string) { h.emit("notice", text) }
	s, err := copse.Connect(ctx, options)
	if err != nil {
		return nil, err
	}
	h.options.Store(&options)
	return s, h.adopt(s)
}

func (h *Host) adopt(s *copse.Session) error {
	s.On(func(event Event) {
		if h.Session() == s {
			h.broadcast.Emit(redactEvent(s, event))
		}
	})
	if old := h.session.Swap(s); old != nil {
		old.Close()
		h.record.clear() // its steps were another game's
	}
	if h.closed.Load() {
		s.Close()
		return context.Canceled
	}
	// An operation that needs the debugger tries again.
	if h.changeWatchers(slices.Clip) {
		go func() { _ = s.Debugger.Engage(s.Tab.Life()) }()
	} else if h.Stays {
		go func() { _ = s.Debugger.Enable(s.Tab.Life()) }()
	}
	h.emit("connected", "")
	return nil
}

// Invoke implements Client.
func (h *Host) Invoke(ctx context.Context, name string, args json.RawMessage) json.RawMessage {
	op, err := Find(name)
	if err != nil || !op.isRecorded() {
		return h.checkAndInvoke(ctx, name, args)
	}
	if s := h.Session(); s != nil && op.Group == Driving {
		defer s.TakeOver()()
	}
	began := h.frameNow(ctx)
	result := h.checkAndInvoke(ctx, name, args)
	h.record.addAt(op.Name, args, result, began, h.frameNow(ctx))
	return result
}

// Query implements Client.
func (h *Host) Query(ctx context.Context, name string, args json.RawMessage) json.RawMessage {
	return h.queries.checkAndInvoke(ctx, name, args)
}

func (h *Host) checkAndInvoke(ctx context.Context, name string, args json.RawMessage) json.RawMessage {
	op, err := FindInvocable(name)
	if err == nil {
		err = op.Check(args)
	}
	if err != nil {
		return redactResult(h.Session(), Result(nil, err))
	}
	return h.invoke(ctx, op, args, h.Timeout)
}

// invoke runs an operation whose arguments have been checked. timeout holds unless they name one.
func (h *Host) invoke(ctx context.Context, op *Op, args json.RawMessage, timeout time.Duration) json.RawMessage {
	// A list of steps may take any time: its timeout bounds each of them.
	if op.Group != Scripts {
		var cancel context.CancelFunc
		ctx, cancel = withTimeout(ctx, args, timeout)
		defer cancel()
	}
	result := Result(h.run(ctx, op, args))
	return redactResult(h.Session(), result)
}

func withTimeout(ctx context.Context, args json.RawMessage, timeout time.Duration) (context.Context, context.CancelFunc) {
	if given, _ := timeoutOf(args); given != nil {
		timeout = given.Std()
	}
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

func (h *Host) run(ctx context.Context, op *Op, args json.RawMessage) (out any, err error) {
	if op.Needs == NeedsNothing {
		return op.run(ctx, h, h.viewOf(h.Session()), args)
	}
	s, err := h.connected(ctx)
	if err == nil && op.Needs != NeedsTab {
		err = s.Tab.Blocked() // what is sent now would run later, after its refusal
	}
	if err == nil && !op.Breaks && !op.KeepsBlank {
		err = s.Start(ctx)
	}
	if err == nil && s.Seed() != nil && op.Needs != NeedsTab && op.Name != "pause" {
		err = s.AwaitActions(ctx) // else the frame that this begins at would be a matter of luck
	}
	if err == nil && op.Needs == NeedsRunning {
		err = s.Debugger.RequireRunning(op.Name)
	}
	if err != nil {
		return nil, err
	}
	if op.Needs != NeedsTab {
		var release context.CancelFunc
		ctx, release = s.Tab.Guard(ctx)
		defer release()
	}
	defer whileOnPage(s, op)()
	out, err = op.run(ctx, h, s, args)
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if fault.Is(err, fault.Dialog) && !op.ReadOnly && op.Needs != NeedsTab {
		err = fault.New(fault.Dialog, "%s had begun and may have run, so do not repeat it: %s", op.Name, fault.From(err).Message)
	}
	// A tab that closes ends its documents first, which looks like a navigation.
	if fault.Is(err, fault.Interrupted) {
		if _, gone := s.Tab.Info(context.WithoutCancel(ctx)); gone != nil && s.Tab.Life().Err() != nil {
			err = context.Cause(s.Tab.Life())
		}
	}
	return out, err
}

// On calls listen for each event. It must not block.
func (h *Host) On(listen func(Event)) { h.events.Add(listen) }

// Subscribe implements Client.
func (h *Host) Subscribe(ctx context.Context) <-chan Event { return Feed(ctx, &h.events) }

// Close implements Client. It ends the attach for all its clients.
func (h *Host) Close() {
	h.closed.Store(true)
	h.disconnect()
}

func (h *Host) disconnect() {
	if s := h.session.Swap(nil); s != nil {
		s.Close()
		h.emit("closed", "the connection was closed")
	}
}
