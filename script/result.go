package script

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// gameError is an entry of a result's errors, or of the logs.
type gameError struct {
	Level string `json:"level"`
	Text  string `json:"text"`
	T     int64  `json:"t,omitzero"`
	Stack string `json:"stack,omitempty"`
}

func (e gameError) isUncaught() bool { return e.Level == "pageerror" }

// outcome is what gates and facts read of a result.
type outcome struct {
	OK      *bool        `json:"ok"`
	Reason  fault.Reason `json:"reason"`
	Message string       `json:"message"`
	Errors  []gameError  `json:"errors"`
	Drove   any          `json:"drove"`
	Changed struct {
		Appeared  []node `json:"appeared"`
		Activated []node `json:"activated"`
	} `json:"changed"`

	// Execute adds these.
	Unreachable any     `json:"unreachable"`
	Uncertain   string  `json:"uncertain"`
	BlankVisual []blank `json:"blankVisual"`
}

type node struct {
	Ref string `json:"ref"`
}

type blank struct {
	Ref    string `json:"ref"`
	Reason string `json:"reason"`
}

// outcomeOf reads key by key, because some operations use one of these names for something else.
func outcomeOf(result json.RawMessage) (o outcome) {
	var members map[string]json.RawMessage
	if jsonx.Unmarshal(result, &members) != nil || members == nil {
		return outcome{OK: new(false), Reason: fault.Failed, Message: "the driver's result is no JSON object"}
	}
	for key, into := range map[string]any{
		"ok": &o.OK, "reason": &o.Reason, "message": &o.Message, "errors": &o.Errors, "drove": &o.Drove, "changed": &o.Changed,
		"unreachable": &o.Unreachable, "uncertain": &o.Uncertain, "blankVisual": &o.BlankVisual,
	} {
		_ = jsonx.Unmarshal(members[key], into)
	}
	return o
}

func (o outcome) failed() bool       { return o.OK != nil && !*o.OK }
func (o outcome) droveNothing() bool { return o.Drove == "nothing" }

// withMembers adds to a result, or replaces in it.
func withMembers(result json.RawMessage, added Args) json.RawMessage {
	var members map[string]json.RawMessage
	if len(added) == 0 || jsonx.Unmarshal(result, &members) != nil || members == nil {
		return result
	}
	for key, value := range added {
		members[key] = jsonx.Must(value)
	}
	return jsonx.Must(members)
}

// Limits of Abridge.
const (
	maxElements = 12
	maxText     = 500
	maxMembers  = 100
	maxDepth    = 6
)

// Abridge cuts a result down to what a report or a recording keeps, and marks it truncated if that loses anything.
func Abridge(result json.RawMessage) json.RawMessage {
	var tree any
	if jsonx.Unmarshal(result, &tree) != nil {
		return nil
	}
	cut := false
	var abridge func(value any, depth int) any
	abridge = func(value any, depth int) any {
		switch value := value.(type) {
		case string:
			cut = cut || len(value) > maxText
			return shorten(value, maxText)
		case []any:
			if depth < maxDepth {
				cut, value = cut || len(value) > maxElements, value[:min(len(value), maxElements)]
				for i := range value {
					value[i] = abridge(value[i], depth+1)
				}
				return value
			}
		case map[string]any:
			if depth < maxDepth && len(value) <= maxMembers {
				for key := range value {
					value[key] = abridge(value[key], depth+1)
				}
				return value
			}
		default:
			return value
		}
		cut = true
		return "…"
	}
	tree = abridge(tree, 0)
	if !cut {
		return result
	}
	return withMembers(jsonx.Must(tree), Args{"truncated": true})
}

// shorten keeps at most limit bytes, and whole characters.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return strings.TrimSpace(text[:limit]) + "…"
}
