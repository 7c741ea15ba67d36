package debugger_test

import (
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestEveryFunctionShapeInEveryBuild(t *testing.T) {
	t.Parallel()
	onBuilds(t, "shapes.ts", func(t *testing.T, g *game) {
		for _, member := range []string{
			"method", "inherited", "arrow", "asyncArrow", "bound", "proxied", "load", "noAwait", "noThis",
			"decorated", "decoratedAsync", "defaults", "loop", "cart.add",
		} {
			t.Run(member, func(t *testing.T) {
				g := g.in(t)
				defer g.reset()
				set := g.set(debugger.KindCall, "Canvas/A:Shapes."+member, debugger.Options{If: "amount === 7"})
				Equal(t, "where it is bound", set.String(), g.At(t, member))
				g.running(g.call("Canvas/B:Shapes."+member, 7), "it was another instance")
				g.running(g.call("Canvas/A:Shapes."+member, 3), "the condition was false")
				pause := g.stoppedAt(g.call("Canvas/A:Shapes."+member, 7), member)
				Equal(t, "the parameter", local(pause, "amount"), "7")
				Equal(t, "an expression", g.eval(0, "[1].map((t) => t + amount)[0]"), "8")
				if member != "cart.add" && member != "noThis" {
					Equal(t, "the frame", pause.Frames[0].Node, "Canvas/A")
					Equal(t, "its name", pause.Frames[0].Fn, "Shapes."+strings.Replace(member, "proxied", "behindProxy", 1))
					Equal(t, "this", g.eval(0, "this.node.name"), `"A"`)
				}
				g.resume()
				g.running(g.call("Canvas/B:Shapes.method", 1), "one call stops once")
				Equal(t, "hits", g.Debugger.List()[0].Hits, 1)

				g.reset()
				g.set(debugger.KindCall, "Shapes."+member)
				g.stoppedAt(g.call("Canvas/B:Shapes."+member, 1), member)
			})
		}
		t.Run("static", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			g.set(debugger.KindCall, "Shapes.create", debugger.Options{If: "amount === 7"})
			g.running(g.call("Shapes.create", 3), "the condition was false")
			Equal(t, "the parameter", local(g.stoppedAt(g.call("Shapes.create", 7), "create"), "amount"), "7")
		})
		t.Run("accessor", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			g.set(debugger.KindCall, "Canvas/A:Shapes.level")
			Equal(t, "get is no call of the game's", Get(t, g.Session, "Canvas/A:Shapes.level"), "5")
			g.running(g.run(`cc.director.getScene().children[0].children[2]._components[1].level++`), "it was another instance")
			g.stoppedAt(g.run(`cc.director.getScene().children[0].children[1]._components[1].level++`), "getter")
			g.resume()
			Equal(t, "the parameter", local(g.stoppedAt(g.next(), "setter"), "amount"), "6")
		})
		t.Run("an arrow without this", func(t *testing.T) {
			g := g.in(t)
			defer g.reset()
			spec := debugger.Spec{Kind: debugger.KindCall, Target: "Canvas/A:Shapes.lonely"}
			if _, err := g.Debugger.Set(g.ctx, spec); err != nil {
				Refused(t, err, fault.Unsupported, "never mentions this", "--all-instances")
				spec.AllInstances = true
				Must(g.Debugger.Set(g.ctx, spec))(t)
			} else {
				g.running(g.call("Canvas/B:Shapes.lonely", 7), "it was another instance") // in ES5 it is a function with a this
			}
			g.stoppedAt(g.call("Canvas/A:Shapes.lonely", 7), "lonely")
		})
	})
}
