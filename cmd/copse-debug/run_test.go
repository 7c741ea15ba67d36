package main_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

const (
	buy    = "Canvas/Mgr:Shop.buy"
	gold   = "Canvas/Mgr:Shop.gold"
	buyBtn = "Canvas/BuyBtn"
)

// A result is one line of standard output, with the fields that the tests read.
type result struct {
	OK bool `json:"ok"`
	fault.Error
	copse.Broke
	Value json.RawMessage `json:"value"`
}

// A command is a run of the built binary.
type command struct {
	*exec.Cmd
	stdout, stderr *bufio.Reader
}

// vacantURL is the address of a server that has just left.
func vacantURL(t *testing.T) string {
	gone := Serve(t, nil, nil)
	gone.Close()
	return gone.URL
}

func prepare(t *testing.T, args ...string) *exec.Cmd {
	binary := Binary(t)
	cmd := exec.CommandContext(Context(t), binary, args...)
	cmd.Env = append(os.Environ(), "COPSE_BROWSER_URL="+vacantURL(t))
	return cmd
}

func start(t *testing.T, args ...string) command { return launch(t, prepare(t, args...)) }

func launch(t *testing.T, cmd *exec.Cmd) command {
	c := command{cmd, bufio.NewReader(Must(cmd.StdoutPipe())(t)), bufio.NewReader(Must(cmd.StderrPipe())(t))}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return c
}

// next waits for a line of standard output.
func (c command) next(t *testing.T) (r result) {
	t.Helper()
	line, err := c.stdout.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &r)
	}
	if err != nil {
		t.Fatalf("%q printed %q: %v", c.Args[1:], line, err)
	}
	return r
}

// awaitNotice waits for a line of standard error that holds text.
func (c command) awaitNotice(t *testing.T, text string) string {
	t.Helper()
	for {
		line, err := c.stderr.ReadString('\n')
		if strings.Contains(line, text) {
			return line
		}
		if err != nil {
			t.Fatalf("%q never said %q, and printed %s", c.Args[1:], text, Must(io.ReadAll(c.stdout))(t))
		}
	}
}

// exits checks that the command prints nothing more, and ends with the status.
func (c command) exits(t *testing.T, status int) {
	t.Helper()
	rest, notices := Must(io.ReadAll(c.stdout))(t), Must(io.ReadAll(c.stderr))(t)
	_ = c.Wait() // the status says it all
	if got := c.ProcessState.ExitCode(); got != status || len(bytes.TrimSpace(rest)) > 0 {
		t.Errorf("%q ended with %d, want %d\nfurther output: %s\nnotices: %s", c.Args[1:], got, status, rest, notices)
	}
}

// succeeds runs a command that prints one result.
func succeeds(t *testing.T, args ...string) result {
	t.Helper()
	c := start(t, args...)
	r := c.next(t)
	c.exits(t, 0)
	if !r.OK {
		t.Fatalf("%q: %s", args, r.Message)
	}
	return r
}

// fails runs a command, and checks its status, reason, and message or suggestions.
func fails(t *testing.T, args []string, status int, reason fault.Reason, mentions ...string) result {
	t.Helper()
	c := start(t, args...)
	r := c.next(t)
	c.exits(t, status)
	Equal(t, "ok", r.OK, false)
	Refused(t, &r.Error, reason, mentions...)
	return r
}

// on adds the flags that attach to the tab.
func on(tab Tab, args ...string) []string { return append(args, tab.Flags()...) }

// runsFrames checks that the tab is open and its game is not stopped.
func runsFrames(t *testing.T, tab Tab) {
	t.Helper()
	frame := map[string]any{"expression": "new Promise(requestAnimationFrame)", "awaitPromise": true}
	if err := tab.Call(Context(t), "Runtime.evaluate", frame, nil); err != nil {
		t.Fatalf("the game does not run: %v", err)
	}
}
