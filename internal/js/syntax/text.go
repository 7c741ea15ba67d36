package syntax

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
)

// Text converts between byte offsets and V8's positions, whose columns count UTF-16 units.
type Text struct {
	Source string
	lines  []int
	// wide has an entry after each character that is not ASCII.
	wide []wideMark
}

type wideMark struct{ offset, units int }

// NewText indexes a source.
func NewText(source string) *Text {
	t := &Text{Source: source, lines: []int{0}, wide: []wideMark{{}}}
	for i := 0; i < len(source); i++ {
		switch b := source[i]; {
		case b == '\n', b == '\r' && !strings.HasPrefix(source[i:], "\r\n"):
			t.lines = append(t.lines, i+1)
		case b >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(source[i:])
			last := t.wide[len(t.wide)-1]
			t.wide = append(t.wide, wideMark{i + size, last.units + i - last.offset + utf16.RuneLen(r)})
			i += size - 1
			if r == '\u2028' || r == '\u2029' {
				t.lines = append(t.lines, i+1)
			}
		}
	}
	return t
}

func (t *Text) units(offset int) int {
	mark := t.wide[sort.Search(len(t.wide), func(i int) bool { return t.wide[i].offset > offset })-1]
	return mark.units + offset - mark.offset
}

// Offset is the byte offset of a position.
func (t *Text) Offset(at sourcemap.Position) int {
	if at.Line >= len(t.lines) {
		return len(t.Source)
	}
	units := t.units(t.lines[max(at.Line, 0)]) + max(at.Col, 0)
	mark := t.wide[sort.Search(len(t.wide), func(i int) bool { return t.wide[i].units > units })-1]
	return min(mark.offset+units-mark.units, len(t.Source))
}

// Position is the position of a byte offset.
func (t *Text) Position(offset int) sourcemap.Position {
	line := sort.SearchInts(t.lines, offset+1) - 1
	return sourcemap.Position{Line: line, Col: t.units(offset) - t.units(t.lines[line])}
}

// LineCount leaves out the empty line after a final line break.
func (t *Text) LineCount() int {
	if t.lines[len(t.lines)-1] == len(t.Source) {
		return len(t.lines) - 1
	}
	return len(t.lines)
}

// Line is a line without its break, or "" beyond either end.
func (t *Text) Line(n int) string {
	if n < 0 || n >= len(t.lines) {
		return ""
	}
	return strings.TrimRight(t.Source[t.lines[n]:t.Offset(sourcemap.Position{Line: n + 1})], "\r\n\u2028\u2029")
}

// IsMinified reports whether most of the text stands on lines too long to read.
func (t *Text) IsMinified() bool {
	long := 0
	for n := range t.lines {
		if line := t.Line(n); len(line) > 400 && !strings.HasPrefix(line, "//# sourceMappingURL") {
			long += len(line)
		}
	}
	return long > len(t.Source)/3
}
