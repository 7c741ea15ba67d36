package debugger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/selector"
)

// A spot is where one V8 breakpoint can be. V8 refuses a second there, so ours share it.
type spot struct {
	session *cdpclient.Session
	// Either script or urlPattern is set.
	script     runtime.ScriptID
	urlPattern string
	at         frames.Position
}

func spotIn(script *frames.Script, at frames.Position) spot {
	return spot{session: script.Context.Session, script: script.ID, at: at}
}

// A term is one breakpoint's share of a spot's condition.
type term struct {
	spot spot
	code string
}

// A binding is a breakpoint's hold on one function or script. It ends with the document.
type binding struct {
	life context.Context
	frames.Place
	problem *fault.Error
	terms   []term
	// site is set for a function that a selector named.
	site *sitePlan
}

type placement struct {
	id        debugger.BreakpointID
	condition string
}

// settings are what a session has been told besides its breakpoints.
type settings struct {
	specs           string
	bootScript      page.ScriptIdentifier
	instrumentation debugger.BreakpointID
}

// placer mirrors what V8 holds. Debugger.syncing guards settings, and Debugger.placing the rest.
type placer struct {
	placed   map[spot]placement
	settings map[*cdpclient.Session]*settings
	// passing are terms that last for one call or one step.
	passing map[any]passing
}

type passing struct {
	terms []term
	// conditionError is what the wrapper's test threw.
	conditionError string
}

func newPlacer() placer {
	return placer{placed: map[spot]placement{}, settings: map[*cdpclient.Session]*settings{}, passing: map[any]passing{}}
}

type pageSpec struct {
	ID   int               `json:"id"`
	Kind Kind              `json:"kind"`
	Sel  selector.Selector `json:"sel"`
	All  bool              `json:"all,omitzero"`
}

func (d *Debugger) pageSpecs() []pageSpec {
	specs := []pageSpec{}
	for _, b := range d.active((*breakpoint).isInPage) {
		spec := pageSpec{b.ID, b.Kind, b.sel, b.AllInstances}
		if b.Kind == KindTrace {
			spec.Kind = KindCall
		}
		specs = append(specs, spec)
	}
	return specs
}

// apply makes the page and V8 agree with the list of breakpoints.
func (d *Debugger) apply(ctx context.Context) error {
	d.syncing.Lock()
	defer d.syncing.Unlock()
	return d.applyLocked(ctx)
}

func (d *Debugger) applyLater() {
	d.inBackground(func(ctx context.Context) { _ = d.applyLocked(ctx) }) // the next change applies everything again
}

func (d *Debugger) applyLocked(ctx context.Context) error {
	defer d.breakpointsChanged()
	d.game.KeepLease()
	var errs []error
	for _, session := range d.tab.Sessions() {
		errs = append(errs, d.configure(ctx, session))
	}
	specs := map[string]any{"specs": d.pageSpecs()}
	for _, document := range d.tab.Contexts() {
		errs = append(errs, d.bindFrom(ctx, document, "sync", specs))
	}
	d.bindLines(ctx)
	errs = append(errs, d.placeLinesByURL(ctx))
	// A document that goes away takes its breakpoints with it, and the next one is bound as it boots.
	return errors.Join(slices.DeleteFunc(errs, func(err error) bool { return fault.Is(err, fault.Interrupted) })...)
}

// configure tells a session what to do in documents and scripts that are yet to come.
func (d *Debugger) configure(ctx context.Context, s *cdpclient.Session) error {
	maps.DeleteFunc(d.placer.settings, func(s *cdpclient.Session, _ *settings) bool { return s.Life().Err() != nil })
	have := d.placer.settings[s]
	if have == nil {
		have = &settings{}
		d.placer.settings[s] = have
	}
	d.watchThrows(s)

	switch hasLines := len(d.active((*breakpoint).isLine)) > 0; {
	case hasLines && have.instrumentation == "":
		reply, err := s.Debugger.SetInstrumentationBreakpoint(ctx, debugger.NewSetInstrumentationBreakpointArgs("beforeScriptWithSourceMapExecution"))
		if err != nil {
			return cdpclient.Explain(ctx, err)
		}
		have.instrumentation = reply.BreakpointID
	case !hasLines && have.instrumentation != "":
		s.Post("Debugger.removeBreakpoint", debugger.NewRemoveBreakpointArgs(have.instrumentation))
		have.instrumentation = ""
	}

	specs, wanted := d.pageSpecs(), ""
	if len(d.active(func(*breakpoint) bool { return true })) > 0 {
		wanted = string(jsonx.Must(specs))
	}
	if wanted == have.specs {
		return nil
	}
	old := have.bootScript
	if have.bootScript = ""; wanted != "" {
		reply, err := s.Page.AddScriptToEvaluateOnNewDocument(ctx, page.NewAddScriptToEvaluateOnNewDocumentArgs(d.game.BootScript(specs)))
		if err != nil {
			have.bootScript = old
			return cdpclient.Explain(ctx, err)
		}
		have.bootScript = reply.Identifier
	}
	if have.specs = wanted; old != "" {
		s.Post("Page.removeScriptToEvaluateOnNewDocument", page.NewRemoveScriptToEvaluateOnNewDocumentArgs(old))
	}
	return nil
}

// conditions gathers the terms of all live bindings by spot.
func (d *Debugger) conditions() map[spot]string {
	var terms []term
	for _, b := range d.active(func(*breakpoint) bool { return true }) {
		d.mu.Lock()
		maps.DeleteFunc(b.bindings, func(_ any, bound *binding) bool { return bound.life.Err() != nil })
		maps.DeleteFunc(b.outcomes, func(document *cdpclient.Context, _ outcome) bool { return document.Life().Err() != nil })
		bindings := slices.Collect(maps.Values(b.bindings))
		d.mu.Unlock()
		terms = append(terms, d.siteTerms(b, bindings)...)
		for _, bound := range bindings {
			terms = append(terms, bound.terms...)
		}
	}
	for _, each := range d.placer.passing {
		terms = append(terms, each.terms...)
	}
	codes := map[spot][]string{}
	for _, each := range terms {
		if !slices.Contains(codes[each.spot], each.code) {
			codes[each.spot] = append(codes[each.spot], each.code)
		}
	}
	conditions, watchesThrows := map[spot]string{}, d.findKind(KindException) != nil
	for at, list := range codes {
		// A trace's entry goes before its return, where one place is both. With |, every term runs.
		slices.Sort(list)
		conditions[at] = strings.Join(list, "|")
		// V8 ignores a throw in a statement whose condition was false, so it halts and the judge lets it go.
		if watchesThrows {
			conditions[at] += "|1"
		}
	}
	return conditions
}

// reconcile sets and removes V8's breakpoints until they are the ones that the bindings call for.
func (d *Debugger) reconcile(ctx context.Context) error {
	d.placing.Lock()
	defer d.placing.Unlock()
	wanted := d.conditions()
	for at := range d.placer.placed {
		if _, ok := wanted[at]; !ok {
			d.displace(ctx, at)
		}
	}
	var errs []error
	for at, condition := range wanted {
		have, isPlaced := d.placer.placed[at]
		if have.condition == condition {
			continue
		}
		if isPlaced {
			at.session.Post("Debugger.removeBreakpoint", debugger.NewRemoveBreakpointArgs(have.id))
			delete(d.placer.placed, at)
		}
		errs = append(errs, cdpclient.Explain(ctx, d.place(ctx, at, condition)))
	}
	return errors.Join(errs...)
}

// displace waits for V8's answer, because a step that overtook the removal would be lost to it.
func (d *Debugger) displace(ctx context.Context, at spot) {
	ctx, release := d.tab.Guard(ctx)
	defer release()
	_ = at.session.Call(ctx, "Debugger.removeBreakpoint", debugger.NewRemoveBreakpointArgs(d.placer.placed[at].id), nil) // it has been sent in any case
	delete(d.placer.placed, at)
}

func (d *Debugger) place(ctx context.Context, at spot, condition string) error {
	if at.urlPattern == "" {
		location := debugger.Location{ScriptID: at.script, LineNumber: at.at.Line, ColumnNumber: &at.at.Col}
		reply, err := at.session.Debugger.SetBreakpoint(ctx, debugger.NewSetBreakpointArgs(location).SetCondition(condition))
		if err == nil {
			d.placer.placed[at] = placement{reply.BreakpointID, condition}
		}
		return err
	}
	args := debugger.NewSetBreakpointByURLArgs(at.at.Line).SetColumnNumber(at.at.Col).SetURLRegex(at.urlPattern).SetCondition(condition)
	reply, err := at.session.Debugger.SetBreakpointByURL(ctx, args)
	if err != nil {
		return err
	}
	d.placer.placed[at] = placement{reply.BreakpointID, condition}
	for _, location := range reply.Locations {
		d.resolvedByURL(at.session, reply.BreakpointID, location)
	}
	return nil
}

func (d *Debugger) bind(b *breakpoint, key any, bound *binding) {
	d.mu.Lock()
	defer d.mu.Unlock()
	b.bindings[key] = bound
}

func (d *Debugger) bindingOf(b *breakpoint, key any) *binding {
	d.mu.Lock()
	defer d.mu.Unlock()
	return b.bindings[key]
}

// pass adds passing terms.
func (d *Debugger) pass(ctx context.Context, key any, brief passing) error {
	d.placing.Lock()
	d.placer.passing[key] = brief
	d.placing.Unlock()
	return d.reconcile(ctx)
}

// dropPassing takes them away again, if they are there.
func (d *Debugger) dropPassing(ctx context.Context, key any) (was passing, ok bool) {
	d.placing.Lock()
	was, ok = d.placer.passing[key]
	delete(d.placer.passing, key)
	d.placing.Unlock()
	if ok {
		_ = d.reconcile(ctx) // it fails only if the document is gone
	}
	return was, ok
}
