package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/frontend/setup"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestSetupConfiguresOnlyWhatIsNamed(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	type report struct {
		OK bool `json:"ok"`
		fault.Error
		Items []setup.Item `json:"items"`
		Hint  string       `json:"hint"`
	}
	run := func(status int, args ...string) report {
		t.Helper()
		cmd := prepare(t, append([]string{"setup"}, args...)...)
		// No other variable, so that none leads to the real home.
		cmd.Dir, cmd.Env = project, []string{"HOME=" + home, "USERPROFILE=" + home}
		return prints[report](t, launch(t, cmd), status)
	}
	content := func(path string) string { return string(Must(os.ReadFile(path))(t)) }
	cursor := filepath.Join(home, ".cursor", "mcp.json")
	saveCursor := func(text string) {
		if os.MkdirAll(filepath.Dir(cursor), 0o755) != nil || os.WriteFile(cursor, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", cursor)
		}
	}

	empty := run(0)
	Equal(t, "items in an empty home", empty.Items != nil && len(empty.Items) == 0, true)
	misspelt := run(2, "--client", "cursr")
	Refused(t, &misspelt.Error, fault.Usage, "cursor")

	saveCursor("{}")
	found := run(0)
	Equal(t, "found", []any{found.OK, found.Items[0].Client, found.Items[0].Action}, []any{true, "cursor", setup.Add})
	Equal(t, "hint", strings.Contains(found.Hint, "--client"), true)
	Equal(t, "written by a dry run", run(0, "--client", "cursor", "--dry-run").Items[0].Written, false)
	Equal(t, "the file so far", content(cursor), "{}")

	added := run(0, "--client", "cursor").Items[0]
	Equal(t, "written", added.Written, true)
	Equal(t, "command", Must(filepath.EvalSymlinks(added.Command))(t), Must(filepath.EvalSymlinks(Binary(t)))(t))
	Equal(t, "second run", run(0, "--client", "cursor").Items[0].Action, setup.None)

	saveCursor("{\n  oops\n}")
	Equal(t, "a look at a broken file", run(0).Items[0].Action, setup.Refuse)
	mixed := run(1, "--client", "cursor", "--client", "claude-code")
	Refused(t, &mixed.Error, setup.BadConfig, cursor+":2:3: ")
	Equal(t, "the broken file", content(cursor), "{\n  oops\n}")
	Equal(t, "the other client", mixed.Items[1].Written, true)
	Equal(t, "the project's command", strings.Contains(content(filepath.Join(project, ".mcp.json")), `"command": "copse-debug"`), true)
}
