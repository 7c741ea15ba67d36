package debugger_test

import (
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestDevServer(t *testing.T) {
	project := LoadProject(t, "devserver")
	served := project.Serve(t, "vite-dev")
	tab := SharedChrome(t).Open(t, served.URL)
	tab.Await(t, "window.game")
	g := &game{Session: tab.Connect(t), t: t, ctx: Context(t)}
	b := project.File("src/b/index.ts")

	t.Run("sources are relative to their maps", func(t *testing.T) {
		g := g.in(t)
		g.Fixture = b
		for _, target := range []string{b.At(t, "double"), served.Folder + "/" + b.At(t, "double")} {
			g.set(line, target)
			g.running(g.run("game.add(1)"), "the breakpoint is in the other index.ts")
			g.stoppedAt(g.run("game.double(1)"), "double")
			g.reset()
		}
	})
}
