package frames

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// maxSlide is how many lines with a mapping but no place to stop are passed before giving up.
const maxSlide = 50

// BreakAt finds where V8 can stop for a line of an original source, or for the
// next line with code. Each candidate is mapped forward again, since maps are not exact.
func (s Source) BreakAt(ctx context.Context, line, col int) (Position, error) {
	script, m := s.Script, s.Script.gameMap(ctx)
	file, err := script.Syntax(ctx)
	if err != nil {
		return Position{}, err
	}
	type candidate struct {
		at  Position
		col int
	}
	for next, slid := line-1, 0; slid < maxSlide; next, slid, col = next+1, slid+1, 0 {
		var found bool
		next, found = m.NextLine(s.Index, next)
		if !found {
			break
		}
		var candidates []candidate
		for _, r := range m.LineRanges(s.Index, next) {
			breaks, err := script.Breaks(ctx, script.PositionOf(file, file.KeywordBefore(file.Offset(r.Start))), script.InPage(r.End), false)
			if err != nil {
				return Position{}, err
			}
			for _, each := range breaks {
				offset := script.Offset(file, each.At)
				fn := file.FuncAt(offset)
				if origin := script.Locate(ctx, each.At); origin.Source == s.Index && origin.Line == next+1 && (fn == nil || !fn.IsGlue(offset)) {
					candidates = append(candidates, candidate{each.At, origin.Col})
				}
			}
		}
		if len(candidates) == 0 {
			continue
		}
		// Without a column, the first in the generated code is the first to run.
		if col > 0 {
			slices.SortStableFunc(candidates, func(a, b candidate) int { return a.col - b.col })
		}
		return candidates[max(slices.IndexFunc(candidates, func(c candidate) bool { return c.col >= col }), 0)].at, nil
	}
	return Position{}, fault.New(fault.Unsupported, "%s has no code at or after line %d", s.Path, line)
}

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
