package ui

import (
	"regexp"
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/testkit"
)

func TestTheSourceAndItsMarksFollowAnEdit(t *testing.T) {
	const game = "window.pay = () => {\n  window.paid = true;\n};\nkit.scene('main', () => {});\n"
	site := testkit.StandIn.Serve(t, testkit.Script(game))
	host := connect(t, testkit.SharedChrome(t).Open(t, site.URL+"/").Options())
	term := open(t, host, 120, 30)
	marks := func(line string) {
		t.Helper()
		row := regexp.MustCompile(`● *` + line + ` +window.paid|` + line + ` *● +window.paid`)
		term.await("the mark at line "+line, func(screen, _ string) bool { return row.MatchString(screen) })
	}
	term.sees("Ready")
	term.runs("break_at game/index.js:2")
	marks("2")
	site.Put(testkit.Script("// One,\n// two,\n// three.\n" + game))
	do(t, host, "reload", ops.Args{})
	marks("5")
}
