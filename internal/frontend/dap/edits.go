package dap

import (
	"context"
	"fmt"
	"os"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// The editor counts lines in the file on disk, and the game in the version that it has loaded.
// Between a save and a reload those differ, so lines are carried from one to the other by their text.

// textOnDisk is empty if there is no such file.
func textOnDisk(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(text)
}

// anchorTo ties a wish to its line in the file's text.
func (w *wish) anchorTo(text string) {
	w.diskText, w.spec.Anchor = text, nil
	if lines := frames.LinesOf(text); text != "" && lines.Holds(w.place.Line) {
		w.spec.Anchor = lines.Anchor(w.place.Line)
	}
}

// catchUp sets a breakpoint again once the edit that the editor had spoken of shows, on disk or else in the game.
func (s *session) catchUp(ctx context.Context, b *breakpoint, state debugger.Breakpoint) (hasCaughtUp bool) {
	if !b.mayBeUnsaved {
		return false
	}
	text := textOnDisk(b.diskPath)
	if text == b.diskText && (text != "" || state.Target == b.spec.Target) {
		return false
	}
	b.mayBeUnsaved = false
	b.anchorTo(text)
	s.clear(ctx, []*breakpoint{b})
	s.show(b, s.place(ctx, b))
	return true
}

// lineOnDisk is where the editor should show a breakpoint that is bound. isStale says that the game has other code there.
func (b *breakpoint) lineOnDisk(state debugger.Breakpoint) (line int, isStale bool) {
	var inGame int
	_, err := fmt.Sscanf(strings.TrimPrefix(state.Target, b.place.File), ":%d", &inGame)
	if err != nil || b.spec.Anchor == nil || state.Anchor == nil {
		return state.Line, false
	}
	lines := frames.LinesOf(textOnDisk(b.diskPath))
	line, _ = lines.Follow(b.spec.Anchor, b.place.Line)
	if lines.Anchor(line)[1] != state.Anchor[1] {
		return line, true
	}
	return line + state.Line - inGame, false
}

// frameOnDisk is the line of a file on disk that has the code at which a frame is.
func (s *session) frameOnDisk(ctx context.Context, frame frames.Frame, diskPath string) int {
	listing, err := ops.Do[copse.Listing](ctx, s.client, "source", ops.Args{"frame": frame.I, "count": 3})
	if err != nil {
		return frame.Line
	}
	anchor := make([]string, 3)
	for _, row := range listing.Items {
		if at := row.Line - frame.Line + 1; at >= 0 && at < len(anchor) {
			anchor[at] = strings.TrimSpace(row.Text)
		}
	}
	line, _ := frames.LinesOf(textOnDisk(diskPath)).Follow(anchor, frame.Line)
	return line
}
