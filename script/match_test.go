package script_test

import (
	"encoding/json"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

func TestMatch(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":1.0}`, `{"a":1,"b":2}`, `null`},
		{`[{"r":2},{"r":2}]`, `[{"r":1},{"r":2,"s":0}]`, `null`},
		{`{"a":"70"}`, `{"a":70}`, `{"path":"a","expected":"70","actual":70}`},
		{`{"a":null}`, `{}`, `{"path":"a","expected":null}`},
		{`{"a":{"b":[]}}`, `{"a":{"b":[1]}}`, `{"path":"a.b","expected":[],"actual":[1]}`},
		{`{"a":[1,3]}`, `{"a":[1,2]}`, `{"path":"a[1]","expected":3,"actual":[1,2]}`},
		{`{"a":1}`, `{"a":{"b":[]}}`, `{"path":"a","expected":1,"actual":{"b":[]}}`},
		{`{}`, `[]`, `{"path":"(root)","expected":{},"actual":[]}`},
	} {
		SameJSON(t, c[0]+" in "+c[1], Must(script.Match(json.RawMessage(c[0]), json.RawMessage(c[1])))(t), c[2])
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	word := rapid.StringMatching(`[a-c]{0,2}`)
	kinds := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.IntRange(-2, 2).AsAny(), word.AsAny()}
	if depth > 0 {
		kinds = append(kinds[1:], rapid.SliceOfN(anyJSON(depth-1), 0, 4).AsAny(), rapid.MapOfN(word, anyJSON(depth-1), 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

// partOf drops keys, and drops, repeats and reorders elements. With spoil, one value in it is one that anyJSON never makes.
func partOf(t *rapid.T, whole any, spoil bool) any {
	switch whole := whole.(type) {
	case map[string]any:
		part := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(whole)) {
			if rapid.Bool().Draw(t, "keep") {
				part[key], spoil = partOf(t, whole[key], spoil), false
			}
		}
		if spoil {
			part["foreign"] = nil
		}
		return part
	case []any:
		if len(whole) > 0 {
			part := rapid.SliceOfN(rapid.SampledFrom(whole), 1, 5).Draw(t, "elements")
			for i := range part {
				part[i] = partOf(t, part[i], spoil && i == 0)
			}
			return part
		}
	}
	if spoil {
		return "foreign"
	}
	return whole
}

func TestAPartMatchesUnlessSpoiled(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // it is a number
	}
	rapid.Check(t, func(t *rapid.T) {
		whole := map[string]any{"list": rapid.SliceOf(anyJSON(3)).Draw(t, "list"), "one": anyJSON(3).Draw(t, "one")}
		for _, spoil := range []bool{false, true} {
			part := partOf(t, whole, spoil)
			if mismatch, err := script.Match(part, whole); err != nil || (mismatch != nil) != spoil {
				t.Fatalf("%v in %v: %v, %v", part, whole, mismatch, err)
			}
		}
	})
}

func TestAnExpectationMatchesItsResult(t *testing.T) {
	long := `"` + strings.Repeat("x", 600) + `"`
	for result, want := range map[string]string{
		`{"value":` + long + `,"ok":true}`:                `{"ok":true}`,
		`{"items":[` + long + `],"errors":[]}`:            `{"errors":[]}`,
		`{"items":[1,2,3,4,5,6,7,8,9,10,11,12,13]}`:       `{"items":[1,2,3,4,5,6,7,8,9,10,11,12]}`,
		`{"value":[[[[[[[1]]]]]]]}`:                       `{}`,
		`{"errors":[{"t":5,"text":"a"}],"value":{"t":1}}`: `{"errors":[{"text":"a"}],"value":{"t":1}}`,
	} {
		expectation := script.Expectation(json.RawMessage(result))
		SameJSON(t, "expectation", expectation, want)
		Equal(t, "mismatch", Must(script.Match(expectation, json.RawMessage(result)))(t), nil)
	}
}
