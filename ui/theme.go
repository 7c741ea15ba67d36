package ui

import (
	"github.com/gdamore/tcell/v2"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/ui/internal/highlight"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// Only the terminal's own colours are used, so that its theme decides, light or dark.
// What matters is also told by a sign or an attribute, for terminals without colour.
var (
	normal   = tcell.StyleDefault
	faint    = normal.Dim(true)
	strong   = normal.Bold(true)
	selected = normal.Reverse(true)

	red     = normal.Foreground(tcell.ColorMaroon)
	green   = normal.Foreground(tcell.ColorGreen)
	yellow  = normal.Foreground(tcell.ColorOlive)
	blue    = normal.Foreground(tcell.ColorNavy)
	magenta = normal.Foreground(tcell.ColorPurple)
	cyan    = normal.Foreground(tcell.ColorTeal)

	accent = cyan.Bold(true)
	// here marks where the game is stopped.
	here = yellow.Bold(true)
	// changed marks a value that the last step changed.
	changed = magenta.Bold(true)
)

var tokenStyles = [...]tcell.Style{
	highlight.Plain: normal, highlight.Keyword: magenta, highlight.Type: cyan, highlight.Function: blue,
	highlight.String: green, highlight.Constant: yellow, highlight.Comment: faint,
}

var toneStyles = [...]tcell.Style{model.Output: normal, model.Echo: accent, model.Notice: faint, model.Warning: yellow, model.Error: red}

func valueStyle(valueType string) tcell.Style {
	switch valueType {
	case "string":
		return green
	case "number", "bigint", "boolean":
		return yellow
	case "node", "component":
		return cyan
	case "undefined", "null", "unavailable", "getter":
		return faint
	}
	return normal
}

// breakpointMark is the gutter's sign for the breakpoints in one place. One that stops outranks the others.
func breakpointMark(all model.Breakpoints) span {
	mark := styled(normal, " ")
	for _, b := range all {
		switch {
		case b.Disabled:
			mark = styled(faint, "◌")
		case !b.Bound:
			mark = styled(yellow, "○")
		case b.If != "" || b.Log != "" || b.Hit > 0 || b.Kind == debugger.KindTrace:
			mark = styled(red, "◆")
		default:
			return styled(red, "●")
		}
	}
	return mark
}

// colorless serves NO_COLOR. Left to itself, tcell would turn each dark colour into reverse video.
type colorless struct{ tcell.Screen }

func (s colorless) Put(x, y int, text string, style tcell.Style) (string, int) {
	return s.Screen.Put(x, y, text, style.Foreground(tcell.ColorDefault))
}

func (s colorless) SetContent(x, y int, primary rune, combining []rune, style tcell.Style) {
	s.Screen.SetContent(x, y, primary, combining, style.Foreground(tcell.ColorDefault))
}
