package ui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
	"github.com/rivo/uniseg"

	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// A span is text in one style. Text reaches the screen only as spans, which
// are put into cells and never parsed, so nothing from the game can be markup.
type span struct {
	text  string
	style tcell.Style
}

func styled(style tcell.Style, text string) span { return span{plain.Line(text), style} }

type line []span

func (l line) width() (width int) {
	for _, part := range l {
		width += uniseg.StringWidth(part.text)
	}
	return width
}

// firstCluster spares ASCII and rules, which are most of a screen, the full segmentation.
func firstCluster(text string) (cluster, rest string, width int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], text[1:], 1
	}
	if strings.HasPrefix(text, "──") || strings.HasPrefix(text, "━━") {
		return text[:len("─")], text[len("─"):], 1
	}
	cluster, rest, width, _ = uniseg.FirstGraphemeClusterInString(text, -1)
	return cluster, rest, width
}

// cutTo shortens a text to a width, with an ellipsis.
func cutTo(width int, text string) string {
	if rows := wrap(plain.Line(text), width-1); uniseg.StringWidth(text) > width {
		return strings.TrimRight(rows[0], " ") + "…"
	}
	return text
}

// skipping drops the first columns.
func (l line) skipping(columns int) line {
	for len(l) > 0 && columns > 0 {
		first := l[0]
		var width int
		for first.text != "" && columns > 0 {
			_, first.text, width, _ = uniseg.FirstGraphemeClusterInString(first.text, -1)
			columns -= width
		}
		l = l[1:]
		if first.text != "" {
			l = slices.Concat(line{first}, l)
		}
	}
	// Half of a wide character leaves a gap.
	return slices.Concat(line{styled(normal, strings.Repeat(" ", max(-columns, 0)))}, l)
}

// tail keeps the end of a line that is too wide: of a path, that says the most.
func (l line) tail(width int) line {
	if excess := l.width() - width; excess > 0 {
		return slices.Concat(line{styled(l[0].style, "…")}, l.skipping(excess+1))
	}
	return l
}

// A canvas is a rectangle of the screen.
type canvas struct {
	screen              tcell.Screen
	x, y, width, height int
}

func drawnBy(draw func(canvas)) *tview.Box {
	return tview.NewBox().SetDrawFunc(func(screen tcell.Screen, x, y, width, height int) (int, int, int, int) {
		draw(canvas{screen, x, y, width, height})
		return x, y, width, height
	})
}

// splitRows cuts off the first rows.
func (c canvas) splitRows(rows int) (top, bottom canvas) {
	rows = max(min(rows, c.height), 0)
	top, bottom = c, c
	top.height, bottom.y, bottom.height = rows, c.y+rows, c.height-rows
	return top, bottom
}

// splitColumns cuts off the first columns.
func (c canvas) splitColumns(columns int) (left, right canvas) {
	columns = max(min(columns, c.width), 0)
	left, right = c, c
	left.width, right.x, right.width = columns, c.x+columns, c.width-columns
	return left, right
}

// print draws a line, and ends it with an ellipsis if it does not fit.
func (c canvas) print(row int, parts ...span) {
	if row < 0 || row >= c.height || c.width < 1 {
		return
	}
	column, lastColumn := 0, 0
	for _, part := range parts {
		for rest := part.text; rest != ""; {
			var cluster string
			var width int
			cluster, rest, width = firstCluster(rest)
			if width == 0 {
				continue
			}
			if column+width > c.width {
				if column == c.width {
					column = lastColumn
				}
				c.screen.Put(c.x+column, c.y+row, "…", part.style)
				return
			}
			c.screen.Put(c.x+column, c.y+row, cluster, part.style)
			lastColumn, column = column, column+width
		}
	}
}

func (c canvas) fill(row int, cell string, style tcell.Style) {
	c.print(row, styled(style, strings.Repeat(cell, max(c.width, 0))))
}

// printSelected draws a line as the cursor's bar.
func (c canvas) printSelected(row int, parts line) {
	c.fill(row, " ", selected)
	bar := slices.Clone(parts)
	for i := range bar {
		bar[i].style = selected
	}
	c.print(row, bar...)
}

// list scrolls to the cursor, and draws the rows in view.
func (c canvas) list(cursor *model.Cursor, length int, showsCursor bool, row func(at int) line) {
	cursor.Reveal(c.height, length, 2)
	for at := cursor.Top; at < min(cursor.Top+c.height, length); at++ {
		if showsCursor && at == cursor.At {
			c.printSelected(at-cursor.Top, row(at))
		} else {
			c.print(at-cursor.Top, row(at)...)
		}
	}
}

// paragraphs draws wrapped text within a margin, and returns the rows that are left.
func (c canvas) paragraphs(style tcell.Style, text string) (rest canvas) {
	row := 0
	for paragraph := range strings.SplitSeq(text, "\n") {
		for _, part := range wrap(plain.Line(paragraph), c.width-2) {
			c.print(row, styled(style, " "+part))
			row++
		}
	}
	_, rest = c.splitRows(row)
	return rest
}

// wrap breaks plain text at spaces where it can.
func wrap(text string, width int) (rows []string) {
	for {
		end, afterSpace := 0, 0
		for used, state := 0, -1; end < len(text); {
			var cluster string
			var cells int
			cluster, _, cells, state = uniseg.FirstGraphemeClusterInString(text[end:], state)
			used += cells
			if used > width && end > 0 {
				break
			}
			end += len(cluster)
			if cluster == " " && used > width/2 {
				afterSpace = end
			}
		}
		if end == len(text) {
			return append(rows, text)
		}
		if afterSpace > 0 {
			end = afterSpace
		}
		rows, text = append(rows, text[:end]), text[end:]
	}
}
