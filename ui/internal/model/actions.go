package model

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/ui/internal/editor"
)

// run queues an operation and logs its result.
func (m *Model) run(op string, args ops.Args) {
	m.commands.add(func() func() {
		r := m.invoke(op, args)
		return func() { m.report(r) }
	})
}

// SelectedNode is the ref of the node that the scene's cursor is on or in, or "".
func (m *Model) SelectedNode() string {
	for b := m.Scene.Selected(); b != nil && b.parent != nil; b = b.parent {
		if b.Kind == Node {
			return b.Sel
		}
	}
	return ""
}

// Press presses the selected node.
func (m *Model) Press() {
	if ref := m.SelectedNode(); ref != "" {
		m.run("press", ops.Args{"ref": ref})
	}
}

// ToggleOutline draws the selected node's box over the page, or removes it.
func (m *Model) ToggleOutline() {
	ref := m.SelectedNode()
	if ref == m.Outlined {
		ref = ""
	}
	m.commands.add(func() func() {
		r := m.invoke("outline", ops.Args{"ref": ref})
		return func() {
			if r.failure != nil {
				m.Log.Add(Error, r.text)
			} else {
				m.Outlined = ref
			}
		}
	})
}

// IsPicking reports whether a click in the game is being waited for.
func (m *Model) IsPicking() bool { return m.cancelPick != nil }

// Pick selects the node that is next clicked in the game.
func (m *Model) Pick() {
	ctx, cancel := context.WithCancel(m.ctx)
	m.cancelPick = cancel
	background(m.link, func() (bridge.Value, error) {
		return ops.Do[bridge.Value](ctx, m.client, "pick_node", ops.Args{ops.TimeoutKey: noTimeLimit})
	}, func(picked bridge.Value, err error) {
		if ctx.Err() != nil {
			return
		}
		m.CancelPick()
		if err != nil {
			m.Log.Add(Error, err.Error())
			return
		}
		m.Log.Add(Notice, "picked "+picked.Ref)
		m.Reveal(picked.Ref)
	})
}

// CancelPick gives the clicks back to the game.
func (m *Model) CancelPick() {
	if m.cancelPick != nil {
		m.cancelPick()
		m.cancelPick = nil
	}
}

// ReadField gets a field's JSON for editing. A value that JSON cannot hold, or that is too large to come whole, is not offered.
func (m *Model) ReadField(sel string, then func(value string)) {
	request(m.link, "get", ops.Args{"sel": sel}, func(got bridge.Value, err error) {
		if err == nil && !got.Truncated && !strings.Contains(string(got.Value), `"$type":`) {
			then(string(got.Value))
		}
	})
}

// SetField assigns JSON, or else the text as a string.
func (m *Model) SetField(sel, typed string) {
	var value any = typed
	if json.Valid([]byte(typed)) {
		value = json.RawMessage(typed)
	}
	m.run("set", ops.Args{"sel": sel, "value": value})
}

// Expression is the JavaScript that names a variable or a member of one, or "".
func (b *Branch) Expression() string {
	switch {
	case b.Kind != Variable && b.Kind != Getter || strings.HasPrefix(b.Name, "("):
		return ""
	case b.Depth == 0 || b.parent.Kind == Closure:
		return b.Name
	}
	owner := b.parent.Expression()
	if owner == "" || b.parent.Kind == Getter && b.Name == "value" {
		return owner
	}
	if _, err := strconv.Atoi(b.Name); err == nil {
		return owner + "[" + b.Name + "]"
	}
	if namePattern().FindString(b.Name) == b.Name && !strings.HasPrefix(b.Name, ".") {
		return owner + "." + b.Name
	}
	return fmt.Sprintf("%s[%q]", owner, b.Name)
}

// SetVariable assigns in the chosen frame.
func (m *Model) SetVariable(name, expr string) {
	m.ask("= "+name+" = "+expr, "set_variable", ops.Args{"frame": m.frameNumber(), "name": name, "expr": expr})
}

// Evaluate evaluates in the chosen frame, or in the running game.
func (m *Model) Evaluate(expr string) {
	op, args := evaluation(expr, m.frameNumber())
	m.ask("= "+expr, op, args)
}

func (m *Model) ask(echo, op string, args ops.Args) {
	m.Log.Add(Echo, echo)
	m.commands.add(func() func() {
		r := m.invoke(op, args)
		return func() { m.answered(r) }
	})
}

// RunToCursor continues to the source's cursor.
func (m *Model) RunToCursor() {
	if row, loaded := m.Source.Row(m.Source.Cursor.At); loaded {
		m.run("run_to", ops.Args{"location": row.location(m.Source.File), ops.TimeoutKey: noTimeLimit})
	}
}

// ShowPlace shows a place in the source.
func (m *Model) ShowPlace(place frames.Place) {
	if place.File != "" {
		m.Source.showPlace(place)
		m.SourceShown()
	}
}

// EditableSource is a file on disk, and the line of it that the cursor is on.
type EditableSource struct {
	File   string
	Line   int
	IsCopy bool
}

// LocateSource finds the source that is shown below the working folder, or else makes a copy of it.
func (m *Model) LocateSource(then func(EditableSource)) {
	source, isPretty, line := m.Source.Name(), m.Source.Pretty, m.Source.Cursor.At+1
	isModule := m.Source.Module != ""
	background(m.link, func() (EditableSource, error) {
		// The rows of a pretty-printed file or a module are not the lines of the one on disk.
		if !isPretty && !isModule {
			if file := editor.Find(".", source); file != "" {
				return EditableSource{file, line, false}, nil
			}
		}
		listing, err := ops.Do[copse.Listing](m.ctx, m.client, "source", ops.Args{"file": source, "count": math.MaxInt32})
		if err != nil {
			return EditableSource{}, err
		}
		var text strings.Builder
		for _, row := range listing.Items {
			text.WriteString(oneLine(row.Text) + "\n")
		}
		file, err := editor.Copy(source, text.String())
		return EditableSource{file, line, true}, err
	}, func(found EditableSource, err error) {
		if err != nil {
			m.Log.Add(Error, err.Error())
			return
		}
		then(found)
	})
}
