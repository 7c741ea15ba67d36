package ui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
)

// drawStatus says how the game stands on the left, and which game it is on the right.
// Where room is short, the function and the version go, and then the title is cut.
func (v *view) drawStatus(c canvas) {
	state, status := v.runState(true), v.model.Status
	if status == nil {
		c.print(0, state...)
		return
	}
	title, engine := cmp.Or(status.Title, status.URL), cmp.Or(status.Engine, "no game")
	about := line{styled(normal, " "+cutTo(60, title)), styled(faint, " · "+strings.TrimSpace(engine+" "+status.Version)+" ")}
	if state.width()+about.width() >= c.width {
		about[1] = styled(faint, " · "+engine+" ")
	}
	if state.width()+about.width() >= c.width {
		const shortestTitle = 10
		state = v.runState(false)
		about[0] = styled(normal, " "+cutTo(max(c.width-state.width()-about[1:].width()-2, shortestTitle), title))
	}
	left, right := c.splitColumns(max(c.width-about.width(), min(state.width(), c.width/2)))
	left.print(0, state...)
	right.print(0, about...)
}

func (v *view) runState(namesFunction bool) line {
	m := v.model
	switch {
	case m.Pause != nil:
		state := line{styled(here.Reverse(true), " STOPPED ")}
		if len(m.Pause.Frames) > 0 {
			frame := m.Pause.Frames[m.Pause.Focus]
			if namesFunction {
				state = append(state, styled(strong, " "+frame.Fn))
			}
			state = append(state, styled(normal, " "+shortFrame(frame)))
		}
		return append(state, styled(faint, " ("+whyStopped(m.Pause)+")"+timeOf(m.Pause.Time)))
	case m.IsPicking():
		return line{styled(green.Reverse(true), " RUNNING "), styled(here, " click a node in the game to pick it")}
	case m.Failure != nil:
		return line{styled(red.Reverse(true), " NOT CONNECTED ")}
	case m.Status == nil:
		return line{styled(selected, " CONNECTING ")}
	case m.Status.Problem != "":
		return line{styled(red.Reverse(true), " NO ANSWER "), styled(normal, " "+m.Status.Problem)}
	case m.Status.Held:
		return line{styled(yellow.Reverse(true), " HELD "), styled(faint, timeOf(m.Status.Time))}
	case m.Status.Hidden:
		return line{styled(green.Reverse(true), " RUNNING "), styled(yellow, " the tab is hidden, so the game runs no frames")}
	}
	return line{styled(green.Reverse(true), " RUNNING "), styled(faint, timeOf(m.Status.Time))}
}

// timeOf is empty unless the game is seeded.
func timeOf(at *bridge.Time) string {
	if at == nil {
		return ""
	}
	return fmt.Sprintf(" frame %d, %.1f s", at.Frame, at.GameTime/1000)
}

func whyStopped(pause *debugger.Pause) string {
	words := []string{pause.Reason}
	if pause.Reason == "other" {
		words[0] = "another debugger"
	}
	for _, id := range pause.Breakpoints {
		words = append(words, fmt.Sprintf("#%d", id))
	}
	return strings.Join(words, " ")
}
