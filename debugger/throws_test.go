package debugger_test

import (
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// enter stops at a line of a method that a timer calls, so that no other code is on the stack.
func (g *game) enter(method, marker string) {
	g.t.Helper()
	g.set(line, g.At(g.t, marker), debugger.Options{Once: true})
	g.run(`{ const risky = kit.cc.find('Canvas/Mgr').getComponent('Risky'); setTimeout(risky.` + method + `.bind(risky)) } 0`)
	g.stoppedAt(g.next(), marker)
}

func TestStepsAndThrows(t *testing.T) {
	t.Parallel()
	onBuilds(t, "throws.ts", func(t *testing.T, g *game) {
		for method, throwsAt := range map[string]string{"own": "own", "callee": "throw", "asyncOwn": "asyncOwn", "asyncCallee": "throw"} {
			for _, kind := range []debugger.StepKind{over, out} {
				t.Run(string(kind)+" "+method, func(t *testing.T) {
					g := g.in(t)
					defer g.reset()
					g.enter(method, method)
					pause := g.stoppedAt(g.step(kind), throwsAt)
					Equal(t, "why", []any{pause.Reason, strings.Contains(pause.Exception.Preview, "Error")}, []any{"exception", true})
					g.running(g.step(kind), "nothing catches it")
					g.enter("calm", "calm")
				})
			}
		}
		for method, next := range map[string]string{"calm": "calmNext", "launch": "launchNext", "patient": "patientNext"} {
			t.Run("over a call that survives, in "+method, func(t *testing.T) {
				g := g.in(t)
				defer g.reset()
				g.enter(method, method)
				Equal(t, "why", g.stoppedAt(g.step(over), next).Reason, "step")
			})
		}
		for method, marks := range map[string][2]string{"guarded": {"guarded", "guardedCatch"}, "asyncGuarded": {"asyncTry", "asyncCatch"}, "refused": {"refused", "refusedCatch"}} {
			t.Run("into the catch block of "+method, func(t *testing.T) {
				g := g.in(t)
				defer g.reset()
				g.enter(method, marks[0])
				pause := g.step(over)
				// A state machine hides its try, so there the throw stops too. Some builds also stop at the catch itself.
				for range 2 {
					if pause != nil && pause.Frames[0].Line != g.Line(t, marks[1]) {
						pause = g.step(over)
					}
				}
				g.stoppedAt(pause, marks[1])
			})
		}
	})
}
