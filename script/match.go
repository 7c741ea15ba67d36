package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/valuetext"
)

// Mismatch is a place where a result is not as expected.
type Mismatch struct {
	Path     string          `json:"path"`
	Expected json.RawMessage `json:"expected"`
	// Actual is nil where the result has no such key.
	Actual json.RawMessage `json:"actual,omitzero"`
}

func (m *Mismatch) String() string {
	actual := "nothing"
	if m.Actual != nil {
		actual = shorten(valuetext.Line(m.Actual), 500)
	}
	return fmt.Sprintf("%s: expected %s, got %s", m.Path, shorten(valuetext.Line(m.Expected), 500), actual)
}

// Match returns nil if expected is a subset of actual, both taken as JSON.
//
// Primitives must be equal. An object is compared by the keys that expected has. Each
// element of an expected list must match some actual one, and an empty list means empty.
func Match(expected, actual any) (*Mismatch, error) {
	want, err := asTree(expected)
	if err != nil {
		return nil, err
	}
	got, err := asTree(actual)
	if err != nil {
		return nil, err
	}
	return match("", want, got), nil
}

// asTree is a value in the types that JSON decodes to.
func asTree(value any) (tree any, err error) {
	encoded, err := jsonx.Marshal(value)
	if err == nil {
		err = jsonx.Unmarshal(encoded, &tree)
	}
	return tree, err
}

// absent stands for a key that is not there, which differs from null.
type absent struct{}

func match(path string, want, got any) *Mismatch {
	path, want, got, differ := firstDifference(path, want, got)
	if !differ {
		return nil
	}
	mismatch := &Mismatch{Path: strings.TrimPrefix(path, "."), Expected: jsonx.Must(want)}
	if mismatch.Path == "" {
		mismatch.Path = "(root)"
	}
	if got != (absent{}) {
		mismatch.Actual = jsonx.Must(got)
	}
	return mismatch
}

func firstDifference(path string, want, got any) (at string, expected, actual any, differ bool) {
	switch want := want.(type) {
	case map[string]any:
		object, isObject := got.(map[string]any)
		if !isObject {
			return path, want, got, true
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			member, present := object[key]
			if !present {
				member = absent{}
			}
			if at, expected, actual, differ := firstDifference(path+"."+key, want[key], member); differ {
				return at, expected, actual, true
			}
		}
		return "", nil, nil, false
	case []any:
		list, isList := got.([]any)
		if !isList || len(want) == 0 && len(list) > 0 {
			return path, want, got, true
		}
		for i, element := range want {
			if !slices.ContainsFunc(list, func(candidate any) bool { return isSubset(element, candidate) }) {
				return fmt.Sprintf("%s[%d]", path, i), element, got, true
			}
		}
		return "", nil, nil, false
	}
	return path, want, got, want != got
}

func isSubset(want, got any) bool {
	_, _, _, differ := firstDifference("", want, got)
	return !differ
}
