package ui

import (
	"fmt"
	"path"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

type breakpointsPane struct{ model *model.Model }

func (p *breakpointsPane) title() (name, detail string) { return "Breakpoints", "" }

func (p *breakpointsPane) cursor() (model.Cursor, int) {
	return p.model.BreakpointCursor, len(p.model.Breakpoints)
}

func (p *breakpointsPane) move(by int) { p.model.BreakpointCursor.Move(by, len(p.model.Breakpoints)) }

func (p *breakpointsPane) draw(c canvas, isFocused bool) {
	all := p.model.Breakpoints
	if len(all) == 0 {
		c.paragraphs(faint, "b sets one on a line, a method, a field or a button.")
		return
	}
	c.list(&p.model.BreakpointCursor, len(all), isFocused, func(at int) line { return breakpointLine(all[at]) })
}

// breakpointLine puts first what tells one from another, as the pane is narrow.
func breakpointLine(b ops.Listed) line {
	target := b.Target
	if !b.URLRegex {
		target = path.Base(target)
	}
	row := line{breakpointMark(model.Breakpoints{b}), styled(faint, fmt.Sprintf(" %d ", b.ID))}
	if b.Kind != debugger.KindLine && b.Kind != debugger.KindCall {
		row = append(row, styled(magenta, string(b.Kind)+" "))
	}
	row = append(row, styled(normal, target))
	for _, part := range []struct {
		isSet bool
		span
	}{
		{b.Disabled, styled(faint, " off")}, {b.Hits > 0, styled(faint, fmt.Sprintf(" ×%d", b.Hits))},
		{b.If != "", styled(yellow, " if "+b.If)}, {b.Log != "", styled(green, " log "+b.Log)},
		{b.Hit > 0, styled(yellow, fmt.Sprint(" from hit ", b.Hit))}, {b.Once, styled(yellow, " once")},
		{b.Line > 0 && b.Kind != debugger.KindLine, styled(faint, " "+shortPlace(b.Place))},
		{b.Bound && b.Note != "", styled(yellow, " "+b.Note)},
	} {
		if part.isSet {
			row = append(row, part.span)
		}
	}
	if b.Pending != nil && !b.Disabled {
		row = append(row, styled(yellow, " pending: "+b.Pending.Message))
	}
	return row
}
