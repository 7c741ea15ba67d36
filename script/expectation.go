package script

import (
	"encoding/json"
	"slices"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// incidental are the keys of a result that differ between two runs of the same steps: times, numbers of handles, and addresses.
var incidental = []string{
	"t", "elapsed", "ms", "next", "seq", "id", "ids", "handle", "breakpoints", "hits", "url", "stack", "tabId",
	"truncated", "unsettled", "hidden", "delta", "uncontrolled", "heldMs", "sinceMs", "frame", "gameTime",
}

// gameData are the keys under which the names are the game's own.
var gameData = []string{"value", "changes"}

// Expectation is the part of a result that can be expected of a replay. What is too long is left out and never cut, so it matches the result.
func Expectation(result json.RawMessage) json.RawMessage {
	var tree any
	if jsonx.Unmarshal(result, &tree) != nil {
		return nil
	}
	part, _ := expectable(tree, 0, false)
	return jsonx.Must(part)
}

func expectable(value any, depth int, isGameData bool) (part any, kept bool) {
	switch value := value.(type) {
	case string:
		return value, len(value) <= maxText
	case []any:
		var elements []any
		for _, element := range value[:min(len(value), maxElements)] {
			if part, kept := expectable(element, depth+1, isGameData); kept {
				elements = append(elements, part)
			}
		}
		// An empty list matches only an empty one.
		return append([]any{}, elements...), depth < maxDepth && (len(elements) > 0 || len(value) == 0)
	case map[string]any:
		members := map[string]any{}
		for key, member := range value {
			part, kept := expectable(member, depth+1, isGameData || slices.Contains(gameData, key))
			if kept && (isGameData || !slices.Contains(incidental, key)) {
				members[key] = part
			}
		}
		return members, depth < maxDepth && len(members) <= maxMembers
	}
	return value, true
}
