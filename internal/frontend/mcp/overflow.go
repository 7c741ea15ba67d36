package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Budget bounds the JSON of one result, in bytes.
const Budget = 24_000

// room is the budget less what the note on getting the rest takes.
const room = Budget - 400

const keptResults = 8

// overflow keeps the latest results that were too large, so that reading on runs nothing again.
type overflow struct {
	mu   sync.Mutex
	last int
	kept [keptResults]keptResult
}

type keptResult struct {
	id int
	// items is set for a list, which is read by item. Anything else is read as text.
	items []json.RawMessage
	text  json.RawMessage
}

type continuation struct {
	Truncated bool   `json:"truncated,omitzero"`
	Total     int    `json:"total,omitzero"`
	More      string `json:"more,omitempty"`
}

func continueAt(id, offset, total int, unit string) continuation {
	if offset >= total {
		return continuation{}
	}
	return continuation{true, total, fmt.Sprintf(`there are %d %s; narrow the request, or call read_more {"result":%d,"offset":%d}`, total, unit, id, offset)}
}

// fit returns a result within the budget.
func (o *overflow) fit(result json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if len(result) <= Budget || jsonx.Unmarshal(result, &fields) != nil {
		return result
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.last++
	kept := keptResult{id: o.last, text: result}
	var rest continuation
	if jsonx.Unmarshal(fields["items"], &kept.items) == nil && len(result)-len(fields["items"]) < room/2 && !slices.ContainsFunc(kept.items, isHuge) {
		page := firstItems(kept.items, room-len(result)+len(fields["items"]))
		fields["items"], kept.text, rest = jsonx.Must(page), nil, continueAt(kept.id, len(page), len(kept.items), "items")
	} else {
		kept.items = nil
		for width := 64; len(jsonx.Must(fields)) > room; width /= 2 {
			for key, value := range fields {
				fields[key] = shrink(value, width)
			}
		}
		rest = continueAt(kept.id, 0, len(result), "bytes of JSON, shortened here")
	}
	o.kept[kept.id%keptResults] = kept
	fields["truncated"], fields["more"] = json.RawMessage("true"), jsonx.Must(rest.More)
	isOK := string(fields["ok"]) == "true"
	delete(fields, "ok")
	return append(fmt.Appendf(nil, `{"ok":%t,`, isOK), jsonx.Must(fields)[1:]...)
}

func isHuge(item json.RawMessage) bool { return len(item) > room/2 }

func firstItems(items []json.RawMessage, size int) []json.RawMessage {
	for i, item := range items {
		size -= len(item) + 1
		if size < 0 {
			return items[:i]
		}
	}
	return items
}

// shrink cuts each list and object in a value to about width entries, and each string to match.
func shrink(value json.RawMessage, width int) json.RawMessage {
	var (
		list   []json.RawMessage
		object map[string]json.RawMessage
		text   string
	)
	switch {
	case len(value) <= 200:
		return value
	case width == 0:
		return jsonx.Must("…")
	case jsonx.Unmarshal(value, &list) == nil:
		list = list[:min(len(list), width)]
		for i := range list {
			list[i] = shrink(list[i], width)
		}
		return jsonx.Must(list)
	case jsonx.Unmarshal(value, &object) == nil:
		for i, key := range slices.Sorted(maps.Keys(object)) {
			object[key] = shrink(object[key], width)
			if i >= max(width, 16) {
				delete(object, key)
			}
		}
		return jsonx.Must(object)
	case jsonx.Unmarshal(value, &text) == nil && len(text) > 150*width:
		return jsonx.Must(text[:runeStart(text, 150*width)] + "…")
	}
	return value
}

func runeStart[T ~string | ~[]byte](text T, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return min(at, len(text))
}

var readMoreTool = &sdk.Tool{
	Name:        "read_more",
	Description: `Read on in a result that was cut for size. Its "more" field has the arguments.`,
	InputSchema: json.RawMessage(`{"type":"object","properties":{"result":{"type":"integer"},"offset":{"type":"integer"}},"required":["result","offset"]}`),
	Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
}

func (o *overflow) readMore(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var at struct {
		Result int `json:"result"`
		Offset int `json:"offset"`
	}
	if jsonx.Unmarshal(request.Params.Arguments, &at) != nil || at.Result <= 0 || at.Offset < 0 {
		return toolResult(ops.Result(nil, fault.New(fault.Usage, `read_more takes the numbers "result" and "offset" from a result's "more"`))), nil //nolint:nilerr // a tool's failure is its result
	}
	o.mu.Lock()
	kept := o.kept[at.Result%keptResults]
	o.mu.Unlock()
	if kept.id != at.Result {
		return toolResult(ops.Result(nil, fault.New(fault.Stale, "only the last %d large results are kept; ask again", keptResults))), nil
	}
	var page struct {
		Items []json.RawMessage `json:"items,omitzero"`
		Text  string            `json:"text,omitempty"`
		continuation
	}
	if kept.items != nil {
		page.Items = firstItems(kept.items[min(at.Offset, len(kept.items)):], room)
		page.continuation = continueAt(kept.id, at.Offset+len(page.Items), len(kept.items), "items")
	} else {
		// Quoting at most doubles JSON.
		start := runeStart(kept.text, at.Offset)
		end := runeStart(kept.text, start+room/2)
		page.Text, page.continuation = string(kept.text[start:end]), continueAt(kept.id, end, len(kept.text), "bytes of JSON")
	}
	return toolResult(ops.Result(page, nil)), nil
}
