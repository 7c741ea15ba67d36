package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// sceneOperations are command lines. BUTTON and LABEL stand for nodes of the scene.
var sceneOperations = []string{
	"get LABEL:Label.string", "node BUTTON", "members BUTTON", "reachable BUTTON", "listeners BUTTON", "wait_for BUTTON", "find --name Nothing",
	"scan", "snapshot", "interactive", "click_surface", "eval 1", "set LABEL:Label.string 5", "call LABEL:Node.getChildByName x", "press BUTTON", "logs",
}

// throughEachInterface times the operations in process, on the shared attach, over MCP and as one-shot commands, beside one bare round trip.
func throughEachInterface(b *testing.B, tab Tab, host *ops.Host, button, label string) {
	holder, agent := holderOn(b, tab), product(b).agentOn(b, tab)
	for _, line := range sceneOperations {
		line = strings.NewReplacer("BUTTON", button, "LABEL", label).Replace(line)
		op, args, err := ops.ParseLine(line)
		Equal(b, line, err, nil)
		b.Run(op.Name, func(b *testing.B) {
			times := race(b,
				timed(func() { invoke(b, host, op.Name, args) }),
				timed(func() { invoke(b, holder, op.Name, args) }),
				timed(func() { agent.call(b, op.Name, args) }),
				product(b).firstOutput(b, `"ok":true`, append(strings.Fields(line), tab.Flags()...)...),
				timed(func() { Must(tab.Runtime.Evaluate(b.Context(), runtime.NewEvaluateArgs("1")))(b) }))
			for i, name := range []string{"socket", "mcp", "one-shot", "bare"} {
				b.ReportMetric(times[i+1], name+"-ms")
			}
		})
	}
}

func BenchmarkOperations(b *testing.B) {
	for _, nodes := range []int{100, 10_000, 100_000} {
		for _, deep := range []bool{false, true} {
			scene := shape{nodes: nodes, buttons: nodes / 10, deep: deep}
			b.Run(fmt.Sprint(scene), func(b *testing.B) {
				tab, host := open(b, scene)
				throughEachInterface(b, tab, host, "Canvas/Buy", "Canvas/Gold")
			})
		}
	}
	b.Run("g2048", func(b *testing.B) {
		tab, host := openG2048(b)
		throughEachInterface(b, tab, host, "Canvas/NewGameButton", "Canvas/NewGameButton/Label")
	})
}

func BenchmarkReload(b *testing.B) {
	_, host := open(b, shape{nodes: 100})
	race(b, timed(func() { invoke(b, host, "reload", nil) }))
}
