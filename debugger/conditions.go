package debugger

import (
	"context"
	"fmt"
	"regexp"
	"slices"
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

func untranslated(expression string) string { return syntax.EraseTypes(expression) }

func translatorAt(ctx context.Context, script *frames.Script, fn *syntax.Func, at frames.Position) translator {
	return translatorShownAt(ctx, script, fn, at, script.Locate(ctx, at))
}

// translatorShownAt is for a place that stands for a line which a minifier has folded into it.
func translatorShownAt(ctx context.Context, script *frames.Script, fn *syntax.Func, at frames.Position, shown frames.Origin) translator {
	scope, err := script.Scope(ctx, fn, at, shown)
	if err != nil {
		return untranslated // a name that is not there then throws, which is reported
	}
	return scope.Translate
}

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

var loopKeyword = regexp.MustCompile(`\b(for|while)\b`)

func (b *breakpoint) mayLoop() bool {
	return slices.ContainsFunc(b.expressions(), loopKeyword.MatchString)
}

// A check is the page's Check (bridge/page/debug/hits.ts), less the user's expressions.
type check struct {
	keys                          []int
	self, args                    string
	entered, loops, async, paused bool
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
	add(c.entered, "entered:true")
	add(c.loops, "loops:true")
	add(c.async, "async:true")
	add(c.paused, "paused:true")
	return fields
}

func object(fields []string) string { return "{" + strings.Join(fields, ",") + "}" }

// A conditionWriter writes the code of V8's conditions, which calls the page's half of the debugger.
type conditionWriter struct{ debugObject string }

// hit is the condition that filters, tests, logs and reports a hit in the page.
func (w conditionWriter) hit(b *breakpoint, c check, translate translator) string {
	fields := c.fields(b.ID)
	if b.If != "" {
		fields = append(fields, "test:"+thunk(translate(b.If)))
	}
	if b.Log != "" {
		fields = append(fields, "log:"+thunk(b.logCode(translate)))
	}
	if b.mayLoop() {
		fields = append(fields, "mayHang:true")
	}
	return w.call("hit", object(fields))
}

func (w conditionWriter) call(method, args string) string {
	return w.debugObject + ".hits." + method + "(" + args + ")"
}
