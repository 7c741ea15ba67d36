package main_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestDAPBreakpointsStayOnTheirCodeThroughEdits(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "assets", "game", "index.js")
	const game = "window.count = () => {\n  let n = 0;\n  n = 1;\n  n = 2;\n  n = 3;\n  n = 4;\n  n = 5;\n  n = 6;\n  n = 7;\n  return n;\n};\nkit.scene('main', () => {});\n"
	Equal(t, "making the project", os.MkdirAll(filepath.Dir(path), 0o700), nil)
	Equal(t, "writing the game", os.WriteFile(path, []byte(game), 0o600), nil)
	site := StandIn.Serve(t, nil)
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		text, err := os.ReadFile(filepath.Join(root, r.URL.Path))
		if err == nil {
			_, _ = w.Write(text)
		}
		return err != nil
	})
	editorRuns(t, "edits", struct {
		copse.Options
		Root string `json:"root"`
	}{SharedChrome(t).Open(t, site.URL+"/").Options(), root})
}
