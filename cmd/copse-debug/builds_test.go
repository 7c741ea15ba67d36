package main_test

import (
	"os"
	"path"
	"strings"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// shopAnswers are expressions and their values at @pay, on the first press.
var shopAnswers = [][2]string{
	{"TAX", "3"}, {"Kind.Sword", "1"}, {"priceOf(1)", "50"}, {"Wallet.shared.gold", "100"},
	{"config.currency", `"gold"`}, {"this.#sales", "0"}, {"total as number", "13"},
}

func TestEveryFrontEndOnADevelopersBuild(t *testing.T) {
	project, toolchains := LoadProject(t, "shop"), strings.Fields(os.Getenv("COPSE_TOOLCHAINS"))
	project.Head = PixiGlobal
	if len(toolchains) == 0 {
		toolchains = []string{"vite-dev", "webpack-prod"}
	}
	for _, toolchain := range toolchains {
		t.Run(toolchain, func(t *testing.T) {
			served := project.Serve(t, toolchain)
			succeeds(t, on(SharedChrome(t).Open(t, served.URL), "attach")...)
			t.Cleanup(func() { succeeds(t, "detach") })
			run := func(name string, test func(*testing.T)) {
				succeeds(t, "node", "Shop")
				t.Run(name, test)
				succeeds(t, "clear_breakpoints")
				succeeds(t, "reload")
			}
			run("shell", func(t *testing.T) { shopInTheShell(t, project, Minifies(toolchain)) })
			run("editor", func(t *testing.T) {
				editorRuns(t, "shop", map[string]any{"root": served.Folder, "answers": shopAnswers, "minifies": Minifies(toolchain)})
			})
			run("terminal UI", func(t *testing.T) { shopInTheTUI(t, project, Minifies(toolchain)) })
		})
	}
}

func shopInTheShell(t *testing.T, project Project, minifies bool) {
	main, show := project.File("src/main.ts"), project.File("src/show.ts")
	goOn := func() string {
		succeeds(t, "debug_step", "resume")
		return prose(t, "wait_pause")
	}
	Equal(t, "before a press", prose(t, "get", "Wallet.shared.gold"), "100\n")
	succeeds(t, "break_in", "priceOf")
	succeeds(t, "break_in", "Wallet.pay")
	succeeds(t, "break_at", main.At(t, "pay"))
	// A minifier inlines priceOf, so its stop is known by its line.
	matches(t, prose(t, "press", "Shop"), "^stopped in .* at src/prices.ts", "→.*return kind ===")
	matches(t, goOn(), "^stopped in Shop.buy at "+main.At(t, "pay"), "→.*// @pay")
	for _, answer := range shopAnswers {
		Equal(t, answer[0], prose(t, "eval_frame", "0", answer[0]), answer[1]+"\n")
	}
	matches(t, goOn(), "^stopped in Wallet.pay at src/prices.ts")
	succeeds(t, "debug_step", "resume")

	succeeds(t, "break_at", show.At(t, "second"))
	succeeds(t, "break_at", show.At(t, "after"))
	Equal(t, "a note on a dropped line", strings.Contains(prose(t, "break_at", show.At(t, "dropped")), "in this build"), minifies)
	matches(t, prose(t, "eval", "show(1, () => {})"), "→.*// @second")
	matches(t, goOn(), "→.*// @after")
}

func shopInTheTUI(t *testing.T, project Project, minifies bool) {
	main, show := project.File("src/main.ts"), project.File("src/show.ts")
	term := startTmux(t, "240", "60", Binary(t), "ui")
	runs := func(line, answer string) {
		t.Helper()
		term.do("send-keys", "-l", ":"+line)
		term.do("send-keys", "Enter")
		term.sees(answer)
	}
	term.sees("RUNNING")
	runs("break_in priceOf", "call priceOf")
	runs("break_in Wallet.pay", "call Wallet.pay")
	runs("break_at "+main.At(t, "pay"), "at "+main.At(t, "pay"))
	runs("press Shop", "prices.ts:7 (breakpoint")
	term.do("send-keys", "c")
	term.sees(path.Base(main.At(t, "pay")) + " (breakpoint")
	for _, answer := range shopAnswers {
		term.do("send-keys", "-l", "w"+answer[0])
		term.do("send-keys", "Enter")
		term.sees(answer[0] + " = " + answer[1])
	}
	term.do("send-keys", "c")
	term.sees("0 Wallet.pay")
	term.do("send-keys", "c")
	term.sees("RUNNING")

	for _, marker := range []string{"second", "after", "dropped"} {
		runs("break_at "+show.At(t, marker), " "+path.Base(show.At(t, marker)))
	}
	if minifies {
		term.sees(" " + path.Base(show.At(t, "dropped")) + " line ")
	}
	runs("eval show(1, () => {})", path.Base(show.At(t, "second"))+" (breakpoint")
	term.do("send-keys", "c")
	term.sees(path.Base(show.At(t, "after")) + " (breakpoint")
}
