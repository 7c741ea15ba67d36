package dap

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/go-dap"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// breakpoint is one of the editor's. Only jobs that take turns change it.
type breakpoint struct {
	wish
	// id is the editor's number for it. number is the attach's, or 0 where the attach does not have it.
	id     int
	number atomic.Int64
	// shown is what the editor was last told.
	shown dap.Breakpoint
}

// breakpoints are the editor's own, in the groups that its requests replace as a whole.
type breakpoints struct {
	mu     sync.Mutex
	groups map[string][]*breakpoint
	// isRefreshDue folds a burst of changes into one refresh.
	isRefreshDue atomic.Bool
}

func (b *breakpoints) group(name string) []*breakpoint {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.groups[name])
}

func (b *breakpoints) setGroup(name string, members []*breakpoint) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.groups == nil {
		b.groups = map[string][]*breakpoint{}
	}
	b.groups[name] = members
}

func (b *breakpoints) all() (all []*breakpoint) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, group := range b.groups {
		all = append(all, group...)
	}
	return all
}

// among are those that have one of the attach's numbers.
func (b *breakpoints) among(numbers []int) []*breakpoint {
	return slices.DeleteFunc(b.all(), func(each *breakpoint) bool { return !slices.Contains(numbers, int(each.number.Load())) })
}

// replace makes a group what the editor asks for. A breakpoint that is unchanged keeps its count of hits.
func (s *session) replace(ctx context.Context, group string, wishes []wish) []dap.Breakpoint {
	old, shown := s.breakpoints.group(group), []dap.Breakpoint{}
	var members []*breakpoint
	for _, w := range wishes {
		var b *breakpoint
		if at := slices.IndexFunc(old, func(b *breakpoint) bool { return b.number.Load() != 0 && w.isSameAs(b.wish) }); at >= 0 {
			b = old[at]
			old = slices.Delete(old, at, at+1)
		} else {
			b = &breakpoint{wish: w, id: s.newID()}
			b.shown = s.place(ctx, b)
		}
		members, shown = append(members, b), append(shown, b.shown)
	}
	s.breakpoints.setGroup(group, members)
	s.clear(ctx, old)
	return shown
}

// place sets a breakpoint on the attach.
func (s *session) place(ctx context.Context, b *breakpoint) dap.Breakpoint {
	if b.invalid != nil {
		return b.unverified(b.invalid)
	}
	set, err := ops.Do[copse.Broke](ctx, s.client, "set_breakpoint", ops.SpecArgs(b.spec))
	if err != nil {
		return b.unverified(err)
	}
	b.number.Store(int64(set.Breakpoint.ID))
	return s.describe(ctx, b, set.Breakpoint)
}

// clear removes breakpoints one by one, since a list fails as a whole if another client has removed one of them.
func (s *session) clear(ctx context.Context, unwanted []*breakpoint) {
	for _, b := range unwanted {
		if number := b.number.Swap(0); number != 0 {
			_ = s.invoke(ctx, "clear_breakpoints", ops.Args{"ids": []int64{number}})
		}
	}
}

var (
	errRemoved     = fault.New(fault.NotFound, "removed by another client, or after its one hit; set it again to have it back")
	errMoved       = fault.New(fault.NotFound, "the attach has moved to another tab")
	errSwitchedOff = fault.New(fault.Disabled, "switched off with toggle_breakpoint")
)

// unverified keeps the line, without which Helix moves the breakpoint to the top of the file.
func (b *breakpoint) unverified(why error) dap.Breakpoint {
	return dap.Breakpoint{Id: b.id, Line: b.line, Message: failureText(why)}
}

func (s *session) describe(ctx context.Context, b *breakpoint, state debugger.Breakpoint) dap.Breakpoint {
	switch {
	case state.Disabled:
		return b.unverified(errSwitchedOff)
	case state.Pending != nil:
		return b.unverified(state.Pending)
	}
	shown := dap.Breakpoint{Id: b.id, Verified: true, Line: b.line, Message: plain.Line(state.Note)}
	switch {
	case state.Line == 0:
	case b.diskPath != "":
		s.files.learnRoot(b.diskPath, state.File)
		line, isStale := b.lineOnDisk(state)
		shown.Line = s.theirLine(line)
		if isStale {
			shown.Message = "the game runs another version of this line; rebuild and reload it"
		}
	default:
		if source, line, _ := s.locate(ctx, state.Place); source != nil {
			shown.Source, shown.Line = source, line
		}
	}
	return shown
}

func (s *session) show(b *breakpoint, now dap.Breakpoint) {
	if !reflect.DeepEqual(now, b.shown) {
		b.shown = now
		s.event("breakpoint", dap.BreakpointEventBody{Reason: "changed", Breakpoint: now})
	}
}

// refreshBreakpointsLater takes a turn, so that the editor has a breakpoint's id before it hears of a change.
func (s *session) refreshBreakpointsLater() {
	if s.breakpoints.isRefreshDue.CompareAndSwap(false, true) {
		s.turns.add(func() { s.refreshBreakpoints(s.life) })
	}
}

func (s *session) refreshBreakpoints(ctx context.Context) {
	s.breakpoints.isRefreshDue.Store(false)
	listed := s.breakpoints.all()
	if len(listed) == 0 || s.isBlank || s.life.Err() != nil {
		return
	}
	list, err := ops.Do[bridge.List[debugger.Breakpoint]](ctx, s.client, "breakpoints", nil)
	if err != nil {
		return
	}
	for _, b := range listed {
		number := int(b.number.Load())
		if at := slices.IndexFunc(list.Items, func(state debugger.Breakpoint) bool { return state.ID == number }); at >= 0 {
			hasCaughtUp := s.catchUp(ctx, b, list.Items[at])
			if !hasCaughtUp {
				s.show(b, s.describe(ctx, b, list.Items[at]))
			}
		} else if number != 0 {
			b.number.Store(0)
			s.show(b, b.unverified(errRemoved))
		}
	}
}

// moveBreakpoints follows the attach to another tab, where the old numbers may be those of other clients' breakpoints.
func (s *session) moveBreakpoints() {
	for _, b := range s.breakpoints.all() {
		b.number.Store(0)
		if s.life.Err() == nil {
			s.show(b, b.unverified(errMoved))
			s.show(b, s.place(s.life, b))
		}
	}
}
