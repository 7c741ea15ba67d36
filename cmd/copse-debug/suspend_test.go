//go:build unix

package main_test

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// asJob gives a command a process group of its own, as a shell does.
func asJob(cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// suspend returns when the shell would see the job stop.
func (c command) suspend(t *testing.T, signal syscall.Signal) {
	t.Helper()
	c.signal(t, signal)
	var status syscall.WaitStatus
	Must(syscall.Wait4(c.Process.Pid, &status, syscall.WUNTRACED, nil))(t)
	Equal(t, "it has ended", status.Exited() || status.Signaled(), false)
}

const (
	buyInPage = `{ const shop = cc.director.getScene().getChildByName("Canvas").getChildByName("Mgr").getComponent("Shop"); shop.buy(%d); shop.gold }`
	// startChildren starts the kinds of target that wait for a debugger.
	startChildren = `Promise.all([
		new Promise((done) => new Worker(URL.createObjectURL(new Blob(["postMessage(1)"]))).onmessage = done),
		new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { onload, src: "//localhost:" + location.port + "/none" }))),
	]).then(() => "started")`
)

func TestASuspendedTraceLetsTheGameRun(t *testing.T) {
	tab := Demo(t)
	c := launch(t, asJob(prepare(t, on(tab, "trace", buy)...)))
	c.awaitNotice(t, "Shop.ts")
	left := 100
	spend := func(price int) {
		left -= price
		Equal(t, "the gold", inPage(t, tab, fmt.Sprintf(buyInPage, price)), fmt.Sprint(left))
	}
	for _, signal := range []syscall.Signal{syscall.SIGTSTP, syscall.SIGTTIN} {
		c.suspend(t, signal)
		spend(1)
		Equal(t, "a worker and a frame", inPage(t, tab, startChildren), "started")
		runsFrames(t, tab)

		c.signal(t, syscall.SIGCONT)
		c.awaitNotice(t, "were not seen")
		spend(17)
		line := Must(c.stdout.ReadString('\n'))(t)
		Equal(t, line+" is the call after the suspension", strings.Contains(line, "17"), true)
	}
	c.signal(t, syscall.SIGINT)
	c.exits(t, 0)
}

func TestAServerSuspendedAtAStopLetsTheGameRun(t *testing.T) {
	tab := Demo(t)
	cmd := asJob(prepare(t, on(tab, "mcp")...))
	s := &mcpServer{stdin: Must(cmd.StdinPipe())(t), command: launch(t, cmd)}
	s.request(t, "initialize", ops.Args{"protocolVersion": "2025-06-18"})
	s.reply(t)
	stopsAtPress := func() {
		reply := s.use(t, "press", ops.Args{"ref": buyBtn})
		Equal(t, reply+" is a stop", strings.Contains(reply, "paused"), true)
	}
	s.use(t, "break_in", ops.Args{"sel": buy})
	stopsAtPress()
	s.suspend(t, syscall.SIGTSTP)
	runsFrames(t, tab)
	Equal(t, "the gold", inPage(t, tab, "debugger;"+fmt.Sprintf(buyInPage, 1)), "69")
	Equal(t, "a worker and a frame", inPage(t, tab, startChildren), "started")

	s.signal(t, syscall.SIGCONT)
	s.awaitNotice(t, "were not seen")
	stopsAtPress()
	s.endBy(t, bySignal(syscall.SIGTERM))
}
