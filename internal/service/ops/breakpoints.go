package ops

import (
	"context"
	"slices"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/dom"
)

func init() { declarations = append(declarations, breakpointOps) }

type none struct{}

type breakOptions struct {
	debugger.Options
	Press string `json:"press,omitempty" complete:"node" help:"press this once the breakpoint is bound, and return the stop"`
}

func (o breakOptions) button() string { return o.Press }

type instanceOption struct {
	AllInstances bool `json:"allInstances,omitzero" help:"every instance of the class, and not just the selector's"`
}

type handlerOption struct {
	AllHandlers bool `json:"allHandlers,omitzero" help:"also stop in the handlers that come with every button, such as a click sound"`
}

type breakIn struct {
	Sel string `json:"sel" arg:"SEL" complete:"member" help:"a method, as Canvas/Mgr:Shop.buy, or Shop.buy for every instance"`
	instanceOption
	breakOptions
}

type traceIn breakIn

type breakOnChange struct {
	Sel string `json:"sel" arg:"SEL" complete:"member" help:"a field or accessor, as Canvas/Mgr:Shop.gold; a condition sees this, from and to"`
	instanceOption
	breakOptions
}

type lineOptions struct {
	URLRegex bool     `json:"urlRegex,omitzero" help:"FILE is a regular expression for script URLs"`
	Anchor   []string `json:"anchor,omitempty" help:"the line's text between its neighbours', to find it again after an edit"`
}

type breakAt struct {
	Location string `json:"location" arg:"FILE:LINE[:COL]" complete:"file" help:"the end of a source's or script's path, and a line, as Shop.ts:18"`
	lineOptions
	breakOptions
}

type breakOnPress struct {
	Ref string `json:"ref,omitempty" arg:"[REF]" complete:"node" help:"a button of the game's, or the id of an element of the page"`
	byName
	handlerOption
	breakOptions
}

// element is the page's element that is meant, unless a node is.
func (in breakOnPress) element() (dom.Target, bool) {
	return dom.Target{ID: in.Ref, Role: in.Role, Name: in.Name}, dom.IsID(in.Ref) || in.byName != byName{}
}

func (h *Host) setOnPress(ctx context.Context, s *copse.Session, in breakOnPress) (copse.Broke, error) {
	element, isElement := in.element()
	if !isElement {
		return setBreakpoint(h, ctx, s, in)
	}
	if in.Press != "" && in.Press != in.Ref && in.Press != in.Name {
		return copse.Broke{}, fault.New(fault.Usage, "for an element of the page, --press takes that same id or name")
	}
	return s.BreakOnClick(ctx, element, h.owned(in.spec()), in.Press != "")
}

type breakExceptions struct {
	Mode string `json:"mode" arg:"all|uncaught|none" enum:"all,uncaught,none" help:"which throws in game code stop it; one that only the engine catches counts as uncaught"`
	breakOptions
}

func (in breakIn) spec() debugger.Spec {
	return debugger.Spec{Kind: debugger.KindCall, Target: in.Sel, AllInstances: in.AllInstances, Options: in.Options}
}

func (in traceIn) spec() debugger.Spec {
	return debugger.Spec{Kind: debugger.KindTrace, Target: in.Sel, AllInstances: in.AllInstances, Options: in.Options}
}

func (in breakOnChange) spec() debugger.Spec {
	return debugger.Spec{Kind: debugger.KindChange, Target: in.Sel, AllInstances: in.AllInstances, Options: in.Options}
}

func (in breakAt) spec() debugger.Spec {
	return debugger.Spec{Kind: debugger.KindLine, Target: in.Location, URLRegex: in.URLRegex, Anchor: in.Anchor, Options: in.Options}
}

func (in breakOnPress) spec() debugger.Spec {
	if _, isElement := in.element(); isElement {
		return debugger.Spec{Kind: debugger.KindListener, Options: in.Options}
	}
	return debugger.Spec{Kind: debugger.KindPress, Target: in.Ref, AllHandlers: in.AllHandlers, Options: in.Options}
}

func (in breakExceptions) spec() debugger.Spec {
	return debugger.Spec{Kind: debugger.KindException, Target: in.Mode, Options: in.Options}
}

type breakInput interface {
	spec() debugger.Spec
	button() string
}

func setBreakpoint[In breakInput](h *Host, ctx context.Context, s *copse.Session, in In) (copse.Broke, error) {
	return s.Break(ctx, h.owned(in.spec()), in.button())
}

func (m *member) owned(spec debugger.Spec) debugger.Spec {
	spec.Owner = m.owner
	return spec
}

// specArgs has the JSON of a debugger.Spec.
type specArgs struct {
	Kind   debugger.Kind `json:"kind" arg:"KIND" enum:"call,trace,press,change,line,exception" help:"as the breakpoints of break_in, trace, break_on_press, break_on_change, break_at and break_exceptions"`
	Target string        `json:"target" arg:"TARGET" help:"what that operation takes: a selector, FILE:LINE[:COL], or all or uncaught"`
	instanceOption
	handlerOption
	lineOptions
	debugger.Options
	Disabled bool `json:"disabled,omitzero" help:"set it switched off"`
}

// SpecArgs are the arguments of set_breakpoint.
func SpecArgs(spec debugger.Spec) (args Args) {
	_ = jsonx.Unmarshal(jsonx.Must(spec), &args) // a spec is an object
	return args
}

func (in specArgs) spec() debugger.Spec {
	return debugger.Spec{Kind: in.Kind, Target: in.Target, AllInstances: in.AllInstances, AllHandlers: in.AllHandlers, URLRegex: in.URLRegex, Anchor: in.Anchor, Options: in.Options, Disabled: in.Disabled}
}

func (in specArgs) check() error { return in.spec().Check() }

func (h *Host) setFromSpec(ctx context.Context, s *copse.Session, in specArgs) (copse.Broke, error) {
	b, err := s.Debugger.Set(ctx, h.owned(in.spec()))
	return copse.Broke{Breakpoint: b}, err
}

func breaker[In breakInput](name, summary, example string) *Op {
	return onHost(Op{Name: name, Group: Debugging, Summary: summary, Example: example, Breaks: true}, setBreakpoint[In], (*text).broke)
}

// checkBreak is the checker of every breakInput.
func checkBreak(in breakInput) error {
	if spec := in.spec(); spec.Kind != debugger.KindException {
		if err := spec.Check(); err != nil {
			return err
		}
	}
	if in.button() == "" {
		return nil
	}
	return nodeArg{in.button()}.check()
}

type exceptionsSet struct {
	*copse.Broke
	Mode string `json:"mode"`
}

// setExceptions leaves other clients' exception breakpoints alone.
func (h *Host) setExceptions(ctx context.Context, s *copse.Session, in breakExceptions) (exceptionsSet, error) {
	if in.Mode != "none" {
		broke, err := setBreakpoint(h, ctx, s, in)
		return exceptionsSet{&broke, in.Mode}, err
	}
	all := s.Debugger.List()
	var err error
	if at := slices.IndexFunc(all, func(b debugger.Breakpoint) bool { return b.Kind == debugger.KindException && b.Owner == h.owner }); at >= 0 {
		_, err = s.Debugger.Clear(ctx, all[at].ID)
	}
	return exceptionsSet{Mode: in.Mode}, err
}

type breakpointIDs struct {
	IDs []int `json:"ids,omitempty" arg:"[ID…]" complete:"breakpoint" help:"the breakpoints to remove; the default is all"`
}

type breakpointID struct {
	ID int `json:"id" arg:"ID" complete:"breakpoint" help:"a breakpoint's number"`
}

// Cleared is the result of clear_breakpoints.
type Cleared struct {
	Cleared int `json:"cleared"`
}

type restoreArgs struct {
	Items []debugger.Spec `json:"items" arg:"ITEMS" complete:"json" help:"the items of an earlier result of breakpoints"`
}

// restore keeps every breakpoint, pending if need be, and does not repeat one that is there for as long.
func (h *Host) restore(ctx context.Context, s *copse.Session, in restoreArgs) (bridge.List[Listed], error) {
	present := s.Debugger.List()
	for _, spec := range in.Items {
		if slices.ContainsFunc(present, func(b debugger.Breakpoint) bool { return b.SameAs(spec) && (b.Owner == nil || b.Owner == h.owner) }) {
			continue
		}
		if _, err := s.Debugger.Restore(ctx, h.owned(spec)); err != nil {
			return bridge.List[Listed]{}, err
		}
	}
	return listBreakpoints(s, ctx, none{})
}

// Listed is an item of the result of breakpoints.
type Listed struct {
	debugger.Breakpoint
	// Owned says that it goes when the client that set it does.
	Owned bool `json:"owned,omitzero"`
}

func listBreakpoints(s *copse.Session, ctx context.Context, _ none) (bridge.List[Listed], error) {
	items := []Listed{}
	for _, b := range s.Debugger.ListNow(ctx) {
		items = append(items, Listed{b, b.Owner != nil})
	}
	return listOf(items, nil)
}

func breakpointOps() []*Op {
	renderList := each("no breakpoints", func(w *text, b Listed) { w.breakpoint(b.Breakpoint) })
	return []*Op{
		breaker[breakIn]("break_in", "Stop when a method is called on a node's component", "Canvas/Mgr:Shop.buy --press Canvas/BuyBtn --eval this.gold"),
		breaker[breakAt]("break_at", "Stop at a line of an original source or a script", "Shop.ts:61 --if 'price > 20'"),
		onHost(Op{Name: "break_on_press", Group: Debugging, Summary: "Stop in the handler that a button is wired to", Example: "Canvas/SaleBtn", Breaks: true},
			(*Host).setOnPress, (*text).broke),
		breaker[breakOnChange]("break_on_change", "Stop at the line that changes a field", "Canvas/Mgr:Shop.gold --if 'to < from'"),
		onHost(Op{Name: "break_exceptions", Group: Debugging, Summary: "Stop at throws in game code", Example: "uncaught", Breaks: true},
			(*Host).setExceptions,
			func(w *text, out exceptionsSet) {
				w.when(out.Broke == nil, "throws do not stop the game")
				if out.Broke != nil {
					w.broke(*out.Broke)
				}
			}),
		breaker[traceIn]("trace", "Record each call of a method, with its arguments, outcome and caller, without stopping", "Shop.buy"),
		define(Op{Name: "traces", Group: Debugging, Summary: "Read what traces and log points have recorded", ReadOnly: true},
			(*copse.Session).Traces,
			func(w *text, record copse.Record[debugger.Event]) {
				for _, event := range record.Items {
					w.line("#%d %s", event.Breakpoint, event.Text)
				}
			}),
		define(Op{Name: "breakpoints", Group: Debugging, Summary: "List the breakpoints: where each is bound or why not, and its hits", ReadOnly: true, Needs: NeedsTab},
			listBreakpoints, renderList),
		onHost(Op{Name: "set_breakpoint", Group: Debugging, Summary: "Set a breakpoint of any kind, in the form that breakpoints lists, and wait for no hit", Example: "line Shop.ts:61 --disabled", Breaks: true, KeepsBlank: true},
			(*Host).setFromSpec, (*text).broke),
		onHost(Op{Name: "restore_breakpoints", Group: Debugging, Summary: "Set breakpoints that were listed before", KeepsBlank: true}, (*Host).restore, renderList),
		define(Op{Name: "clear_breakpoints", Group: Debugging, Summary: "Remove breakpoints", KeepsBlank: true},
			func(s *copse.Session, ctx context.Context, in breakpointIDs) (Cleared, error) {
				count, err := s.Debugger.Clear(ctx, in.IDs...)
				return Cleared{count}, err
			},
			func(w *text, out Cleared) { w.line("removed %d breakpoint(s)", out.Cleared) }),
		define(Op{Name: "toggle_breakpoint", Group: Debugging, Summary: "Switch a breakpoint off or on"},
			func(s *copse.Session, ctx context.Context, in breakpointID) (copse.Broke, error) {
				b, err := s.Debugger.Toggle(ctx, in.ID)
				return copse.Broke{Breakpoint: b}, err
			}, (*text).broke),
	}
}
