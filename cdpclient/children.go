package cdpclient

import (
	"context"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/target"
)

// autoAttach asks for a session's frames and workers. With wait, each new one waits until it is told to run.
// Dedicated workers and worklets then wait even if they are filtered out, and service workers do not.
func autoAttach(wait bool) any {
	filter := target.Filter{{Type: new("service_worker"), Exclude: new(true)}, {}}
	return map[string]any{"autoAttach": true, "waitForDebuggerOnStart": wait, "flatten": true, "filter": filter}
}

// updateAutoAttach makes new frames wait only while there is something to do before their first script.
func (t *Tab) updateAutoAttach(sessions ...*Session) {
	t.mu.Lock()
	wait := len(t.preparations) > 0 && !t.isSuspended
	t.mu.Unlock()
	for _, s := range sessions {
		s.Post("Target.setAutoAttach", autoAttach(wait))
	}
}

// adopt prepares a new frame before it runs, and lets workers go. It runs on the connection's reader.
func (t *Tab) adopt(parent *Session, attached target.AttachedToTargetReply) {
	child := t.conn.session(string(attached.SessionID))
	if child == nil {
		return
	}
	started := t.count(&t.starting)
	if attached.TargetInfo.Type != "iframe" {
		go func() {
			defer started()
			if attached.TargetInfo.Type == "worker" && t.prepareWorker(child) {
				child.Post("Runtime.runIfWaitingForDebugger", nil)
				return
			}
			// A detach would overtake the command.
			_ = child.Send("Runtime.runIfWaitingForDebugger", nil, func(error) { // if it fails, Chrome lets everything go
				go parent.Post("Target.detachFromTarget", target.NewDetachFromTargetArgs().SetSessionID(attached.SessionID))
			})
		}()
		return
	}
	start := func() {
		defer started()
		if attached.WaitingForDebugger {
			t.runFrame(child)
		}
	}
	if t.postpone(child) {
		go start()
	} else {
		t.joinFrame(child, start)
	}
}

// PrepareWorkers has a script run first in each dedicated worker that starts from now on. Workers wait for it only once Prepare has been called.
func (t *Tab) PrepareWorkers(script string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.workerScript = script
}

// prepareWorker reports whether there is a script for workers, in which case we stay attached for the worker's own.
func (t *Tab) prepareWorker(worker *Session) bool {
	t.mu.Lock()
	script := t.workerScript
	t.mu.Unlock()
	if script == "" {
		return false
	}
	worker.events.Add(func(event Event) {
		switch event.Method {
		case "Target.attachedToTarget":
			t.handle(event)
		case "Debugger.paused":
			go func() {
				_ = worker.Call(worker.life, "Runtime.evaluate", map[string]string{"expression": script}, nil) // it fails if the worker is gone
				worker.Post("Debugger.disable", nil)
			}()
		}
	})
	worker.Post("Target.setAutoAttach", autoAttach(true))
	// Until its own script is about to run, a worker lacks some of its globals.
	worker.Post("Debugger.enable", nil)
	_ = worker.Call(worker.life, "Debugger.setInstrumentationBreakpoint", map[string]string{"instrumentation": "beforeScriptExecution"}, nil) // likewise
	return true
}

// joinFrame counts a frame as joining at once, and calls then when it has joined or is gone.
func (t *Tab) joinFrame(frame *Session, then func()) {
	joined := t.count(&t.joining)
	go func() {
		defer then()
		defer joined()
		defer time.AfterFunc(joinTimeout, joined).Stop()
		_ = t.join(frame.life, frame) // it fails when the frame is gone, and the frame must run in any case
	}()
}

// runFrame lets a waiting frame load. When any client calls setAutoAttach meanwhile, Chrome ends our session
// of the frame and still has it wait for us. Only switching auto-attach off frees it then.
func (t *Tab) runFrame(frame *Session) {
	parent := frame.parent
	if frame.Call(parent.life, "Runtime.runIfWaitingForDebugger", nil, nil) == nil {
		return
	}
	isInPage := parent.Call(parent.life, "DOM.getFrameOwner", map[string]string{"frameId": frame.TargetID}, nil) == nil
	if isInPage {
		parent.Post("Target.setAutoAttach", target.NewSetAutoAttachArgs(false, false))
		t.updateAutoAttach(parent)
	}
}

// count raises one of the tab's counters until done is first called.
func (t *Tab) count(counter *int) (done func()) {
	add := func(n int) {
		t.mu.Lock()
		*counter += n
		t.mu.Unlock()
		t.changed.Signal()
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

// awaitZero returns when one of the tab's counters is 0, or ctx ends.
func (t *Tab) awaitZero(ctx context.Context, counter *int) {
	for {
		changed := t.Changed()
		t.mu.Lock()
		left := *counter
		t.mu.Unlock()
		if left == 0 {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// postpone keeps a frame for the end of a suspension, and reports whether there is one.
func (t *Tab) postpone(frame *Session) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isSuspended {
		t.postponed = append(t.postponed, frame)
	}
	return t.isSuspended
}

// Suspend lets new frames and workers start without waiting for this connection, for a process that is
// about to be unable to answer. Frames that come in between join at restore, which must be called even after an error.
func (t *Tab) Suspend(ctx context.Context) (restore func(), err error) {
	t.mu.Lock()
	t.isSuspended = true
	t.mu.Unlock()
	t.awaitZero(ctx, &t.starting)
	err = Each(t.Sessions(), func(s *Session) error { return s.Call(ctx, "Target.setAutoAttach", autoAttach(false), nil) })
	t.awaitZero(ctx, &t.starting)
	return t.restore, err
}

func (t *Tab) restore() {
	t.mu.Lock()
	frames := t.postponed
	t.isSuspended, t.postponed = false, nil
	t.mu.Unlock()
	t.updateAutoAttach(t.Sessions()...)
	for _, frame := range frames {
		t.joinFrame(frame, func() {})
	}
}
