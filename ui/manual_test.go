package ui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

var update = flag.Bool("update", false, "rewrite the keys in docs/tui.md")

func TestTheManualHasTheKeyTable(t *testing.T) {
	const manual, start, end = "../docs/tui.md", "<!-- go test ./ui -run Manual -update -->\n", "<!-- end -->"
	table := "| | keys | action |\n|---|---|---|\n"
	for _, group := range newView(model.New(t.Context(), nil, nil)).keyGroups {
		heading := group.name
		for _, b := range group.bindings {
			if b.help != "" {
				table += fmt.Sprintf("| %s | `%s` | %s |\n", heading, strings.ReplaceAll(b.keys, " ", "` `"), b.help)
				heading = ""
			}
		}
	}
	before, rest, _ := strings.Cut(string(testkit.Must(os.ReadFile(manual))(t)), start)
	written, after, _ := strings.Cut(rest, end)
	if *update {
		testkit.Equal(t, "writing", os.WriteFile(manual, []byte(before+start+table+end+after), 0o644), nil)
		return
	}
	testkit.Equal(t, "the keys in docs/tui.md (-update rewrites them)", written, table)
}
