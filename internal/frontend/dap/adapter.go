// Package dap serves the Debug Adapter Protocol to an editor, as one client of an attach.
//
// Each request has a goroutine. Those that configure the session take turns, in the order in which they
// came. The run state that the editor is shown comes only from the attach's events, whoever caused them.
package dap

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Target is the game that a launch or attach request names.
type Target struct {
	// Args are those of the connect operation.
	Args ops.Args
	// AttachName is that of a shared attach.
	AttachName string
}

// Opener makes a client that has not connected yet, and whose breakpoints go when it closes. launches says that it will open a page of its own.
type Opener func(Target) (client ops.Client, launches bool, err error)

// adapter is the conversation with one editor.
type adapter struct {
	sender
	open    Opener
	editor  atomic.Pointer[editor]
	session atomic.Pointer[session]
	// cancels maps the seq of each request in progress to its context.CancelFunc.
	cancels sync.Map
	turns   turns
}

// turns runs jobs one at a time and in order, without making the caller wait.
type turns struct {
	mu   sync.Mutex
	last chan struct{}
}

func (t *turns) add(job func()) (done <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before, finished := t.last, make(chan struct{})
	t.last = finished
	go func() {
		defer close(finished)
		if before != nil {
			<-before
		}
		job()
	}()
	return finished
}

// Serve answers requests until the editor disconnects, its input ends or ctx does.
func Serve(ctx context.Context, open Opener, in io.Reader, out io.Writer) error {
	a := &adapter{sender: sender{out: out}, open: open}
	requests, cancelRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelRequests()

	type ending struct {
		disconnect *request
		err        error
	}
	ended := make(chan ending, 1)
	go func() {
		disconnect, err := a.read(requests, bufio.NewReader(in))
		ended <- ending{disconnect, err}
	}()
	var end ending
	select {
	case end = <-ended:
	case <-ctx.Done():
	}
	cancelRequests()
	a.leave()
	if end.disconnect != nil {
		a.answer(end.disconnect, nil, nil)
	}
	if errors.Is(end.err, io.EOF) || errors.Is(end.err, io.ErrUnexpectedEOF) {
		return nil
	}
	return end.err
}

// read dispatches requests up to a disconnect, which it returns unanswered.
func (a *adapter) read(ctx context.Context, in *bufio.Reader) (disconnect *request, err error) {
	for {
		body, unreadable := readMessage(in)
		if unreadable != nil && !fault.Is(unreadable, fault.Usage) {
			return nil, unreadable
		}
		switch r, malformed := parseRequest(body); {
		case unreadable != nil:
			a.answer(r, nil, unreadable)
		case malformed != nil:
			a.answer(r, nil, malformed)
		case r.Command == "disconnect":
			return r, nil
		default:
			a.dispatch(ctx, r)
		}
	}
}

func (a *adapter) dispatch(ctx context.Context, r *request) {
	command, known := commands[r.Command]
	if !known {
		a.answer(r, nil, fault.New(fault.Unsupported, "copse-debug has no request %q", r.Command))
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	a.cancels.Store(r.Seq, cancel)
	run := func() {
		defer cancel()
		defer a.cancels.Delete(r.Seq)
		body, err := command.handle(a, ctx, r)
		a.answer(r, body, err)
	}
	if command.takesTurns {
		a.turns.add(run)
	} else {
		go run()
	}
}

func (a *adapter) cancel(_ context.Context, r *request) (any, error) {
	var args dap.CancelArguments
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	if cancel, running := a.cancels.Load(args.RequestId); running {
		cancel.(context.CancelFunc)()
	}
	return nil, nil
}
