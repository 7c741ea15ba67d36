package ui

import (
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// longAnswer is the most lines that are sure to be in view at 80x24.
const longAnswer = 11

type logPane struct {
	log *model.Log
	// linesAtTop is how many lines fill the view when it starts with the first.
	linesAtTop int
}

func (p *logPane) title() (name, detail string) {
	if p.log.Filter != "" {
		return "Log", "filter: " + p.log.Filter + " (" + model.Counted(len(p.log.Lines), "line") + ")"
	}
	if p.log.Back > 0 {
		return "Log", model.Counted(p.log.Back, "line") + " below"
	}
	if len(p.log.Answer) > longAnswer {
		return "Log", "the answer has " + model.Counted(len(p.log.Answer), "line") + "; 7 goes there to scroll"
	}
	return "Log", ""
}

func (p *logPane) cursor() (model.Cursor, int) { return model.Cursor{}, 0 }

func (p *logPane) move(by int) { p.log.Back = between(0, p.log.Back-by, len(p.log.Lines)-p.linesAtTop) }

// draw wraps only the lines in view, from the last one up.
func (p *logPane) draw(c canvas, _ bool) {
	lines := p.log.Lines
	rowsOf := func(at int) []string { return wrap(plain.Line(lines[at].Text), c.width-1) }
	p.linesAtTop = 0
	for used := 0; p.linesAtTop < len(lines); p.linesAtTop++ {
		used += len(rowsOf(p.linesAtTop))
		if used > c.height && p.linesAtTop > 0 {
			break
		}
	}
	var upwards []span
	for at := len(lines) - 1 - p.log.Back; at >= 0 && len(upwards) < c.height; at-- {
		rows := rowsOf(at)
		// Of a line that is taller than the view, the start says the most.
		for i := min(len(rows), c.height) - 1; i >= 0 && len(upwards) < c.height; i-- {
			upwards = append(upwards, styled(toneStyles[lines[at].Tone], " "+rows[i]))
		}
	}
	for i, row := range upwards {
		c.print(len(upwards)-1-i, row)
	}
}
