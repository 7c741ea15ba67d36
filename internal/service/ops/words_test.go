package ops_test

import (
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestSplitLine(t *testing.T) {
	for _, c := range []struct {
		line   string
		words  []string
		starts []int
	}{
		{"  ", nil, nil},
		{" get  a ", []string{"get", "a"}, []int{1, 6}},
		{`a "b c" 'd "e"' ''`, []string{"a", "b c", `d "e"`, ""}, []int{0, 2, 8, 16}},
		{`it's {"a":1}`, []string{"it's", `{"a":1}`}, []int{0, 5}},
		{`a\ b c\`, []string{`a\ b`, `c\`}, []int{0, 5}},
		{`商店 "still typ`, []string{"商店", "still typ"}, []int{0, 7}},
	} {
		words, starts := ops.SplitLine(c.line)
		Equal(t, c.line, words, c.words)
		Equal(t, c.line, starts, c.starts)
	}
}

func TestParseLine(t *testing.T) {
	for _, c := range [][3]string{
		{`scan`, "scan", `{}`},
		{`press --force "text=Buy now" --timeout 2s`, "press", `{"ref":"text=Buy now","force":true,"timeout":"2s"}`},
		{`break-in Shop.buy --if 'price > 20' --hit=2 --eval a --eval b`, "break_in", `{"sel":"Shop.buy","if":"price > 20","hit":2,"eval":["a","b"]}`},
		{`clearBreakpoints 1 3`, "clear_breakpoints", `{"ids":[1,3]}`},
		{`call Mgr:Shop.buy -5 -.5 sword true {"a":[1]}`, "call", `{"sel":"Mgr:Shop.buy","args":[-5,"-.5","sword",true,{"a":[1]}]}`},
		{`set Mgr:Shop.gold null`, "set", `{"sel":"Mgr:Shop.gold","value":null}`},
		{`get A\/B:Node.name`, "get", `{"sel":"A\\/B:Node.name"}`},
		{`eval "a  b" + --c`, "eval", `{"expr":"\"a  b\" + --c"}`},
		{`eval_frame 0 -price`, "eval_frame", `{"frame":0,"expr":"-price"}`},
	} {
		op, args, err := ops.ParseLine(c[0])
		if err == nil {
			err = op.Check(args.JSON())
		}
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
			continue
		}
		Equal(t, c[0], op.Name, c[1])
		SameJSON(t, c[0], args, c[2])
	}
}

func TestParseLineRefusals(t *testing.T) {
	for line, mention := range map[string]string{
		"":                            "type an operation",
		"brake_in Shop.buy":           "break_in",
		"get":                         "get SEL",
		"press text=Buy now":          "put quotes round",
		"press A --fast":              "--fast",
		"break_in Shop.buy --hit two": "a whole number",
		"clear_breakpoints all":       "a whole number",
		"debug_step sideways":         "over, into",
		"scan --timeout -1s":          "a time such as 5s",
	} {
		op, args, err := ops.ParseLine(line)
		if err == nil {
			err = op.Check(args.JSON())
		}
		Refused(t, err, fault.Usage, mention)
	}
}

func TestEveryExampleParses(t *testing.T) {
	for _, op := range ops.All() {
		if op.Example == "" {
			continue
		}
		_, args, err := ops.ParseLine(op.Name + " " + op.Example)
		if err == nil {
			err = op.Check(args.JSON())
		}
		if err != nil {
			t.Errorf("%s %s: %v", op.Name, op.Example, err)
		}
	}
}
