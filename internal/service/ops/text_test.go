package ops_test

import (
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestTextOfAStop(t *testing.T) {
	result := `{"ok":true,"breakpoint":{"id":1,"bound":true},"evals":[{"expr":"this.gold","value":100}],
		"paused":{"seq":1,"reason":"breakpoint","breakpoints":[1],"frames":[
			{"i":0,"fn":"Shop.buy","file":"Shop.ts","line":18,"col":5,"node":"Canvas/Mgr","locals":[{"name":"price","preview":"30"}]},
			{"i":1,"fn":"emit","skipped":true},{"i":2,"fn":"dispatch","skipped":true}]}}`
	text := ops.Text(Must(ops.Find("break_in"))(t), []byte(result))
	for _, want := range []string{"stopped in Shop.buy at Shop.ts:18", "Canvas/Mgr", "2 engine frame(s)", "price = 30", "this.gold = 100"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestTextFromTheGameCannotControlTheTerminal(t *testing.T) {
	// It would clear the screen, set the title, reverse the text and start a line of its own.
	const hostile = `"evil\u001b[2J\u001b]0;x\u0007\u009b\u202e\r\nforged"`
	for _, c := range [][2]string{
		{"get", `{"ok":true,"value":$}`},
		{"get", `{"ok":true,"value":{"$type":"function","text":$}}`},
		{"snapshot", `{"ok":true,"items":[{"ref":$,"label":$,"components":[$]}]}`},
		{"press", `{"ok":true,"ref":$,"fired":1,"drove":["click"],"changed":{"labelChanged":[{"ref":$,"from":$,"to":$}]},"errors":[{"level":"error","text":$,"stack":$}]}`},
		{"list_tabs", `{"ok":true,"items":[{"n":1,"title":$,"url":$}]}`},
		{"source", `{"ok":true,"file":$,"items":[{"line":1,"text":$}]}`},
		{"wait_pause", `{"ok":true,"paused":{"frames":[{"fn":$,"file":$,"node":$,"locals":[{"name":$,"preview":$}]}]},"evals":[{"expr":"a","error":$}]}`},
		{"get", `{"ok":false,"reason":"not-found","message":"no node","suggestions":[$]}`},
		{"eval", `{"ok":false,"reason":"threw","message":$}`},
	} {
		result := strings.NewReplacer("$type", "$type", "$", hostile).Replace(c[1])
		text := ops.Text(Must(ops.Find(c[0]))(t), []byte(result))
		if strings.ContainsAny(text, "\x1b\a\r\u009b\u202e") || strings.Contains(text, "\nforged") || !strings.Contains(text, "evil") {
			t.Errorf("%s %s:\n%q", c[0], c[1], text)
		}
	}
}
