package ops

import (
	"context"
	"slices"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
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

type breakAt struct {
	Location string   `json:"location" arg:"FILE:LINE[:COL]" complete:"file" help:"the end of a source's or script's path, and a line, as Shop.ts:18"`
	URLRegex bool     `json:"urlRegex,omitzero" help:"FILE is a regular expression for script URLs"`
	Anchor   []string `json:"anchor,omitempty" help:"the line's text between its neighbours', to find it again after an edit"`
	breakOptions
}

type breakOnPress struct {
	Ref string `json:"ref,omitempty" arg:"[REF]" complete:"node" help:"a button of the game's, or the id of an element of the page"`
	byName
	breakOptions
}

// element is the page's element that is meant, unless a node is.
func (in breakOnPress) element() (dom.Target, bool) {
	return dom.Target{ID: in.Ref, Role: in.Role, Name: in.Name}, dom.IsID(in.Ref) || in.byName != byName{}
}

func setOnPress(s *copse.Session, ctx context.Context, in breakOnPress) (copse.Broke, error) {
	element, isElement := in.element()
	if !isElement {
		return setBreakpoint(s, ctx, in)
	}
	if in.Press != "" && in.Press != in.Ref && in.Press != in.Name {
		return copse.Broke{}, fault.New(fault.Usage, "for an element of the page, --press takes that same id or name")
	}
	return s.BreakOnClick(ctx, element, in.Options, in.Press != "")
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
	return debugger.Spec{Kind: debugger.KindPress, Target: in.Ref, Options: in.Options}
}

func (in breakExceptions) spec() debugger.Spec {
	return debugger.Spec{Kind: debugger.KindException, Target: in.Mode, Options: in.Options}
}

type breakInput interface {
	spec() debugger.Spec
	button() string
}

func setBreakpoint[In breakInput](s *copse.Session, ctx context.Context, in In) (copse.Broke, error) {
	return s.Break(ctx, in.spec(), in.button())
}

func breaker[In breakInput](name, summary, example string) *Op {
	return define(Op{Name: name, Group: Debugging, Summary: summary, Example: example, Breaks: true}, setBreakpoint[In], (*text).broke)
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

// restore keeps every breakpoint, pending if need be, and does not repeat one that is there.
func restore(s *copse.Session, ctx context.Context, in restoreArgs) (bridge.List[debugger.Breakpoint], error) {
	present := s.Debugger.List()
	for _, spec := range in.Items {
		if slices.ContainsFunc(present, func(b debugger.Breakpoint) bool { return b.SameAs(spec) }) {
			continue
		}
		if _, err := s.Debugger.Restore(ctx, spec); err != nil {
			return bridge.List[debugger.Breakpoint]{}, err
		}
	}
	return listOf(s.Debugger.List(), nil)
}

func breakpointOps() []*Op {
	list := func(s *copse.Session, _ context.Context, _ none) (bridge.List[debugger.Breakpoint], error) {
		return bridge.List[debugger.Breakpoint]{Items: s.Debugger.List()}, nil
	}
	return []*Op{
		breaker[breakIn]("break_in", "Stop when a method is called on a node's component", "Canvas/Mgr:Shop.buy --press Canvas/BuyBtn --eval this.gold"),
		breaker[breakAt]("break_at", "Stop at a line of an original source or a script", "Shop.ts:61 --if 'price > 20'"),
		define(Op{Name: "break_on_press", Group: Debugging, Summary: "Stop in whatever code a button is wired to", Example: "Canvas/SaleBtn", Breaks: true},
			setOnPress, (*text).broke),
		breaker[breakOnChange]("break_on_change", "Stop at the line that changes a field", "Canvas/Mgr:Shop.gold --if 'to < from'"),
		define(Op{Name: "break_exceptions", Group: Debugging, Summary: "Stop at throws in game code", Example: "uncaught", Breaks: true},
			func(s *copse.Session, ctx context.Context, in breakExceptions) (exceptionsSet, error) {
				if in.Mode != "none" {
					broke, err := setBreakpoint(s, ctx, in)
					return exceptionsSet{&broke, in.Mode}, err
				}
				all := s.Debugger.List()
				var err error
				if at := slices.IndexFunc(all, func(b debugger.Breakpoint) bool { return b.Kind == debugger.KindException }); at >= 0 {
					_, err = s.Debugger.Clear(ctx, all[at].ID)
				}
				return exceptionsSet{Mode: in.Mode}, err
			},
			func(w *text, out exceptionsSet) {
				if w.when(out.Broke == nil, "throws do not stop the game"); out.Broke != nil {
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
			list, each("no breakpoints", (*text).breakpoint)),
		define(Op{Name: "restore_breakpoints", Group: Debugging, Summary: "Set breakpoints that were listed before", KeepsBlank: true}, restore, each("no breakpoints", (*text).breakpoint)),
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
