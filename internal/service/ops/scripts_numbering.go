package ops

import (
	"encoding/json"
	"slices"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// A numbering lists the ids of the breakpoints that a script has set. The script calls them 1, 2 and so on,
// since their ids depend on what was done on the attach before it.
type numbering []int

func (n *numbering) note(op *Op, result json.RawMessage) {
	var set struct {
		Breakpoint struct {
			ID int `json:"id"`
		} `json:"breakpoint"`
	}
	if op.Breaks && jsonx.Unmarshal(result, &set) == nil && set.Breakpoint.ID != 0 {
		*n = append(*n, set.Breakpoint.ID)
	}
}

// id is the breakpoint that a script's number stands for, or 0.
func (n *numbering) id(number int) int {
	if number < 1 || number > len(*n) {
		return 0
	}
	return (*n)[number-1]
}

// number is what a script calls a breakpoint, or 0.
func (n *numbering) number(id int) int { return slices.Index(*n, id) + 1 }

// renumber translates the breakpoints that an operation's arguments name.
func renumber(op *Op, args json.RawMessage, translate func(int) int) (json.RawMessage, error) {
	for _, param := range op.Params() {
		var given map[string]json.RawMessage
		if param.Complete != "breakpoint" || jsonx.Unmarshal(args, &given) != nil || given[param.Name] == nil {
			continue
		}
		ids := []int{0}
		var value any = &ids[0]
		if param.IsList() {
			value = &ids
		}
		if err := jsonx.Unmarshal(given[param.Name], value); err != nil {
			return args, err
		}
		for i, id := range ids {
			ids[i] = translate(id)
			if ids[i] == 0 {
				return args, fault.New(fault.NotFound, "the script has set no breakpoint %d; it numbers its own from 1", id)
			}
		}
		given[param.Name] = jsonx.Must(value)
		args = jsonx.Must(given)
	}
	return args, nil
}
