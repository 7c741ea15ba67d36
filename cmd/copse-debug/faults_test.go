//go:build unix

package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// An mcpServer is the binary as a front end that stays, and so can plant one thing after another.
type mcpServer struct {
	command
	stdin  io.Writer
	output io.Closer
	lastID int
}

func startMCPServer(t *testing.T, flags ...string) *mcpServer {
	cmd := prepare(t, append([]string{"mcp"}, flags...)...)
	stdin, stdout := Must(cmd.StdinPipe())(t), Must(cmd.StdoutPipe())(t)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s := &mcpServer{command: command{Cmd: cmd, stdout: bufio.NewReader(stdout)}, stdin: stdin, output: stdout}
	s.request(t, "initialize", ops.Args{"protocolVersion": "2025-06-18", "capabilities": ops.Args{}, "clientInfo": ops.Args{"name": "test", "version": "1"}})
	s.reply(t)
	Must(fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))(t)
	return s
}

func (s *mcpServer) request(t *testing.T, method string, params ops.Args) {
	s.lastID++
	Must(fmt.Fprintf(s.stdin, "%s\n", ops.Args{"jsonrpc": "2.0", "id": s.lastID, "method": method, "params": params}.JSON()))(t)
}

func (s *mcpServer) reply(t *testing.T) string {
	for {
		line := Must(s.stdout.ReadBytes('\n'))(t)
		var reply struct{ ID int }
		if json.Unmarshal(line, &reply) == nil && reply.ID == s.lastID {
			return string(line)
		}
	}
}

func (s *mcpServer) use(t *testing.T, tool string, args ops.Args) string {
	t.Helper()
	s.request(t, "tools/call", ops.Args{"name": tool, "arguments": args})
	reply := s.reply(t)
	if !strings.Contains(reply, `\"ok\":true`) {
		t.Fatalf("%s: %s", tool, reply)
	}
	return reply
}

type ending func(*testing.T, *mcpServer)

func bySignal(signal os.Signal) ending {
	return func(t *testing.T, s *mcpServer) { s.signal(t, signal) }
}

var endings = map[string]ending{
	"SIGKILL": bySignal(syscall.SIGKILL),
	"SIGINT":  bySignal(syscall.SIGINT),
	"SIGTERM": bySignal(syscall.SIGTERM),
	"closed pipe": func(t *testing.T, s *mcpServer) {
		Equal(t, "closing", s.output.Close(), nil)
		s.request(t, "ping", ops.Args{})
	},
}

func (s *mcpServer) endBy(t *testing.T, end ending) {
	t.Helper()
	began := time.Now()
	end(t, s)
	_ = s.Wait() // the status depends on the ending
	if took := time.Since(began); took > 20*time.Second {
		t.Fatalf("it took %v to leave", took)
	}
}

// inPage evaluates an expression over the test's own connection, which plants nothing.
func inPage(t *testing.T, tab Tab, expression string) string {
	t.Helper()
	args := runtime.NewEvaluateArgs(expression).SetAwaitPromise(true)
	return cdpclient.Describe(Must(tab.FrameContext(tab.TargetID).Evaluate(Context(t), args))(t))
}

func eventually(t *testing.T, holds func() bool) bool {
	for due := time.Now().Add(40 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(due) || t.Failed() {
			return false
		}
	}
	return true
}

// rememberProperties defines altered(), which names the properties that have come, gone or been replaced since.
const rememberProperties = `{
	window.shop = cc.director.getScene().getChildByName("Canvas").getChildByName("Mgr").getComponent("Shop");
	const owners = [window, Math, cc, cc.director, cc.director._nodeActivator, shop, Object.getPrototypeOf(shop)];
	const code = (owner, key) => { const d = Object.getOwnPropertyDescriptor(owner, key); return d && (d.get ?? (typeof d.value === "function" ? d.value : "data")) };
	window.altered = () => owners.flatMap((owner, i) => [...new Set([...before[i].keys(), ...Object.getOwnPropertyNames(owner)])]
		.filter((key) => code(owner, key) !== before[i].get(key))).join(" ");
	const before = owners.map((owner) => new Map(Object.getOwnPropertyNames(owner).map((key) => [key, code(owner, key)])));
}`

func awaitUnaltered(t *testing.T, tab Tab) {
	t.Helper()
	if !eventually(t, func() bool { return inPage(t, tab, "altered()") == "" }) {
		t.Errorf("left in the page: %s", inPage(t, tab, "altered()"))
	}
}

func TestEveryEndingLeavesTheUsersGameAsItWas(t *testing.T) {
	for name, end := range endings {
		for _, state := range []string{"running", "stopped", "mid-step"} {
			t.Run(name+" while "+state, func(t *testing.T) {
				t.Parallel()
				tab := Demo(t)
				succeeds(t, on(tab, "get", gold)...)
				hold, holding, release := holdAtStop(t, tab)
				if state == "mid-step" {
					inPage(t, tab, `{ const shop = cc.js.getClassByName("Shop").prototype, find = shop.findItem;
						shop.findItem = function (name) { shop.findItem.held ??= [`+hold+`]; return find.call(this, name) } }`)
				}
				inPage(t, tab, rememberProperties)

				server := startMCPServer(t, tab.Flags()...)
				server.use(t, "patch", ops.Args{"sel": "Math.random", "replace": "() => 0.5"})
				server.use(t, "patch", ops.Args{"sel": "Canvas/Mgr:Shop.onGift", "replace": "() => {}"})
				server.use(t, "trace", ops.Args{"sel": "Shop.refresh"})
				server.use(t, "break_on_change", ops.Args{"sel": gold})
				server.use(t, "break_in", ops.Args{"sel": buy})
				for _, planted := range []string{"random", "onGift", "gold", "__copse_"} {
					Equal(t, planted+" is planted", strings.Contains(inPage(t, tab, "altered()"), planted), true)
				}
				spent := 0
				if state != "running" {
					spent = 30
					Equal(t, "the press stops", strings.Contains(server.use(t, "press", ops.Args{"ref": buyBtn}), "Shop.buy"), true)
				}
				if state == "mid-step" {
					server.request(t, "tools/call", ops.Args{"name": "debug_step", "arguments": ops.Args{"kind": "over"}})
					select {
					case <-holding:
					case <-Context(t).Done():
						t.Fatal("the step never began")
					}
				}

				server.endBy(t, end)
				release()
				runsFrames(t, tab)
				Equal(t, "gold, after one more purchase that nothing stops", inPage(t, tab, "shop.onBuy(), shop.gold"), strconv.Itoa(70-spent))
				awaitUnaltered(t, tab)
			})
		}
	}
}

func TestAStreamEndsWithItsPipe(t *testing.T) {
	tab := Demo(t)
	cmd := prepare(t, on(tab, "trace", buy)...)
	stdout := Must(cmd.StdoutPipe())(t)
	c := command{Cmd: cmd, stderr: bufio.NewReader(Must(cmd.StderrPipe())(t))}
	Equal(t, "starting", cmd.Start(), nil)
	c.awaitNotice(t, "Shop.ts")
	Equal(t, "closing", stdout.Close(), nil)
	play(tab, "shop.onBuy()")
	Equal(t, "its end", c.Wait(), nil)
	runsFrames(t, tab)
	SameJSON(t, "gold", succeeds(t, on(tab, "get", gold)...).Value, "70")
}

func TestAHolderThatIsToldToEndLetsTheGameGo(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			tab, name := Demo(t), signal.String()
			succeeds(t, on(tab, "get", gold)...)
			inPage(t, tab, rememberProperties)
			holder := hold(t, name, tab.Flags()...)
			succeeds(t, "patch", "Math.random", "--replace", "() => 0.5", "--name", name)
			Equal(t, "it stopped", succeeds(t, "break_in", buy, "--press", buyBtn, "--name", name).Paused != nil, true)
			Equal(t, "signalling", syscall.Kill(holder.Holder.PID, signal), nil)
			runsFrames(t, tab)
			awaitUnaltered(t, tab)
			Equal(t, "the socket goes", eventually(t, func() bool { return Err(os.Stat(socketOf(name))) != nil }), true)
		})
	}
}

func TestAKilledHolderThatOnlyReadLeavesNothing(t *testing.T) {
	tab := Demo(t)
	succeeds(t, on(tab, "get", gold)...)
	inPage(t, tab, rememberProperties)
	holder := hold(t, "reader", tab.Flags()...)
	succeeds(t, "sources", "--name", "reader")
	Equal(t, "killing", syscall.Kill(holder.Holder.PID, syscall.SIGKILL), nil)
	Equal(t, "it has gone", eventually(t, holder.IsGone), true)
	awaitUnaltered(t, tab)
}

func TestAnAgentPausesALoopThoughItHasSetNoBreakpoint(t *testing.T) {
	tab := Demo(t)
	server := startMCPServer(t, tab.Flags()...)
	server.use(t, "press", ops.Args{"ref": buyBtn})
	loop, looping, release := holdAtStop(t, tab)
	defer release()
	tab.Post("Runtime.evaluate", map[string]string{"expression": "setTimeout(function forever() { " + loop + " })\n//# sourceURL=loop.js"})
	<-looping
	Equal(t, "it stops in the loop", strings.Contains(server.use(t, "pause", ops.Args{}), "forever"), true)
	server.endBy(t, endings["SIGTERM"])
}

// watchedChrome is a browser to launch. Each of its processes holds a pipe open, so gone is closed when the last has ended.
func watchedChrome(t *testing.T) (path string, gone <-chan struct{}) {
	folder, ended := t.TempDir(), make(chan struct{})
	path, pipe := filepath.Join(folder, "chrome"), filepath.Join(folder, "alive")
	script := fmt.Sprintf("#!/bin/sh\nexec %q \"$@\" >%q\n", Must(cdpclient.FindChrome())(t), pipe)
	Equal(t, "the pipe", syscall.Mkfifo(pipe, 0o600), nil)
	Equal(t, "the script", os.WriteFile(path, []byte(script), 0o700), nil)
	go func() {
		if _, err := os.ReadFile(pipe); err == nil {
			close(ended)
		}
	}()
	return path, ended
}

func TestALaunchedChromeNeverOutlivesUs(t *testing.T) {
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			chrome, gone := watchedChrome(t)
			server := startMCPServer(t, "--demo", "--chrome", chrome)
			Equal(t, "it stopped", strings.Contains(server.use(t, "break_in", ops.Args{"sel": buy, "press": buyBtn}), "Shop.onBuy"), true)
			server.endBy(t, end)
			select {
			case <-gone:
			case <-time.After(time.Minute):
				t.Error("the browser still runs")
			}
		})
	}
}
