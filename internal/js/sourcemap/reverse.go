package sourcemap

import (
	"cmp"
	"slices"
	"sort"
)

// OnLine returns every segment that maps to an original line, in generated order.
func (m *Map) OnLine(source, line int) []Mapping {
	var mappings []Mapping
	for _, entry := range m.entriesOn(source, line) {
		mappings = append(mappings, m.mapping(m.segments[entry.segment]))
	}
	return mappings
}

// NextLine returns the first original line at or after line that has a segment.
func (m *Map) NextLine(source, line int) (int, bool) {
	entries := m.entriesFrom(source, line)
	if len(entries) == 0 {
		return 0, false
	}
	return int(entries[0].line), true
}

// LineRanges returns the generated code of an original line, merged and in
// order. A segment ends at the next one, or at the start of the next line.
func (m *Map) LineRanges(source, line int) []Range {
	var ranges []Range
	for _, entry := range m.entriesOn(source, line) {
		r := m.extent(int(entry.segment))
		switch last := len(ranges) - 1; {
		case r.Start == r.End:
		case last >= 0 && ranges[last].End == r.Start:
			ranges[last].End = r.End
		default:
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// lineEntry says that a segment maps to an original line.
type lineEntry struct{ line, segment int32 }

func (m *Map) entriesOn(source, line int) []lineEntry {
	entries := m.entriesFrom(source, line)
	return entries[:sort.Search(len(entries), func(i int) bool { return int(entries[i].line) > line })]
}

func (m *Map) entriesFrom(source, line int) []lineEntry {
	m.reverseOnce.Do(m.buildReverse)
	if source < 0 || source >= len(m.reverse) {
		return nil
	}
	entries := m.reverse[source]
	return entries[sort.Search(len(entries), func(i int) bool { return int(entries[i].line) >= line }):]
}

// buildReverse lists each source's segments by original line, then generated order.
func (m *Map) buildReverse() {
	counts := make([]int, len(m.Sources))
	for _, s := range m.segments {
		if s.source != none {
			counts[s.source]++
		}
	}
	m.reverse = make([][]lineEntry, len(counts))
	for source, count := range counts {
		m.reverse[source] = make([]lineEntry, 0, count)
	}
	for i, s := range m.segments {
		if s.source != none {
			m.reverse[s.source] = append(m.reverse[s.source], lineEntry{s.originalLine, int32(i)})
		}
	}
	for _, entries := range m.reverse {
		slices.SortFunc(entries, func(a, b lineEntry) int {
			if a.line != b.line {
				return cmp.Compare(a.line, b.line)
			}
			return cmp.Compare(a.segment, b.segment)
		})
	}
}
