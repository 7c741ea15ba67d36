package main_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/internal/testkit"
)

// tmux is a server of the test's own, with one window.
type tmux struct {
	t      *testing.T
	socket string
}

// startTmux runs a command in a window of this size, until the test ends.
func startTmux(t *testing.T, width, height string, command ...string) tmux {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	t.Setenv("COPSE_STATE_DIR", t.TempDir())
	t.Setenv("COPSE_BROWSER_URL", vacantURL(t))
	term := tmux{t, filepath.Join(t.TempDir(), "s")}
	term.do(append([]string{"new-session", "-d", "-x", width, "-y", height}, command...)...)
	t.Cleanup(func() { term.do("kill-server") })
	return term
}

func (term tmux) do(args ...string) string {
	term.t.Helper()
	output, err := exec.CommandContext(testkit.Context(term.t), "tmux", append([]string{"-u", "-f", "/dev/null", "-S", term.socket}, args...)...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %v: %v: %s", args, err, output)
	}
	return string(output)
}

// sees asks again and again, since tmux tells nobody of a change. Each question takes a process, which paces it.
func (term tmux) sees(text string) {
	term.t.Helper()
	for deadline := time.Now().Add(testkit.Patience / 4); ; {
		if screen := term.do("capture-pane", "-p"); strings.Contains(screen, text) {
			return
		} else if time.Now().After(deadline) {
			term.t.Fatalf("the screen never showed %q:\n%s", text, screen)
		}
	}
}

func TestTheTUIQuitsCleanlyFromAFloodInTmux(t *testing.T) {
	tab := testkit.Demo(t)
	const shell = `before=$(stty -g); "$@"; status=$?; [ "$before" = "$(stty -g)" ] && echo "restored, status $status"; read -r _`
	term := startTmux(t, "80", "24", append([]string{"sh", "-c", shell, "sh", testkit.Binary(t), "ui"}, tab.Flags()...)...)
	term.sees("SaleBtn")
	term.do("send-keys", "/", "SaleBtn", "Enter")
	term.sees("b break on press")
	term.do("send-keys", "b", "p")
	term.sees("Shop.ts:42 (breakpoint #1)")
	term.do("send-keys", "F10")
	term.sees("Shop.ts:43 (step)")
	term.do("send-keys", "c")
	term.sees("RUNNING")

	const flood = `window.lines = 0; void setInterval(() => { for (let i = 0; i < 100; i++) console.log('flood', String(lines++).length, 'digits') }, 10)`
	term.do("send-keys", "=", flood, "Enter")
	term.sees("flood 5 digits")
	term.do("send-keys", "p")
	term.sees("STOPPED")
	start := time.Now()
	term.do("send-keys", "q")
	term.sees("restored, status 0")
	t.Logf("quitting took %v", time.Since(start))
	if took := time.Since(start); took > 3*time.Second {
		t.Errorf("quitting took %v", took)
	}
	testkit.Equal(t, "the alternate screen, the mouse and the cursor", term.do("display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag}"), "0 0 1\n")
	tab.Await(t, "(window.linesAtExit ??= lines) < lines")
}
