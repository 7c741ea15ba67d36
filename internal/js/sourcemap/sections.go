package sourcemap

import (
	"errors"
	"fmt"
	"math"
)

func (b *builder) addSections(sections []section, origin Position, nesting int) error {
	if nesting > maxIndexNesting {
		return fmt.Errorf("index maps nest more than %d deep", maxIndexNesting)
	}
	for i, s := range sections {
		if err := b.addSection(s, origin, nesting); err != nil {
			return fmt.Errorf("sections/%d: %w", i, err)
		}
	}
	return nil
}

func (b *builder) addSection(s section, origin Position, nesting int) error {
	if s.Map == nil {
		return errors.New("map is missing")
	}
	if s.Offset.Line == nil || s.Offset.Column == nil {
		return errors.New("offset needs a line and a column")
	}
	line, col := int(*s.Offset.Line), int(*s.Offset.Column)
	start := Position{origin.Line + line, col}
	if line == 0 {
		start.Col += origin.Col
	}
	if line < 0 || col < 0 || start.Line > math.MaxInt32 || start.Col > math.MaxInt32 {
		return errors.New("offset is out of range")
	}
	if n := len(b.segments); n > 0 {
		last := b.segments[n-1]
		if order := start.Compare(last.generated()); order < 0 || order == 0 && last.source != none {
			return errors.New("starts before the previous section ends")
		}
	}
	// An unmapped segment keeps the previous section from covering this one's start.
	b.segments = append(b.segments, segment{line: int32(start.Line), col: int32(start.Col), source: none, name: none})
	return b.add(s.Map, start, nesting)
}
