package debugger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// A table holds the breakpoints and what has become of them. It calls nothing outside itself.
type table struct {
	// changed is signalled by whoever has finished changing it.
	changed notify.Change

	mu      sync.Mutex
	entries []*entry
	lastID  int
	// spent is the last breakpoint that removed itself.
	spent Breakpoint
}

type entry struct {
	*breakpoint
	// current is the spec as it has been switched off, or has followed its line through edits.
	current   Spec
	line, col int
	hits      int
	bindings  map[any]*binding
	// outcomes are what each document last said of a selector.
	outcomes map[*cdpclient.Context]outcome
	// problem is why a line is not bound.
	problem *fault.Error
}

type outcome struct {
	Ref     string       `json:"ref"`
	Problem *fault.Error `json:"problem"`
}

// A binding is a breakpoint's hold on one function or script. It never changes, and ends with life.
type binding struct {
	life context.Context
	frames.Place
	problem *fault.Error
	note    string
	// A line has clauses, and a function that a selector named has a plan.
	clauses []clause
	plan    *entryPlan
	// origin is where a stop for a line is shown, if it is in an original source.
	origin *frames.Origin
	// script is where a line is bound.
	script *frames.Script
}

// version is higher for code that a hot update has brought.
func (b *binding) version() int {
	switch {
	case b.script != nil:
		return b.script.Order()
	case b.plan != nil && b.plan.script != nil:
		return b.plan.script.Order()
	}
	return 0
}

// runToID keeps run_to's breakpoint out of the numbers that users see.
const runToID = -1

// add numbers a breakpoint. It replaces the one of run_to, and its owner's exception filter.
func (t *table) add(b *breakpoint) {
	t.mu.Lock()
	defer t.mu.Unlock()
	b.ID = runToID
	if b.Kind != kindRunTo {
		t.lastID++
		b.ID = t.lastID
	}
	t.entries = slices.DeleteFunc(t.entries, func(old *entry) bool {
		return old.Kind == b.Kind && (b.Kind == kindRunTo || b.Kind == KindException && old.Owner == b.Owner)
	})
	t.entries = append(t.entries, &entry{
		breakpoint: b, current: b.Spec, line: b.line.line, col: b.line.col,
		bindings: map[any]*binding{}, outcomes: map[*cdpclient.Context]outcome{},
	})
}

func (t *table) remove(match func(*breakpoint) bool) (removed int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := len(t.entries)
	t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool { return match(e.breakpoint) })
	return before - len(t.entries)
}

// with calls use on a breakpoint's entry, under the lock, and reports whether there is one.
func (t *table) with(id int, use func(*entry)) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.IndexFunc(t.entries, func(e *entry) bool { return e.ID == id })
	if at >= 0 {
		use(t.entries[at])
	}
	return at >= 0
}

func (t *table) find(id int) (b *breakpoint) {
	t.with(id, func(e *entry) { b = e.breakpoint })
	return b
}

// active are the matching breakpoints that are switched on.
func (t *table) active(match func(*breakpoint) bool) (found []*breakpoint) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.entries {
		if !e.current.Disabled && match(e.breakpoint) {
			found = append(found, e.breakpoint)
		}
	}
	return found
}

func (t *table) hasActive(match func(*breakpoint) bool) bool { return len(t.active(match)) > 0 }

func (t *table) toggle(id int) bool {
	return t.with(id, func(e *entry) {
		e.current.Disabled = !e.current.Disabled
		clear(e.bindings)
		clear(e.outcomes)
	})
}

// countHit reports whether a hit is to stop or be logged, and whether the breakpoint has removed itself with it.
func (t *table) countHit(id int) (counts, isSpent bool) {
	t.with(id, func(e *entry) {
		e.hits++
		counts = e.hits >= e.Hit && !e.current.Disabled
		isSpent = counts && e.Once
		if isSpent {
			t.spent = e.view()
			t.entries = slices.DeleteFunc(t.entries, func(other *entry) bool { return other == e })
		}
	})
	return counts, isSpent
}

func (t *table) bind(b *breakpoint, key any, bound *binding) {
	t.with(b.ID, func(e *entry) { e.bindings[key] = bound })
}

func (t *table) unbind(b *breakpoint, match func(key any, bound *binding) bool) {
	t.with(b.ID, func(e *entry) { maps.DeleteFunc(e.bindings, match) })
}

func (t *table) binding(b *breakpoint, key any) (bound *binding) {
	t.with(b.ID, func(e *entry) { bound = e.bindings[key] })
	return bound
}

// bindings are those that are alive. It forgets the others.
func (t *table) bindings(b *breakpoint) (live map[any]*binding) {
	t.with(b.ID, func(e *entry) {
		maps.DeleteFunc(e.bindings, func(_ any, bound *binding) bool { return bound.life.Err() != nil })
		maps.DeleteFunc(e.outcomes, func(document *cdpclient.Context, _ outcome) bool { return document.Life().Err() != nil })
		live = maps.Clone(e.bindings)
	})
	return live
}

func (t *table) setOutcome(b *breakpoint, document *cdpclient.Context, said outcome) {
	t.with(b.ID, func(e *entry) { e.outcomes[document] = said })
}

func (t *table) setProblem(b *breakpoint, err error) {
	t.with(b.ID, func(e *entry) {
		e.problem = nil
		if err != nil {
			e.problem = fault.From(err)
		}
	})
}

// position is where a line breakpoint is now, with the text that it has there.
func (t *table) position(b *breakpoint) (line, col int, anchor []string) {
	line, col = b.line.line, b.line.col
	t.with(b.ID, func(e *entry) { line, col, anchor = e.line, e.col, e.current.Anchor })
	return line, col, anchor
}

// follow moves a line breakpoint to where its text is in the latest version of its file, and reports whether that is elsewhere.
func (t *table) follow(b *breakpoint, latest *frames.Lines) (hasMoved bool) {
	if latest == nil || b.Kind != KindLine {
		return false
	}
	t.with(b.ID, func(e *entry) {
		line, _ := latest.Follow(e.current.Anchor, e.line)
		// An editor's breakpoint may be for a version that the game had yet to load.
		if latest.Has(b.Anchor, b.line.line) {
			line = b.line.line
		}
		hasMoved = line != e.line
		if hasMoved {
			e.line, e.col, e.current.Target = line, 0, fmt.Sprintf("%s:%d", b.line.file, line)
		}
		e.current.Anchor = latest.Anchor(line)
	})
	return hasMoved
}

// view is a breakpoint as it stands or, if it has removed itself after a hit, as it last stood.
func (t *table) view(id int) (view Breakpoint, ok bool) {
	if t.with(id, func(e *entry) { view = e.view() }) {
		return view, true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if id == 0 || t.spent.ID != id {
		return Breakpoint{}, false
	}
	return t.spent, true
}

func (t *table) list() []Breakpoint {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := []Breakpoint{}
	for _, e := range t.entries {
		if e.ID != runToID {
			all = append(all, e.view())
		}
	}
	return all
}

var (
	errNoGameYet   = fault.New(fault.NoEngine, "the page has no game yet")
	errElementGone = fault.New(fault.Stale, "the element's page is gone; set the breakpoint again")
)

func (e *entry) view() Breakpoint {
	view := Breakpoint{ID: e.ID, Spec: e.current, Hits: e.hits, Pending: e.problem}
	if e.Kind == KindListener {
		view.Pending = errElementGone
	} else if e.isInPage() {
		view.Pending = errNoGameYet
	}
	for document, said := range e.outcomes {
		if document.Life().Err() == nil && view.Ref == "" && (said.Ref != "" || said.Problem != nil) {
			view.Ref, view.Pending = said.Ref, said.Problem
		}
	}
	var places []*binding
	for _, bound := range e.bindings {
		if bound.life.Err() != nil {
			continue
		}
		if bound.problem != nil && e.isInPage() && view.Pending == nil {
			view.Pending = bound.problem
		} else if bound.Line > 0 {
			places = append(places, bound)
		}
	}
	if len(places) > 0 {
		shown := slices.MinFunc(places, func(a, b *binding) int {
			return cmp.Or(strings.Compare(a.File, b.File), b.version()-a.version(), a.Line-b.Line)
		})
		view.Place, view.Note = shown.Place, shown.note
	}
	switch {
	case view.Disabled:
		view.Pending = nil
	case e.isLine() && len(places) > 0:
		view.Bound, view.Pending = true, nil
	case e.isLine() && view.Pending == nil:
		view.Pending = fault.New(fault.NotFound, "%s is not loaded", e.breakpoint.line.file)
	default:
		view.Bound = view.Pending == nil
	}
	return view
}
