package debugger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/selector"
)

// A breakpoint on a module's function, method or variable is bound through the source that declares it, and so before the module runs.
// Any other selector that starts at a module's name is left to the page, once that has been given the name's value.

// definitionKey is the key of a binding in a function that a source declares.
type definitionKey struct {
	script *frames.Script
	offset int
}

func definedIn(document *cdpclient.Context) func(key any, _ *binding) bool {
	return func(key any, _ *binding) bool {
		defined, ok := key.(definitionKey)
		return ok && defined.script.Context == document
	}
}

// names is what the binder has learnt of the selectors that may start at a module's name. It outlives documents.
type names struct {
	mu    sync.Mutex
	known map[*breakpoint]nameState
	// waiting are the documents in which a breakpoint waits for a name, or has one whose value may change.
	waiting   map[*cdpclient.Context]map[*breakpoint]bool
	isPolling bool
	caughtUp  *cdpclient.Context
}

type nameState struct {
	// inScene is set once the scene, the class registry or a global has answered.
	inScene bool
	// path is the module that was found. A namesake that comes later does not undo the choice.
	path string
}

func (n *names) stateOf(b *breakpoint) nameState {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.known[b]
}

func (n *names) note(b *breakpoint, state nameState) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.known == nil {
		n.known = map[*breakpoint]nameState{}
	}
	n.known[b] = state
}

// nameOf reads a breakpoint's selector as a name, unless it cannot be one or has turned out not to be.
func (n *names) nameOf(b *breakpoint) (selector.Selector, bool) {
	if !ofKind(KindCall, KindTrace, KindChange)(b) {
		return b.sel, false
	}
	named, ok := b.sel.AsName()
	return named, ok && !n.stateOf(b).inScene
}

func (n *names) mayBeInSource(b *breakpoint) bool {
	named, ok := n.nameOf(b)
	return ok && (len(named.Member) == 1 || len(named.Member) == 2 && b.Kind != KindChange)
}

// selectorOf is what the page is sent.
func (n *names) selectorOf(b *breakpoint) selector.Selector {
	if named, ok := n.nameOf(b); ok && n.stateOf(b).path != "" {
		return named
	}
	return b.sel
}

// definitionsOf finds the module of a breakpoint's name.
func (b *binder) definitionsOf(ctx context.Context, document *cdpclient.Context, bp *breakpoint, named selector.Selector) ([]frames.Definition, error) {
	ctx, cancel := context.WithTimeout(ctx, mapBudget)
	defer cancel()
	chosen := named
	chosen.File = cmp.Or(b.names.stateOf(bp).path, named.File)
	found, err := b.modules.lookUp(ctx, document, chosen)
	if fault.Is(err, fault.NoComponent) && chosen.File != named.File {
		found, err = b.modules.lookUp(ctx, document, named) // an edit may have moved it
	}
	if err == nil {
		b.names.note(bp, nameState{path: found[0].Path})
	}
	return found, err
}

// bindNames looks in the modules for what a document has not found. It returns the outcomes
// that replace the document's, and whether the document is to be asked again.
func (b *binder) bindNames(ctx context.Context, agent *bridge.Agent, said boundInPage, mayWait bool) (instead map[int]outcome, isNews bool) {
	instead = map[int]outcome{}
	waiting := map[*breakpoint]bool{}
	for _, item := range said.Items {
		bp := b.table.find(item.ID)
		if bp == nil {
			continue
		}
		named, ok := b.names.nameOf(bp)
		if !ok {
			continue
		}
		if b.isInScene(ctx, agent, bp, named, item.outcome) {
			b.names.note(bp, nameState{inScene: true})
			b.table.unbind(bp, definedIn(agent.Context))
			if !mayWait {
				b.applyLater() // new scripts need no longer wait for it
			}
			continue
		}
		found, err := b.definitionsOf(ctx, agent.Context, bp, named)
		if err == nil {
			if result, isBound := b.bindInSource(ctx, bp, named, found); isBound {
				instead[bp.ID] = result
				continue
			}
		}
		hasGame := item.Ref != "" || item.Problem != nil
		if err == nil && hasGame {
			err = b.modules.resolve(ctx, agent, named, found[len(found)-1], mayWait)
			isNews = isNews || err == nil && item.Ref == ""
		}
		if fault.Is(err, fault.NoComponent) && named.File == "" {
			if item.Problem != nil {
				instead[bp.ID] = outcome{Problem: bridge.Undeclared(item.Problem, err)}
			}
		} else if err != nil {
			instead[bp.ID] = outcome{Problem: fault.From(err)}
		}
		known, _ := b.modules.resolutionOf(keyOf(agent.Context, named))
		if hasGame && (bridge.IsMiss(err) && item.Ref == "" || known.closure != nil) {
			waiting[bp] = true
		}
	}
	b.await(agent.Context, waiting)
	return instead, isNews
}

// isInScene reports whether the document has a breakpoint's first name with no module's help.
func (b *binder) isInScene(ctx context.Context, agent *bridge.Agent, bp *breakpoint, named selector.Selector, said outcome) bool {
	if said.Ref == "" && said.Problem == nil {
		return false
	}
	if named.File != "" {
		return b.names.stateOf(bp).path == "" && (said.Problem == nil || said.Problem.Reason != fault.NotFound && said.Problem.Reason != fault.NoScene)
	}
	// The class may have been registered since the document looked, and until that has bound it, the source's binding must stay.
	if said.Problem != nil && said.Problem.Reason == fault.NoComponent {
		return false
	}
	needsModule, err := agent.NeedsModule(ctx, named)
	return err == nil && !needsModule
}

// bindNewFunctions binds the breakpoints on the functions of a script with a map, before its first statement.
func (b *binder) bindNewFunctions(ctx context.Context, script *frames.Script) {
	brief, cancel := context.WithTimeout(ctx, mapBudget)
	defer cancel()
	for _, bp := range b.table.active(b.names.mayBeInSource) {
		named, _ := bp.sel.AsName()
		if len(script.Definitions(brief, named.Member[0].Name)) == 0 {
			continue
		}
		found, err := b.definitionsOf(brief, script.Context, bp, named)
		if err != nil {
			continue
		}
		if result, isBound := b.bindInSource(brief, bp, named, found); isBound {
			b.table.setOutcome(bp, script.Context, result)
			b.announce()
		}
	}
}

// bindInSource binds a breakpoint if its selector names a function or a variable that the definitions' source declares.
func (b *binder) bindInSource(ctx context.Context, bp *breakpoint, named selector.Selector, found []frames.Definition) (result outcome, isBound bool) {
	if !b.names.mayBeInSource(bp) {
		return result, false
	}
	for _, definition := range found {
		if bp.Kind == KindChange {
			isVariable, err := b.bindWrites(ctx, bp, definition)
			isBound = isBound || isVariable
			if err != nil {
				result = outcome{Problem: fault.From(err)}
			} else if isVariable {
				result = outcome{Ref: named.String()}
			}
			continue
		}
		functions := []frames.Definition{definition}
		if len(named.Member) == 2 {
			functions = definition.Member(named.Member[1].Name)
		}
		for _, function := range slices.DeleteFunc(functions, func(d frames.Definition) bool { return !d.IsFunction() }) {
			result, isBound = outcome{Ref: named.String()}, true
			if err := b.bindFunction(ctx, bp, function, len(named.Member) == 2); err != nil {
				result = outcome{Problem: fault.From(err)}
			}
		}
	}
	return result, isBound
}

func (b *binder) bindFunction(ctx context.Context, bp *breakpoint, d frames.Definition, isMember bool) error {
	file, err := d.Script.Syntax(ctx)
	if err != nil {
		return err
	}
	funcs := d.Funcs(ctx, file)
	if len(funcs) == 0 {
		return b.bindInlined(ctx, bp, d)
	}
	for _, fn := range funcs {
		key := definitionKey{d.Script, fn.Header()}
		if b.table.binding(bp, key) != nil {
			continue
		}
		plan, err := planEntry(ctx, function{script: d.Script, file: file, fn: fn})
		if err != nil {
			return err
		}
		if isMember && d.Name != "constructor" {
			plan.self = "this"
		}
		b.table.bind(bp, key, &binding{life: d.Script.Context.Life(), Place: d.Script.Locate(ctx, plan.body).Place, plan: plan})
	}
	return nil
}

// bindInlined stops at the first statement of a function, wherever a minifier has put that.
func (b *binder) bindInlined(ctx context.Context, bp *breakpoint, d frames.Definition) error {
	key, first, last := definitionKey{d.Script, -d.At}, d.PlaceOf(ctx, d.First), d.PlaceOf(ctx, d.End)
	if b.table.binding(bp, key) != nil {
		return nil
	}
	bound, err := b.lineBinding(ctx, bp, d.Source, first.Line, 0)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil || bound.File != d.Path || bound.Line < first.Line || bound.Line > last.Line:
		return fault.New(fault.Unsupported, "the build has dropped %s, or has left no place to stop in it", d.Name)
	case bp.Kind == KindTrace:
		return fault.New(fault.Unsupported, "the build has inlined %s, so it has no calls to trace; break_in with --log shows when its code runs", d.Name)
	}
	bound.note = "the build has inlined " + d.Name + ", so it stops in the caller"
	b.table.bind(bp, key, bound)
	return nil
}

const (
	namePoll = 100 * time.Millisecond
	// namePollShare is how many times as long as a poll took the game is left alone after it.
	namePollShare = 30
)

// await polls for the names that breakpoints wait for in a document. Nothing tells when a module has run.
func (b *binder) await(document *cdpclient.Context, waiting map[*breakpoint]bool) {
	var kept []int
	for _, each := range b.table.list() {
		kept = append(kept, each.ID)
	}
	n := &b.names
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.waiting == nil {
		n.waiting = map[*cdpclient.Context]map[*breakpoint]bool{}
	}
	n.waiting[document] = waiting
	maps.DeleteFunc(n.known, func(bp *breakpoint, _ nameState) bool { return !slices.Contains(kept, bp.ID) })
	if len(waiting) > 0 && !n.isPolling {
		n.isPolling = true
		go b.pollNames()
	}
}

func (b *binder) stillWaiting() map[*cdpclient.Context]map[*breakpoint]bool {
	n := &b.names
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.waiting, func(document *cdpclient.Context, waiting map[*breakpoint]bool) bool {
		return document.Life().Err() != nil || len(waiting) == 0
	})
	n.isPolling = len(n.waiting) > 0
	return maps.Clone(n.waiting)
}

func (b *binder) pollNames() {
	time.Sleep(namePoll)
	for all := b.stillWaiting(); len(all) > 0; all = b.stillWaiting() {
		start := time.Now()
		ctx, cancel := context.WithTimeout(b.game.Tab.Life(), backgroundTimeout)
		for document, waiting := range all {
			if !b.game.IsStopped() && b.hasNews(ctx, document, waiting) {
				b.applyLater()
			}
		}
		cancel()
		time.Sleep(min(max(namePoll, namePollShare*time.Since(start)), 10*time.Second))
	}
}

// hasNews reports whether one of the names can now be bound. A variable that is read again is left to the page's own polling.
func (b *binder) hasNews(ctx context.Context, document *cdpclient.Context, waiting map[*breakpoint]bool) (isNews bool) {
	agent, err := b.game.Agent(ctx, document)
	if err != nil {
		return false
	}
	for bp := range waiting {
		named, _ := bp.sel.AsName()
		_, wasKnown := b.modules.resolutionOf(keyOf(document, named))
		found, err := b.definitionsOf(ctx, document, bp, named)
		if err == nil {
			err = b.modules.resolve(ctx, agent, named, found[len(found)-1], true)
		}
		isNews = isNews || !wasKnown && !bridge.IsMiss(err)
	}
	return isNews
}

// catchUp binds at once in a document that has just booted, which would else be left to polling.
func (b *binder) catchUp(ctx context.Context, agent *bridge.Agent) {
	needsValue := func(bp *breakpoint) bool {
		_, isName := b.names.nameOf(bp)
		view, _ := b.table.view(bp.ID)
		return isName && !view.Bound
	}
	b.names.mu.Lock()
	isNew := b.names.caughtUp != agent.Context
	b.names.caughtUp = agent.Context
	b.names.mu.Unlock()
	if isNew && slices.ContainsFunc(b.table.active(anyBreakpoint), needsValue) {
		_ = b.apply(ctx) // the action that follows reports a page that is gone
	}
}
