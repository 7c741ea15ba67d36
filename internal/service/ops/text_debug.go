package ops

import (
	"cmp"
	"fmt"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/frames"
)

// PauseText says on one line why and where the game is stopped.
func PauseText(pause *debugger.Pause) string {
	why := map[string]string{"change": "change", "frame": "start of a frame", "debugger": "debugger statement", "other": "another debugger"}[pause.Reason]
	why = cmp.Or(why, pause.Reason)
	for _, id := range pause.Breakpoints {
		why += fmt.Sprintf(" #%d", id)
	}
	if len(pause.Frames) == 0 || pause.Frames[pause.Focus].Skipped && pause.Reason == "frame" {
		return fmt.Sprintf("stopped outside the game's code (%s)", why)
	}
	frame := pause.Frames[pause.Focus]
	return fmt.Sprintf("stopped in %s at %s (%s)", frame.Fn, frame.Place, why)
}

// PauseNotes are what else there is to say of a pause.
func PauseNotes(pause *debugger.Pause) (notes []string) {
	if change := pause.Change; change != nil {
		notes = append(notes, fmt.Sprintf("changed from %s to %s", change.From, change.To))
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
	w.line("%s", PauseText(pause))
	for _, note := range PauseNotes(pause) {
		w.line("  %s", note)
	}
	w.stack(pause.Frames)
	if len(pause.Frames) > 0 && len(pause.Frames[pause.Focus].Locals) > 0 {
		w.line("locals")
		w.variables("  ", pause.Frames[pause.Focus].Locals)
	}
	for _, eval := range stop.Evals {
		if eval.Error != "" {
			w.line("%s threw %s", eval.Expr, eval.Error)
		} else {
			w.line("%s = %s", eval.Expr, eval.Value)
		}
	}
}

// stack folds each run of the engine's frames into a line.
func (w *text) stack(stack []frames.Frame) {
	for i := 0; i < len(stack); i++ {
		frame, run := stack[i], 1
		w.when(frame.Async && (i == 0 || !stack[i-1].Async), "     ── async ──")
		if !frame.Skipped || i == 0 && frame.Locals != nil {
			w.line("  #%-2d %s  %s  %s", frame.I, frame.Fn, frame.Place, frame.Node)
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
		{b.AllInstances, "all instances"}, {b.If != "", "if " + b.If}, {b.Hit > 0, fmt.Sprint("from hit ", b.Hit)}, {b.Once, "once"},
		{b.Log != "", fmt.Sprintf("log %q", b.Log)}, {b.Bound && b.Line > 0, "at " + b.String()}, {b.Hits > 0, fmt.Sprintf("%d hit(s)", b.Hits)}, {b.Disabled, "off"},
		{b.Bound && b.Note != "", "(" + b.Note + ")"},
	} {
		if option.isSet {
			line += "  " + option.text
		}
	}
	if b.Pending != nil {
		line += "  " + copse.PendingText(b)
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
