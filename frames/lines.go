package frames

import (
	"context"
	"regexp"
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

// Anchor is the trimmed text of a line, after the line before and before the line after.
func (v *View) Anchor(line int) []string {
	anchor := make([]string, 3)
	for i := range anchor {
		anchor[i] = strings.TrimSpace(v.text.Line(line - 2 + i))
	}
	return anchor
}

// Follow finds an anchored line in an edited source: the line with that text
// whose neighbours agree best, and of those the nearest. If the line itself was edited, its neighbours find it.
func (v *View) Follow(anchor []string, was int) int {
	if len(anchor) != 3 {
		return was
	}
	best, bestScore := was, 1
	for line := 1; line <= v.text.LineCount(); line++ {
		score := 0
		for i, text := range v.Anchor(line) {
			if text == anchor[i] {
				score += []int{1, 3, 1}[i]
			}
		}
		if score > bestScore || score == bestScore && score > 1 && max(line-was, was-line) < max(best-was, was-best) {
			best, bestScore = line, score
		}
	}
	return best
}
