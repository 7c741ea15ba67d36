package ops

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/valuetext"
)

func init() { declarations = append(declarations, inputOps) }

type keyArgs struct {
	Key  string   `json:"key" arg:"KEY" help:"a character, a name such as ArrowLeft, Space or F5, or a chord such as Control+z"`
	Hold Duration `json:"hold,omitzero" help:"hold it this long"`
}

func (in keyArgs) check() error {
	_, err := cdpclient.ParseKey(in.Key)
	return err
}

type tapArgs struct {
	X    float64  `json:"x" arg:"X" help:"CSS pixels from the left of the main canvas"`
	Y    float64  `json:"y" arg:"Y" help:"CSS pixels from its top"`
	Hold Duration `json:"hold,omitzero" help:"hold it this long"`
}

type dragArgs struct {
	From     string   `json:"from" arg:"FROM" complete:"node" help:"a node, or a point of the canvas as X,Y"`
	To       string   `json:"to" arg:"TO" complete:"node" help:"likewise"`
	Hold     Duration `json:"hold,omitzero" help:"how long to rest before moving (default 150ms)"`
	Duration Duration `json:"duration,omitzero" help:"how long the move takes (default 300ms)"`
}

type waitForArgs struct {
	memberArg
	bridge.Wanted
}

type watchArgs struct {
	Selectors []string `json:"selectors,omitempty" arg:"[SEL…]" complete:"member" help:"members, or nodes for whether they are shown"`
	Exprs     []string `json:"exprs,omitempty" help:"an expression to sample as well; repeatable"`
	Interval  Duration `json:"interval,omitzero" help:"the time between samples (default: a frame)"`
	Duration  Duration `json:"duration,omitzero" help:"how long to watch (default 5s, and up to the timeout with --until)"`
	Until     string   `json:"until,omitempty" help:"end when this expression is true, and fail if it never is"`
	Settle    Duration `json:"settle,omitzero" help:"go on for this long after that"`
}

func (in watchArgs) check() error {
	if len(in.Selectors)+len(in.Exprs) == 0 {
		return fault.New(fault.Usage, "watch needs a selector, or --exprs")
	}
	return nil
}

// unmet is the failure of a watch whose until never held.
func (in watchArgs) unmet(watched copse.Watched) error {
	switch {
	case in.Until == "" || watched.StoppedBy == "until" || watched.Paused != nil:
		return nil
	case watched.UntilThrew != "":
		return fault.New(fault.Timeout, "%s never held, and threw: %s", in.Until, watched.UntilThrew).With(watched)
	}
	return fault.New(fault.Timeout, "%s never held in %d ms", in.Until, watched.Elapsed).With(watched)
}

type patchArgs struct {
	memberArg
	bridge.Hooks
	Nested bridge.Hooks `json:"hooks,omitzero" complete:"json" help:"the three as one object, as scripts write them"`
}

func (in patchArgs) check() error {
	return cmp.Or(in.memberArg.check(), cmp.Or(in.Hooks, in.Nested).Check())
}

type patchClearArgs struct {
	Sel string `json:"sel,omitempty" arg:"[SEL]" complete:"member" help:"a patched method; the default is all"`
}

func inputOps() []*Op {
	real := func(name, summary, example string) Op {
		return Op{Name: name, Group: Driving, Summary: summary, Example: example, Needs: NeedsRunning}
	}
	return []*Op{
		define(real("key", "Press a real key on the canvas", "ArrowLeft"),
			func(s *copse.Session, ctx context.Context, in keyArgs) (copse.Outcome, error) {
				return s.Key(ctx, in.Key, in.Hold.Std())
			}, (*text).outcome),
		define(real("tap", "Click a point of the canvas", "480 320"),
			func(s *copse.Session, ctx context.Context, in tapArgs) (copse.Outcome, error) {
				return s.Tap(ctx, in.X, in.Y, bridge.Pace{Hold: in.Hold.Std()})
			}, (*text).outcome),
		define(real("drag", "Swipe from one node or point to another", "300,320 600,320"),
			func(s *copse.Session, ctx context.Context, in dragArgs) (copse.Outcome, error) {
				return s.Drag(ctx, in.From, in.To, bridge.Pace{Hold: in.Hold.Std(), Duration: in.Duration.Std()})
			}, (*text).outcome),
		define(Op{Name: "wait_for", Group: Driving, Summary: "Wait for a node to be shown, or for a value", Example: "Canvas/Gold:Label.string --equals 100", Needs: NeedsRunning, ReadOnly: true},
			func(s *copse.Session, ctx context.Context, in waitForArgs) (copse.Outcome, error) {
				return s.WaitFor(ctx, in.Sel, in.Wanted)
			}, (*text).outcome),
		define(Op{Name: "watch", Group: Driving, Summary: "Record a timeline of changes to values", Example: "Canvas/Mgr:Shop.gold --duration 1s", Needs: NeedsRunning},
			func(s *copse.Session, ctx context.Context, in watchArgs) (copse.Watched, error) {
				if in.Until == "" {
					in.Duration = cmp.Or(in.Duration, Duration(5*time.Second))
				}
				watched, err := s.Watch(ctx, bridge.WatchOptions{
					Selectors: in.Selectors, Exprs: in.Exprs, Interval: in.Interval.Std(), Until: in.Until, Settle: in.Settle.Std(), Duration: in.Duration.Std(),
				})
				return watched, cmp.Or(err, in.unmet(watched))
			}, (*text).timeline),
		define(Op{Name: "patch", Group: Driving, Summary: "Run code before, after or in place of a method, for as long as this connection lasts", Example: "Math.random --replace '() => 0.5'"},
			func(s *copse.Session, ctx context.Context, in patchArgs) (bridge.Value, error) {
				return s.Patch(ctx, in.Sel, cmp.Or(in.Hooks, in.Nested))
			},
			func(w *text, out bridge.Value) { w.line("patched %s, for as long as this connection lasts", out.Ref) }),
		define(Op{Name: "patch_clear", Group: Driving, Summary: "Take patches out"},
			func(s *copse.Session, ctx context.Context, in patchClearArgs) (bridge.List[string], error) {
				return s.ClearPatches(ctx, in.Sel)
			},
			each("nothing was patched", func(w *text, ref string) { w.line("restored %s", ref) })),
	}
}

func (w *text) timeline(watched copse.Watched) {
	for _, moment := range watched.Items {
		for _, name := range slices.Sorted(maps.Keys(moment.Changes)) {
			w.line("%6d ms  %s = %s", moment.T, name, valuetext.Line(moment.Changes[name]))
		}
	}
	w.when(watched.Truncated, "… (truncated)")
	if watched.Paused != nil {
		w.stop(watched.Stop)
	}
}
