// Package sourcemap reads ECMA-426 source maps and looks positions up in both
// directions. Lines and columns start at 0, and columns count UTF-16 units.
package sourcemap

import (
	"cmp"
	"sync"
)

// Position is a place in generated or original code.
type Position struct{ Line, Col int }

// Compare returns -1, 0 or +1 as p is before, at or after q.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

// Range is a stretch of generated code. End is exclusive.
type Range struct{ Start, End Position }

// Mapping ties a generated position to the original one it came from.
type Mapping struct {
	Generated Position
	Source    int // index into Map.Sources
	Original  Position
	Name      string // empty when the map gives none
}

// Source is one original file.
type Source struct {
	URL     string // with sourceRoot applied, not resolved; empty for a null source
	Path    string // for display; unique within its map
	Ignored bool   // on the map's ignore list, or under node_modules
}

// Map is a parsed source map. Its methods are safe for concurrent use.
type Map struct {
	// Sources is in the map's order. A file listed more than once with the
	// same content appears once, so that a breakpoint finds all of its code.
	Sources []Source

	contents []rawContent // parallel to Sources
	names    []string
	segments []segment // in generated order

	reverseOnce sync.Once
	reverse     [][]lineEntry // parallel to Sources
}

// none is a segment's source or name when it has none.
const none = -1

// segment holds no pointers, so the collector skips the millions in a big map.
type segment struct {
	line, col                 int32
	source                    int32
	originalLine, originalCol int32
	name                      int32
}

func (s segment) generated() Position { return Position{int(s.line), int(s.col)} }

func (m *Map) mapping(s segment) Mapping {
	mapping := Mapping{
		Generated: s.generated(),
		Source:    int(s.source),
		Original:  Position{int(s.originalLine), int(s.originalCol)},
	}
	if s.name != none {
		mapping.Name = m.names[s.name]
	}
	return mapping
}
