package frames

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// Source is a file that users can read and break in: an original source of a script, or the script itself.
type Source struct {
	Script *Script
	// Index is into the sources of the script's map, or -1 for the script itself.
	Index   int
	Path    string
	Skipped bool
}

// Originals are the sources in the script's map.
func (s *Script) Originals(ctx context.Context) (sources []Source) {
	if m := s.gameMap(ctx); m != nil {
		for i, source := range m.Sources {
			sources = append(sources, Source{s, i, source.Path, source.Ignored})
		}
	}
	return sources
}

// Itself is the script as a source.
func (s *Script) Itself() Source { return Source{s, -1, s.Path, s.isEngine} }

// Sources lists every file, the originals first.
func (s *Scripts) Sources(ctx context.Context) []Source {
	scripts := s.All()
	for _, script := range scripts {
		if script.HasMap() && !script.isEngine {
			script.prefetchMap()
		}
	}
	var originals, generated []Source
	for _, script := range scripts {
		originals = append(originals, script.Originals(ctx)...)
		if script.URL != "" {
			generated = append(generated, script.Itself())
		}
	}
	return append(originals, generated...)
}

// Names reports whether a user's file name means this path: one ends with the
// other at a folder boundary, so that both Shop.ts and a full path on disk work.
func Names(name, path string) bool {
	name = "/" + strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./"), "/")
	return strings.HasSuffix("/"+path, name) || strings.Contains(path, "/") && strings.HasSuffix(name, "/"+path)
}

// Match picks the sources that a name means: one file, which several scripts may hold.
// An original wins over a script of the same name.
func Match(sources []Source, name string) ([]Source, error) {
	matches := slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return !Names(name, s.Path) })
	for _, prefer := range []func(Source) bool{
		func(s Source) bool { return s.Index >= 0 },
		func(s Source) bool { return s.Path == name },
		func(s Source) bool { return !s.Skipped },
	} {
		if slices.ContainsFunc(matches, prefer) {
			matches = slices.DeleteFunc(matches, func(s Source) bool { return !prefer(s) })
		}
	}
	switch paths := distinctPaths(matches); len(paths) {
	case 0:
		return nil, fault.New(fault.NotFound, "no loaded source or script is named %s", name).Suggest(nearestPaths(sources, name)...)
	case 1:
		return matches, nil
	default:
		return nil, fault.New(fault.Ambiguous, "%s names %d files; give more of the path", name, len(paths)).Suggest(paths...)
	}
}

// WithMapProblem adds the likely cause to an error that says that a source is missing.
func (s *Scripts) WithMapProblem(ctx context.Context, err error) error {
	if !fault.Is(err, fault.NotFound) {
		return err
	}
	missing := fault.From(err)
	for _, script := range s.All() {
		if problem := script.MapProblem(ctx); problem != nil {
			return fault.New(missing.Reason, "%s; %v", missing.Message, problem).Suggest(missing.Suggestions...)
		}
	}
	return missing
}

func distinctPaths(sources []Source) (paths []string) {
	for _, source := range sources {
		paths = append(paths, source.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func nearestPaths(sources []Source, name string) []string {
	games := distinctPaths(slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.Skipped }))
	ranked := fault.Rank(name, games, func(file string) string { return strings.ToLower(path.Base(file)) })
	return ranked[:min(len(ranked), 5)]
}

// View is a source as it is shown: line by line, or pretty-printed if it is minified.
type View struct {
	source Source
	text   *syntax.Text
	pretty *syntax.Pretty
	// syntax tokenises the text, once.
	syntax       func() *syntax.File
	declarations func() []syntax.Declaration
	// before and after count the rows of the source that are left out.
	before, after int
}

// Between is the part of a whole view from one place's row to another's.
func (v *View) Between(from, to Place) *View {
	part := *v
	part.before, part.after = v.RowOf(from.Line, from.Col)-1, v.Len()-v.RowOf(to.Line, to.Col)
	return &part
}

// Row is one row of a view. Line and Col are where it starts in the real file.
type Row struct {
	Row  int    `json:"row"`
	Line int    `json:"line"`
	Col  int    `json:"col,omitzero"`
	Text string `json:"text"`
}

// MaxRowText bounds the text of one row.
const MaxRowText = 2000

// View loads the source's text.
func (s Source) View(ctx context.Context) (*View, error) {
	if known, ok := s.Script.views.Load(s.Index); ok {
		return known.(*View), nil
	}
	view := &View{source: s}
	if s.Index >= 0 {
		text, err := s.Script.originalText(ctx, s.Script.gameMap(ctx), s.Index)
		if err != nil {
			return nil, err
		}
		view.text = syntax.NewText(strings.TrimPrefix(text, "\ufeff"))
	} else {
		file, err := s.Script.Syntax(ctx)
		if err != nil {
			return nil, err
		}
		view.text = file.Text
		if file.IsMinified() {
			view.pretty = file.Pretty()
		}
	}
	view.syntax = sync.OnceValue(func() *syntax.File { return syntax.Parse(view.text.Source) })
	view.declarations = sync.OnceValue(func() []syntax.Declaration { return view.syntax().Declarations(stem(s.Path)) })
	s.Script.views.Store(s.Index, view)
	return view, nil
}

// IsPretty reports whether rows are not the file's lines.
func (v *View) IsPretty() bool { return v.pretty != nil }

// Len is the number of rows.
func (v *View) Len() int {
	if v.pretty != nil {
		return v.pretty.Len() - v.before - v.after
	}
	return v.text.LineCount() - v.before - v.after
}

// Row is row n, counted from 1.
func (v *View) Row(n int) Row {
	row := Row{Row: n, Line: v.before + n}
	index := row.Line - 1
	if v.pretty != nil {
		start, _ := v.pretty.Span(index)
		at := v.source.Script.InPage(v.text.Position(start))
		row = Row{n, at.Line + 1, at.Col + 1, v.pretty.Row(index)}
	} else {
		row.Text = v.text.Line(index)
		if v.source.Index < 0 {
			row.Line += v.source.Script.start.Line
		}
	}
	if len(row.Text) > MaxRowText {
		row.Text = strings.ToValidUTF8(row.Text[:MaxRowText], "") + "…"
	}
	return row
}

// RowOf is the row that shows a line and column of the real file.
func (v *View) RowOf(line, col int) int {
	if v.source.Index >= 0 {
		return line
	}
	at := v.source.Script.inText(Position{Line: line - 1, Col: max(col-1, 0)})
	if v.pretty != nil {
		return v.pretty.RowAt(v.text.Offset(at)) + 1 - v.before
	}
	return at.Line + 1 - v.before
}

// RowRanges is the generated code of the row that a call is shown at: what one step passes over.
func (c Call) RowRanges(ctx context.Context) (ranges []sourcemap.Range) {
	s, at, origin := c.Script, c.At, c.Origin
	if origin.Source >= 0 {
		for _, r := range s.gameMap(ctx).LineRanges(origin.Source, origin.Line-1) {
			ranges = append(ranges, sourcemap.Range{Start: s.InPage(r.Start), End: s.InPage(r.End)})
		}
		return ranges
	}
	if view, err := s.Itself().View(ctx); err == nil && view.pretty != nil {
		start, end := view.pretty.Span(view.RowOf(at.Line+1, at.Col+1) - 1)
		return []sourcemap.Range{{Start: s.InPage(view.text.Position(start)), End: s.InPage(view.text.Position(end))}}
	}
	return []sourcemap.Range{{Start: Position{Line: at.Line}, End: Position{Line: at.Line + 1}}}
}
