package ops

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// DefaultTimeout bounds an operation that names no timeout.
const DefaultTimeout = 30 * time.Second

// Host runs operations on a session in this process. It connects when the first one needs it to.
type Host struct {
	// Timeout bounds an operation that names none. 0 is no limit.
	Timeout time.Duration
	// Launches lets browser_navigate launch a browser when none is connected.
	Launches bool
	// Stays switches V8's debugger on with each connection. Once a handler loops forever, it is too late for that.
	Stays bool

	// connecting is a lock that a waiter can give up on. It guards options.
	connecting chan struct{}
	options    copse.Options
	session    atomic.Pointer[copse.Session]
	closed     atomic.Bool
	events     notify.Listeners[Event]
	record     recording
}

// NewHost does not connect yet.
func NewHost(options copse.Options) *Host {
	return &Host{Timeout: DefaultTimeout, options: options, connecting: make(chan struct{}, 1)}
}

// HostOn runs operations on a session that is there already.
func HostOn(s *copse.Session) *Host {
	h := NewHost(copse.Options{})
	h.session.Store(s)
	return h
}

// Session is the present session, or nil.
func (h *Host) Session() *copse.Session { return h.session.Load() }

func (h *Host) emit(kind, text string) {
	h.events.Emit(Event{Event: debugger.Event{Type: kind, Text: text}})
}

func (h *Host) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case h.connecting <- struct{}{}:
		return func() { <-h.connecting }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// connected returns the session, and connects if there has been none. A lost one is not
// replaced unasked: the next game that is found may not be the one that was meant.
func (h *Host) connected(ctx context.Context) (*copse.Session, error) {
	if s := h.Session(); s != nil {
		return s, context.Cause(s.Tab.Life())
	}
	unlock, err := h.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if s := h.Session(); s != nil {
		return s, nil
	}
	return h.connect(ctx, h.options)
}

// connect replaces the session, once the new one is there. The lock must be held.
func (h *Host) connect(ctx context.Context, options copse.Options) (*copse.Session, error) {
	options.Deferred, options.Log = true, h.options.Log
	options.Notice = func(text string) { h.emit("notice", text) }
	s, err := copse.Connect(ctx, options)
	if err != nil {
		return nil, err
	}
	h.options = options
	return s, h.adopt(s)
}

func (h *Host) adopt(s *copse.Session) error {
	s.On(func(event Event) {
		if h.Session() == s {
			h.events.Emit(redactEvent(s, event))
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
	if h.Stays {
		go func() { _ = s.Debugger.Enable(s.Tab.Life()) }() // an operation that needs it tries again
	}
	h.emit("connected", "")
	return nil
}

// Invoke implements Client.
func (h *Host) Invoke(ctx context.Context, name string, args json.RawMessage) json.RawMessage {
	op, err := Find(name)
	if err == nil {
		err = op.Check(args)
	}
	if err != nil {
		return Result(nil, err)
	}
	result := h.invoke(ctx, op, args, h.Timeout)
	if !IsGlance(ctx) {
		h.record.add(op.Name, args, result)
	}
	return result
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
	return redactResult(h.Session(), op, result)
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
		return op.run(ctx, h, h.Session(), args)
	}
	s, err := h.connected(ctx)
	if err == nil && op.Needs != NeedsTab {
		err = s.Tab.Blocked() // what is sent now would run later, after its refusal
	}
	if err == nil && !op.Breaks && !op.KeepsBlank {
		err = s.Start(ctx)
	}
	if err == nil && op.Needs == NeedsRunning {
		err = s.RequireRunning(op.Name)
	}
	if err != nil {
		return nil, err
	}
	if op.Needs != NeedsTab {
		var release context.CancelFunc
		ctx, release = s.Tab.Guard(ctx)
		defer release()
	}
	if out, err = op.run(ctx, h, s, args); errors.Is(err, context.Canceled) && ctx.Err() != nil {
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

// Close implements Client.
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
