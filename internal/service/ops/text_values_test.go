package ops_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestLongValuesAreIndentedAsJSON(t *testing.T) {
	value := `{"name":"` + strings.Repeat("x", 100) + `","list":[1,[],{"a":[true]}],"none":{}}`
	var want bytes.Buffer
	Equal(t, "indenting", json.Indent(&want, []byte(value), "", "  "), nil)
	Equal(t, "the text", ops.Text(Must(ops.Find("get"))(t), []byte(`{"ok":true,"value":`+value+`}`)), want.String()+"\n")
}

func TestNoTextHasTypeTags(t *testing.T) {
	for _, c := range [][2]string{
		{"get", `{"ok":true,"value":@}`},
		{"call", `{"ok":true,"value":@}`},
		{"inspect", `{"ok":true,"value":@}`},
		{"watch", `{"ok":true,"items":[{"t":1,"changes":{"a":@}}]}`},
		{"wait_pause", `{"ok":true,"paused":{"change":{"from":@,"to":@}},"evals":[{"expr":"a","value":@}]}`},
	} {
		text := ops.Text(Must(ops.Find(c[0]))(t), []byte(strings.ReplaceAll(c[1], "@", `[{"$type":"undefined"}]`)))
		Equal(t, text, strings.Count(text, "[undefined]"), strings.Count(c[1], "@"))
	}
}
