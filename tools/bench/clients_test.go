package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A program is a command line's first words.
type program []string

func product(b *testing.B) program { return program{Binary(b)} }

// peer is the command in COPSE_PEER, such as "node copse/src/cli.js".
func peer(b *testing.B) program {
	words := strings.Fields(os.Getenv("COPSE_PEER"))
	if len(words) == 0 {
		b.Skip("COPSE_PEER is not set")
	}
	return words
}

func (p program) command(b *testing.B, args ...string) *exec.Cmd {
	return exec.CommandContext(b.Context(), p[0], append(p[1:len(p):len(p)], args...)...)
}

// firstOutput times a command until it has printed want.
func (p program) firstOutput(b *testing.B, want string, args ...string) lap {
	return func() time.Duration {
		cmd := p.command(b, args...)
		output := bufio.NewReader(Must(cmd.StdoutPipe())(b))
		start := time.Now()
		Equal(b, "starting", cmd.Start(), nil)
		for line, err := "", error(nil); !strings.Contains(line, want); line, err = output.ReadString('\n') {
			if err != nil {
				b.Fatalf("%q ended with %.300s", cmd.Args, line)
			}
		}
		took := time.Since(start)
		Must(io.Copy(io.Discard, output))(b)
		Equal(b, "the exit", cmd.Wait(), nil)
		return took
	}
}

// reportMemory asks GNU time for a command's peak: a child of this process would inherit this one's.
func (p program) reportMemory(b *testing.B, unit string, args ...string) {
	var report bytes.Buffer
	cmd := append(program{"time", "-f", "\n%M"}, p...).command(b, args...)
	if cmd.Stderr = &report; cmd.Run() == nil {
		lines := strings.Fields(report.String())
		b.ReportMetric(Must(strconv.ParseFloat(lines[len(lines)-1], 64))(b)/1024, unit)
	}
}

// An agent is the least MCP client, so that its own cost hardly counts.
type agent struct {
	cmd     *exec.Cmd
	input   io.WriteCloser
	answers *bufio.Reader
	lastID  int
}

func (p program) startMCP(b *testing.B, args ...string) *agent {
	cmd := p.command(b, append([]string{"mcp", "--debug"}, args...)...)
	a := &agent{cmd: cmd, input: Must(cmd.StdinPipe())(b), answers: bufio.NewReaderSize(Must(cmd.StdoutPipe())(b), 1<<20)}
	Equal(b, "starting", cmd.Start(), nil)
	a.ask(b, "initialize", json.RawMessage(`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`))
	Must(io.WriteString(a.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"))(b)
	return a
}

func (a *agent) ask(b *testing.B, method string, params any) {
	a.lastID++
	Must(fmt.Fprintf(a.input, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", a.lastID, method, jsonx.Must(params)))(b)
	if answer := Must(a.answers.ReadBytes('\n'))(b); bytes.Contains(answer, []byte(`"isError":true`)) || !bytes.Contains(answer, []byte(`"result"`)) {
		b.Fatalf("%s %s: %.300s", method, jsonx.Must(params), answer)
	}
}

func (a *agent) call(b *testing.B, tool string, args ops.Args) {
	a.ask(b, "tools/call", map[string]any{"name": tool, "arguments": args})
}

func (a *agent) stop() {
	_ = a.cmd.Process.Kill()
	_ = a.cmd.Wait() // it was killed
}

// agentOn is an MCP server that is attached to the tab.
func (p program) agentOn(b *testing.B, tab Tab) *agent {
	a := p.startMCP(b)
	b.Cleanup(a.stop)
	a.call(b, "connect", ops.Args{"attach": true, "browserURL": tab.Chrome.URL, "match": tab.Match})
	return a
}

// holderOn is a shared attach on the tab.
func holderOn(b *testing.B, tab Tab) *share.Client {
	Must(product(b).command(b, append([]string{"attach"}, tab.Flags()...)...).Output())(b)
	holder := Must(share.Dial(b.Context(), share.DefaultName, share.Greeting{}))(b)
	b.Cleanup(func() { _ = holder.Quit(Context(b)) })
	return holder
}
