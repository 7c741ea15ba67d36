package debugger

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/page"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// backgroundTimeout bounds work that no operation is waiting for.
const backgroundTimeout = 30 * time.Second

// A binder finds what the table's breakpoints name in the page's scenes and scripts, now and as they come.
type binder struct {
	game    *bridge.Game
	scripts *frames.Scripts
	table   *table
	placer  *placer
	runner  *runner
	code    conditionWriter
	modules *modules
	names   names

	// lock orders the exchanges with the page, and guards settings.
	lock     notify.Lock
	settings map[*cdpclient.Session]*settings

	mu sync.Mutex
	// due is the background work that has not begun: a document to ask again or, under nil, everything.
	due          map[*cdpclient.Context]bool
	hasLeftovers atomic.Bool
	// sweeps says that the next such work starts by removing leftovers.
	sweeps    atomic.Bool
	isWorking bool
	rested    notify.Change
}

// settings are what a session has been told about documents and scripts that are yet to come.
type settings struct {
	specs           string
	bootScript      page.ScriptIdentifier
	instrumentation debugger.BreakpointID
}

func newBinder(game *bridge.Game, scripts *frames.Scripts, table *table, runner *runner) *binder {
	code := conditionWriter{debugObject(game)}
	b := &binder{
		game: game, scripts: scripts, table: table, runner: runner, code: code,
		lock: notify.NewLock(), settings: map[*cdpclient.Session]*settings{}, due: map[*cdpclient.Context]bool{},
	}
	b.modules = newModules(game, scripts)
	b.placer = &placer{
		table: table, scripts: scripts, tab: game.Tab, code: code, resolved: b.announce, leftOver: b.noteLeftovers,
		lock: notify.NewLock(), placed: map[location]placement{}, temporaries: map[any]temporary{},
	}
	return b
}

// announce tells of a change in the table.
func (b *binder) announce() {
	b.table.changed.Signal()
	b.runner.emit(Event{Type: "breakpoints"})
}

func (b *binder) locked(ctx context.Context, work func() error) error {
	if err := b.lock.Acquire(ctx); err != nil {
		return err
	}
	defer b.lock.Release()
	return work()
}

// apply makes the page and V8 agree with the table. If ctx ends first, that goes on in the background.
func (b *binder) apply(ctx context.Context) error {
	err := b.applyAll(ctx)
	if ctx.Err() != nil {
		b.applyLater()
	}
	return err
}

func (b *binder) applyAll(ctx context.Context) error {
	defer b.announce()
	return b.locked(ctx, func() error {
		b.game.KeepLease()
		var errs []error
		for _, session := range b.game.Tab.Sessions() {
			errs = append(errs, b.configure(ctx, session))
		}
		for _, document := range b.game.Tab.Contexts() {
			errs = append(errs, b.bindCallees(ctx, document, true))
		}
		// What the documents have said may change what is to be done in those to come.
		for _, session := range b.game.Tab.Sessions() {
			errs = append(errs, b.configure(ctx, session))
		}
		b.bindLines(ctx)
		errs = append(errs, b.placeLinesByURL(ctx), b.placer.dropCompiledCode(ctx))
		// A document that goes away takes its breakpoints with it, and the next one is bound as it boots.
		return errors.Join(slices.DeleteFunc(errs, func(err error) bool { return fault.Is(err, fault.Interrupted) })...)
	})
}

// rebind follows a change in the functions that a document's selectors name.
func (b *binder) rebind(ctx context.Context, document *cdpclient.Context) error {
	defer b.announce()
	return b.locked(ctx, func() error {
		if err := b.bindCallees(ctx, document, false); err != nil {
			return err
		}
		return cmp.Or(b.placer.reconcile(ctx), b.placer.dropCompiledCode(ctx))
	})
}

// drop removes breakpoints. They stop nothing from now on, and the page is not waited for.
func (b *binder) drop(match func(*breakpoint) bool) {
	if b.table.remove(match) > 0 {
		b.table.changed.Signal()
		b.applyLater()
	}
}

// countHit reports whether a hit is to stop or be logged.
func (b *binder) countHit(id int) bool {
	counts, isSpent := b.table.countHit(id)
	if isSpent {
		b.applyLater()
	}
	return counts
}

func (b *binder) applyLater() { b.rebindLater(nil) }

func (b *binder) noteLeftovers() {
	b.hasLeftovers.Store(true)
	b.runner.tellIfRunning()
}

// sweepLater removes the breakpoints that a step or a pause has left.
func (b *binder) sweepLater() {
	if b.hasLeftovers.Swap(false) {
		b.sweeps.Store(true)
		b.applyLater()
	}
}

// rebindLater folds a burst of requests into one.
func (b *binder) rebindLater(document *cdpclient.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.due[document] = true
	if !b.isWorking {
		b.isWorking = true
		go b.work()
	}
}

func (b *binder) work() {
	defer b.rested.Signal()
	for due := b.takeDue(); len(due) > 0; due = b.takeDue() {
		ctx, cancel := context.WithTimeout(b.game.Tab.Life(), backgroundTimeout)
		if b.sweeps.Swap(false) {
			b.placer.sweep(ctx)
		}
		// After a failure, the next change applies everything again.
		if slices.Contains(due, nil) {
			_ = b.applyAll(ctx)
		} else {
			for _, document := range due {
				_ = b.rebind(ctx, document)
			}
		}
		cancel()
	}
}

func (b *binder) takeDue() []*cdpclient.Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	due := slices.Collect(maps.Keys(b.due))
	clear(b.due)
	b.isWorking = len(due) > 0
	return due
}

// awaitRest goes before a step, which V8 loses if a breakpoint in its function is removed meanwhile.
func (b *binder) awaitRest(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, mapBudget) // a slow map does not keep the user from stepping
	defer cancel()
	_ = await(ctx, b.game.Tab.Life(), &b.rested, func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return !b.isWorking
	})
}

// remap binds again in a script whose map has loaded after all.
func (b *binder) remap(script *frames.Script) {
	active := b.table.active(anyBreakpoint)
	for _, each := range active {
		b.table.unbind(each, func(_ any, bound *binding) bool {
			return bound.plan != nil && bound.plan.script == script && !bound.plan.wrapped
		})
	}
	if len(active) > 0 {
		b.applyLater()
	}
}

// join binds in a session whose debugger has just been switched on, and so holds no breakpoints.
func (b *binder) join(ctx context.Context, s *cdpclient.Session) error {
	return b.locked(ctx, func() error {
		if have := b.settings[s]; have != nil {
			have.instrumentation = ""
		}
		if err := b.configure(ctx, s); err != nil {
			return err
		}
		// No boot script reaches a document that is there already.
		if b.table.hasActive(anyBreakpoint) && b.game.Tab.Root(s) != nil {
			b.applyLater()
		}
		err := b.placer.change(ctx, func() {
			maps.DeleteFunc(b.placer.placed, func(at location, _ placement) bool { return at.session == s })
		})
		return cmp.Or(err, b.placeLinesByURL(ctx))
	})
}

func (b *binder) pageSpecs() []pageSpec {
	specs := []pageSpec{}
	for _, each := range b.table.active((*breakpoint).isInPage) {
		spec := pageSpec{each.ID, each.Kind, b.names.selectorOf(each), each.AllInstances || each.AllHandlers}
		if each.Kind == KindTrace {
			spec.Kind = KindCall
		}
		specs = append(specs, spec)
	}
	return specs
}

// configure tells a session what to do in documents and scripts that are yet to come.
func (b *binder) configure(ctx context.Context, s *cdpclient.Session) error {
	maps.DeleteFunc(b.settings, func(s *cdpclient.Session, _ *settings) bool { return s.Life().Err() != nil })
	have := b.settings[s]
	if have == nil {
		have = &settings{}
		b.settings[s] = have
	}
	b.runner.watchThrows(s, b.table.hasActive(ofKind(KindException, KindTrace)))
	if err := b.instrument(ctx, s, have); err != nil {
		return err
	}
	return b.setBootScript(ctx, s, have)
}

// instrument has V8 pause before each script with a map, for as long as there are lines or functions to find in it.
func (b *binder) instrument(ctx context.Context, s *cdpclient.Session, have *settings) error {
	remove := func(id debugger.BreakpointID) {
		s.Post("Debugger.removeBreakpoint", debugger.NewRemoveBreakpointArgs(id))
	}
	switch hasLines := b.table.hasActive((*breakpoint).isLine) || b.table.hasActive(b.names.mayBeInSource); {
	case hasLines && have.instrumentation == "":
		var reply debugger.SetInstrumentationBreakpointReply
		args := debugger.NewSetInstrumentationBreakpointArgs("beforeScriptWithSourceMapExecution")
		if err := s.CallOrUndo(ctx, "Debugger.setInstrumentationBreakpoint", args, &reply, func() { remove(reply.BreakpointID) }); err != nil {
			return err
		}
		have.instrumentation = reply.BreakpointID
	case !hasLines && have.instrumentation != "":
		remove(have.instrumentation)
		have.instrumentation = ""
	}
	return nil
}

// setBootScript has each new document start an agent, which binds the selectors as the game boots.
func (b *binder) setBootScript(ctx context.Context, s *cdpclient.Session, have *settings) error {
	specs, wanted := b.pageSpecs(), ""
	if b.table.hasActive(anyBreakpoint) {
		wanted = string(jsonx.Must(specs))
	}
	if wanted == have.specs {
		return nil
	}
	remove := func(id page.ScriptIdentifier) {
		s.Post("Page.removeScriptToEvaluateOnNewDocument", page.NewRemoveScriptToEvaluateOnNewDocumentArgs(id))
	}
	var reply page.AddScriptToEvaluateOnNewDocumentReply
	if wanted != "" {
		args := page.NewAddScriptToEvaluateOnNewDocumentArgs(b.game.BootScript(specs))
		if err := s.CallOrUndo(ctx, "Page.addScriptToEvaluateOnNewDocument", args, &reply, func() { remove(reply.Identifier) }); err != nil {
			return err
		}
	}
	if have.bootScript != "" {
		remove(have.bootScript)
	}
	have.specs, have.bootScript = wanted, reply.Identifier
	return nil
}
