package ops_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestValueText(t *testing.T) {
	for value, want := range map[string]string{
		`{"z":[1,"a",null,{}],"a":{"$type":"undefined"}}`:                                     `{"z":[1,"a",null,{}],"a":undefined}`,
		`[{"$type":"number","text":"NaN"},{"$type":"cycle"},{"$type":"truncated"}]`:           `[NaN,(circular),…]`,
		`{"a":1,"$truncated":{"$type":"truncated","more":7}}`:                                 `{"a":1,… 7 more}`,
		`{"$type":"component","ref":"Mgr:Shop","node":{"$type":"node","ref":"Mgr"}}`:          `Mgr:Shop {"node":Mgr}`,
		`{"$type":"Map","size":3,"entries":[["a",[1]],{"$type":"truncated","more":2}]}`:       `Map(3) {"a" => [1],… 2 more}`,
		`{"$type":"Set","size":1,"values":[{"$type":"bigint","text":"1n"}]}`:                  `Set(1) {1n}`,
		`{"$type":"Error","text":"two\nlines"}`:                                               `two\nlines`,
		`[{"$type":"Save","gold":1},{"$type":7},{"$type":"Map"},"{\"$type\":\"undefined\"}"]`: `[Save {"gold":1},{"$type":7},Map() {},"{\"$type\":\"undefined\"}"]`,
	} {
		Equal(t, value, ops.ValueText([]byte(value)), want)
	}
}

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
