package ui

import (
	"cmp"
	"fmt"
	"path"

	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

type stackPane struct{ model *model.Model }

func (p *stackPane) title() (name, detail string) { return "Stack", "" }

func (p *stackPane) cursor() (model.Cursor, int) {
	return p.model.Stack.Cursor, len(p.model.Stack.Rows)
}

func (p *stackPane) move(by int) { p.model.MoveInStack(by) }

func (p *stackPane) draw(c canvas, isFocused bool) {
	stack := &p.model.Stack
	if len(stack.Rows) == 0 {
		c.paragraphs(faint, stopPlaceholder(p.model))
		return
	}
	c.list(&stack.Cursor, len(stack.Rows), isFocused, func(at int) line {
		row := stack.Rows[at]
		text := stackLine(row, row.I == stack.Chosen)
		// The node is the first thing to give way.
		if node := styled(cyan, " "+row.Node); row.Folded == 0 && append(text, node).width() <= c.width {
			text = append(text, node)
		}
		return text
	})
}

func stackLine(row model.StackRow, isChosen bool) line {
	async := ""
	if row.Async {
		async = "async "
	}
	if row.Folded > 0 {
		return line{styled(faint, "  ▸ "+async+model.Counted(row.Folded, "engine frame"))}
	}
	arrow, style := "  ", normal
	if isChosen {
		arrow, style = "→ ", strong
	} else if row.Skipped {
		style = faint
	}
	return line{styled(here, arrow), styled(faint, fmt.Sprintf("%d %s", row.I, async)), styled(style, row.Fn), styled(faint, " "+shortFrame(row.Frame))}
}

// shortFrame prefers the module that a bundle without a map names, since the bundle's line says little.
func shortFrame(frame frames.Frame) string { return cmp.Or(frame.Module, shortPlace(frame.Place)) }

func shortPlace(place frames.Place) string {
	place.File = path.Base(place.File)
	return place.String()
}
