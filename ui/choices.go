package ui

import (
	"cmp"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// drawChoices draws a list in two columns. take is told of a click, once the cursor is there.
func (v *view) drawChoices(c canvas, choices *model.Choices, take func()) {
	widest := 0
	for _, choice := range choices.Items {
		widest = min(max(widest, line{styled(normal, choice.Text)}.width()), c.width/2)
	}
	c.list(&choices.Cursor, len(choices.Items), true, func(at int) line {
		row := line{styled(normal, " "+choices.Items[at].Text)}
		if detail := choices.Items[at].Detail; detail != "" {
			row = append(row, styled(faint, strings.Repeat(" ", max(widest-row.width(), 0)+3)))
			row = append(row, line{styled(faint, detail)}.tail(c.width-row.width())...)
		}
		return row
	})
	v.regions = append(v.regions, region{canvas: c, scroll: choices.Move, click: func(_, row int) {
		if at := choices.Cursor.Top + row; at < len(choices.Items) {
			choices.Cursor.At = at
			take()
		}
	}})
}

// drawOverlay draws a finder's list or the completions just above the prompt.
func (v *view) drawOverlay(c canvas) {
	above := func(rows int, name, detail string) canvas {
		_, overlay := c.splitRows(c.height - min(rows+1, c.height*3/5))
		for row := range overlay.height {
			overlay.fill(row, " ", normal)
		}
		return drawTitle(overlay, name, detail, true)
	}
	if offered := &v.prompt.offered; len(offered.Items) > 0 {
		v.drawChoices(above(len(offered.Items), model.Counted(len(offered.Items), "completion"), "tab tries each"), offered, offered.Take)
	} else if q := v.prompt.question; q != nil && q.finder != nil {
		list := above(max(c.height/3, 10), strings.TrimSuffix(q.label, ":"), model.Counted(len(q.finder.Items), "result"))
		v.drawChoices(list, &q.finder.Choices, v.answer)
		if len(q.finder.Items) == 0 {
			list.paragraphs(faint, q.finder.Note)
		}
	}
}

// drawStart is the screen while there is no connection.
func (v *view) drawStart(c canvas) {
	m := v.model
	_, c = c.splitRows(1)
	if m.Failure == nil {
		c.paragraphs(faint, "Connecting…")
		return
	}
	hasTabs := len(m.Tabs.Items) > 0
	switch {
	case m.Awaited != nil:
		c = c.paragraphs(red.Bold(true), "Lost "+cmp.Or(m.Awaited.Title, "the game")+"\n")
		c = c.paragraphs(normal, m.Failure.Message+"\n\nWaiting for "+m.Awaited.Origin+m.Awaited.Path+" to come back. The breakpoints are kept.\n")
	case hasTabs && m.Failure.Reason == fault.AmbiguousTab:
		c = c.paragraphs(strong, "Which tab holds the game to debug?\n")
	default:
		c = c.paragraphs(red.Bold(true), "Not connected ("+string(m.Failure.Reason)+")\n")
		c = c.paragraphs(normal, m.Failure.Message+"\n")
		if !hasTabs {
			c = c.paragraphs(normal, strings.Join(m.Failure.Suggestions, "\n"))
			c.paragraphs(strong, "Press r to try again, or d to look around in the demo game.")
		}
	}
	if hasTabs {
		v.drawChoices(drawTitle(c, "Tabs", "", true), &m.Tabs, m.Tabs.Take)
	}
}
