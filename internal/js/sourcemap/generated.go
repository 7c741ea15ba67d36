package sourcemap

import "sort"

// Original returns the segment that covers a generated position, looking only
// on that line. Of several at one column the last wins, as in Chrome DevTools.
func (m *Map) Original(generated Position) (Mapping, bool) {
	after := sort.Search(len(m.segments), func(i int) bool {
		return m.segments[i].generated().Compare(generated) > 0
	})
	if after == 0 {
		return Mapping{}, false
	}
	s := m.segments[after-1]
	if int(s.line) != generated.Line || s.source == none {
		return Mapping{}, false
	}
	return m.mapping(s), true
}

// IgnoredRanges returns the generated code of ignored sources, merged and in
// order. Unmapped code between two ignored segments counts as ignored.
func (m *Map) IgnoredRanges() []Range {
	var ranges []Range
	extending := false
	for i, s := range m.segments {
		if s.source == none {
			continue
		}
		r := m.extent(i)
		switch {
		case r.Start == r.End:
		case !m.Sources[s.source].Ignored:
			extending = false
		case extending:
			ranges[len(ranges)-1].End = r.End
		default:
			ranges, extending = append(ranges, r), true
		}
	}
	return ranges
}

// extent is the code that segment i covers: none if the next shares its column.
func (m *Map) extent(i int) Range {
	start := m.segments[i].generated()
	if i+1 < len(m.segments) && m.segments[i+1].line == m.segments[i].line {
		return Range{start, m.segments[i+1].generated()}
	}
	return Range{start, Position{Line: start.Line + 1}}
}
