package stepping_test

import (
	"slices"
	"testing"

	"github.com/mafredri/cdp/protocol/runtime"
	"pgregory.net/rapid"

	"github.com/copse-debug/copse-debug/debugger/internal/stepping"
)

// A place is somewhere that V8 can pause in one run of a program.
type place struct {
	stack []stepping.Frame
	line  int
}

func (p place) top() stepping.Frame { return p.stack[0] }

// drawRun lists every place of a call, in the order in which they run. Each call is of a function of its own.
func drawRun(t *rapid.T, callers []stepping.Frame, functions *int) (run []place) {
	*functions++
	frame := stepping.Frame{Function: stepping.Function{Script: "1", Line: *functions}}
	frame.Engine = len(callers) > 0 && rapid.IntRange(0, 3).Draw(t, "whose") == 0
	stack := append([]stepping.Frame{frame}, callers...)
	lines := rapid.IntRange(1, 3).Draw(t, "lines")
	for line := range lines {
		for range rapid.IntRange(1, 2).Draw(t, "statements") {
			run = append(run, place{stack, line})
			if len(stack) < 4 && rapid.Bool().Draw(t, "calls") {
				run = append(run, drawRun(t, stack, functions)...)
			}
		}
	}
	frame.Returning = &runtime.RemoteObject{Type: "number"}
	return append(run, place{append([]stepping.Frame{frame}, callers...), lines})
}

// step makes V8's moves on a run, and returns the index of the place where the step stops, or -1.
func step(t *rapid.T, run []place, from int, kind stepping.Kind) int {
	at := from
	pause := func() stepping.Pause {
		return stepping.Pause{Frames: run[at].stack, OnLine: run[at].top().Function == run[from].top().Function && run[at].line == run[from].line}
	}
	for plan, move := stepping.Start(kind, false, pause(), 0); ; plan, move = plan.Next(pause()) {
		maxDepth := len(run[at].stack)
		switch move {
		case stepping.Stop:
			return at
		case stepping.Finish:
			return -1
		case stepping.StepInto, stepping.IntoLine:
			maxDepth++
		case stepping.StepOut:
			maxDepth--
		case stepping.StepOver, stepping.OverLine:
		default:
			t.Fatalf("move %d in a program that neither throws nor awaits", move)
		}
		next := slices.IndexFunc(run[at+1:], func(p place) bool { return len(p.stack) <= maxDepth })
		if next < 0 {
			t.Fatalf("move %d runs off the end, where V8 would never pause", move)
		}
		at += next + 1
	}
}

func TestAStepStopsAtTheNextPlaceThatItsKindMeans(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		run := drawRun(t, nil, new(int))
		for from, start := range run {
			if start.top().Engine {
				continue
			}
			onStack := func(stack []stepping.Frame) func(place) bool {
				return func(p place) bool {
					return slices.ContainsFunc(stack, func(f stepping.Frame) bool { return f.Function == p.top().Function })
				}
			}
			for kind, mayStop := range map[stepping.Kind]func(place) bool{stepping.Over: onStack(start.stack), stepping.Out: onStack(start.stack[1:])} {
				want := slices.IndexFunc(run[from+1:], func(p place) bool {
					return mayStop(p) && !p.top().Engine && (p.top().Function != start.top().Function || p.line != start.line)
				})
				if want >= 0 {
					want += from + 1
				}
				if got := step(t, run, from, kind); got != want {
					t.Fatalf("kind %d from place %d stops at %d, want %d", kind, from, got, want)
				}
			}
			if got := step(t, run, from, stepping.Into); got >= 0 && run[got].top().Engine {
				t.Fatalf("into from place %d stops in the engine", from)
			}
		}
	})
}

func TestThrowsAndAwaits(t *testing.T) {
	function := func(n int) stepping.Function { return stepping.Function{Script: "1", Line: n} }
	var (
		plain   = stepping.Frame{Function: function(1)}
		callee  = stepping.Frame{Function: function(2)}
		guarded = stepping.Frame{Function: function(3), Catches: true}
		async   = stepping.Frame{Function: function(4), Async: true}
		machine = stepping.Frame{Function: function(5), Machine: true}
	)
	suspending := machine
	suspending.Returning = &runtime.RemoteObject{}
	stack := func(frames ...stepping.Frame) []stepping.Frame { return frames }
	for name, c := range map[string]struct {
		from      stepping.Frame
		at        stepping.Pause
		move      stepping.Move
		unwinding bool
	}{
		"a throw that a callee catches":       {plain, stepping.Pause{Frames: stack(callee, guarded, plain), Threw: true}, stepping.StepOver, false},
		"a throw that ends the function":      {plain, stepping.Pause{Frames: stack(callee, plain), Threw: true}, stepping.StepOver, true},
		"a throw that becomes a rejection":    {plain, stepping.Pause{Frames: stack(async, plain), Threw: true}, stepping.AwaitFunction, false},
		"a throw in a state machine":          {machine, stepping.Pause{Frames: stack(callee, machine), Threw: true}, stepping.AwaitCatch, true},
		"a state machine's await":             {machine, stepping.Pause{Frames: stack(suspending), Suspends: true}, stepping.AwaitMachine, false},
		"a trace's pause during an await":     {async, stepping.Pause{Frames: stack(callee), Incidental: true}, stepping.Resume, false},
		"the next line, on the await's stack": {async, stepping.Pause{Frames: stack(async)}, stepping.Stop, false},
	} {
		plan, _ := stepping.Start(stepping.Over, false, stepping.Pause{Frames: stack(c.from)}, 0)
		if plan, move := plan.Next(c.at); move != c.move || plan.Unwinding != c.unwinding {
			t.Errorf("%s: move %d, unwinding %t; want %d, %t", name, move, plan.Unwinding, c.move, c.unwinding)
		}
	}
}

func TestAStepThatFindsNoGameCodeEnds(t *testing.T) {
	library := stepping.Pause{Frames: []stepping.Frame{{Engine: true}}}
	plan, move := stepping.Start(stepping.Anywhere, false, library, 0)
	for range stepping.MaxHops + 1 {
		plan, move = plan.Next(library)
	}
	if move != stepping.Stop {
		t.Errorf("it goes on with move %d", move)
	}
}
