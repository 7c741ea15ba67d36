//go:build unix

package main_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestRunOnASharedAttachTakesItsOwnEnvironmentAndShowsNoCredential(t *testing.T) {
	site := Serve(t, nil, Files{"index.html": `<label>Word <input></label>`})
	tokens := make(chan string, 2)
	site.SetGate(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Has("token") {
			tokens <- r.URL.Query().Get("token")
		}
		return true
	})
	hold(t, "leaks", SharedChrome(t).Open(t, site.URL+"/").Flags()...)
	steps := saved(t, strings.ReplaceAll(`{"continueOnFail":true,"steps":[
		{"op":"browser_navigate","url":"SITE/?token=${GAME_TOKEN}","env":["GAME_TOKEN"]},
		{"op":"browser_navigate","url":"SITE/?token=Qx-written","expect":{"url":"SITE/other?token=Qx-written"}},
		{"op":"browser_act","action":"fill","name":"Nothing","textEnv":"GAME_WORD","timeout":50}]}`, "SITE", site.URL))
	junit := filepath.Join(t.TempDir(), "junit.xml")
	cmd := prepare(t, "run", steps, "--junit", junit, "--name", "leaks")
	cmd.Env = append(cmd.Env, "GAME_TOKEN=Qx1", "GAME_WORD=Qx-word")
	output, _ := cmd.CombinedOutput() // two steps are meant to fail
	if cmd.ProcessState.ExitCode() != 1 || len(tokens) != 2 {
		t.Fatalf("after %d requests it printed %s", len(tokens), output)
	}
	Equal(t, "the tokens that the server got", []string{<-tokens, <-tokens}, []string{"Qx1", "Qx-written"})

	dump := Must(prepare(t, "dump_script", "--attach-name", "leaks").Output())(t)
	for what, text := range map[string][]byte{"the result": output, "the report": Must(os.ReadFile(junit))(t), "the dump": dump} {
		if strings.Contains(string(text), "Qx") || !strings.Contains(string(text), "token=***") {
			t.Errorf("%s is %s", what, text)
		}
	}
}
