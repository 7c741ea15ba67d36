package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/valuetext"
)

// PauseText says on one line why and where the game is stopped.
func PauseText(pause *debugger.Pause) string { return new(text).pauseText(pause) }

func (w *text) pauseText(pause *debugger.Pause) string {
	why := map[string]string{"change": "change", "frame": "start of a frame", "debugger": "debugger statement", "other": "another debugger"}[pause.Reason]
	why = cmp.Or(why, pause.Reason)
	for _, id := range pause.Breakpoints {
		why += fmt.Sprintf(" #%d", id)
	}
	if len(pause.Frames) == 0 || pause.Frames[pause.Focus].Skipped && pause.Reason == "frame" {
		return fmt.Sprintf("stopped outside the game's code (%s)", why)
	}
	frame := pause.Frames[pause.Focus]
	return fmt.Sprintf("stopped in %s at %s (%s)", frame.Fn, w.whereIs(frame), why)
}

// minifiedColumn is one that code written by hand does not reach.
const minifiedColumn = 200

// place has the column in a minified file, where the line alone says little.
func (w *text) place(place frames.Place) string {
	if place.Col > minifiedColumn || w.source.Pretty && place.File == w.source.File {
		return fmt.Sprintf("%s:%d", place, place.Col)
	}
	return place.String()
}

// whereIs puts first the module that a bundle without a map names.
func (w *text) whereIs(frame frames.Frame) string {
	if frame.Module == "" {
		return w.place(frame.Place)
	}
	return frame.Module + " (" + w.place(frame.Place) + ")"
}

// How much of its source and its stack a stop shows.
const (
	rowsAtStop   = 5
	framesAtStop = 10
)

// SourceAtStop reads the rows around the stop in a result. It is empty if there is no stop, or no text.
func SourceAtStop(ctx context.Context, client Client, result json.RawMessage) copse.Listing {
	var stop copse.Stop
	if jsonx.Unmarshal(result, &stop) != nil || stop.Paused == nil || len(stop.Paused.Frames) == 0 {
		return copse.Listing{}
	}
	frame := stop.Paused.Frames[stop.Paused.Focus]
	if frame.Skipped && stop.Paused.Reason != "step" {
		return copse.Listing{} // the engine's text is megabytes, and nobody asked for it
	}
	listing, _ := Do[copse.Listing](ctx, Queries{Client: client}, "source", Args{"frame": frame.I, "count": rowsAtStop, TimeoutKey: "5s"})
	if listing.File != frame.File {
		return copse.Listing{} // another client has moved the game on
	}
	return listing
}

// PauseNotes are what else there is to say of a pause.
func PauseNotes(pause *debugger.Pause) (notes []string) {
	if change := pause.Change; change != nil {
		notes = append(notes, fmt.Sprintf("changed from %s to %s", valuetext.Line(change.From), valuetext.Line(change.To)))
		if change.Late {
			notes = append(notes, "the write went round this property, so it was seen late; watch the field behind it")
		}
	}
	if pause.Exception != nil {
		notes = append(notes, "threw "+pause.Exception.Preview)
	}
	if pause.Returned != nil {
		notes = append(notes, "returned "+pause.Returned.Preview)
	}
	if pause.ConditionError != "" {
		notes = append(notes, "the condition threw "+pause.ConditionError)
	}
	return notes
}

func (w *text) stop(stop copse.Stop) {
	pause := stop.Paused
	if pause == nil {
		w.line("the game is running")
		return
	}
	w.line("%s", w.pauseText(pause))
	if pause.Time != nil {
		w.line("  in %s", TimeText(pause.Time))
	}
	for _, note := range PauseNotes(pause) {
		w.line("  %s", note)
	}
	w.rows(w.source)
	w.stack(pause.Frames, framesAtStop)
	if len(pause.Frames) > 0 && len(pause.Frames[pause.Focus].Locals) > 0 {
		w.line("locals")
		w.variables("  ", pause.Frames[pause.Focus].Locals)
	}
	for _, eval := range stop.Evals {
		if eval.Error != "" {
			w.line("%s threw %s", eval.Expr, eval.Error)
		} else {
			w.line("%s = %s", eval.Expr, valuetext.Line(eval.Value))
		}
	}
}

// stack folds each run of the engine's frames into a line, and stops after so many lines.
func (w *text) stack(stack []frames.Frame, maxLines int) {
	for i, lines := 0, 0; i < len(stack); i, lines = i+1, lines+1 {
		if lines >= maxLines && i < len(stack)-1 {
			w.line("      … %d more frames (stack lists them)", len(stack)-i)
			return
		}
		frame, run := stack[i], 1
		w.when(frame.Async && (i == 0 || !stack[i-1].Async), "     ── async ──")
		if !frame.Skipped || i == 0 && frame.Locals != nil {
			w.line("  #%-2d %s  %s  %s", frame.I, frame.Fn, w.whereIs(frame), frame.Node)
			continue
		}
		for ; i+1 < len(stack) && stack[i+1].Skipped && stack[i+1].Async == frame.Async; i++ {
			run++
		}
		w.line("      … %d engine frame(s)", run)
	}
}

func (w *text) variables(indent string, variables []frames.Variable) {
	for _, variable := range variables {
		handle := ""
		if variable.Handle != "" {
			handle = "  ‹" + variable.Handle + "›"
		}
		w.line("%s%s = %s%s", indent, variable.Name, variable.Preview, handle)
	}
}

// BreakpointText is a breakpoint on one line.
func BreakpointText(b debugger.Breakpoint) string {
	line := fmt.Sprintf("#%d %s %s", b.ID, b.Kind, b.Target)
	for _, option := range []struct {
		isSet bool
		text  string
	}{
		{b.FollowsObject() && b.Ref != b.Target, "now " + b.Ref}, {b.AllHandlers, "all handlers"},
		{b.AllInstances, "all instances"}, {b.If != "", "if " + b.If}, {b.Hit > 0, fmt.Sprint("from hit ", b.Hit)}, {b.Once, "once"},
		{b.Log != "", fmt.Sprintf("log %q", b.Log)}, {b.Bound && b.Line > 0, "at " + new(text).place(b.Place)}, {b.Hits > 0, fmt.Sprintf("%d hit(s)", b.Hits)}, {b.Disabled, "off"},
		{b.Bound && b.Note != "", "(" + b.Note + ")"},
	} {
		if option.isSet {
			line += "  " + option.text
		}
	}
	if b.Pending != nil {
		line += "  " + b.PendingText()
	}
	return line
}

func (w *text) breakpoint(b debugger.Breakpoint) { w.line("%s", BreakpointText(b)) }

func (w *text) broke(broke copse.Broke) {
	w.breakpoint(broke.Breakpoint)
	if broke.Press != nil {
		w.outcome(*broke.Press)
	}
	if broke.Paused != nil {
		w.stop(broke.Stop)
	}
}

func (w *text) listing(listing copse.Listing) {
	w.when(!listing.Pretty, "%s", listing.File)
	w.when(listing.Pretty, "%s (pretty-printed; positions are the real file's)", listing.File)
	w.rows(listing)
}

func (w *text) rows(listing copse.Listing) {
	for _, row := range listing.Items {
		mark, position := " ", fmt.Sprintf("%4d", row.Line)
		if row.Row == listing.Current {
			mark = "→"
		}
		if listing.Pretty {
			position += fmt.Sprintf(":%-7d", row.Col)
		}
		w.line("%s %s  %s", mark, position, row.Text)
	}
}
