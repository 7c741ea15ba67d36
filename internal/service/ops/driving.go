package ops

import (
	"context"
	"encoding/json"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
)

func init() { declarations = append(declarations, drivingOps) }

type settleOption struct {
	Settle *Duration `json:"settle,omitzero" help:"how long to wait at most for the timers and tweens that it starts (default 3s)"`
}

func (o settleOption) limit() bridge.Settle { return (*time.Duration)(o.Settle) }

type pressArgs struct {
	nodeArg
	Force         bool     `json:"force,omitzero" help:"press it even if it is disabled, inactive or covered"`
	ReachableGate bool     `json:"reachableGate,omitzero" help:"refuse if a real touch would not reach it"`
	Real          bool     `json:"real,omitzero" help:"send a true mouse click or tap, for games that listen globally"`
	Hold          Duration `json:"hold,omitzero" help:"hold a true click or tap this long"`
	Calls         bool     `json:"calls,omitzero" help:"list the game's functions that ran because of it"`
	settleOption
}

type callArgs struct {
	memberArg
	Args []json.RawMessage `json:"args,omitempty" arg:"[ARG…]" help:"the arguments; on a command line, JSON where they parse and else strings"`
}

type setArgs struct {
	memberArg
	Value json.RawMessage `json:"value" arg:"VALUE" help:"the new value; on a command line, JSON where it parses and else a string"`
}

type evalArgs struct {
	Expr string `json:"expr" arg:"EXPR" complete:"expression" help:"JavaScript, run in the game's frame"`
}

func drivingOps() []*Op {
	return []*Op{
		define(Op{Name: "press", Group: Driving, Summary: "Press a button, and report what changed", Example: "Canvas/BuyBtn", Needs: NeedsRunning},
			func(s *copse.Session, ctx context.Context, in pressArgs) (copse.Outcome, error) {
				options := bridge.PressOptions{Force: in.Force, ReachableGate: in.ReachableGate, Real: in.Real, Hold: in.Hold.Std(), Settle: in.limit()}
				return s.Press(ctx, in.Ref, copse.PressOptions{PressOptions: options, Calls: in.Calls})
			}, (*text).outcome),
		define(Op{Name: "call", Group: Driving, Summary: "Call a method, and report its value and what changed", Example: "Canvas/Mgr:Shop.buy 30"},
			func(s *copse.Session, ctx context.Context, in callArgs) (copse.Outcome, error) {
				args := make([]any, len(in.Args))
				for i, arg := range in.Args {
					args[i] = arg
				}
				return s.Call(ctx, in.Sel, args...)
			}, (*text).outcome),
		define(Op{Name: "set", Group: Driving, Summary: "Assign to a member; an EditBox or Slider fires its handlers", Example: "Canvas/Mgr:Shop.gold 500"},
			func(s *copse.Session, ctx context.Context, in setArgs) (copse.Outcome, error) {
				if err := learnPassword(ctx, s, in); err != nil {
					return copse.Outcome{}, err
				}
				return s.Set(ctx, in.Sel, in.Value)
			}, (*text).outcome),
		define(Op{Name: "eval", Group: Driving, Summary: "Evaluate JavaScript in the game's frame", Example: "'cc.director.getTotalFrames()'"},
			func(s *copse.Session, ctx context.Context, in evalArgs) (copse.Outcome, error) {
				return s.Eval(ctx, in.Expr)
			}, (*text).outcome),
	}
}
