package copse

import (
	"cmp"
	"context"
	"path"
	"regexp"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
)

// SourceQuery picks a file, and rows of it.
type SourceQuery struct {
	File  string `json:"file,omitempty" arg:"[FILE]" complete:"file" help:"the end of a path; the default is where the game is stopped"`
	Frame *int   `json:"frame,omitzero" help:"show where this frame is"`
	Line  int    `json:"line,omitzero" help:"centre on this line"`
	Col   int    `json:"col,omitzero" help:"and this column, in a minified file"`
	From  int    `json:"from,omitzero" help:"start at this row"`
	Count int    `json:"count,omitzero" help:"how many rows (default 21 around a line, else 200)"`
	Grep  string `json:"grep,omitempty" help:"only rows that hold this text, in any case"`
}

// Listing is rows of a source. They are its lines unless it is pretty-printed.
type Listing struct {
	File string `json:"file"`
	// Module is set where the rows are those of one module of a bundle without a map. They count from its start.
	Module string       `json:"module,omitempty"`
	Pretty bool         `json:"pretty,omitzero"`
	Items  []frames.Row `json:"items"`
	// Current is the row of the frame or line that was asked for.
	Current   int  `json:"current,omitzero"`
	Total     int  `json:"total"`
	Truncated bool `json:"truncated,omitzero"`
}

// Source reads an original source, or a script.
func (s *Session) Source(ctx context.Context, query SourceQuery) (Listing, error) {
	source, at, err := s.findSource(ctx, query)
	var module frames.Module
	if fault.Is(err, fault.NotFound) && query.File != "" {
		if found, ok := s.findModule(ctx, query.File); ok {
			module, source, at, err = found, found.Script.Itself(), frames.Place{Line: query.Line, Col: query.Col}, nil
		}
	}
	if err != nil {
		return Listing{}, err
	}
	view, err := source.View(ctx)
	if err != nil {
		return Listing{}, err
	}
	if module.Name != "" {
		view = view.Between(module.Place, module.End)
	}
	listing := Listing{File: source.Path, Module: module.Name, Pretty: view.IsPretty(), Total: view.Len()}
	from, count := max(query.From, 1), query.Count
	if at.Line > 0 {
		listing.Current = view.RowOf(at.Line, at.Col)
	}
	if at.Line > 0 && query.From == 0 && query.Grep == "" {
		if count <= 0 {
			count = 21
		}
		from = max(listing.Current-count/2, 1)
	} else if count <= 0 {
		count = 200
	}
	wanted := regexp.MustCompile("(?i)" + regexp.QuoteMeta(query.Grep))
	n := from
	for ; n <= view.Len() && len(listing.Items) < count; n++ {
		if row := view.Row(n); query.Grep == "" || wanted.MatchString(row.Text) {
			listing.Items = append(listing.Items, row)
		}
	}
	listing.Truncated = from > 1 || n <= view.Len()
	return listing, nil
}

func (s *Session) findSource(ctx context.Context, query SourceQuery) (source frames.Source, at frames.Place, err error) {
	if query.File == "" {
		pause, err := s.Debugger.Stopped(ctx)
		if err != nil {
			return source, at, fault.New(fault.From(err).Reason, "%v, or name a file (sources lists them)", err)
		}
		frame := pause.Focus
		if query.Frame != nil {
			frame = *query.Frame
		}
		if call, err := pause.Stack().Call(frame); err == nil {
			return frames.Source{Script: call.Script, Index: call.Source, Path: call.File}, call.Place, nil
		} else if frame < 0 || frame >= len(pause.Frames) {
			return source, at, err
		}
		at = pause.Frames[frame].Place
		query.File, query.Line, query.Col = at.File, at.Line, at.Col
	}
	sources, err := s.sources(ctx)
	if err != nil {
		return source, at, err
	}
	matches, err := frames.Match(sources, query.File)
	if fault.Is(err, fault.NotFound) {
		s.Debugger.Scripts.RetryMaps(ctx)
		matches, err = frames.Match(s.Debugger.Scripts.Sources(ctx), query.File)
	}
	if err != nil {
		return source, at, s.Debugger.Scripts.WithMapProblem(ctx, err)
	}
	return matches[len(matches)-1], frames.Place{Line: query.Line, Col: query.Col}, nil
}

func (s *Session) findModule(ctx context.Context, name string) (frames.Module, bool) {
	for _, script := range s.Debugger.Scripts.All() {
		for _, module := range script.Modules(ctx) {
			if frames.Names(name, module.Name) {
				return module, true
			}
		}
	}
	return frames.Module{}, false
}

func (s *Session) sources(ctx context.Context) ([]frames.Source, error) {
	if _, err := s.Game.Document(ctx); err != nil {
		return nil, err
	}
	if err := s.Debugger.Enable(ctx); err != nil {
		return nil, err
	}
	return s.Debugger.Scripts.Sources(ctx), nil
}

// SourceFile is a file that Source can read and a breakpoint can name.
type SourceFile struct {
	File string `json:"file"`
	// Original says that it comes from a source map.
	Original bool `json:"original,omitzero"`
	Skipped  bool `json:"skipped,omitzero"`
	// Problem says why a script's source map did not load.
	Problem string `json:"problem,omitempty"`
	// Module is one of the files that a bundle without a map is made of. It starts at Line and Col of File.
	Module string `json:"module,omitempty"`
	Line   int    `json:"line,omitzero"`
	Col    int    `json:"col,omitzero"`
}

// Name is the file's name without its folder.
func (f SourceFile) Name() string { return cmp.Or(f.Module, path.Base(f.File)) }

// Sources lists the loaded files, originals first.
func (s *Session) Sources(ctx context.Context) ([]SourceFile, error) {
	s.Debugger.Scripts.RetryMaps(ctx)
	sources, err := s.sources(ctx)
	seen := map[string]bool{}
	var files []SourceFile
	for _, source := range sources {
		if seen[source.Path] {
			continue
		}
		seen[source.Path] = true
		file := SourceFile{File: source.Path, Original: source.Index >= 0, Skipped: source.Skipped}
		if problem := source.Script.MapProblem(ctx); problem != nil {
			file.Problem = problem.Error()
		}
		files = append(files, file)
		for _, module := range source.Script.Modules(ctx) {
			files = append(files, SourceFile{File: module.File, Module: module.Name, Line: module.Line, Col: module.Col})
		}
	}
	return files, err
}
