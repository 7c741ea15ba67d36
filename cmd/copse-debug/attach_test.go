//go:build unix

package main_test

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// hold starts a shared attach until the test ends, and joins it.
func hold(t *testing.T, name string, flags ...string) *share.Client {
	t.Helper()
	succeeds(t, append([]string{"attach", "--name", name}, flags...)...)
	t.Cleanup(func() { succeeds(t, "detach", "--name", name) })
	return join(t, name, share.Greeting{})
}

func join(t *testing.T, name string, greeting share.Greeting) *share.Client {
	client := Must(share.Dial(Context(t), name, greeting))(t)
	t.Cleanup(client.Close)
	return client
}

func awaitEvent(t *testing.T, events <-chan ops.Event, kind string) {
	t.Helper()
	for event := range events {
		if event.Type == kind {
			return
		}
	}
	t.Fatalf("no %s event came", kind)
}

func socketOf(name string) string {
	return filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "copse-debug", name+".sock")
}

func TestSeparateCommandsShareOnePause(t *testing.T) {
	tab := Demo(t)
	fails(t, []string{"status"}, 3, fault.NoBrowser, "copse-debug attach")
	hold(t, share.DefaultName, tab.Flags()...)
	for path, want := range map[string]os.FileMode{socketOf("default"): 0o600, filepath.Dir(socketOf("default")): 0o700} {
		Equal(t, path, Must(os.Stat(path))(t).Mode().Perm(), want)
	}
	Equal(t, "break_in returns once it is set", succeeds(t, "break_in", buy).Breakpoint.Bound, true)
	Equal(t, "press", succeeds(t, "press", buyBtn).Paused.Frames[0].Line, 54)
	Equal(t, "a step", succeeds(t, "debug_step", "over").Paused.Frames[0].Line, 55)
	SameJSON(t, "a local", succeeds(t, "eval_frame", "0", "item.name").Value, `"Sword"`)
	Equal(t, "status", succeeds(t, "status").Paused.Seq, 2)
	fails(t, []string{"get", gold, "--name", "other"}, 3, fault.NoBrowser, `"other"`, "default")
	fails(t, []string{"find", "--name", "Mgr", "--attach-name", "other"}, 3, fault.NoBrowser, `"other"`)

	for typed, want := range map[string]string{"Canvas/Mg": "Canvas/Mgr:", "Canvas/Mgr:S": "Canvas/Mgr:Shop.", "Canvas/Mgr:Shop.bu": buy} {
		completed, _, _ := strings.Cut(string(Must(prepare(t, "__complete", "break_in", typed).Output())(t)), "\n")
		Equal(t, "completing "+typed, completed, want)
	}
	succeeds(t, "detach")
	runsFrames(t, tab)
	SameJSON(t, "the game carried on", succeeds(t, on(tab, "get", gold)...).Value, "70")
}

func TestTheGameResumesWhenTheLastFrontEndLeaves(t *testing.T) {
	tab := Demo(t)
	shell := hold(t, "a", tab.Flags()...)
	events := shell.Subscribe(Context(t))
	first, second := join(t, "a", share.Greeting{Role: ops.Role{Stays: true}}), join(t, "a", share.Greeting{Role: ops.Role{Stays: true}})
	succeeds(t, "break_in", buy, "--press", buyBtn, "--name", "a")
	first.Close()
	for join(t, "a", share.Greeting{}).Holder.Clients != 1 {
	}
	Equal(t, "still stopped", succeeds(t, "status", "--name", "a").Paused != nil, true)
	second.Close()
	awaitEvent(t, events, "resumed")
	runsFrames(t, tab)
}

func TestAKilledClientTakesItsBreakpointsFromTheSharedAttach(t *testing.T) {
	tab := Demo(t)
	shell := hold(t, share.DefaultName, tab.Flags()...)
	succeeds(t, "break_in", "Shop.onGift")
	targets := func() (all []string) {
		for _, b := range Must(ops.Do[bridge.List[debugger.Breakpoint]](Context(t), shell, "breakpoints", nil))(t).Items {
			all = append(all, b.Target)
		}
		return all
	}
	for name, kill := range map[string]func(){
		"an editor": func() { editorRuns(t, "killed", nil) },
		"a stream": func() {
			stream := start(t, "trace", buy, "--count", "9")
			stream.awaitNotice(t, "Shop.ts")
			Equal(t, "while it runs", len(targets()), 2)
			stream.signal(t, syscall.SIGKILL)
		},
	} {
		kill()
		eventually(t, func() bool { return len(targets()) == 1 })
		Equal(t, "after "+name, targets(), []string{"Shop.onGift"})
		runsFrames(t, tab)
	}
	Equal(t, "a purchase runs through", succeeds(t, "press", buyBtn).Paused == nil, true)
}

func TestAKilledHolderLetsTheGameGoAndIsReplaced(t *testing.T) {
	tab := Demo(t)
	holder := hold(t, "killed", tab.Flags()...)
	events := holder.Subscribe(Context(t))
	succeeds(t, "break_in", buy, "--press", buyBtn, "--name", "killed")
	Equal(t, "killing", syscall.Kill(holder.Holder.PID, syscall.SIGKILL), nil)
	awaitEvent(t, events, "closed")
	runsFrames(t, tab)
	Must(os.Stat(socketOf("killed")))(t)
	succeeds(t, on(tab, "attach", "--name", "killed")...)
	SameJSON(t, "gold", succeeds(t, "get", gold, "--name", "killed").Value, "70")
}

func TestTheHolderOutlivesItsTabButNotItsBrowser(t *testing.T) {
	chrome, site := OwnChrome(t), Demo(t).Match
	first, second := chrome.Open(t, "http://"+site+"?first"), chrome.Open(t, "http://"+site+"?second")
	holder := hold(t, "b", first.Flags()...)
	events := holder.Subscribe(Context(t))
	first.Post("Page.close", nil)
	awaitEvent(t, events, "closed")
	fails(t, []string{"get", gold, "--name", "b"}, 3, fault.NoTab, "closed")
	succeeds(t, on(second, "attach", "--name", "b")...)
	Equal(t, "the same process", join(t, "b", share.Greeting{}).Holder.PID, holder.Holder.PID)
	SameJSON(t, "gold", succeeds(t, "get", gold, "--name", "b").Value, "100")
	chrome.Close()
	for !holder.IsGone() {
		awaitEvent(t, events, "closed")
	}
	Refused(t, Err(share.Dial(Context(t), "b", share.Greeting{})), fault.NoBrowser)
}

func TestAHolderOfAnotherVersionIsReplacedWithItsBreakpoints(t *testing.T) {
	tab, other := Demo(t), filepath.Join(t.TempDir(), "other")
	// A byte after its end makes it another build.
	Equal(t, "copying", os.WriteFile(other, append(Must(os.ReadFile(Binary(t)))(t), 0), 0o700), nil)
	t.Cleanup(func() { succeeds(t, "detach", "--name", "old") })
	for _, args := range [][]string{on(tab, "attach"), {"break_in", buy, "--if", "price > 0"}} {
		Must(exec.CommandContext(Context(t), other, append(args, "--name", "old")...).Output())(t)
	}
	before := join(t, "old", share.Greeting{}).Holder
	Equal(t, "the breakpoint", succeeds(t, "press", buyBtn, "--name", "old").Paused.Frames[0].Fn, "Shop.buy")
	after := join(t, "old", share.Greeting{}).Holder
	Equal(t, "a new holder", after.PID != before.PID && after.Build != before.Build, true)
}

func TestASlowOrBrokenClientHoldsUpNoOther(t *testing.T) {
	const hello = "hello 0  {}\n"
	holder := hold(t, "c", Demo(t).Flags()...)
	for _, said := range []string{hello + "subscribe 0  \n" + strings.Repeat("invoke 1 snapshot {}\n", 300), "nonsense\n", hello + "nonsense\n", hello + "invoke 1 get {\"sel\":\n"} {
		conn := Must((&net.Dialer{}).DialContext(Context(t), "unix", socketOf("c")))(t)
		t.Cleanup(func() { _ = conn.Close() })
		Must(conn.Write([]byte(said)))(t)
	}
	Must(ops.Do[copse.Outcome](Context(t), holder, "eval", ops.Args{"expr": `for (let i = 0; i < 5000; i++) console.log('x'.repeat(500))`}))(t)
	SameJSON(t, "gold", succeeds(t, "get", gold, "--name", "c").Value, "100")

	waiting, cancel := context.WithCancel(Context(t))
	cancel()
	Equal(t, "a cancelled call", ops.FailureOf(holder.Invoke(waiting, "wait_pause", json.RawMessage(`{"timeout":0}`))).Reason, fault.Canceled)
}

func TestAFailedAttachLeavesNothingBehind(t *testing.T) {
	fails(t, []string{"attach", "--name", "none"}, 3, fault.NoBrowser, "--remote-debugging-port")
	fails(t, []string{"attach", "--name", "../x"}, 2, fault.Usage)
	fails(t, []string{"status", "--name", "none"}, 3, fault.NoBrowser)
}
