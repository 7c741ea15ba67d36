package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-dap"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// editorRuns runs a scenario of testdata/dap, with the options that attach to a tab.
func editorRuns(t *testing.T, scenario string, options any) {
	t.Helper()
	node := exec.CommandContext(Context(t), "node", filepath.Join("testdata", "dap", scenario+".mjs"),
		Binary(t), filepath.Join(Root(), "demo", "game"), string(Must(json.Marshal(options))(t)))
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestDAPLaunchStopsInCodeThatRunsAtLoad(t *testing.T) { editorRuns(t, "launch", nil) }

func TestDAPReadsAndChangesAStop(t *testing.T) {
	tab := Demo(t)
	editorRuns(t, "inspect", tab.Options())
	runsFrames(t, tab)
}

func TestDAPBreakpointsOfEveryKind(t *testing.T) { editorRuns(t, "breakpoints", Demo(t).Options()) }

func TestDAPServesScriptsThatAreNotOnDisk(t *testing.T) {
	site := StandIn.Serve(t, Files{"assets/game/index.js": "", "lib/sum.js": "window.sum = (a, b) => {\n\treturn a + b;\n};\n",
		"lib/min.js": "window.twice=function(a){var b=a*2;b+=1;return b};" + strings.Repeat("window.filler=function(a){return a+1};", 200)})
	editorRuns(t, "scripts", SharedChrome(t).Open(t, site.URL+"/").Options())
}

func TestDAPSharesOnePauseWithTheShellAndMCP(t *testing.T) {
	succeeds(t, on(Demo(t), "attach")...)
	t.Cleanup(func() { succeeds(t, "detach") })
	editorRuns(t, "shared", nil)
	// The last client has left at a stop, so the holder resumes the game, and stays.
	for succeeds(t, "status").Paused != nil {
	}
	SameJSON(t, "gold", succeeds(t, "get", gold).Value, "125")
}

func TestDAPKilledAtABreakpointLetsTheGameGo(t *testing.T) {
	tab := Demo(t)
	editorRuns(t, "killed", tab.Options())
	runsFrames(t, tab)
	SameJSON(t, "the game carried on", succeeds(t, on(tab, "get", gold)...).Value, "70")
}

func TestDAPOutlivesMalformedMessagesAndEndsWithItsInput(t *testing.T) {
	cmd := prepare(t, "dap")
	input := Must(cmd.StdinPipe())(t)
	c := launch(t, cmd)
	framed := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	asking := func(command, arguments string) string {
		return framed(fmt.Sprintf(`{"seq":1,"type":"request","command":%q,"arguments":%s}`, command, arguments))
	}
	for _, exchange := range []struct{ said, complaint string }{
		{framed(`{"seq":`), "not a request in JSON"},
		{framed("\xff\x00"), "not a request in JSON"},
		{framed(`{"seq":1,"type":"event"}`), "only requests"},
		{"Content-Length: many\r\n\r\n{}", "no Content-Length"},
		{framed(strings.Repeat(" ", 5<<20)), "over the limit"},
		{asking("fly", "{}"), `no request "fly"`},
		{asking("attach", "{}"), "initialize before"},
		{asking("initialize", `{"linesStartAt1":"yes"}`), "linesStartAt1 cannot be a JSON string"},
		{"Content-Type: application/json\r\n" + asking("initialize", "null"), ""},
		{asking("stackTrace", "{}"), "launch or attach first"},
		{asking("launch", "[]"), "cannot be a JSON array"},
		{asking("launch", "{}"), "needs a url"},
		{asking("launch", `{"demo":true,"fps":"fast"}`), "fps"},
		{asking("launch", `{"demo":true,"root":"no/such/folder"}`), "not a folder"},
		{asking("attach", `{"attachName":"nobody"}`), `no shared attach is named "nobody"`},
		{asking("attach", `{"match":7456}`), "--remote-debugging-port"},
		{asking("threads", "{}"), ""},
	} {
		Must(io.WriteString(input, exchange.said))(t)
		answer := nextResponse(t, c.stdout)
		if answer.Success != (exchange.complaint == "") || !strings.Contains(answer.Message, exchange.complaint) {
			t.Errorf("%.100q got %+v, want the complaint %q", exchange.said, answer, exchange.complaint)
		}
	}
	Equal(t, "closing its input", input.Close(), nil)
	c.exits(t, 0)
}

func nextResponse(t *testing.T, from *bufio.Reader) (answer dap.Response) {
	for answer.Type != "response" {
		if err := json.Unmarshal(Must(dap.ReadBaseMessage(from))(t), &answer); err != nil {
			t.Fatal(err)
		}
	}
	return answer
}
