package ops

import (
	"bytes"
	"encoding/json"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// secretsOf takes a nil session too.
func secretsOf(s *copse.Session) *redact.Secrets {
	if s == nil {
		return &redact.Secrets{}
	}
	return s.Secrets()
}

// redactResult masks what a result must not show. s may be nil.
func redactResult(s *copse.Session, result json.RawMessage) json.RawMessage {
	return secretsOf(s).JSON(result)
}

func redactEvent(s *copse.Session, event Event) (clean Event) {
	encoded := jsonx.Must(event)
	masked := secretsOf(s).JSON(encoded)
	if bytes.Equal(masked, encoded) {
		return event
	}
	_ = jsonx.Unmarshal(masked, &clean) // only strings and the game's own values have changed
	return clean
}
