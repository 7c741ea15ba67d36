package debugger

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/selector"
)

// Kind says what a breakpoint's target is.
type Kind string

// The kinds of breakpoint, with their targets.
const (
	KindCall      Kind = "call"      // a method's selector
	KindTrace     Kind = "trace"     // a method's selector
	KindPress     Kind = "press"     // a button's ref
	KindChange    Kind = "change"    // a field's selector
	KindLine      Kind = "line"      // FILE:LINE[:COL]
	KindException Kind = "exception" // all or uncaught
	KindListener  Kind = "listener"  // a description of an element; see SetOnListeners
	kindRunTo     Kind = "run-to"
)

// Options are what every breakpoint takes.
type Options struct {
	If   string   `json:"if,omitempty" help:"stop only when this expression is true"`
	Hit  int      `json:"hit,omitzero" help:"stop from the Nth hit on"`
	Once bool     `json:"once,omitzero" help:"remove the breakpoint after its first stop"`
	Log  string   `json:"log,omitempty" help:"print this and do not stop; {expressions} are filled in"`
	Eval []string `json:"eval,omitempty" help:"evaluate this at each stop; repeatable"`
}

// Spec is what a user asks for. It is an intention, which outlives scripts, scenes and pages.
type Spec struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target"`
	// AllInstances widens a selector to its class.
	AllInstances bool `json:"allInstances,omitzero"`
	// URLRegex makes a line's FILE a pattern for script URLs.
	URLRegex bool `json:"urlRegex,omitzero"`
	Options
	Disabled bool `json:"disabled,omitzero"`
	// Anchor is the text of a line with its neighbours, by which the breakpoint follows its code through edits.
	Anchor []string `json:"anchor,omitempty"`
	// Owner is the client that it goes with, if any.
	Owner *Owner `json:"-"`
}

// SameAs reports whether two specs ask for the same, whether or not they are switched on.
func (s Spec) SameAs(other Spec) bool {
	s.Disabled, s.Anchor = other.Disabled, other.Anchor
	return bytes.Equal(jsonx.Must(s), jsonx.Must(other))
}

// Breakpoint is a breakpoint as it stands.
type Breakpoint struct {
	ID int `json:"id"`
	Spec
	Bound bool `json:"bound"`
	frames.Place
	// Ref is the selector as it was resolved.
	Ref  string `json:"ref,omitempty"`
	Hits int    `json:"hits"`
	// Pending says why it is not bound.
	Pending *fault.Error `json:"pending,omitzero"`
}

// breakpoint's ID, owner, Spec.Options and parsed target never change. The rest is guarded by Debugger.mu.
type breakpoint struct {
	ID int
	Spec
	sel      selector.Selector
	line     lineTarget
	log      []logPart
	hits     int
	bindings map[any]*binding
	// outcomes are what each document last said of a selector.
	outcomes map[*cdpclient.Context]outcome
	// problem is why a line is not bound.
	problem *fault.Error
}

type outcome struct {
	Ref     string       `json:"ref"`
	Problem *fault.Error `json:"problem"`
}

func (b *breakpoint) isInPage() bool {
	return slices.Contains([]Kind{KindCall, KindTrace, KindPress, KindChange, KindListener}, b.Kind)
}

func (b *breakpoint) isLine() bool { return b.Kind == KindLine || b.Kind == kindRunTo }

func newBreakpoint(spec Spec) (b *breakpoint, err error) {
	b = &breakpoint{Spec: spec, bindings: map[any]*binding{}, outcomes: map[*cdpclient.Context]outcome{}}
	switch spec.Kind {
	case KindPress:
		b.sel, err = bridge.ParseNode(spec.Target)
	case KindCall, KindTrace, KindChange:
		if b.sel, err = selector.ParseMember(spec.Target); err == nil && len(b.sel.Member) < 2 {
			err = fault.New(fault.BadSelector, "%s names no member; it looks like Canvas/Mgr:Shop.buy or Shop.buy, and members lists them", spec.Target)
		}
	case KindLine, kindRunTo:
		b.line, err = parseLineTarget(spec.Target, spec.URLRegex)
	case KindListener:
	case KindException:
		if spec.Target != "all" && spec.Target != "uncaught" {
			err = fault.New(fault.Usage, "%q is not one of all, uncaught and none", spec.Target)
		}
	default:
		err = fault.New(fault.Usage, "%q is no kind of breakpoint", spec.Kind)
	}
	if err == nil && spec.Hit < 0 {
		err = fault.New(fault.Usage, "--hit counts from 1")
	}
	if err == nil && spec.If != "" {
		err = frames.CheckExpression(spec.If)
	}
	if err == nil {
		b.log, err = parseLog(spec.Log)
	}
	return b, err
}

// Check refuses a spec that is wrong in itself, without touching the page.
func (s Spec) Check() error {
	_, err := newBreakpoint(s)
	return err
}

// CanWait reports whether a breakpoint's problem is that its node, class or file is not there yet.
func CanWait(problem *fault.Error) bool {
	return bridge.IsMiss(problem) || problem.Reason == fault.NoEngine
}

// Set adds a breakpoint. One whose node, class or file is not there yet stays pending; any other problem is an error.
func (d *Debugger) Set(ctx context.Context, spec Spec) (Breakpoint, error) {
	view, err := d.Restore(ctx, spec)
	if err == nil && view.Pending != nil && !CanWait(view.Pending) {
		err = view.Pending
		_, _ = d.Clear(ctx, view.ID) // the problem is what the user needs to hear of
	}
	return view, err
}

// Restore is Set for a breakpoint that was good before: it is kept whatever its problem.
func (d *Debugger) Restore(ctx context.Context, spec Spec) (Breakpoint, error) {
	b, err := newBreakpoint(spec)
	if err == nil {
		// The game is found, and its agent sent, while V8 is busy switching its debugger on.
		var finding sync.WaitGroup
		finding.Go(d.game.KeepLease)
		err = d.Engage(ctx)
		finding.Wait()
	}
	if err != nil {
		return Breakpoint{}, err
	}
	if b.Owner == nil {
		b.Owner = ownerIn(ctx)
	}
	d.mu.Lock()
	if b.Kind == kindRunTo {
		b.ID = -1
	} else {
		d.lastID++
		b.ID = d.lastID
	}
	d.breakpoints = slices.DeleteFunc(d.breakpoints, func(old *breakpoint) bool {
		return old.Kind == b.Kind && (b.Kind == KindException && old.Owner == b.Owner || b.Kind == kindRunTo)
	})
	d.breakpoints = append(d.breakpoints, b)
	d.mu.Unlock()
	if err := d.apply(ctx); err != nil {
		d.remove(func(other *breakpoint) bool { return other == b })
		d.applyLater()
		return Breakpoint{}, err
	}
	return d.view(b), nil
}

func (d *Debugger) remove(match func(*breakpoint) bool) (removed int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := len(d.breakpoints)
	d.breakpoints = slices.DeleteFunc(d.breakpoints, match)
	return before - len(d.breakpoints)
}

// Clear removes the breakpoints with these ids or, given none, all of them.
func (d *Debugger) Clear(ctx context.Context, ids ...int) (removed int, err error) {
	for _, id := range ids {
		if d.find(id) == nil {
			return 0, errNoBreakpoint(id)
		}
	}
	if removed = d.remove(func(b *breakpoint) bool { return len(ids) == 0 || slices.Contains(ids, b.ID) }); removed == 0 {
		return 0, nil
	}
	return removed, d.apply(ctx)
}

func errNoBreakpoint(id int) error {
	return fault.New(fault.NotFound, "there is no breakpoint %d; breakpoints lists them", id)
}

// Toggle switches a breakpoint off or on.
func (d *Debugger) Toggle(ctx context.Context, id int) (Breakpoint, error) {
	b := d.find(id)
	if b == nil {
		return Breakpoint{}, errNoBreakpoint(id)
	}
	d.mu.Lock()
	b.Disabled = !b.Disabled
	clear(b.bindings)
	clear(b.outcomes)
	d.mu.Unlock()
	err := d.apply(ctx)
	return d.view(b), err
}

// Get returns a breakpoint. Of one that removed itself after a hit, it returns the last state.
func (d *Debugger) Get(id int) (Breakpoint, bool) {
	if b := d.find(id); b != nil {
		return d.view(b), true
	}
	spent := d.spent.Load()
	if spent == nil || spent.ID != id {
		return Breakpoint{}, false
	}
	return *spent, true
}

// Refresh tries again to bind what is pending.
func (d *Debugger) Refresh(ctx context.Context) error { return d.apply(ctx) }

// List returns the breakpoints in the order in which they were set.
func (d *Debugger) List() []Breakpoint {
	all := []Breakpoint{}
	for _, b := range d.matching(func(b *breakpoint) bool { return b.Kind != kindRunTo }) {
		all = append(all, d.view(b))
	}
	return all
}

// matching calls match with the lock held.
func (d *Debugger) matching(match func(*breakpoint) bool) []*breakpoint {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.breakpoints), func(b *breakpoint) bool { return !match(b) })
}

func (d *Debugger) active(match func(*breakpoint) bool) []*breakpoint {
	return d.matching(func(b *breakpoint) bool { return !b.Disabled && match(b) })
}

func first(list []*breakpoint) *breakpoint {
	if len(list) == 0 {
		return nil
	}
	return list[0]
}

func (d *Debugger) find(id int) *breakpoint {
	return first(d.matching(func(b *breakpoint) bool { return b.ID == id }))
}

func (d *Debugger) findKind(kind Kind) *breakpoint {
	return first(d.active(func(b *breakpoint) bool { return b.Kind == kind }))
}

var (
	errNoGameYet   = fault.New(fault.NoEngine, "the page has no game yet")
	errElementGone = fault.New(fault.Stale, "the element's page is gone; set the breakpoint again")
)

func (d *Debugger) view(b *breakpoint) Breakpoint {
	d.mu.Lock()
	defer d.mu.Unlock()
	view := Breakpoint{ID: b.ID, Spec: b.Spec, Hits: b.hits, Pending: b.problem}
	if b.Kind == KindListener {
		view.Pending = errElementGone
	} else if b.isInPage() {
		view.Pending = errNoGameYet
	}
	for document, said := range b.outcomes {
		if document.Life().Err() == nil && view.Ref == "" && (said.Ref != "" || said.Problem != nil) {
			view.Ref, view.Pending = said.Ref, said.Problem
		}
	}
	var places []frames.Place
	for _, bound := range b.bindings {
		if bound.life.Err() != nil {
			continue
		}
		if bound.problem != nil && b.isInPage() && view.Pending == nil {
			view.Pending = bound.problem
		} else if bound.Line > 0 {
			places = append(places, bound.Place)
		}
	}
	if len(places) > 0 {
		view.Place = slices.MinFunc(places, func(a, b frames.Place) int { return strings.Compare(a.File, b.File)<<24 + a.Line - b.Line })
	}
	switch {
	case b.Disabled:
		view.Pending = nil
	case b.isLine() && len(places) > 0:
		view.Bound, view.Pending = true, nil
	case b.isLine() && view.Pending == nil:
		view.Pending = fault.New(fault.NotFound, "%s is not loaded", b.line.file)
	default:
		view.Bound = view.Pending == nil
	}
	return view
}

// countHit counts a hit, and returns the breakpoint if that hit is to stop or be logged.
func (d *Debugger) countHit(id int) *Breakpoint {
	b := d.find(id)
	if b == nil {
		return nil
	}
	d.mu.Lock()
	b.hits++
	counts := b.hits >= b.Hit && !b.Disabled
	view := Breakpoint{ID: b.ID, Spec: b.Spec, Hits: b.hits}
	d.mu.Unlock()
	if !counts {
		return nil
	}
	if b.Once {
		d.spent.Store(new(d.view(b)))
		d.remove(func(other *breakpoint) bool { return other == b })
		d.applyLater()
	}
	return &view
}

func (d *Debugger) breakpointsChanged() {
	d.changed.Signal()
	d.Events.Emit(Event{Type: "breakpoints"})
}

// AwaitBinding waits until the breakpoint's state satisfies done. A breakpoint that is gone satisfies it too.
func (d *Debugger) AwaitBinding(ctx context.Context, id int, done func(Breakpoint) bool) (view Breakpoint, err error) {
	err = d.await(ctx, func() bool {
		b := d.find(id)
		if b != nil {
			view = d.view(b)
		}
		return b == nil || done(view)
	})
	return view, err
}
