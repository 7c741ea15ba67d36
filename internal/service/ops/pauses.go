package ops

import (
	"context"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/frames"
)

func init() { declarations = append(declarations, pauseOps, readPauseOps) }

func stopAt(pause *debugger.Pause, err error) (copse.Stop, error) { return copse.StopAt(pause), err }

type waitPause struct {
	After int `json:"after,omitzero" help:"only a pause whose seq is above this"`
}

type debugStep struct {
	Kind        string `json:"kind" arg:"over|into|out|frame|resume" enum:"over,into,out,frame,resume" help:"frame runs the game for one frame, and resume returns at once"`
	EnterEngine bool   `json:"enterEngine,omitzero" help:"let the step stop in the engine's code"`
}

type runTo struct {
	Location string `json:"location" arg:"FILE:LINE" complete:"file" help:"the line to stop at"`
}

type frameArg struct {
	Frame *int `json:"frame,omitzero" arg:"[I]" help:"a frame's number in the stack; the default is the first of the game's"`
}

func (in frameArg) in(stop *frames.Stop) int {
	if in.Frame == nil {
		return stop.Focus
	}
	return *in.Frame
}

func pauseOps() []*Op {
	return []*Op{
		define(Op{Name: "wait_pause", Group: Debugging, Summary: "Wait for the game to stop; it returns at once if it has", ReadOnly: true, Waits: true, Needs: NeedsTab},
			func(s *copse.Session, ctx context.Context, in waitPause) (copse.Stop, error) {
				return stopAt(s.WaitPause(ctx, in.After))
			}, (*text).stop),
		define(Op{Name: "pause", Group: Debugging, Summary: "Stop the game now, even in an endless loop"},
			func(s *copse.Session, ctx context.Context, _ none) (copse.Stop, error) {
				return stopAt(s.Debugger.Pause(ctx))
			}, (*text).stop),
		define(Op{Name: "debug_step", Group: Debugging, Summary: "Step and return the next stop, or resume", Example: "over"},
			func(s *copse.Session, ctx context.Context, in debugStep) (copse.Stop, error) {
				if in.Kind == "resume" {
					return copse.Stop{}, s.Debugger.Resume(ctx)
				}
				return stopAt(s.Debugger.Step(ctx, debugger.StepKind(in.Kind), in.EnterEngine))
			}, (*text).stop),
		define(Op{Name: "run_to", Group: Debugging, Summary: "Continue to a line", Example: "Shop.ts:63", Waits: true},
			func(s *copse.Session, ctx context.Context, in runTo) (copse.Stop, error) {
				return stopAt(s.Debugger.RunTo(ctx, in.Location))
			}, (*text).stop),
		define(Op{Name: "restart_frame", Group: Debugging, Summary: "Run a frame again from its start; what it changed stays changed", Needs: NeedsStopped},
			func(s *copse.Session, ctx context.Context, in frameArg) (copse.Stop, error) {
				pause, err := s.Debugger.Stopped(ctx)
				if err != nil {
					return copse.Stop{}, err
				}
				return stopAt(s.Debugger.RestartFrame(ctx, in.in(pause.Stack())))
			}, (*text).stop),
	}
}

type localsArgs struct {
	frameArg
	Closure bool `json:"closure,omitzero" help:"the variables of the enclosing functions and the module instead"`
}

type paging struct {
	Offset int `json:"offset,omitzero" help:"skip this many"`
	Limit  int `json:"limit,omitzero" help:"at most this many (default 100)"`
}

func (p paging) limit() int {
	if p.Limit <= 0 {
		return 100
	}
	return min(p.Limit, 10_000)
}

type inspectArgs struct {
	Handle string `json:"handle" arg:"HANDLE" help:"a handle from locals, eval_frame or inspect; a getter's runs it"`
	paging
}

type evalFrame struct {
	Frame int    `json:"frame" arg:"I" help:"a frame's number in the stack"`
	Expr  string `json:"expr" arg:"EXPR" complete:"expression" help:"JavaScript, with the names of the original source"`
}

type setVariable struct {
	Frame int    `json:"frame" arg:"I" help:"a frame's number in the stack"`
	Name  string `json:"name" arg:"NAME" help:"a variable, or a member such as this.gold"`
	Expr  string `json:"expr" arg:"EXPR" complete:"expression" help:"the new value, as JavaScript"`
}

// onPause is a handler that reads the present pause.
func onPause[In, Out any](read func(context.Context, *frames.Stop, In) (Out, error)) func(*copse.Session, context.Context, In) (Out, error) {
	return func(s *copse.Session, ctx context.Context, in In) (Out, error) {
		return debugger.Read(ctx, s.Debugger, func(ctx context.Context, stop *frames.Stop) (Out, error) { return read(ctx, stop, in) })
	}
}

func listOf[T any](items []T, err error) (bridge.List[T], error) {
	return bridge.List[T]{Items: items}, err
}

func (w *text) variable(value frames.Variable) {
	w.line("%s", value.Preview)
	if value.Handle != "" {
		w.line("(inspect %s expands it)", value.Handle)
	}
}

func readPauseOps() []*Op {
	return []*Op{
		define(Op{Name: "stack", Group: Debugging, Summary: "List the frames of the stop", ReadOnly: true, Needs: NeedsStopped},
			onPause(func(_ context.Context, stop *frames.Stop, _ none) (bridge.List[frames.Frame], error) {
				return listOf(stop.Frames, nil)
			}),
			func(w *text, out bridge.List[frames.Frame]) { w.stack(out.Items, len(out.Items)) }),
		define(Op{Name: "locals", Group: Debugging, Summary: "List a frame's variables", ReadOnly: true, Needs: NeedsStopped},
			onPause(func(ctx context.Context, stop *frames.Stop, in localsArgs) (bridge.List[frames.Variable], error) {
				if in.Closure {
					return listOf(stop.Closure(ctx, in.in(stop)))
				}
				return listOf(stop.Locals(ctx, in.in(stop)))
			}),
			func(w *text, out bridge.List[frames.Variable]) { w.variables("", out.Items) }),
		define(Op{Name: "inspect", Group: Debugging, Summary: "Expand a value of the stop, a page at a time", ReadOnly: true, Needs: NeedsStopped},
			onPause(func(ctx context.Context, stop *frames.Stop, in inspectArgs) (frames.Expansion, error) {
				return stop.Inspect(ctx, in.Handle, in.Offset, in.limit())
			}),
			func(w *text, out frames.Expansion) {
				w.when(out.Value == nil, "%s", out.Preview)
				if out.Value != nil {
					w.value(out.Value)
				}
				w.variables("  ", out.Items)
				w.when(out.Truncated, "  … %d in all; --offset gets more", out.Total)
			}),
		define(Op{Name: "eval_frame", Group: Debugging, Summary: "Evaluate an expression in a frame", Example: "0 'price * 2'", Needs: NeedsStopped},
			onPause(func(ctx context.Context, stop *frames.Stop, in evalFrame) (frames.Variable, error) {
				return stop.Eval(ctx, in.Frame, in.Expr)
			}), (*text).variable),
		define(Op{Name: "set_variable", Group: Debugging, Summary: "Assign to a variable of a frame", Example: "0 price 10", Needs: NeedsStopped},
			onPause(func(ctx context.Context, stop *frames.Stop, in setVariable) (frames.Variable, error) {
				return stop.Set(ctx, in.Frame, in.Name, in.Expr)
			}), (*text).variable),
		define(Op{Name: "source", Group: Debugging, Summary: "Show the source at the stop, or of a file", Example: "Shop.ts --line 53", ReadOnly: true},
			(*copse.Session).Source, (*text).listing),
		define(Op{Name: "sources", Group: Debugging, Summary: "List the loaded sources and scripts", ReadOnly: true},
			func(s *copse.Session, ctx context.Context, _ none) (bridge.List[copse.SourceFile], error) {
				return listOf(s.Sources(ctx))
			},
			each("no scripts", func(w *text, file copse.SourceFile) {
				w.when(file.Skipped, "%s  (engine)", file.File)
				w.when(!file.Skipped && file.Module == "", "%s", file.File)
				w.when(file.Module != "", "  %s", file.Module)
				w.when(file.Problem != "", "  %s", file.Problem)
			})),
	}
}
