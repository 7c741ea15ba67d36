package main_test

import (
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// onTerminal is what a command prints for a person.
func onTerminal(t *testing.T, cmd *exec.Cmd) (string, error) {
	terminal := Must(pty.StartWithSize(cmd, &pty.Winsize{Cols: 160, Rows: 50}))(t)
	screen, _ := io.ReadAll(terminal) // a terminal ends with an error when its program does
	_ = terminal.Close()
	return strings.ReplaceAll(string(screen), "\r\n", "\n"), cmd.Wait()
}

func prose(t *testing.T, args ...string) string {
	t.Helper()
	text, err := onTerminal(t, prepare(t, args...))
	if err != nil {
		t.Fatalf("%q ended with %v:\n%s", args, err, text)
	}
	return text
}

func matches(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %s in:\n%s", pattern, text)
		}
	}
}

func TestAStopInTheShellIsShortAndShowsItsCode(t *testing.T) {
	const deep = `(function(){var System={register(i,d,f){f().execute()}};System.register("chunks:///_virtual/Well.ts",[],function(){return{execute:function(){` +
		"window.down=function down(n){if(!n)window.low=n;else down(n-1);return n}}}})})();"
	low := fmt.Sprint("game/index.js:1:", strings.Index(deep, "window.low")+1)
	site := StandIn.Serve(t, Script(deep+strings.Repeat("window.filler=function(a){return a+1};", 200)+"kit.scene('main',()=>{})"))
	succeeds(t, on(SharedChrome(t).Open(t, site.URL+"/"), "attach")...)
	t.Cleanup(func() { succeeds(t, "detach") })
	succeeds(t, "break_at", low, "--eval", "[undefined, new Set([NaN])]")
	stop := prose(t, "eval", "down(30)")
	matches(t, stop, `^stopped in down at Well.ts \(assets/`+low+`\) `, `(?m)^→ +1:\d+ +if .*window.low`, `#9 +down +Well.ts \(assets/game/index.js:1:\d+\)\n +… \d+ more frames`,
		regexp.QuoteMeta("= [undefined,Set(1) {NaN}]"))
	Equal(t, "the frames that stack lists", strings.Count(prose(t, "stack"), " down "), 31)
}
