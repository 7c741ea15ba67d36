package ops

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/base/valuetext"
)

// text is readable output. Everything goes through line, so nothing from the game can control a terminal or forge a line.
type text struct {
	strings.Builder
	// source is the code around the stop in the result, if that has been read.
	source copse.Listing
}

func (w *text) line(format string, args ...any) {
	w.WriteString(strings.TrimRight(plain.Line(fmt.Sprintf(format, args...)), " ") + "\n")
}

// block writes text of several lines, each indented.
func (w *text) block(indent, lines string) {
	for line := range strings.SplitSeq(lines, "\n") {
		w.line("%s%s", indent, line)
	}
}

func (w *text) when(condition bool, format string, args ...any) {
	if condition {
		w.line(format, args...)
	}
}

// Text renders a result for people. op may be nil for a failure.
func Text(op *Op, result json.RawMessage) string { return TextWithSource(op, result, copse.Listing{}) }

// TextWithSource is Text, with the rows that SourceAtStop has read.
func TextWithSource(op *Op, result json.RawMessage, source copse.Listing) string {
	w := &text{source: source}
	if failure := FailureOf(result); failure != nil {
		if op != nil && op.rendersFailure {
			_ = op.render(w, result) // the error is shown in any case
		}
		w.block("", fmt.Sprintf("error (%s): %s", failure.Reason, strings.ReplaceAll(failure.Message, "\n", "\n  ")))
		for _, suggestion := range failure.Suggestions {
			w.line("  %s", suggestion)
		}
		var detail copse.Outcome
		if jsonx.Unmarshal(result, &detail) == nil {
			w.logs(detail.Errors)
		}
	} else if op == nil || op.render(w, result) != nil {
		w.json(result)
	}
	return w.String()
}

func (w *text) json(value json.RawMessage) {
	var pretty bytes.Buffer
	if len(value) <= maxOneLine || json.Indent(&pretty, value, "", "  ") != nil {
		w.line("%s", value)
	} else {
		w.block("", pretty.String())
	}
}

// asJSON renders a result that has no better form.
func asJSON[Out any](w *text, out Out) { w.json(jsonx.Must(out)) }

// each renders a list.
func each[T any](none string, item func(*text, T)) func(*text, bridge.List[T]) {
	return func(w *text, list bridge.List[T]) {
		for _, one := range list.Items {
			item(w, one)
		}
		w.when(len(list.Items) == 0, "%s", none)
		w.when(list.Truncated, "… (truncated)")
	}
}

func nodeText(node bridge.Node) string {
	parts := []string{node.Ref}
	add := func(present bool, format string, args ...any) {
		if present {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	if node.Label != nil {
		add(true, "%q", *node.Label)
	}
	add(node.Button, "[button]")
	add(node.Interactable != nil, "[disabled]")
	add(node.Active != nil && !*node.Active, "[inactive]")
	for _, click := range node.Click {
		add(click.Handler != "", "→ %s:%s.%s", click.Target, click.Component, click.Handler)
		add(click.Handler == "", "→ (an empty click event)")
	}
	parts = append(parts, handlerTexts(node.CodeHandlers)...)
	add(len(node.Components) > 0, "(%s)", strings.Join(node.Components, ", "))
	return strings.Join(parts, "  ")
}

// handlerTexts names a function once, however many events it listens to.
func handlerTexts(handlers []bridge.CodeHandler) (texts []string) {
	var names []string
	types := map[string][]string{}
	for _, handler := range handlers {
		if types[handler.Fn] == nil {
			names = append(names, handler.Fn)
		}
		types[handler.Fn] = append(types[handler.Fn], handler.Type)
	}
	for _, name := range names {
		events := strings.Join(types[name], ", ")
		if len(types[name]) > 3 {
			events = fmt.Sprintf("%d events", len(types[name]))
		}
		texts = append(texts, strings.TrimSpace("on "+events+" "+name))
	}
	return texts
}

func (w *text) node(node bridge.Node) { w.line("%s", nodeText(node)) }

func reachText(answer bridge.Answer, why, blockedBy string) string {
	verdict := map[bridge.Answer]string{bridge.Yes: "reachable", bridge.No: "unreachable: " + why, bridge.Unsure: "unsure: " + why}[answer]
	if blockedBy != "" {
		verdict += " (" + blockedBy + ")"
	}
	return verdict
}

func (w *text) button(button bridge.Button) {
	button.Button = false
	if button.Reachable == bridge.Yes {
		w.node(button.Node)
	} else {
		w.line("%s  [%s]", nodeText(button.Node), reachText(button.Reachable, button.Why, button.BlockedBy))
	}
}

const maxChangeLines = 20

func (w *text) changes(changes bridge.Changes) {
	for _, change := range changes.LabelChanged {
		w.line("  label        %s  %q → %q", change.Ref, change.From, change.To)
	}
	for _, move := range changes.Moved[:min(len(changes.Moved), maxChangeLines)] {
		w.line("  moved        %s → %s", move.From, move.Ref)
	}
	w.when(len(changes.Moved) > maxChangeLines, "  … and %d more (--json has them)", len(changes.Moved)-maxChangeLines)
	for i, nodes := range [][]bridge.Node{changes.Appeared, changes.Activated, changes.Deactivated, changes.Disappeared} {
		for _, node := range nodes[:min(len(nodes), maxChangeLines)] {
			node.Active = nil
			w.line("  %-12s %s", []string{"appeared", "activated", "deactivated", "disappeared"}[i], nodeText(node))
		}
		w.when(len(nodes) > maxChangeLines, "  … and %d more (--json has them)", len(nodes)-maxChangeLines)
	}
}

func (w *text) logs(entries []copse.LogEntry) {
	for _, entry := range entries {
		w.line("%-9s %s", entry.Level, entry.Text)
		if entry.Stack != "" {
			w.block("    at ", entry.Stack)
		}
	}
}

func (w *text) outcome(outcome copse.Outcome) {
	if outcome.Paused != nil {
		w.stop(outcome.Stop)
		return
	}
	switch {
	case outcome.Value.Value != nil:
		w.value(outcome.Value.Value)
	case len(outcome.Drove) > 0:
		w.line("%s  ran %d handler(s): %s", outcome.Ref, *outcome.Fired, strings.Join(outcome.Drove, ", "))
	case outcome.Drove != nil:
		w.line("%s  drove nothing: no handler of the game's ran there", outcome.Ref)
	case outcome.Time == nil:
		w.line("done")
	}
	w.when(outcome.TakenBy != "", "  the touch went to %s", outcome.TakenBy)
	if outcome.Changed != nil {
		w.changes(*outcome.Changed)
	}
	for _, call := range outcome.Calls {
		w.line("  called       %s  %s  ×%d", call.Fn, call.Place, call.Count)
	}
	w.logs(outcome.Errors)
	w.when(outcome.Unsettled != "", "gave up waiting for %s", outcome.Unsettled)
	w.when(outcome.Hidden, "the tab is hidden, so the game runs no frames and may not have reacted yet")
	w.when(outcome.Held, "the game is held; release lets it go on")
	if outcome.Value.Value == nil {
		w.timing(outcome.Timing)
	}
	w.when(outcome.BreakpointsSkipped, "(ran while the game is stopped: breakpoints were skipped, and nothing was awaited)")
}

// maxOneLine is the length from which a value is spread over lines.
const maxOneLine = 100

// value writes a value of the game's.
func (w *text) value(value json.RawMessage) {
	if line := valuetext.Line(value); len(line) <= maxOneLine {
		w.line("%s", line)
	} else {
		w.block("", valuetext.Lines(value))
	}
}
