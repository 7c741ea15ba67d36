package ui

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/ui/internal/editor"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

func unlessEmpty(answered func(string)) func(string) {
	return func(text string) {
		if text != "" {
			answered(text)
		}
	}
}

func (v *view) askOperation() {
	v.ask(question{label: ":", placeholder: "an operation, such as scan; tab completes, and help lists them", complete: v.model.CompleteLine, answered: func(line string) {
		switch line {
		case "":
		case "q", "quit":
			v.app.Stop()
		case "help", "?":
			v.model.ListOperations()
		default:
			v.model.RunLine(line)
		}
	}})
}

func (v *view) askExpression() {
	v.ask(question{label: "=", placeholder: "JavaScript; tab completes", complete: v.model.CompleteExpression, answered: unlessEmpty(v.model.Evaluate)})
}

func (v *view) find(label, placeholder string, finder func() *model.Finder) func() {
	return func() {
		v.ask(question{label: label, placeholder: placeholder + "; ↑ ↓ choose, esc goes back", finder: finder()})
	}
}

func (v *view) askLogFilter() {
	log := &v.model.Log
	v.ask(question{label: "Filter:", placeholder: "text, error or warning; !text hides; esc shows all", text: log.Filter, changed: log.SetFilter})
}

// askWatch edits a watch or, if old is empty, adds one.
func (v *view) askWatch(old, text string) {
	v.ask(question{label: "Watch:", placeholder: "an expression, or a selector such as Canvas/Mgr:Shop.gold", text: text,
		complete: v.model.CompleteExpression, answered: func(watch string) { v.model.Watch(old, watch) }})
}

// askNewWatch offers what the cursor is on.
func (v *view) askNewWatch() {
	text := ""
	if b := v.branch(); b != nil && b.Kind == model.Field {
		text = b.Sel
	} else if b != nil && v.focused == v.locals {
		text = b.Expression()
	}
	v.askWatch("", text)
}

func (v *view) editField() {
	sel := v.branch().Sel
	v.ask(question{label: "Set to:", placeholder: "JSON, or text", answered: unlessEmpty(func(value string) { v.model.SetField(sel, value) })})
	asked := v.prompt.question
	v.model.ReadField(sel, func(value string) {
		if v.prompt.question == asked && v.prompt.GetText() == "" {
			v.prompt.SetText(plain.Line(value))
		}
	})
}

func (v *view) editVariable() {
	name := v.branch().Expression()
	v.ask(question{label: "Set to:", placeholder: "JavaScript", complete: v.model.CompleteExpression,
		answered: unlessEmpty(func(expr string) { v.model.SetVariable(name, expr) })})
}

// specAt is the breakpoint that is at a location, or the one that would be set.
func (v *view) specAt(location *model.Location) debugger.Spec {
	if there := location.Among(v.model.Breakpoints); len(there) > 0 {
		return there[0].Spec
	}
	return location.Spec
}

func (v *view) askCondition() {
	location := v.location()
	v.ask(question{label: "Break if:", placeholder: "a condition, such as price > 20; empty is always", text: v.specAt(location).If, complete: v.model.CompleteExpression,
		answered: func(text string) { v.model.AmendBreakpoint(location, func(spec *debugger.Spec) { spec.If = text }) }})
}

func (v *view) askLogMessage() {
	location := v.location()
	v.ask(question{label: "Log:", placeholder: "a message, such as gold={this.gold}; empty stops instead", text: v.specAt(location).Log, complete: v.model.CompleteExpression,
		answered: func(text string) { v.model.AmendBreakpoint(location, func(spec *debugger.Spec) { spec.Log = text }) }})
}

func (v *view) askHitCount() {
	location, text := v.location(), ""
	if hit := v.specAt(location).Hit; hit > 0 {
		text = strconv.Itoa(hit)
	}
	v.ask(question{label: "Break from hit:", placeholder: "a number; empty is the first", text: text, answered: func(text string) {
		hit, err := strconv.Atoi(cmp.Or(text, "0"))
		if err != nil || hit < 0 {
			v.model.Log.Add(model.Error, strconv.Quote(text)+" is not a number of hits")
			return
		}
		v.model.AmendBreakpoint(location, func(spec *debugger.Spec) { spec.Hit = hit })
	}})
}

// openEditor lends the terminal to the editor until it ends.
func (v *view) openEditor() {
	v.model.LocateSource(func(source model.EditableSource) {
		if source.IsCopy {
			// An editor with a window of its own returns before it has read the file.
			v.atExit = append(v.atExit, func() { _ = os.RemoveAll(filepath.Dir(source.File)) })
			v.model.Log.Add(model.Notice, "opened a read-only copy; start copse-debug in the project's folder to edit its sources")
		}
		v.app.Suspend(func() {
			if err := editor.Command(v.ctx, source.File, source.Line).Run(); err != nil {
				v.model.Log.Add(model.Error, "the editor failed ("+err.Error()+"); check $VISUAL and $EDITOR")
			}
		})
	})
}

// copyable is the selector, expression or place at the cursor.
func (v *view) copyable() string {
	if b := v.branch(); b != nil && v.focused == v.scene {
		return cmp.Or(b.Sel, v.model.SelectedNode())
	} else if b != nil {
		return b.Expression()
	}
	if location := v.location(); location != nil {
		return location.Spec.Target
	}
	return ""
}

func (v *view) copyToClipboard() {
	text := plain.Line(v.copyable())
	v.screen.SetClipboard([]byte(text))
	v.model.Log.Add(model.Notice, "copied "+text)
}
