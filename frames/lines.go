package frames

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// MethodAt is the function that a line of an original source declares, or nil.
func (s Source) MethodAt(ctx context.Context, view *View, line int) *syntax.Func {
	file, err := s.Script.Syntax(ctx)
	if view == nil || err != nil {
		return nil
	}
	header := regexp.MustCompile(`^\s*(?:(?:export|default|public|private|protected|static|override|readonly|async|function|get|set)\s+|\*\s*)*` +
		`([\w$]+)\s*(?:(?:<.*>)?\(.*(?:\{.*|[(,])|(?::[^=]+)?=\s*(?:async\s*)?\(.*=>.*)\s*$`).FindStringSubmatch(view.text.Line(line - 1))
	if header == nil {
		return nil
	}
	m := s.Script.gameMap(ctx)
	for _, mapping := range m.OnLine(s.Index, line-1) {
		for _, fn := range file.FuncsNear(file.Offset(mapping.Generated)) {
			call := Call{Script: s.Script, Code: file, Func: fn}
			if name, _ := call.name(ctx); name == header[1] && (fn.Entry().Func != fn || !fn.HoldsAsyncBody() && !fn.IsGlue(fn.Body())) {
				return fn
			}
		}
	}
	return nil
}

// Lines is one version of a file, in which a line of another version can be found by its text.
type Lines struct {
	text *syntax.Text
	// before counts the file's lines before the text, as a page has before an inline script.
	before int
}

// LinesOf reads the text of a file.
func LinesOf(text string) *Lines {
	return &Lines{text: syntax.NewText(strings.TrimPrefix(text, "\ufeff"))}
}

// Lines is nil for a source that has no text, and for a script of the engine's or a minified one.
func (s Source) Lines(ctx context.Context) *Lines {
	if s.Index >= 0 {
		view, err := s.View(ctx)
		if err != nil {
			return nil
		}
		return &Lines{text: view.text}
	}
	if s.Script.isEngine {
		return nil
	}
	file, err := s.Script.Syntax(ctx)
	if err != nil || file.IsMinified() {
		return nil
	}
	return &Lines{file.Text, s.Script.start.Line}
}

// Holds reports whether a line of the file is in the text.
func (l *Lines) Holds(line int) bool { return line > l.before && line <= l.before+l.text.LineCount() }

// Anchor is the trimmed text of a line, after the line before and before the line after.
func (l *Lines) Anchor(line int) []string {
	anchor := make([]string, 3)
	for i := range anchor {
		anchor[i] = strings.TrimSpace(l.text.Line(line - l.before - 2 + i))
	}
	return anchor
}

// Likeness says how well a line agrees with an anchor. More is better.
type Likeness int

// The parts of a likeness.
const (
	sameNeighbour Likeness = 1
	sameText      Likeness = 3
	identical              = sameText + 2*sameNeighbour
)

// IsSure reports whether two of the three lines agree, which a line that merely has the same text elsewhere does not.
func (l Likeness) IsSure() bool { return l > sameNeighbour && l != sameText }

func (l *Lines) likeness(anchor []string, line int) (likeness Likeness) {
	for i, text := range l.Anchor(line) {
		if text == anchor[i] {
			likeness += []Likeness{sameNeighbour, sameText, sameNeighbour}[i]
		}
	}
	return likeness
}

// Has reports whether an anchor is at this very line.
func (l *Lines) Has(anchor []string, line int) bool { return slices.Equal(l.Anchor(line), anchor) }

// Follow finds an anchored line: the line with that text whose neighbours agree best, and of those the nearest.
// If the line itself was edited, its neighbours find it. If nothing does, it is where it was.
func (l *Lines) Follow(anchor []string, was int) (int, Likeness) {
	if len(anchor) != 3 {
		return was, 0
	}
	if l.Has(anchor, was) {
		return was, identical
	}
	best, most := was, Likeness(0)
	for line := l.before + 1; l.Holds(line); line++ {
		likeness := l.likeness(anchor, line)
		isNearer := max(line-was, was-line) < max(best-was, was-best)
		if likeness > sameNeighbour && (likeness > most || likeness == most && isNearer) {
			best, most = line, likeness
		}
	}
	return best, most
}
