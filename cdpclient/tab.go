package cdpclient

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// Tab is a page with all of its frames, whichever processes they run in.
type Tab struct {
	*Session
	Console *Console

	browser    *Browser
	ownContext string
	events     notify.Listeners[Event]
	changed    notify.Change

	mu           sync.Mutex
	sessions     []*Session
	topFrameID   string
	contexts     []*Context
	preparations []func(context.Context, *Session) error
	workerScript string
	// joining counts the frames that have yet to answer, and starting the frames and workers that may be waiting for us.
	joining, starting int
	isSuspended       bool
	// postponed are the frames that have come during a suspension.
	postponed []*Session
	// usable ends while a dialog or a crash keeps the page from answering.
	usable context.Context
	block  context.CancelCauseFunc
}

func (t *Tab) handle(event Event) {
	switch event.Method {
	case "Target.attachedToTarget":
		if attached, ok := Params[target.AttachedToTargetReply](event); ok {
			t.adopt(event.Session, attached)
		}
	case "Page.javascriptDialogOpening":
		dialog, _ := Params[page.JavascriptDialogOpeningReply](event)
		t.setBlocked(fault.New(fault.Dialog, "the page waits on its %s dialog %q; answer it in the browser, or run: dialog accept", dialog.Type, dialog.Message))
	case "Inspector.targetCrashed":
		t.crashed(event.Session)
	case "Page.javascriptDialogClosed", "Inspector.targetReloadedAfterCrash":
		t.setBlocked(nil)
	default:
		if event.Method == "Runtime.executionContextsCleared" && event.Session == t.Session {
			go t.askTopFrameID()
		}
		t.trackContexts(event)
		t.Console.record(event)
	}
	t.events.Emit(event)
}

var errCrashed = fault.New(fault.Crashed, "the tab crashed; run reload to start the game again")

func (t *Tab) crashed(s *Session) {
	if s == t.Session {
		t.setBlocked(nil) // a crash ends a dialog
		t.setBlocked(errCrashed)
	}
	for _, c := range t.Contexts() {
		if c.Session == s {
			c.cancel(errCrashed)
		}
	}
	// A dead process cannot say that its documents are gone, and the next one uses its ids again.
	t.handle(Event{Session: s, Method: "Runtime.executionContextsCleared"})
}

// Blocked says why the page cannot answer now: it is closed, has crashed, or shows a dialog. It is nil otherwise.
func (t *Tab) Blocked() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return context.Cause(t.usable)
}

func (t *Tab) setBlocked(cause error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if cause != nil {
		t.block(cause)
	} else if t.usable.Err() != nil {
		t.usable, t.block = context.WithCancelCause(t.life)
	}
}

// Guard derives a context that also ends when the page can no longer answer:
// it is closed, has crashed, or shows a dialog.
func (t *Tab) Guard(ctx context.Context) (context.Context, context.CancelFunc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Within(ctx, t.usable)
}

// UntilCrash derives a context that also ends when the tab crashes. Unlike Guard's, it lasts through a dialog.
func (t *Tab) UntilCrash(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	check := func(Event) {
		if err := t.Blocked(); fault.Is(err, fault.Crashed) {
			cancel(err)
		}
	}
	remove := t.On(check)
	check(Event{})
	return ctx, func() { remove(); cancel(nil) }
}

// Within derives a context from ctx that also ends with life, for life's cause.
func Within(ctx, life context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if life.Err() != nil {
		cancel(context.Cause(life))
	}
	stop := context.AfterFunc(life, func() { cancel(context.Cause(life)) })
	return ctx, func() { stop(); cancel(nil) }
}

// On listens to the events of every frame, in order. listen runs on the
// connection's reader, so it must neither block nor wait for a reply.
func (t *Tab) On(listen func(Event)) (remove func()) { return t.events.Add(listen) }

// Changed is closed when a frame or an execution context next comes or goes.
func (t *Tab) Changed() <-chan struct{} { return t.changed.Next() }

// Sessions are the tab's own session and those of its out-of-process frames.
func (t *Tab) Sessions() []*Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.sessions)
}

// Prepare runs prepare on every session now, and on each later one before its first script.
func (t *Tab) Prepare(ctx context.Context, prepare func(context.Context, *Session) error) error {
	t.mu.Lock()
	isFirst := len(t.preparations) == 0
	t.preparations = append(t.preparations, prepare)
	sessions := slices.Clone(t.sessions)
	t.mu.Unlock()
	if isFirst {
		t.updateAutoAttach(sessions...)
	}
	return Each(sessions, func(s *Session) error { return Explain(ctx, prepare(ctx, s)) })
}

// Each runs do on the sessions side by side. A frame that goes away meanwhile is no error.
func Each(sessions []*Session, do func(*Session) error) error {
	errs := make([]error, len(sessions))
	var running sync.WaitGroup
	for i, s := range sessions {
		running.Go(func() {
			if err := do(s); !fault.Is(err, fault.Interrupted) {
				errs[i] = err
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

// Info is the tab's present URL and title.
func (t *Tab) Info(ctx context.Context) (TabInfo, error) {
	reply, err := t.browser.session.Target.GetTargetInfo(ctx, target.NewGetTargetInfoArgs().SetTargetID(target.ID(t.TargetID)))
	if err != nil {
		return TabInfo{}, Explain(ctx, err)
	}
	return TabInfo{ID: t.TargetID, URL: reply.TargetInfo.URL, Title: reply.TargetInfo.Title}, nil
}

// Detach leaves the tab open. Chrome drops our breakpoints and resumes the page.
func (t *Tab) Detach() {
	t.browser.session.Post("Target.detachFromTarget", map[string]string{"sessionId": t.id})
	if t.ownContext != "" {
		t.browser.session.Post("Target.disposeBrowserContext", map[string]string{"browserContextId": t.ownContext})
	}
	t.end(fault.New(fault.NoTab, "this connection is closed; connect again"))
}
