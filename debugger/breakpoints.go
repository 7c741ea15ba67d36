package debugger

import (
	"context"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
)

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
	if err != nil {
		return Breakpoint{}, err
	}
	// The game is found, and its agent sent, while V8 is busy switching its debugger on.
	go d.game.KeepLease()
	if err := d.Engage(ctx); err != nil {
		return Breakpoint{}, err
	}
	d.Scripts.RetryMaps(ctx)
	d.table.add(b)
	if err := d.binder.apply(ctx); err != nil {
		d.binder.drop(func(other *breakpoint) bool { return other == b })
		return Breakpoint{}, err
	}
	view, ok := d.table.view(b.ID)
	if !ok {
		view = Breakpoint{ID: b.ID, Spec: spec} // another client has removed it already
	}
	return view, nil
}

// Clear removes the breakpoints with these ids or, given none, all of them.
func (d *Debugger) Clear(ctx context.Context, ids ...int) (removed int, err error) {
	for _, id := range ids {
		if d.table.find(id) == nil {
			return 0, errNoBreakpoint(id)
		}
	}
	removed = d.table.remove(func(b *breakpoint) bool { return len(ids) == 0 || slices.Contains(ids, b.ID) })
	if removed == 0 {
		return 0, nil
	}
	return removed, d.binder.apply(ctx)
}

// Disown removes an owner's breakpoints. They stop nothing from now on, and a busy page is not waited for.
func (d *Debugger) Disown(owner *Owner) {
	d.binder.drop(func(b *breakpoint) bool { return b.Owner == owner })
}

func errNoBreakpoint(id int) error {
	return fault.New(fault.NotFound, "there is no breakpoint %d; breakpoints lists them", id)
}

// Toggle switches a breakpoint off or on.
func (d *Debugger) Toggle(ctx context.Context, id int) (Breakpoint, error) {
	if !d.table.toggle(id) {
		return Breakpoint{}, errNoBreakpoint(id)
	}
	err := d.binder.apply(ctx)
	view, _ := d.table.view(id)
	return view, err
}

// Get returns a breakpoint. Of one that removed itself after a hit, it returns the last state.
func (d *Debugger) Get(id int) (Breakpoint, bool) { return d.table.view(id) }

// Refresh tries again to bind what is pending.
func (d *Debugger) Refresh(ctx context.Context) error { return d.binder.apply(ctx) }

// List returns the breakpoints in the order in which they were set.
func (d *Debugger) List() []Breakpoint { return d.table.list() }

// AwaitBinding waits until the breakpoint's state satisfies done, or it has removed itself after a hit.
// It fails if the breakpoint is cleared.
func (d *Debugger) AwaitBinding(ctx context.Context, id int, done func(Breakpoint) bool) (view Breakpoint, err error) {
	isKnown := true
	err = await(ctx, d.tab.Life(), &d.table.changed, func() bool {
		isGone := d.table.find(id) == nil
		view, isKnown = d.table.view(id)
		return isGone || !isKnown || done(view)
	})
	if err == nil && !isKnown {
		err = fault.New(fault.Canceled, "breakpoint %d was removed while it was pending", id)
	}
	return view, err
}

// SetOnListeners sets a KindListener breakpoint: it stops in the functions when they handle an event of the element's.
func (d *Debugger) SetOnListeners(ctx context.Context, spec Spec, document *cdpclient.Context, element runtime.RemoteObject, functions []runtime.RemoteObject) (Breakpoint, error) {
	set, err := d.Restore(ctx, spec)
	if err != nil {
		return set, err
	}
	id, objects := set.ID, []runtime.CallArgument{cdpclient.Argument(element)}
	for _, function := range functions {
		objects = append(objects, cdpclient.Argument(function))
	}
	agent, err := d.game.Agent(ctx, document)
	if err == nil {
		_, err = listenCall.Read(ctx, agent, listenArgs{id, spec.Target}, objects...)
	}
	if err == nil {
		err = d.binder.apply(ctx)
	}
	set, _ = d.Get(id)
	if err == nil && set.Pending != nil {
		err = set.Pending
	}
	if err != nil {
		d.binder.drop(func(b *breakpoint) bool { return b.ID == id })
	}
	return set, err
}

// PendingText says why a breakpoint is pending, with the nearest names.
func (b Breakpoint) PendingText() string {
	text := "pending: " + b.Pending.Message
	if len(b.Pending.Suggestions) > 0 {
		text += " (nearest: " + strings.Join(b.Pending.Suggestions, ", ") + ")"
	}
	return text
}
