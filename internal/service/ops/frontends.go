package ops

import (
	"context"
	"slices"
	"sync"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
)

// The operations that only front ends invoke. They are in no help, script or recording.
const (
	// AttachDebugger switches the debugger on and returns the present stop, if any. From then on, and until
	// the client leaves, a debugger statement stops the game. A launched page stays blank, and a seeded game moves in real time.
	AttachDebugger = "attach_debugger"
	// ReleasePause says that the client is done with the pause of this "seq" and, with "last", with its breakpoints too.
	ReleasePause = "release_pause"
	// KeepRunning runs a seeded game at full speed until it is cancelled. With any other it returns at once.
	KeepRunning = "keep_running"
	// MarkEvents sends the client an event of this type, behind all that it has been sent so far. A result may overtake those.
	MarkEvents = "mark_events"
)

type releaseArgs struct {
	Seq  int  `json:"seq"`
	Last bool `json:"last,omitzero"`
}

var frontEndOps = sync.OnceValue(func() []*Op {
	return []*Op{
		onHost(Op{Name: AttachDebugger, KeepsBlank: true}, (*Host).attachDebugger, (*text).stop),
		onHost(Op{Name: ReleasePause, Needs: NeedsTab},
			func(h *Host, ctx context.Context, s *copse.Session, in releaseArgs) (none, error) {
				if in.Last {
					h.disown(s)
				}
				return none{}, h.release(ctx, s, in.Seq)
			}, asJSON[none]),
		define(Op{Name: KeepRunning, Needs: NeedsTab}, func(s *copse.Session, ctx context.Context, _ none) (none, error) {
			s.Game.Run(ctx)
			return none{}, nil
		}, asJSON[none]),
		onHost(Op{Name: MarkEvents, Needs: NeedsNothing},
			func(h *Host, _ context.Context, _ *copse.Session, _ none) (none, error) {
				h.events.Emit(Event{Event: debugger.Event{Type: MarkEvents}})
				return none{}, nil
			}, asJSON[none]),
	}
})

// FindInvocable is Find, with the operations of front ends.
func FindInvocable(name string) (*Op, error) {
	for _, op := range frontEndOps() {
		if op.Name == name {
			return op, nil
		}
	}
	return Find(name)
}

func (h *Host) attachDebugger(ctx context.Context, s *copse.Session, _ none) (copse.Stop, error) {
	h.changeWatchers(func(watchers []*member) []*member {
		if slices.Contains(watchers, h.member) {
			return watchers
		}
		return append(watchers, h.member)
	})
	if err := s.Debugger.Engage(ctx); err != nil {
		return copse.Stop{}, err
	}
	return copse.StopAt(s.Debugger.Current()), nil
}

// changeWatchers reports whether any are left, for whom the present session then watches debugger statements and keeps pace.
func (a *attach) changeWatchers(change func([]*member) []*member) (isWatched bool) {
	a.roster.mu.Lock()
	defer a.roster.mu.Unlock()
	a.roster.watchers = change(a.roster.watchers)
	// The new watch begins before the old one ends, so that no statement falls between them.
	if unwatch := a.roster.unwatch; unwatch != nil {
		defer unwatch()
	}
	a.roster.unwatch = nil
	if s := a.Session(); s != nil && len(a.roster.watchers) > 0 {
		unwatch, endPace := s.Debugger.WatchStatements(), s.KeepPace()
		a.roster.unwatch = func() {
			unwatch()
			endPace()
		}
	}
	return a.roster.unwatch != nil
}
