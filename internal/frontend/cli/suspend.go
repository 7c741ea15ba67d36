package cli

import (
	"context"
	"slices"
	"sync"
	"time"

	copse "github.com/copse-debug/copse-debug"
)

// suspendTimeout keeps a page that does not answer from holding up Ctrl-Z. It acts on what was sent once it can.
const suspendTimeout = time.Second

// ownSessions are the connections of this process, whose games must not wait for it while it is stopped.
type ownSessions struct {
	mu      sync.Mutex
	sources []func() *copse.Session
}

// add takes a function that gives a connection's present session, or nil.
func (o *ownSessions) add(source func() *copse.Session) {
	o.mu.Lock()
	defer o.mu.Unlock()
	hasEnded := func(earlier func() *copse.Session) bool {
		s := earlier()
		return s != nil && s.Tab.Life().Err() != nil
	}
	o.sources = append(slices.DeleteFunc(o.sources, hasEnded), source)
}

func (o *ownSessions) live() (sessions []*copse.Session) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, source := range o.sources {
		if s := source(); s != nil && s.Tab.Life().Err() == nil {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// whileSuspended calls stop while no game waits for this process.
func (a *App) whileSuspended(stop func()) {
	var restores []func()
	wasDebugging := false
	for _, s := range a.sessions.live() {
		wasDebugging = wasDebugging || s.Debugger.IsEnabled()
		// The tab goes first, so that no new frame switches its debugger on in between.
		for _, suspend := range []func(context.Context) (func(), error){s.Tab.Suspend, s.Debugger.Suspend} {
			ctx, cancel := context.WithTimeout(context.Background(), suspendTimeout)
			restore, _ := suspend(ctx) // the user's Ctrl-Z holds in any case
			cancel()
			restores = append(restores, restore)
		}
	}
	stop()
	for _, restore := range slices.Backward(restores) {
		restore()
	}
	if wasDebugging {
		// A background job that writes to its terminal may have to be stopped again first.
		go a.out.notice("the game ran on while copse-debug was suspended; calls in that time were not seen")
	}
}
