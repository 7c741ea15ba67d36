package frames

import (
	"context"
	"slices"

	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// Merged is a generated statement that a minifier has made of several of the source's, in the order in which they run.
// V8 would step over all of them at once.
type Merged []LineStop

// Merged is nil unless the call is in such a statement.
func (c Call) Merged(ctx context.Context) Merged {
	if c.Code == nil || c.Source < 0 || !c.IsGames() {
		return nil
	}
	return remember(ctx, &c.Script.mapping.Load().merged, c.place(), func() Merged { return c.findMerged(ctx) })
}

func (c Call) findMerged(ctx context.Context) (merged Merged) {
	offset := c.Script.Offset(c.Code, c.At)
	flow := c.Code.FlowAt(offset)
	if c.ReturnValue != nil {
		flow = c.Code.ReturnAt(offset)
	}
	if flow == nil {
		return nil
	}
	source := Source{Script: c.Script, Index: c.Source, Path: c.File}
	lineOf := source.linesOf(c.Script.gameMap(ctx), c.Code, 0, 0)
	lines := flow.Lines(lineOf)
	isPlain := func() bool { return len(lines) == 0 || len(lines) == 1 && (lines[0] == c.Line || c.ReturnValue != nil) }
	if isPlain() {
		return nil
	}
	view, err := source.View(ctx)
	if err != nil {
		return nil
	}
	lines = slices.DeleteFunc(lines, func(line int) bool {
		return source.onlyLendsValue(ctx, flow, line, lineOf) || !view.syntax().StartsStatement(view.text.Offset(Position{Line: line - 1}))
	})
	if isPlain() {
		return nil
	}
	breaks, _ := c.Script.breaksOf(ctx, c.Code, flow) // without them, V8's own steps remain
	for _, line := range lines {
		// Whether a step stops where a breakpoint cannot is not to be told from V8's list, so both ways count.
		for _, isStep := range []bool{true, false} {
			if stop, ok := source.stopIn(ctx, c.Code, flow, breaks, line, lineOf, isStep); ok && stop.Fit != syntax.Shared {
				merged = append(merged, stop)
			}
		}
	}
	slices.SortStableFunc(merged, func(a, b LineStop) int { return int(a.entry - b.entry) })
	return slices.CompactFunc(merged, func(a, b LineStop) bool { return a.Line == b.Line && slices.Equal(a.At, b.At) })
}

// HasStopAt reports whether a line may start at a place.
func (m Merged) HasStopAt(at Position) bool {
	return slices.ContainsFunc(m, func(stop LineStop) bool { return slices.Contains(stop.At, at) })
}

// LinesAt are the lines that start to run at the place where a call is stopped.
func (m Merged) LinesAt(ctx context.Context, call Call) (lines []Origin) {
	for _, stop := range m {
		if !slices.Contains(stop.At, call.At) {
			continue
		}
		if stop.Guard != "" {
			if holds, err := call.Run(ctx, stop.Guard); err != nil || string(holds.Value) != "true" {
				continue
			}
		}
		lines = append(lines, stop.Origin)
	}
	return lines
}
