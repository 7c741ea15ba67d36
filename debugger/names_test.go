package debugger_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestWhatTheSourceSaysCanBeEvaluated(t *testing.T) {
	t.Parallel()
	project := LoadProject(t, "names")
	OnToolchains(t, func(t *testing.T, toolchain string) {
		g := openBuilt(t, project, toolchain)
		g.Fixture = project.File("src/main.ts")
		stopAt := func(marker, code string, options ...debugger.Options) *debugger.Pause {
			g.reset()
			g.set(line, g.At(t, marker), options...)
			return g.run(code)
		}
		evaluates := func(pause *debugger.Pause, cases map[string]string) {
			t.Helper()
			for expression, want := range cases {
				if got, err := pause.Stack().Eval(g.ctx, 0, expression); err != nil || got.Preview != want {
					t.Errorf("%s is %s (%v), want %s", expression, got.Preview, err, want)
				}
			}
		}

		pause := stopAt("pay", "game.buy()", debugger.Options{If: "(total as number) === priceOf(Kind.Potion) + TAX && this.#sales! === 0 && rules.LIMIT > BONUS"})
		Equal(t, "the condition's error", pause.ConditionError, "")
		evaluates(pause, map[string]string{
			"TAX": "3", "DOUBLE_TAX": "6", "BONUS": "4", "visits": "3", "Kind.Sword": "1", "Kind[kind]": `"Potion"`, "Mood.Busy": `"busy"`,
			"priceOf(1)": "50", "Wallet.shared.gold": "100", "config.currency": `"gold"`, "rules.LIMIT": "9", "rules.history.length": "0", "ledger.length": "0",
			"this.#sales": "0", "this.#stock.left": "5", "this?.#stock?.left": "5", "[this][0].#double(2)": "4", "Shop.#count": "7",
			"total as number": "13", "note!.length": "5", "<number>total": "13", "({ total } satisfies Receipt<number>).total": "13",
			"new Set<number>([total]).size": "1", "[1].map((t: number, e?: number): number => t + TAX + total)[0]": "17", "total < 20 ? TAX : kind": "3",
		})
		closure := map[string]string{}
		for _, v := range Must(pause.Stack().Closure(g.ctx, 0))(t) {
			closure[v.Name] = v.Preview
		}
		Equal(t, "the closure", strings.Join(slices.Sorted(maps.Keys(closure)), " "), "BONUS DOUBLE_TAX Kind Mood Shop TAX Wallet config ledger open priceOf rules visits")
		Equal(t, "imports in it", closure["TAX"]+" "+closure["visits"], "3 3")
		Equal(t, "an assignment", Must(pause.Stack().Set(g.ctx, 0, "this.#sales", "TAX + 1"))(t).Preview, "4")

		g.reset()
		Equal(t, "what the game made of it", string(Must(g.Eval(g.ctx, "said[4]"))(t).Value.Value), "6")
		evaluates(stopAt("arrow", "game.buy()"), map[string]string{"this.#sales + each": "7", "this.mood === Mood.Calm": "true"})
		evaluates(stopAt("swap", "shop.swap(1, 2, 3, 4)"), map[string]string{"e": "1", "t": "2", "hidden": "4", "Wallet.shared.gold": "74", "ledger.length": "2", "visits": "6"})

		pause = stopAt("plain", "shop.plain(1, 2)")
		for _, name := range []string{"e", "t", "n", "r", "i", "o"} {
			Refused(t, Err(pause.Stack().Eval(g.ctx, 0, name)), fault.Threw, name+" is not defined")
		}
		evaluates(pause, map[string]string{"(globalThis.t = 8, t)": "8", "(globalThis.e = 9, e)": "9"})

		g.Fixture = project.File("src/prices.ts")
		evaluates(stopAt("open", "game.buy()"), map[string]string{"opened": "6", "TAX": "3", "Kind.Sword": "1", "priceOf(Kind.Potion)": "10", "Wallet.shared.gold": "74"})
	})
}
