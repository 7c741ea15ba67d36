package bench

import (
	"strconv"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

var resume = ops.Args{"kind": "resume"}

func BenchmarkDebuggerOperations(b *testing.B) {
	_, host := open(b, shape{nodes: 100})
	do := func(op string, args ops.Args) lap { return timed(func() { invoke(b, host, op, args) }) }
	cleared := func(set lap) lap {
		return func() time.Duration {
			defer invoke(b, host, "clear_breakpoints", nil)
			return set()
		}
	}
	breakIn := do("break_in", ops.Args{"sel": "Canvas/Mgr:Shop.buy"})
	b.Run("break_in", func(b *testing.B) { race(b, cleared(breakIn)) })
	b.Run("break_at", func(b *testing.B) {
		race(b, cleared(do("break_at", ops.Args{"location": Load(b, "arena.ts").At(b, "pay")})))
	})
	b.Run("clear_breakpoints", func(b *testing.B) {
		race(b, func() time.Duration { breakIn(); return do("clear_breakpoints", nil)() })
	})
	breakIn()
	b.Run("press_to_stop", func(b *testing.B) {
		race(b, func() time.Duration {
			invoke(b, host, "debug_step", resume)
			return do("press", ops.Args{"ref": "Canvas/Buy", "settle": 0})()
		})
	})
	for op, args := range map[string]ops.Args{"wait_pause": nil, "stack": nil, "locals": {"frame": 1}, "eval_frame": {"frame": 0, "expr": "price * 2"}, "source": nil} {
		b.Run(op, func(b *testing.B) { race(b, do(op, args)) })
	}
}

// barePauses switches a tab's debugger on, and returns its pauses.
func barePauses(b *testing.B, tab Tab) <-chan debugger.PausedReply {
	pauses := make(chan debugger.PausedReply, 1)
	tab.On(func(event cdpclient.Event) {
		if event.Method == "Debugger.paused" {
			paused, _ := cdpclient.Params[debugger.PausedReply](event)
			pauses <- paused
		}
	})
	Must(tab.Debugger.Enable(b.Context(), nil))(b)
	return pauses
}

// bareStep is a step and the properties of the local scopes, in a tab that is stopped.
func bareStep(b *testing.B, tab Tab, pauses <-chan debugger.PausedReply) lap {
	return timed(func() {
		tab.Post("Debugger.stepOver", nil)
		for _, scope := range (<-pauses).CallFrames[0].ScopeChain {
			if scope.Type == "local" || scope.Type == "block" {
				Must(tab.Runtime.GetProperties(b.Context(), runtime.NewGetPropertiesArgs(*scope.Object.ObjectID).SetOwnProperties(true).SetGeneratePreview(true)))(b)
			}
		}
	})
}

// BenchmarkStep steps 22 frames deep. The bare calls run in a tab of their own.
func BenchmarkStep(b *testing.B) {
	const enter = `setTimeout(() => kit.cc.find('Canvas/Mgr').getComponent('Shop').count(21))`
	_, host := open(b, shape{nodes: 100})
	invoke(b, host, "break_at", ops.Args{"location": Load(b, "arena.ts").At(b, "count"), "once": true})
	invoke(b, host, "eval", ops.Args{"expr": enter})
	invoke(b, host, "wait_pause", nil)
	defer invoke(b, host, "eval", ops.Args{"expr": "kit.enough = true"})

	bare, _ := open(b, shape{nodes: 100})
	ctx, pauses := b.Context(), barePauses(b, bare)
	bare.Post("Runtime.evaluate", runtime.NewEvaluateArgs(`Object.defineProperty(kit, 'sum', {set() { delete kit.sum; debugger }, configurable: true});`+enter))
	<-pauses
	bare.Post("Debugger.stepOut", nil)
	<-pauses
	defer func() { Must(bare.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs("kit.enough = true")))(b) }()

	times := race(b, timed(func() { invoke(b, host, "debug_step", ops.Args{"kind": "over"}) }), bareStep(b, bare, pauses))
	b.ReportMetric(times[0]/times[1], "x-bare")
}

// BenchmarkFalseCondition times one frame's update calls on 1,000 instances, under the product's test and under V8's own.
func BenchmarkFalseCondition(b *testing.B) {
	for name, args := range map[string]ops.Args{"condition": {"sel": "Enemy.update", "if": "this.hp < 0"}, "instance": {"sel": "Canvas/Field/Cell[1000]:Enemy.update"}} {
		b.Run(name, func(b *testing.B) {
			tab, host := open(b, shape{nodes: 1001, enemies: 1001})
			s, ctx := host.Session(), b.Context()
			Eval(b, s, `kit.all = kit.cc.find('Canvas/Field').children.map((node) => node.getComponent('Enemy')), kit.all.pop().enabled = false, kit.cc.director.pause?.()`)
			frame := func(repeats int) time.Duration {
				took := Eval(b, s, `{ const n = `+strconv.Itoa(repeats)+`, start = performance.now();
					for (let i = 0; i < n; i++) for (const enemy of kit.all) enemy.update(0.016); (performance.now() - start) / n } ;`)
				return time.Duration(Must(strconv.ParseFloat(took, 64))(b) * float64(time.Millisecond))
			}
			times := race(b, func() time.Duration {
				invoke(b, host, "break_in", args)
				defer invoke(b, host, "clear_breakpoints", nil)
				frame(1) // a condition's first pass is at a pause
				return frame(100)
			}, func() time.Duration {
				Must(tab.Debugger.Enable(ctx, nil))(b)
				defer func() { Equal(b, "disabling", tab.Debugger.Disable(ctx), nil) }()
				method := Must(tab.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs("kit.all[0].update")))(b).Result
				Must(tab.Debugger.SetBreakpointOnFunctionCall(ctx, debugger.NewSetBreakpointOnFunctionCallArgs(*method.ObjectID).SetCondition("this.hp < 0")))(b)
				return frame(1)
			})
			b.ReportMetric(times[1]/times[0], "x-faster")
		})
	}
}
