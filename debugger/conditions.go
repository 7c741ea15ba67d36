package debugger

import (
	"fmt"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A logPart is text or, with isCode, an expression.
type logPart struct {
	text   string
	isCode bool
}

// parseLog reads 'gold={this.gold}'. {{ is a brace.
func parseLog(template string) (parts []logPart, err error) {
	for rest := template; rest != ""; {
		text, _, found := strings.Cut(rest, "{")
		parts, rest = append(parts, logPart{text: strings.ReplaceAll(text, "}}", "}")}), rest[len(text):]
		if !found {
			break
		}
		if strings.HasPrefix(rest, "{{") {
			parts, rest = append(parts, logPart{text: "{"}), rest[2:]
			continue
		}
		code, after, ok := syntax.CutBraces(rest)
		if !ok {
			return nil, fault.New(fault.BadExpression, "a { in the log message %q is not closed; write {{ for a brace", template)
		}
		if err := frames.CheckExpression(code); err != nil {
			return nil, err
		}
		parts, rest = append(parts, logPart{code, true}), after
	}
	return parts, nil
}

// expressions are all the code of the user's that a hit runs.
func (b *breakpoint) expressions() (all []string) {
	if b.If != "" {
		all = append(all, b.If)
	}
	for _, part := range b.log {
		if part.isCode {
			all = append(all, part.text)
		}
	}
	return all
}

// translator rewrites an expression in the source's names for one place in the running code.
type translator func(expression string) string

// thunk ends the code with a line break, in case it ends in a comment.
func thunk(code string) string { return "()=>(" + code + "\n)" }

func (b *breakpoint) logCode(translate translator) string {
	var parts []string
	for _, part := range b.log {
		if part.isCode {
			parts = append(parts, thunk(translate(part.text)))
		} else {
			parts = append(parts, jsonx.Quote(part.text))
		}
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// A check is the page's Check (bridge/page/debug/hits.ts), less the user's expressions.
type check struct {
	keys                []int
	self, args          string
	gated, loops, async bool
}

func (c check) fields(id int) []string {
	fields := []string{fmt.Sprint("id:", id)}
	add := func(present bool, field string) {
		if present {
			fields = append(fields, field)
		}
	}
	add(c.keys != nil, "keys:"+string(jsonx.Must(c.keys)))
	add(c.self != "", "self:"+thunk(c.self))
	add(c.args != "", "args:"+thunk(c.args))
	add(c.gated, "gated:true")
	add(c.loops, "loops:true")
	add(c.async, "async:true")
	return fields
}

// hitCode is the condition that filters, tests, logs and reports a hit in the page.
func (d *Debugger) hitCode(b *breakpoint, c check, translate translator) string {
	fields := c.fields(b.ID)
	if b.If != "" {
		fields = append(fields, "test:"+thunk(translate(b.If)))
	}
	if b.Log != "" {
		fields = append(fields, "log:"+thunk(b.logCode(translate)))
	}
	return d.hitsCall("hit", "{"+strings.Join(fields, ",")+"}")
}

func (d *Debugger) hitsCall(method, args string) string {
	return d.agentExpression() + ".hits." + method + "(" + args + ")"
}
