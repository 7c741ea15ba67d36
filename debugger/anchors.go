package debugger

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// V8 swaps a function's code when it gets its first breakpoint or loses its last, and that has two faults.
// Just after a breakpoint at a return, it crashes the tab. At a pause, the next step may pass a statement.
// So such a function gets an anchor: a breakpoint that never stops, and stays until the page's task has ended.

type anchorKey struct{ fn *syntax.Func }

// A pausedFrame is the first frame of a pause of V8's.
type pausedFrame struct {
	debugger.CallFrame
	session *cdpclient.Session
	life    context.Context
}

// surroundings are the function that a place is in, and all of its places.
type surroundings struct {
	script *frames.Script
	fn     *syntax.Func
	breaks []frames.Break
}

func (p *placer) surroundingsOf(ctx context.Context, session *cdpclient.Session, at debugger.Location) (_ surroundings, ok bool) {
	script := p.scripts.Find(session, at.ScriptID)
	if script == nil || script.Context.Life().Err() != nil {
		return surroundings{}, false
	}
	file, err := script.Syntax(ctx)
	if err != nil {
		return surroundings{}, false
	}
	// A short arrow returns just after its end.
	offset := script.Offset(file, frames.At(at))
	for _, fn := range []*syntax.Func{file.FuncAt(offset), file.FuncAt(max(offset-1, 0))} {
		if fn == nil {
			continue
		}
		breaks, _ := script.BreaksIn(ctx, file, fn) // it fails only if the document is gone
		if slices.ContainsFunc(breaks, func(b frames.Break) bool { return b.At == frames.At(at) }) {
			return surroundings{script, fn, breaks}, true
		}
	}
	return surroundings{}, false
}

// isPausedIn counts a pause at a return until the next sweep, since V8 says that it has resumed before it has left that place.
func (p *placer) isPausedIn(around surroundings) bool {
	top := p.paused.Load()
	return top != nil && (top.life.Err() == nil || top.ReturnValue != nil) && top.session == around.script.Context.Session && top.Location.ScriptID == around.script.ID &&
		slices.ContainsFunc(around.breaks, func(b frames.Break) bool { return b.At == frames.At(top.Location) })
}

// anchor adds the anchors that a placement's removal needs. It reports whether that is at
// a return, and whether it can be removed at all. The lock must be held.
func (p *placer) anchor(ctx context.Context, at location) (isReturn, canGo bool) {
	canGo = true
	for _, resolved := range p.placed[at].resolved {
		around, ok := p.surroundingsOf(ctx, at.session, resolved)
		if !ok {
			continue
		}
		returns := slices.Contains(around.breaks, frames.Break{At: frames.At(resolved), IsReturn: true})
		isReturn = isReturn || returns
		if _, has := p.temporaries[anchorKey{around.fn}]; has || !returns && !p.isPausedIn(around) {
			continue
		}
		var spare *location
		for _, each := range around.breaks {
			place := locationIn(around.script, each.At)
			if _, isPlaced := p.placed[place]; !each.IsReturn && (spare == nil || !isPlaced) {
				spare = &place
			}
		}
		if spare == nil {
			canGo = false // its clause is of a breakpoint that is gone, and does nothing
			continue
		}
		p.temporaries[anchorKey{around.fn}] = temporary{clauses: []clause{{*spare, never}}}
		p.leftOver()
	}
	return isReturn, canGo
}

// sweep removes the anchors and a step's breakpoints, once the task that is running has ended.
func (p *placer) sweep(ctx context.Context) {
	var keys []any
	sessions := map[*cdpclient.Session]bool{}
	_ = p.change(ctx, func() {
		delete(p.temporaries, stepKey{})
		for key, each := range p.temporaries {
			if _, ok := key.(anchorKey); ok {
				keys, sessions[each.clauses[0].location.session] = append(keys, key), true
			}
		}
	})
	last := p.paused.Load()
	isOver := last != nil && last.life.Err() != nil
	for session := range sessions {
		_, _ = session.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs("0").SetDisableBreaks(true))
	}
	if isOver && sessions[last.session] {
		p.paused.CompareAndSwap(last, nil)
	}
	_ = p.change(ctx, func() { // these fail only if the document is gone
		for _, key := range keys {
			delete(p.temporaries, key)
		}
	})
}
