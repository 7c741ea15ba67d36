package model

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Completion is the words that could follow the part of a text that is kept.
type Completion struct {
	Kept  string
	Words []string
}

// A Completer calls then on the UI goroutine.
type Completer func(typed string, then func(Completion))

// noFrame stands for a frame's number while the game runs.
const noFrame = -1

func (m *Model) frameNumber() int {
	if frame := m.Frame(); frame != nil && !frame.Async {
		return frame.I
	}
	return noFrame
}

func (m *Model) complete(with func(typed string, frame int) Completion, typed string, then func(Completion)) {
	frame := m.frameNumber()
	background(m.link, func() (Completion, error) { return with(typed, frame), nil }, func(found Completion, _ error) { then(found) })
}

// CompleteLine completes operations, their flags and their arguments.
func (m *Model) CompleteLine(typed string, then func(Completion)) {
	l := *m.link
	if m.Status == nil {
		l.client = nil // asking would connect
	}
	m.complete(l.completeLine, typed, then)
}

// CompleteExpression completes variables and their members.
func (m *Model) CompleteExpression(typed string, then func(Completion)) {
	m.complete(m.completeExpression, typed, then)
}

func startingWith(prefix string, words []string) []string {
	slices.Sort(words)
	return slices.Compact(slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) }))
}

func (l *link) completeLine(typed string, frame int) Completion {
	// The added letter makes an empty last word count.
	words, starts := ops.SplitLine(typed + "x")
	last := len(words) - 1
	kept, word := typed[:starts[last]], strings.TrimLeft(typed[starts[last]:], `"'`)
	var names []string
	if last == 0 {
		for _, op := range ops.All() {
			names = append(names, op.Name+" ")
		}
		return Completion{kept, startingWith(word, append(names, "help", "quit"))}
	}
	op, err := ops.Find(words[0])
	if err != nil {
		return Completion{}
	}
	param := paramAt(op, words[1:last])
	switch {
	case param.Complete == "expression":
		if number, err := strconv.Atoi(words[1]); err == nil && last > 1 {
			frame = number
		} else if op.Name == "eval" {
			frame = noFrame
		}
		return l.completeExpression(typed, frame)
	case strings.HasPrefix(word, "-"):
		for _, param := range op.Params() {
			if param.Arg == "" {
				names = append(names, "--"+param.Flag()+" ")
			}
		}
		return Completion{kept, startingWith(word, names)}
	}
	isQuoted := len(kept)+len(word) < len(typed)
	for _, name := range ops.Complete(l.ctx, l.client, param, strings.ReplaceAll(word, `\ `, " ")) {
		if !isQuoted {
			name = strings.ReplaceAll(name, " ", `\ `)
		}
		names = append(names, name)
	}
	return Completion{typed[:len(typed)-len(word)], names}
}

// paramAt is the parameter that the word after these belongs to.
func paramAt(op *ops.Op, before []string) ops.Param {
	position := 0
	for i := 0; i < len(before); i++ {
		at := slices.IndexFunc(op.Params(), func(param ops.Param) bool { return "--"+param.Flag() == before[i] })
		if at < 0 {
			position++
		} else if param := op.Params()[at]; param.Type.String() != "bool" {
			i++
			if i == len(before) {
				return param
			}
		}
	}
	params := op.Positional()
	if last := len(params) - 1; position <= last || last >= 0 && (params[last].IsList() || params[last].Complete == "expression") {
		return params[min(position, last)]
	}
	return ops.Param{}
}

const listMembers = `((o, start) => { const names = new Set();
	for (o = Object(o); o && o !== Object.prototype; o = Object.getPrototypeOf(o))
		for (const name of Object.getOwnPropertyNames(o)) if (name.startsWith(start) && /^[a-zA-Z$_][\w$]*$/.test(name) && (start || name[0] !== '_')) names.add(name);
	return [...names].slice(0, 100).join(' ') + ' ' })(%s, %q)`

// completeExpression evaluates only a chain of names and indexes, so it never makes a call that was typed.
func (l *link) completeExpression(typed string, frame int) Completion {
	chain := regexp.MustCompile(`(?:^|[^\w$.\])])((?:[a-zA-Z_$][\w$]*(?:\[\d+\])*\.)*)([\w$]*)$`).FindStringSubmatch(typed)
	if chain == nil || l.client == nil {
		return Completion{}
	}
	owner, start := strings.TrimSuffix(chain[1], "."), chain[2]
	var names []string
	if owner == "" && frame != noFrame {
		names = append(names, "this")
		for _, closure := range []bool{false, true} {
			list, _ := ops.Do[bridge.List[frames.Variable]](l.ctx, l.client, "locals", ops.Args{"frame": frame, "closure": closure})
			for _, variable := range list.Items {
				names = append(names, variable.Name)
			}
		}
	}
	names = startingWith(start, names)
	if len(names) == 0 {
		if owner == "" {
			owner = "globalThis"
		}
		op, args := evaluation(fmt.Sprintf(listMembers, owner, start), frame)
		result, _ := ops.Do[bridge.Value](l.ctx, l.client, op, args) // a failure completes nothing
		var joined string
		_ = json.Unmarshal(result.Value, &joined)
		// A long string comes back cut, perhaps within a name.
		names = strings.Fields(joined[:strings.LastIndex(joined, " ")+1])
	}
	return Completion{strings.TrimSuffix(typed, start), startingWith(start, names)}
}

func evaluation(expr string, frame int) (op string, args ops.Args) {
	if frame == noFrame {
		return "eval", ops.Args{"expr": expr}
	}
	return "eval_frame", ops.Args{"frame": frame, "expr": expr}
}
