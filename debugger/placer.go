package debugger

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A location is where one V8 breakpoint can be. V8 refuses a second there, so ours share it.
type location struct {
	session *cdpclient.Session
	// Either a document and its script are set, or urlPattern is, or isBeforeScripts.
	document   *cdpclient.Context
	script     runtime.ScriptID
	urlPattern string
	at         frames.Position
	// isBeforeScripts stands for the start of each script that is not skipped.
	isBeforeScripts bool
}

func locationIn(script *frames.Script, at frames.Position) location {
	return location{session: script.Context.Session, document: script.Context, script: script.ID, at: at}
}

// A clause is one breakpoint's share of the condition at a location.
type clause struct {
	location location
	code     string
}

// The code of clauses that test nothing. A false condition also silences a debugger statement.
const (
	always = "1"
	never  = "0"
)

// A placement is a breakpoint that V8 holds.
type placement struct {
	id        debugger.BreakpointID
	condition string
	// resolved is where V8 has put it.
	resolved []debugger.Location
}

// temporary are clauses of no breakpoint's: those of one call or one step, or of a silenced debugger statement.
type temporary struct {
	clauses []clause
	// conditionError is what a wrapper's test threw.
	conditionError string
}

// A placer keeps V8's breakpoints in line with the table's bindings.
type placer struct {
	table   *table
	scripts *frames.Scripts
	tab     *cdpclient.Tab
	code    conditionWriter
	// resolved is told when V8 has bound a line by itself.
	resolved func()
	// paused is V8's latest pause.
	paused atomic.Pointer[pausedFrame]
	// leftOver is told of breakpoints that are to be swept when the game runs on.
	leftOver func()

	// lock guards the rest. It is held only across commands that interrupt the
	// page, since nothing else is answered while a script waits to run.
	lock        notify.Lock
	placed      map[location]placement
	temporaries map[any]temporary
	// callbacks are the functions that dropCompiledCode has seen to.
	callbacks map[*syntax.Func]bool
}

// change edits the placer's state, and then reconciles.
func (p *placer) change(ctx context.Context, edit func()) error {
	if err := p.lock.Acquire(ctx); err != nil {
		return err
	}
	defer p.lock.Release()
	edit()
	// A page that comes back from the cache has its old scripts, where V8 would refuse a second breakpoint.
	for at := range p.placed {
		if at.document != nil && at.document.Life().Err() != nil {
			p.displace(ctx, at)
		}
	}
	// What is at a return goes last, when the anchors are in place.
	returns, stuck := map[location]bool{}, map[location]bool{}
	wanted := p.conditions()
	for at, have := range p.placed {
		if have.condition != wanted[at] {
			isReturn, canGo := p.anchor(ctx, at)
			returns[at], stuck[at] = isReturn, !canGo && wanted[at] == ""
		}
	}
	if len(returns) > 0 {
		wanted = p.conditions()
	}
	var errs []error
	for at, condition := range wanted {
		if _, isPlaced := p.placed[at]; !isPlaced {
			errs = append(errs, p.place(ctx, at, condition))
		}
	}
	for _, atReturns := range []bool{false, true} {
		for _, at := range slices.Collect(maps.Keys(p.placed)) {
			if returns[at] != atReturns || stuck[at] || p.placed[at].condition == wanted[at] {
				continue
			}
			if wanted[at] == "" {
				p.displace(ctx, at)
				continue
			}
			// The game would pass the place unseen while we waited for an answer.
			at.session.Post("Debugger.removeBreakpoint", debugger.NewRemoveBreakpointArgs(p.placed[at].id))
			delete(p.placed, at)
			errs = append(errs, p.place(ctx, at, wanted[at]))
		}
	}
	return errors.Join(errs...)
}

// reconcile sets and removes V8's breakpoints until they are the ones that are called for.
func (p *placer) reconcile(ctx context.Context) error { return p.change(ctx, func() {}) }

func (p *placer) setTemporary(ctx context.Context, key any, clauses temporary) error {
	if key == (stepKey{}) {
		defer p.leftOver()
	}
	return p.change(ctx, func() { p.temporaries[key] = clauses })
}

// dropTemporary returns what it has dropped. It costs nothing if there is no such thing.
func (p *placer) dropTemporary(ctx context.Context, key any) (was temporary, ok bool) {
	if p.lock.Acquire(ctx) != nil {
		return was, false
	}
	was, ok = p.temporaries[key]
	delete(p.temporaries, key)
	p.lock.Release()
	if ok {
		_ = p.reconcile(ctx) // it fails only if the document is gone
	}
	return was, ok
}

// conditions joins all clauses by location.
func (p *placer) conditions() map[location]string {
	var clauses []clause
	for _, b := range p.table.active(anyBreakpoint) {
		var plans []*entryPlan
		for _, bound := range p.table.bindings(b) {
			clauses = append(clauses, bound.clauses...)
			if bound.plan != nil && !bound.plan.wrapped {
				plans = append(plans, bound.plan)
			}
		}
		clauses = append(clauses, p.code.entryClauses(b, plans)...)
	}
	maps.DeleteFunc(p.temporaries, func(_ any, each temporary) bool {
		return len(each.clauses) == 0 || each.clauses[0].location.document.Life().Err() != nil
	})
	for _, each := range p.temporaries {
		clauses = append(clauses, each.clauses...)
	}
	codes := map[location][]string{}
	for _, each := range clauses {
		codes[each.location] = append(codes[each.location], each.code)
	}
	conditions, stopsAtThrows := map[location]string{}, p.table.hasActive(ofKind(KindException))
	for at, list := range codes {
		// A trace's entry goes before its return, where one place is both. With |, every clause runs.
		slices.Sort(list)
		// A condition cannot be changed without a moment in which V8 has none, so an anchor that comes or goes changes no other.
		list = slices.DeleteFunc(slices.Compact(list), func(code string) bool { return code == never })
		conditions[at] = cmp.Or(strings.Join(list, "|"), never)
		// V8 ignores a throw in a statement whose condition was false, so it pauses and the filter lets it go.
		if stopsAtThrows && conditions[at] != never {
			conditions[at] += "|" + always
		}
	}
	return conditions
}

// displace waits for V8's answer, because a step that overtook the removal would be lost to it.
func (p *placer) displace(ctx context.Context, at location) {
	ctx, release := p.tab.Guard(ctx)
	defer release()
	_ = at.session.Call(ctx, "Debugger.removeBreakpoint", debugger.NewRemoveBreakpointArgs(p.placed[at].id), nil) // it has been sent in any case
	delete(p.placed, at)
}

func (p *placer) place(ctx context.Context, at location, condition string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var args any = debugger.NewSetBreakpointArgs(debugger.Location{ScriptID: at.script, LineNumber: at.at.Line, ColumnNumber: &at.at.Col}).SetCondition(condition)
	method := "Debugger.setBreakpoint"
	if at.urlPattern != "" {
		method = "Debugger.setBreakpointByUrl"
		args = debugger.NewSetBreakpointByURLArgs(at.at.Line).SetColumnNumber(at.at.Col).SetURLRegex(at.urlPattern).SetCondition(condition)
	}
	if at.isBeforeScripts {
		method, args = "Debugger.setInstrumentationBreakpoint", debugger.NewSetInstrumentationBreakpointArgs("beforeScriptExecution")
	}
	var reply debugger.SetBreakpointByURLReply
	// V8 places it even if we stop waiting, and without its id it could be neither removed nor placed again.
	late := func() {
		at.session.Post("Debugger.removeBreakpoint", debugger.NewRemoveBreakpointArgs(reply.BreakpointID))
	}
	if err := at.session.CallOrUndo(ctx, method, args, &reply, late); err != nil {
		return err
	}
	p.placed[at] = placement{id: reply.BreakpointID, condition: condition}
	if at.urlPattern == "" {
		p.placed[at] = placement{reply.BreakpointID, condition, []debugger.Location{{ScriptID: at.script, LineNumber: at.at.Line, ColumnNumber: &at.at.Col}}}
	}
	for _, resolved := range reply.Locations {
		p.noteResolved(at.session, reply.BreakpointID, resolved)
	}
	return nil
}

// breakpointResolved follows V8's event of that name.
func (p *placer) breakpointResolved(session *cdpclient.Session, event debugger.BreakpointResolvedReply) {
	if p.lock.Acquire(session.Life()) == nil {
		defer p.lock.Release()
		p.noteResolved(session, event.BreakpointID, event.Location)
	}
}

// noteResolved notes where V8 has bound a line that was placed by its script's URL. The lock must be held.
func (p *placer) noteResolved(session *cdpclient.Session, id debugger.BreakpointID, resolved debugger.Location) {
	for at, have := range p.placed {
		if at.session == session && have.id == id {
			have.resolved = append(slices.DeleteFunc(have.resolved, func(old debugger.Location) bool { return p.scripts.Find(session, old.ScriptID) == nil }), resolved)
			p.placed[at] = have
		}
	}
	script, at := p.scripts.Find(session, resolved.ScriptID), frames.At(resolved)
	for _, b := range p.table.active((*breakpoint).isLine) {
		byURL := p.table.binding(b, urlKey{session})
		if script != nil && byURL != nil && p.placed[byURL.clauses[0].location].id == id && p.table.binding(b, afterReturnKey{script}) == nil {
			p.table.bind(b, script, &binding{life: script.Context.Life(), script: script, Place: frames.Place{File: script.Path, Line: at.Line + 1, Col: at.Col + 1}})
			p.table.setProblem(b, nil)
			p.resolved()
		}
	}
}
