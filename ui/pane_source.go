package ui

import (
	"fmt"
	"strconv"

	"github.com/copse-debug/copse-debug/ui/internal/model"
)

const welcome = `
Choose a button in the scene with ↑ and ↓. Press b to break in whatever it is wired to, then p to press it.

Enter opens a node: b also breaks in a method, or when a field changes.

/ finds a node or method, f opens a file, and ? lists the keys.`

// maxInlineWidth keeps one large object from hiding the values after it.
const maxInlineWidth = 36

type sourcePane struct {
	model *model.Model
	// left counts the columns that are scrolled out of view in the file that is shown.
	left        int
	shown       string
	gutterWidth int
}

func (p *sourcePane) title() (name, detail string) {
	source := &p.model.Source
	if source.Problem != "" {
		return "Source", ""
	}
	if source.Pretty {
		return "Source", source.Name() + " (pretty-printed)"
	}
	return "Source", source.Name()
}

func (p *sourcePane) cursor() (model.Cursor, int) { return p.model.Source.Cursor, p.model.Source.Total }

func (p *sourcePane) move(by int) { p.model.Source.Move(by) }

func (p *sourcePane) scrollSideways(by int) { p.left = max(p.left+by, 0) }

func (p *sourcePane) draw(c canvas, isFocused bool) {
	source := &p.model.Source
	source.Fit(c.height)
	if source.Name() != p.shown {
		p.shown, p.left = source.Name(), 0
	}
	switch {
	case source.Problem != "":
		c.paragraphs(red, source.Problem)
	case source.File != "":
		p.drawRows(c, isFocused)
	case p.model.Pause == nil:
		c.paragraphs(faint, welcome)
	}
}

func (p *sourcePane) drawRows(c canvas, isFocused bool) {
	source := &p.model.Source
	digits, values := 3, p.model.InlineValues()
	for y := range c.height {
		if row, loaded := source.Row(source.Cursor.Top + y); loaded {
			digits = max(digits, len(position(row)))
		}
	}
	for y := range c.height {
		at := source.Cursor.Top + y
		row, loaded := source.Row(at)
		if !loaded {
			continue
		}
		isCurrent, numberStyle, arrow := source.IsCurrent(at), faint, "   "
		if isCurrent {
			numberStyle, arrow = here, " → "
		}
		number := styled(numberStyle, fmt.Sprintf("%*s", digits, position(row)))
		if isFocused && at == source.Cursor.At {
			number.style = numberStyle.Dim(false).Reverse(true)
		}
		var code line
		for _, token := range row.Tokens {
			code = append(code, styled(tokenStyles[token.Class].Bold(isCurrent), token.Text))
		}
		gutter := line{breakpointMark(p.model.Breakpoints.At(source.File, row)), number, styled(here, arrow)}
		p.gutterWidth = gutter.width()
		text := append(gutter, code.skipping(p.left)...)
		c.print(y, append(text, inlineValues(values[at], c.width-text.width())...)...)
	}
}

// inlineValues are as many as fit. The code never gives way to them.
func inlineValues(variables []*model.Branch, room int) (values line) {
	for _, b := range variables {
		style := cyan.Dim(true).Italic(true)
		if b.IsChanged {
			style = changed.Italic(true)
		}
		if value := styled(style, "  "+b.Name+": "+cutTo(maxInlineWidth, b.Preview)); append(values, value).width() <= room {
			values = append(values, value)
		}
	}
	return values
}

// position is where a row is in the real file.
func position(row model.SourceRow) string {
	if row.Col > 0 {
		return fmt.Sprintf("%d:%d", row.Line, row.Col)
	}
	return strconv.Itoa(row.Line)
}
