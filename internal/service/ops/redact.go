package ops

import (
	"encoding/json"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// redactResult masks what a result must not show. s may be nil.
func redactResult(s *copse.Session, _ *Op, result json.RawMessage) json.RawMessage {
	if s == nil {
		return result
	}
	return s.Secrets().JSON(result)
}

func redactEvent(s *copse.Session, event Event) (clean Event) {
	if !s.Secrets().Any() {
		return event
	}
	_ = jsonx.Unmarshal(s.Secrets().JSON(jsonx.Must(event)), &clean) // only strings have changed
	return clean
}
