package ops

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// Role says what a client's leaving means, however it leaves.
type Role struct {
	// Stays is set by a client that a person or agent debugs through. The game resumes when the last of those leaves.
	Stays bool `json:"stays,omitzero"`
	// Owns is set by one whose breakpoints go with it.
	Owns bool `json:"owns,omitzero"`
}

// A member is one client of an attach.
type member struct {
	role Role
	// owner is nil for a client whose breakpoints are everyone's.
	owner *debugger.Owner
	// events are the attach's, and the notices of what this client's own operations wait for.
	events      notify.Listeners[Event]
	unsubscribe func()
	hasLeft     atomic.Bool
}

// roster is what an attach knows of its clients.
type roster struct {
	mu      sync.Mutex
	members []*member
	// watchers are those whom a debugger statement is to stop, and unwatch ends that on the present session.
	watchers []*member
	unwatch  func()
}

// releases are the owners that are done with the pause of this seq.
type releases struct {
	mu     sync.Mutex
	seq    int
	owners []*debugger.Owner
}

// Join adds a client to the attach. Those that do not stay, such as a shell's commands, share one wait for the game's boot.
func (h *Host) Join(role Role) *Host {
	m := &member{role: role}
	if role.Owns {
		m.owner = &debugger.Owner{}
	}
	return h.admit(m)
}

func (a *attach) admit(m *member) *Host {
	m.unsubscribe = a.broadcast.Add(m.events.Emit)
	a.roster.mu.Lock()
	defer a.roster.mu.Unlock()
	a.roster.members = append(a.roster.members, m)
	return &Host{attach: a, member: m, waitsAlone: m.role.Stays, queries: &Host{attach: a, member: m, waitsAlone: true}}
}

// Roles are those of the attach's clients.
func (h *Host) Roles() (roles []Role) {
	h.roster.mu.Lock()
	defer h.roster.mu.Unlock()
	for _, m := range h.roster.members {
		roles = append(roles, m.role)
	}
	return roles
}

// Leave removes what was this client's own, and resumes a game that is stopped for nobody else. The attach goes on.
func (h *Host) Leave() {
	h.hasLeft.Store(true)
	h.unsubscribe()
	isThis := func(m *member) bool { return m == h.member }
	h.roster.mu.Lock()
	h.roster.members = slices.DeleteFunc(h.roster.members, isThis)
	isLast := h.role.Stays && !slices.ContainsFunc(h.roster.members, func(m *member) bool { return m.role.Stays })
	h.roster.mu.Unlock()
	h.changeWatchers(func(watchers []*member) []*member { return slices.DeleteFunc(watchers, isThis) })

	s := h.Session()
	if s == nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.Tab.Life(), DefaultTimeout)
	defer cancel()
	// Afterwards nothing says whose the breakpoints were.
	pause := s.Debugger.Current()
	isOwnHit := h.role.Owns && pause != nil && slices.Contains(ownersOf(s, pause), h.owner)
	h.disown(s)
	// Nobody is left to hear of a failure.
	switch {
	case isLast && s.IsStopped():
		_ = s.Debugger.Resume(ctx)
	case isOwnHit && !h.role.Stays:
		_ = h.release(ctx, s, pause.Seq)
	}
}

func (m *member) disown(s *copse.Session) {
	if m.owner != nil {
		s.Debugger.Disown(m.owner)
	}
}

// ownersOf are the owners of the breakpoints that a pause is at.
func ownersOf(s *copse.Session, pause *debugger.Pause) (owners []*debugger.Owner) {
	for _, id := range pause.Breakpoints {
		if b, stands := s.Debugger.Get(id); stands {
			owners = append(owners, b.Owner)
		}
	}
	return owners
}

// release resumes from a pause, once every client that has a breakpoint there is done with it.
func (h *Host) release(ctx context.Context, s *copse.Session, seq int) error {
	h.released.mu.Lock()
	defer h.released.mu.Unlock()
	pause := s.Debugger.Current()
	if pause == nil || pause.Seq != seq {
		return nil
	}
	if h.released.seq != seq {
		h.released.owners, h.released.seq = nil, seq
	}
	h.released.owners = append(h.released.owners, h.owner)
	for _, owner := range ownersOf(s, pause) {
		if !slices.Contains(h.released.owners, owner) {
			return nil
		}
	}
	return s.Debugger.Resume(ctx)
}

// A view is a session as one client has it.
type view struct{ of, session *copse.Session }

// viewOf gives the client its own notices and, if it waits alone, its own wait for the game's boot.
func (h *Host) viewOf(s *copse.Session) *copse.Session {
	if s == nil {
		return nil
	}
	known := h.view.Load()
	if known != nil && known.of == s {
		return known.session
	}
	own := *s
	own.Game = new(*s.Game)
	if h.waitsAlone {
		own.Game = s.Game.ForClient()
	}
	own.Game.Progress = func(text string) {
		listeners := &h.events
		// What a client set going, such as the lease on a patch, may outlast it.
		if h.hasLeft.Load() {
			listeners = &h.broadcast
		}
		listeners.Emit(redactEvent(s, Event{Event: debugger.Event{Type: "notice", Text: text}}))
	}
	if !h.view.CompareAndSwap(known, &view{s, &own}) {
		return h.viewOf(s)
	}
	return &own
}
