package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Breakpoints are those of all clients.
type Breakpoints []ops.Listed

func (all Breakpoints) where(match func(ops.Listed) bool) (found Breakpoints) {
	for _, b := range all {
		if match(b) {
			found = append(found, b)
		}
	}
	return found
}

// On are those set on a node or member.
func (all Breakpoints) On(sel string) Breakpoints {
	return all.where(func(b ops.Listed) bool { return sel != "" && (b.Target == sel || b.Ref == sel) })
}

// At are those in a row of a file.
func (all Breakpoints) At(file string, row SourceRow) Breakpoints {
	return all.where(func(b ops.Listed) bool {
		if b.Line > 0 {
			return b.File == file && row.holds(b.Place)
		}
		// One that is off or pending has no place but the one that was asked for.
		return b.Kind == debugger.KindLine && strings.HasSuffix("/"+row.location(file), "/"+b.Target)
	})
}

func (m *Model) readBreakpoints() {
	if m.Status == nil {
		return
	}
	m.breakpointRead.run(func(done func()) {
		connection, isToBeRemembered := m.connection, m.breakpointsChanged && m.memory.isRestored
		m.breakpointsChanged = false
		request(m.link, "breakpoints", nil, func(list bridge.List[ops.Listed], err error) {
			if err == nil && m.connection == connection {
				m.showEdit(list.Items)
				m.Breakpoints = list.Items
				m.BreakpointCursor.Move(0, len(list.Items))
				if isToBeRemembered {
					m.rememberBreakpoints()
				}
			}
			done()
		})
	})
}

// showEdit reads the source again if a breakpoint in it has followed an edit, as its mark would be beside the old text.
func (m *Model) showEdit(now Breakpoints) {
	for _, b := range now {
		hasMoved := slices.ContainsFunc(m.Breakpoints, func(was ops.Listed) bool {
			return was.ID == b.ID && (was.Target != b.Target || was.Place != b.Place)
		})
		if hasMoved && b.Line > 0 && b.File == m.Source.File && m.Pause == nil {
			m.Source.reread()
			return
		}
	}
}

// A Location is where a breakpoint is, or could be set.
type Location struct {
	// Spec is a new breakpoint there, and Among picks those that are there already.
	Spec  debugger.Spec
	Among func(Breakpoints) Breakpoints
}

// SceneLocation is the method, field or node at the scene's cursor, or nil.
func (m *Model) SceneLocation() *Location {
	b := m.Scene.Selected()
	if b != nil && b.Kind == Handler {
		b = b.parent
	}
	if b == nil {
		return nil
	}
	kind, sel := map[Kind]debugger.Kind{Method: debugger.KindCall, Field: debugger.KindChange, Node: debugger.KindPress}[b.Kind], b.Sel
	if kind == "" {
		return nil
	}
	return &Location{debugger.Spec{Kind: kind, Target: sel}, func(all Breakpoints) Breakpoints { return all.On(sel) }}
}

// SourceLocation is the row at the source's cursor, or nil.
func (m *Model) SourceLocation() *Location {
	file := m.Source.File
	row, loaded := m.Source.Row(m.Source.Cursor.At)
	if !loaded {
		return nil
	}
	return &Location{debugger.Spec{Kind: debugger.KindLine, Target: row.location(file)}, func(all Breakpoints) Breakpoints { return all.At(file, row) }}
}

// SelectedBreakpoint is the one at the list's cursor, or nil.
func (m *Model) SelectedBreakpoint() *ops.Listed {
	if len(m.Breakpoints) == 0 {
		return nil
	}
	return &m.Breakpoints[m.BreakpointCursor.At]
}

// ListLocation is the selected breakpoint's, or nil.
func (m *Model) ListLocation() *Location {
	selected := m.SelectedBreakpoint()
	if selected == nil {
		return nil
	}
	id := selected.ID
	return &Location{selected.Spec, func(all Breakpoints) Breakpoints {
		return all.where(func(b ops.Listed) bool { return b.ID == id })
	}}
}

// SwitchBreakpoint switches the selected breakpoint off or on.
func (m *Model) SwitchBreakpoint() {
	m.run("toggle_breakpoint", ops.Args{"id": m.SelectedBreakpoint().ID})
}

// CycleExceptions goes from no throws to uncaught ones, to all, and back.
func (m *Model) CycleExceptions() {
	mode := "uncaught"
	if at := slices.IndexFunc(m.Breakpoints, func(b ops.Listed) bool { return b.Kind == debugger.KindException && !b.Owned }); at >= 0 {
		mode = map[string]string{"uncaught": "all", "all": "none"}[m.Breakpoints[at].Target]
	}
	m.run("break_exceptions", ops.Args{"mode": mode})
}

// atLocation reads the list afresh, since an earlier key or another client may just have changed it.
func (m *Model) atLocation(location *Location, act func(there Breakpoints) reply) {
	m.commands.add(func() func() {
		list, _ := ops.Do[bridge.List[ops.Listed]](m.ctx, m.client, "breakpoints", nil) // the next call fails likewise
		r := act(location.Among(list.Items))
		return func() { m.report(r) }
	})
}

// ToggleBreakpoint removes the breakpoints at a location or, if there are none, sets one.
func (m *Model) ToggleBreakpoint(location *Location) {
	m.atLocation(location, func(there Breakpoints) reply {
		if len(there) == 0 {
			return m.set(location.Spec)
		}
		return m.remove(there)
	})
}

// RemoveBreakpoint removes the selected breakpoint.
func (m *Model) RemoveBreakpoint() {
	m.run("clear_breakpoints", ops.Args{"ids": []int{m.SelectedBreakpoint().ID}})
}

// AmendBreakpoint changes the breakpoint at a location, or sets one. The old one stays if the new one is refused.
func (m *Model) AmendBreakpoint(location *Location, amend func(*debugger.Spec)) {
	m.atLocation(location, func(there Breakpoints) reply {
		spec := location.Spec
		if len(there) > 0 {
			spec = there[0].Spec
		}
		amend(&spec)
		r := m.set(spec)
		if r.failure == nil && len(there) > 0 && there[0].ID != r.Breakpoint.ID {
			m.remove(there[:1])
		}
		return r
	})
}

func (l *link) remove(all Breakpoints) reply {
	var ids []int
	for _, b := range all {
		ids = append(ids, b.ID)
	}
	return l.invoke("clear_breakpoints", ops.Args{"ids": ids})
}

func (l *link) set(spec debugger.Spec) reply { return l.invoke("set_breakpoint", ops.SpecArgs(spec)) }

// holds reports whether a place of the real file is in the row.
func (r SourceRow) holds(place frames.Place) bool {
	return place.Line == r.Line && (r.Col == 0 || place.Col >= r.Col && (r.endCol == 0 || place.Col < r.endCol))
}

func (r SourceRow) location(file string) string {
	if r.Col > 0 {
		return fmt.Sprintf("%s:%d:%d", file, r.Line, r.Col)
	}
	return fmt.Sprintf("%s:%d", file, r.Line)
}
