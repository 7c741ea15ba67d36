package cdpclient

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"github.com/copse-debug/copse-debug/fault"
)

const (
	// frameWait is how long Attach waits for frames in other processes. The rest of ProbeTimeout is for the probe.
	frameWait = ProbeTimeout * 3 / 4
	// joinTimeout is how long such a frame counts as joining. One that answers later still joins.
	joinTimeout = 10 * time.Second
)

// Attach joins a tab and the frames that it has now. One stuck frame does not cost the whole tab.
func (b *Browser) Attach(ctx context.Context, id string) (*Tab, error) {
	framesDue, cancel := context.WithTimeout(ctx, frameWait)
	defer cancel()
	attached, err := b.session.Target.AttachToTarget(ctx, target.NewAttachToTargetArgs(target.ID(id)).SetFlatten(true))
	if err != nil {
		return nil, Explain(ctx, err)
	}
	tab := &Tab{Session: b.session.conn.session(string(attached.SessionID)), browser: b, Console: newConsole()}
	if tab.Session == nil {
		return nil, fault.New(fault.NoTab, "the tab was closed; open the game and connect again")
	}
	tab.usable, tab.block = context.WithCancelCause(tab.life)
	tab.askTopFrameID()
	whole, release := tab.UntilCrash(ctx)
	defer release()
	if err := tab.join(whole, tab.Session); err != nil {
		tab.Detach()
		if fault.Is(err, fault.Crashed) {
			err = fault.New(fault.Crashed, "the tab has crashed; reload it in the browser, and connect again")
		}
		return nil, err
	}
	tab.AwaitFrames(framesDue)
	return tab, nil
}

// IsJoining reports whether a frame has yet to answer, so that Contexts may lack its document.
func (t *Tab) IsJoining() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.joining > 0
}

// AwaitFrames returns when no frame is joining, or ctx ends.
func (t *Tab) AwaitFrames(ctx context.Context) { t.awaitZero(ctx, &t.joining) }

// join lists a session only once it has answered, so that nothing else waits for a frozen one.
func (t *Tab) join(ctx context.Context, s *Session) error {
	s.events.Add(t.handle)
	s.Post("Inspector.enable", nil) // it tells of a crash from before we came
	s.Post("Page.enable", nil)
	s.Post("Target.setAutoAttach", autoAttach(false))
	errs := []error{s.Call(ctx, "Runtime.enable", nil, nil)}
	t.mu.Lock()
	t.sessions = append(t.sessions, s)
	preparations := slices.Clone(t.preparations)
	t.mu.Unlock()
	context.AfterFunc(s.life, func() {
		t.mu.Lock()
		t.sessions = slices.DeleteFunc(t.sessions, func(other *Session) bool { return other == s })
		t.mu.Unlock()
		t.dropContexts(func(c *Context) bool { return c.Session == s })
	})
	if len(preparations) > 0 {
		t.updateAutoAttach(s)
	}
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	for _, prepare := range preparations {
		errs = append(errs, prepare(ctx, s))
	}
	return errors.Join(errs...)
}
