package model

import (
	"cmp"
	"slices"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/ui/internal/highlight"
)

// SourceRow is a highlighted row.
type SourceRow struct {
	frames.Row
	Tokens []highlight.Token
	// endCol is where the next row of the same pretty-printed line starts.
	endCol int
}

// Source holds only a window of a file, around what is in view. Its rows count from 0.
type Source struct {
	File string
	// Module is set while only one module of a bundle is shown.
	Module string
	Pretty bool
	Total  int
	Cursor Cursor
	// Problem says why the file could not be read.
	Problem string

	*link
	window []SourceRow
	// frame is the frame that is shown, if one is, and current its row counted from 1.
	frame   *frames.Frame
	current int
	height  int
	// reads counts the reads, so that only the latest is taken.
	reads   int
	reading bool
}

// spareRows are fetched on each side of the view, so that most scrolling and stepping waits for nothing.
const spareRows = 40

// Name is what is shown, as the source operation takes it.
func (s *Source) Name() string { return cmp.Or(s.Module, s.File) }

// Row is a row, if it is in the window.
func (s *Source) Row(at int) (row SourceRow, loaded bool) {
	at -= s.windowStart()
	if at >= 0 && at < len(s.window) {
		return s.window[at], true
	}
	return row, false
}

func (s *Source) windowStart() int {
	if len(s.window) == 0 {
		return 0
	}
	return s.window[0].Row.Row - 1
}

// IsCurrent reports whether the chosen frame is at this row.
func (s *Source) IsCurrent(at int) bool { return at+1 == s.current }

// Move moves the cursor.
func (s *Source) Move(by int) { s.Cursor.Move(by, s.Total) }

// Fit scrolls a view of this height to the cursor, and fetches what it lacks.
func (s *Source) Fit(height int) {
	// A change of size keeps the cursor's row about a third of the way down.
	s.Cursor.Top -= (height - s.height) / 3
	s.height = height
	s.Cursor.Reveal(height, s.Total, 3)
	_, hasTop := s.Row(s.Cursor.Top)
	_, hasBottom := s.Row(min(s.Cursor.Top+height, s.Total) - 1)
	if hasTop && hasBottom || s.reading || s.Total == 0 || height < 1 || s.Problem != "" {
		return
	}
	args := ops.Args{"file": s.Name()}
	if s.frame != nil && s.frame.File == s.Name() {
		args = ops.Args{"frame": s.frame.I} // a frame tells scripts of one name apart
	}
	args["from"], args["count"] = max(s.Cursor.Top-spareRows, 0)+1, s.windowSize()
	s.read(args, func(copse.Listing) {
		s.findFrame()
		s.Move(0)
	})
}

// reread fetches the same rows from the latest version of the file.
func (s *Source) reread() {
	if !s.reading {
		s.read(ops.Args{"file": s.Name(), "from": s.windowStart() + 1, "count": s.windowSize()}, func(copse.Listing) { s.Move(0) })
	}
}

func (s *Source) windowSize() int { return s.height + 2*spareRows }

func (s *Source) clear() { *s = Source{link: s.link, height: s.height, reads: s.reads + 1} }

func (s *Source) leaveFrame() { s.frame, s.current = nil, 0 }

func (s *Source) showFrame(frame frames.Frame) {
	s.frame = &frame
	args := ops.Args{"frame": frame.I, "count": s.windowSize()}
	// A row that is at hand shows at once. It is still read, since a reload may have changed the file.
	at := slices.IndexFunc(s.window, func(row SourceRow) bool { return row.holds(frame.Place) })
	isAtHand := at >= 0 && frame.File == s.Name()
	s.current = 0
	if isAtHand {
		s.current = s.window[at].Row.Row
		s.jump(s.current-1, true)
		args["from"], args["count"] = s.windowStart()+1, len(s.window)
	}
	s.read(args, func(listing copse.Listing) {
		if listing.Current != s.current {
			s.jump(listing.Current-1, false)
		}
		if s.frame != nil {
			s.current = listing.Current
		}
	})
}

// showPlace moves the cursor to a place, such as a new breakpoint's.
func (s *Source) showPlace(place frames.Place) {
	if place.File == s.File && slices.ContainsFunc(s.window, func(row SourceRow) bool { return row.holds(place) }) {
		place.File = s.Name()
	}
	wasInFile := place.File == s.Name()
	s.read(ops.Args{"file": place.File, "line": place.Line, "col": place.Col, "count": s.windowSize()}, func(listing copse.Listing) {
		if !wasInFile {
			s.current = 0
		}
		s.findFrame()
		s.jump(listing.Current-1, wasInFile)
	})
}

func (s *Source) showListing(listing copse.Listing) {
	at := max(slices.IndexFunc(listing.Items, func(row frames.Row) bool { return row.Row == listing.Current }), 0)
	s.showPlace(frames.Place{File: cmp.Or(listing.Module, listing.File), Line: listing.Items[at].Line, Col: listing.Items[at].Col})
}

// jump puts the cursor on a row, and that row high in the view unless it is in view already.
func (s *Source) jump(to int, isSameView bool) {
	s.Cursor.At = max(to, 0)
	if !isSameView || to < s.Cursor.Top || to >= s.Cursor.Top+s.height {
		s.Cursor.Top = to - s.height/3
	}
}

func (s *Source) read(args ops.Args, then func(copse.Listing)) {
	type fetched struct {
		copse.Listing
		rows []SourceRow
	}
	s.reads++
	s.reading = true
	l, reads, known := s.link, s.reads, s.window
	background(l, func() (fetched, error) {
		listing, err := ops.Do[copse.Listing](l.ctx, l.client, "source", args)
		return fetched{listing, highlighted(listing.Items, known)}, err
	}, func(got fetched, err error) {
		if s.reads != reads {
			return
		}
		s.reading = false
		switch {
		case isOvertaken(err):
			s.frame = nil
		case err != nil:
			s.Problem = err.Error()
		default:
			s.File, s.Module, s.Pretty, s.Total, s.window, s.Problem = got.File, got.Module, got.Pretty, got.Total, got.rows, ""
			then(got.Listing)
		}
	})
}

// highlighted returns known if it has the same rows.
func highlighted(rows []frames.Row, known []SourceRow) []SourceRow {
	if slices.EqualFunc(rows, known, func(row frames.Row, old SourceRow) bool { return row == old.Row }) {
		return known
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = oneLine(row.Text)
	}
	window := make([]SourceRow, len(rows))
	for i, tokens := range highlight.Lines(lines) {
		window[i] = SourceRow{Row: rows[i], Tokens: tokens}
		if i+1 < len(rows) && rows[i+1].Line == rows[i].Line {
			window[i].endCol = rows[i+1].Col
		}
	}
	return window
}

// findFrame marks the frame's row again after a visit to another file.
func (s *Source) findFrame() {
	if s.current > 0 || s.frame == nil || s.frame.File != s.File {
		return
	}
	if at := slices.IndexFunc(s.window, func(row SourceRow) bool { return row.holds(s.frame.Place) }); at >= 0 {
		s.current = s.window[at].Row.Row
	}
}

func oneLine(text string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\n", " ")
}
