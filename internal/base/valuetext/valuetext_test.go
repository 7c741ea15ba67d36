package valuetext_test

import (
	"testing"

	"github.com/copse-debug/copse-debug/internal/base/valuetext"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestLine(t *testing.T) {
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
		Equal(t, value, valuetext.Line([]byte(value)), want)
	}
}
