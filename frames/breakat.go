package frames

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A LineStop says where V8 must stop for a line of an original source.
type LineStop struct {
	// Origin is the line that such a stop is shown at.
	Origin
	// At has more than one place where the line's code has none of its own, and forks before the next.
	At []Position
	// Guard is generated code that tells, at the one place, whether the line is about to run. It may be "".
	Guard string
	Fit   syntax.Fit

	// Calls are those of At that are calls, which V8's own step passes.
	Calls []Position

	entry syntax.Point
}

// maxSlide is how many lines with a mapping but no place to stop are passed before giving up.
const maxSlide = 50

// BreakAt finds where V8 must stop for a line, or for the next line with code. A function that
// has been inlined has several stops. note says how that differs from what was asked for, if it does.
func (s Source) BreakAt(ctx context.Context, line, col int) (stops []LineStop, note string, err error) {
	m, next := s.Script.gameMap(ctx), line-1
	for range maxSlide {
		mapped, found := m.NextLine(s.Index, next)
		if !found {
			break
		}
		if mapped+1 != line {
			col = 0
		}
		stops, err = s.stopsFor(ctx, mapped+1, col)
		if err == nil && len(stops) == 0 && col > 0 {
			stops, err = s.stopsFor(ctx, mapped+1, 0)
		}
		if err != nil {
			return nil, "", err
		}
		if len(stops) > 0 {
			return stops, s.noteOn(ctx, line, mapped+1, stops[0]), nil
		}
		next = mapped + 1
	}
	return nil, "", fault.New(fault.Unsupported, "%s has no code at or after line %d", s.Path, line)
}

// BreakAfterReturn is for a script's own statement that starts where a return ends, which V8 would take for that return.
// ok is false for any other place.
func (s *Script) BreakAfterReturn(ctx context.Context, at Position) (stop LineStop, ok bool) {
	file, err := s.Syntax(ctx)
	if err != nil {
		return stop, false
	}
	flow := file.FlowAt(s.Offset(file, at))
	if flow == nil || flow.Start() != s.Offset(file, at) || flow.Widen() == flow {
		return stop, false
	}
	wide := flow.Widen()
	breaks, _ := s.breaksOf(ctx, file, wide) // it fails only if the document is gone
	stop, ok = s.stopIn(file, wide, breaks, 1, func(int) int { return 1 }, false)
	stop.Origin = s.LocateExactly(ctx, at)
	return stop, ok
}

// hasNoStatement matches the lines from which a breakpoint slides in any build.
var hasNoStatement = regexp.MustCompile(`^\s*($|//|/\*|\*|[{}()\[\];,\s]*((else|try|do|finally|catch\b.*)[{\s]*)?(//.*)?$|(case\b.*|default\s*):)`)

func (s Source) noteOn(ctx context.Context, asked, found int, stop LineStop) string {
	switch {
	case stop.Fit == syntax.Shared:
		return fmt.Sprintf("line %d is merged into line %d in this build, and stops there whether or not it then runs", found, stop.Line)
	case found != asked && !hasNoStatement.MatchString(s.textOf(ctx, asked)):
		return fmt.Sprintf("line %d has no code of its own in this build, so it stops at line %d", asked, found)
	case s.absorbsExitBefore(ctx, found, stop):
		return fmt.Sprintf("line %d is merged with the same statement just before it in this build, and stops for both", found)
	case stop.Fit == syntax.Early:
		return fmt.Sprintf("line %d is merged with the code before it in this build, and stops before that has run", found)
	case stop.Fit == syntax.Late:
		return fmt.Sprintf("line %d is merged with the code around it in this build, and stops after it has begun", found)
	}
	return ""
}

// absorbsExitBefore recognises the second return of `if (a) { b(); return; } return;`, where a minifier has dropped the first.
func (s Source) absorbsExitBefore(ctx context.Context, line int, stop LineStop) bool {
	text := func(line int) string { return strings.TrimSpace(s.textOf(ctx, line)) }
	before := line - 1
	for before > 1 && text(before) == "}" {
		before--
	}
	if before == line-1 || text(before) != text(line) || stop.Line != line {
		return false
	}
	own, _ := s.stopsFor(ctx, before, 0)
	return len(own) == 0
}

// textOf is "" for a source that has no text.
func (s Source) textOf(ctx context.Context, line int) string {
	view, err := s.View(ctx)
	if err != nil {
		return ""
	}
	return view.text.Line(line - 1)
}

// mappingAt is what the map says of the token at an offset itself, and not of something before it.
func (s Source) mappingAt(m *sourcemap.Map, file *syntax.File, offset int) (sourcemap.Mapping, bool) {
	mapping, ok := m.Original(file.Position(offset))
	return mapping, ok && mapping.Source == s.Index && file.TokenAt(file.Offset(mapping.Generated)) == file.TokenAt(offset)
}

// linesOf reads the map. What is before col on a line counts as the line before.
func (s Source) linesOf(m *sourcemap.Map, file *syntax.File, line, col int) syntax.LineOf {
	known := map[int]int{}
	return func(offset int) int {
		if _, ok := known[offset]; !ok {
			known[offset] = 0
			if mapping, ok := s.mappingAt(m, file, offset); ok {
				known[offset] = mapping.Original.Line + 1
				if mapping.Original.Line+1 == line && mapping.Original.Col+1 < col {
					known[offset]--
				}
			}
		}
		return known[offset]
	}
}

var declaration = regexp.MustCompile(`^\s*(export\s+)?(const|let|var)\b`)

// onlyLendsValue reports whether all that a statement has of a line is a function, or the value of a variable that has been inlined.
func (s Source) onlyLendsValue(ctx context.Context, flow *syntax.Flow, line int, lineOf syntax.LineOf) bool {
	return flow.OnlyMakesFunction(line, lineOf) || declaration.MatchString(s.textOf(ctx, line)) && !flow.Acts(line, lineOf)
}

// A part is a generated statement with code of one original line.
type part struct {
	*syntax.Flow
	// cols are the original columns that it has code of.
	cols []int
}

// partsOf lists the statements that run code of a line, in generated order.
func (s Source) partsOf(ctx context.Context, file *syntax.File, line, col int, lineOf syntax.LineOf) (parts []*part) {
	for _, mapping := range s.Script.gameMap(ctx).OnLine(s.Index, line-1) {
		flow := file.FlowAt(file.Offset(mapping.Generated))
		if flow == nil || mapping.Original.Col+1 < col {
			continue
		}
		at := slices.IndexFunc(parts, func(p *part) bool { return p.Start() == flow.Start() })
		if at < 0 {
			at, parts = len(parts), append(parts, &part{Flow: flow})
		}
		parts[at].cols = append(parts[at].cols, mapping.Original.Col)
	}
	return slices.DeleteFunc(parts, func(p *part) bool {
		_, runs := p.Entry(line, lineOf)
		isGlue := p.Func() != nil && p.Func().IsGlue(p.Start())
		return !runs || isGlue || s.onlyLendsValue(ctx, p.Flow, line, lineOf)
	})
}

func (s Source) stopsFor(ctx context.Context, line, col int) (stops []LineStop, err error) {
	file, err := s.Script.Syntax(ctx)
	if err != nil {
		return nil, err
	}
	lineOf := s.linesOf(s.Script.gameMap(ctx), file, line, col)
	parts := s.partsOf(ctx, file, line, col, lineOf)
	if len(parts) == 0 {
		return s.stopsOutsideStatements(ctx, file, line)
	}
	// The line may hold functions of its own. It starts in the one that has its first column.
	outer := slices.MinFunc(parts, func(a, b *part) int { return slices.Min(a.cols) - slices.Min(b.cols) }).Func()
	var first *part
	for _, each := range parts {
		isCopy := first != nil && len(first.cols) > 1 && slices.Equal(first.cols, each.cols)
		if !isCopy && (first != nil || each.Func() != outer) {
			continue
		}
		var found []LineStop
		for _, flow := range slices.Compact([]*syntax.Flow{each.Flow, each.Widen()}) {
			breaks, err := s.Script.breaksOf(ctx, file, flow)
			if err != nil {
				return nil, err
			}
			if stop, ok := s.stopIn(ctx, file, flow, breaks, line, lineOf, false); ok {
				found = append(found, stop)
			}
		}
		if len(found) > 0 {
			best := slices.MinFunc(found, func(a, b LineStop) int { return int(a.Fit - b.Fit) })
			stops, first = append(stops, best), cmp.Or(first, each)
		}
	}
	return stops, nil
}

// breaksOf lists where V8 can stop in a statement, without the functions in it.
func (s *Script) breaksOf(ctx context.Context, file *syntax.File, flow *syntax.Flow) (own []syntax.Break, err error) {
	var breaks []Break
	first, last := flow.Extent()
	from, to := s.PositionOf(file, first), s.PositionOf(file, last)
	if fn := flow.Func(); fn != nil {
		breaks, err = s.BreaksIn(ctx, file, fn)
	} else {
		breaks, err = s.Breaks(ctx, from, to, false)
		breaks = slices.DeleteFunc(breaks, func(b Break) bool {
			fn := file.FuncAt(s.Offset(file, b.At))
			return b.IsReturn || fn != nil && s.Offset(file, b.At) >= fn.Body()
		})
	}
	for _, each := range breaks {
		if each.At.Compare(from) >= 0 && each.At.Compare(to) <= 0 {
			own = append(own, syntax.Break{Offset: s.Offset(file, each.At), IsCall: each.IsCall, IsReturn: each.IsReturn})
		}
	}
	return own, err
}

// stopIn gives a stop without its Origin.
func (s *Script) stopIn(file *syntax.File, flow *syntax.Flow, breaks []syntax.Break, line int, lineOf syntax.LineOf, isStep bool) (LineStop, bool) {
	entry, _ := flow.Entry(line, lineOf)
	catch, ok := flow.Catch(entry, breaks, isStep)
	if !ok {
		return LineStop{}, false
	}
	stop := LineStop{Guard: catch.Guard, Fit: catch.Fit, entry: entry}
	for _, offset := range catch.Offsets {
		at := s.PositionOf(file, offset)
		stop.At = append(stop.At, at)
		if slices.Contains(breaks, syntax.Break{Offset: offset, IsCall: true}) {
			stop.Calls = append(stop.Calls, at)
		}
	}
	return stop, true
}

func (s Source) stopIn(ctx context.Context, file *syntax.File, flow *syntax.Flow, breaks []syntax.Break, line int, lineOf syntax.LineOf, isStep bool) (LineStop, bool) {
	stop, ok := s.Script.stopIn(file, flow, breaks, line, lineOf, isStep)
	if !ok {
		return stop, false
	}
	stop.Origin = s.Script.Locate(ctx, stop.At[0])
	if stop.Fit != syntax.Shared && (stop.Line != line || stop.Source != s.Index) {
		text := s.textOf(ctx, line)
		indent := len(text) - len(strings.TrimLeft(text, " \t"))
		stop.Origin = Origin{Place: Place{s.Path, line, indent + 1}, Source: s.Index, Skipped: s.Skipped}
	}
	return stop, true
}

// stopsOutsideStatements finds a function's closing brace, or the default value of a parameter.
func (s Source) stopsOutsideStatements(ctx context.Context, file *syntax.File, line int) ([]LineStop, error) {
	script, isBrace := s.Script, strings.HasPrefix(strings.TrimSpace(s.textOf(ctx, line)), "}")
	for _, r := range script.gameMap(ctx).LineRanges(s.Index, line-1) {
		breaks, err := script.Breaks(ctx, script.InPage(r.Start), script.InPage(r.End), false)
		if err != nil {
			return nil, err
		}
		for _, each := range breaks {
			offset, origin := script.Offset(file, each.At), script.Locate(ctx, each.At)
			fn := file.FuncAt(offset)
			isOwn := origin.Source == s.Index && origin.Line == line && (fn == nil || !fn.IsGlue(offset))
			if isOwn && (each.IsReturn && isBrace || !each.IsReturn && file.FlowAt(offset) == nil) {
				return []LineStop{{Origin: origin, At: []Position{each.At}}}, nil
			}
		}
	}
	return nil, nil
}
