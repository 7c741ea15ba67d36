package ui

import (
	"strings"

	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// treePane shows the scene, the locals or the watches.
type treePane struct {
	name  string
	tree  *model.Tree
	model *model.Model
	// placeholder says why the tree is empty.
	placeholder func(*model.Model) string
}

func scenePlaceholder(m *model.Model) string {
	switch {
	case m.Status == nil:
		return ""
	case m.Status.Problem != "":
		return m.Status.Problem
	case m.Status.Engine == "":
		return "This page has no game yet."
	case m.Status.Scene == nil:
		return "The game has no scene yet."
	}
	return ""
}

func watchPlaceholder(*model.Model) string { return "w watches an expression or a selector." }

func stopPlaceholder(m *model.Model) string {
	if m.Pause == nil {
		return "The game is running."
	}
	if len(m.Pause.Frames) == 0 {
		return "No game code is running; a step goes to the next that does."
	}
	return ""
}

func (p *treePane) title() (name, detail string) {
	if status := p.model.Status; p.tree == &p.model.Scene && status != nil && status.Scene != nil {
		return p.name, *status.Scene
	}
	if frame := p.model.Frame(); p.tree == &p.model.Locals && frame != nil {
		return p.name, frame.Fn
	}
	return p.name, ""
}

func (p *treePane) cursor() (model.Cursor, int) { return p.tree.Cursor, len(p.tree.Rows()) }

func (p *treePane) move(by int) { p.tree.Move(by) }

func (p *treePane) draw(c canvas, isFocused bool) {
	rows, cursor := p.tree.Rows(), &p.tree.Cursor
	if len(rows) == 0 {
		c.paragraphs(faint, p.placeholder(p.model))
		return
	}
	// Deep branches shift the tree left, so that the one at the cursor stays readable.
	hiddenLevels := max(rows[cursor.At].Depth-c.width/5, 0)
	c.list(cursor, len(rows), isFocused, func(at int) line { return p.row(rows[at], max(rows[at].Depth-hiddenLevels, 0)) })
	if p.tree == &p.model.Scene {
		p.model.CheckReach(rows[cursor.Top:min(cursor.Top+c.height, len(rows))])
	}
}

func (p *treePane) row(b *model.Branch, depth int) line {
	arrow := "  "
	if b.IsOpen {
		arrow = "▾ "
	} else if b.CanOpen {
		arrow = "▸ "
	}
	name, style, separator := b.Name, normal, " = "
	switch b.Kind {
	case model.Node:
		separator = " "
	case model.Component:
		name, style = ":"+name, cyan
	case model.Method:
		name, style = name+"()", blue
	case model.Handler:
		arrow, style, separator = "↳ ", blue, " on "
	case model.More, model.Note:
		style = faint
	}
	if b.IsMinor {
		style = faint
	}
	row := line{breakpointMark(p.model.Breakpoints.On(b.Sel)), styled(faint, strings.Repeat("  ", depth)+arrow), styled(style, name)}
	if b.Kind == model.Node {
		row = append(row, p.nodeMarks(b)...)
	}
	valueStyle := valueStyle(b.Type)
	if b.IsChanged {
		row[0], valueStyle = styled(changed, "*"), changed
	}
	if b.Preview != "" {
		row = append(row, styled(faint, separator), styled(valueStyle, b.Preview))
	}
	return row
}

func (p *treePane) nodeMarks(b *model.Branch) (marks line) {
	switch obstacle := p.model.Obstacle(b.Sel); {
	case b.IsMinor && b.IsButton:
		marks = line{styled(faint, " button inactive")}
	case b.IsMinor:
		marks = line{styled(faint, " inactive")}
	case b.IsButton && b.IsDisabled:
		marks = line{styled(magenta, " button"), styled(yellow, " disabled")}
	case b.IsButton && obstacle != "":
		marks = line{styled(red, " unreachable"), styled(faint, " "+obstacle)}
	case b.IsButton:
		marks = line{styled(magenta, " button")}
	}
	if b.Sel == p.model.Outlined {
		marks = append(marks, styled(accent, " outlined"))
	}
	return marks
}
