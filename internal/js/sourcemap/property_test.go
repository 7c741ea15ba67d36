package sourcemap

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

const (
	modelSources = 3
	modelLines   = 5
	modelCols    = 40
)

var modelNames = []string{"x", "y"}

// drawMap returns a map and its segments in generated order, unmapped ones with Source none.
func drawMap(t *rapid.T) ([]byte, []Mapping) {
	var model []Mapping
	lines := make([][][]int, modelLines)
	for line := range lines {
		for _, col := range rapid.SliceOfN(rapid.IntRange(0, modelCols-1), 0, 6).Draw(t, "columns") {
			fields := []int{
				col,
				rapid.IntRange(0, modelSources-1).Draw(t, "source"),
				rapid.IntRange(0, modelLines-1).Draw(t, "original line"),
				rapid.IntRange(0, 1<<31-1).Draw(t, "original column"),
				rapid.IntRange(0, len(modelNames)-1).Draw(t, "name"),
			}[:rapid.SampledFrom([]int{4, 5, 1}).Draw(t, "fields")]
			mapping := Mapping{Generated: Position{line, col}, Source: none}
			if len(fields) >= 4 {
				mapping.Source, mapping.Original = fields[1], Position{fields[2], fields[3]}
			}
			if len(fields) == 5 {
				mapping.Name = modelNames[fields[4]]
			}
			lines[line], model = append(lines[line], fields), append(model, mapping)
		}
	}
	slices.SortStableFunc(model, func(a, b Mapping) int { return a.Generated.Compare(b.Generated) })
	return marshal(object{"version": 3, "sources": []string{"a", "b", "c"}, "names": modelNames, "mappings": encodeMappings(lines)}), model
}

func covering(model []Mapping, p Position) (Mapping, bool) {
	for _, mapping := range slices.Backward(model) {
		if mapping.Generated.Line == p.Line && mapping.Generated.Col <= p.Col {
			return mapping, mapping.Source != none
		}
	}
	return Mapping{}, false
}

func TestLookupsMatchALinearScan(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("426"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		data, model := drawMap(t)
		m, err := Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		var positions []Position
		for i := range (modelLines + 1) * modelCols {
			p := Position{i / modelCols, i % modelCols}
			positions = append(positions, p)
			want, wantOK := covering(model, p)
			if got, ok := m.Original(p); ok != wantOK || ok && got != want {
				t.Fatalf("Original(%v) = %v, %v; want %v, %v", p, got, ok, want, wantOK)
			}
		}
		for source := range modelSources {
			for line := range modelLines + 1 {
				checkOriginalLine(t, m, model, positions, source, line)
			}
		}
	})
}

func checkOriginalLine(t *rapid.T, m *Map, model []Mapping, positions []Position, source, line int) {
	var onLine []Mapping
	var laterLines []int
	for _, mapping := range model {
		if mapping.Source == source && mapping.Original.Line >= line {
			laterLines = append(laterLines, mapping.Original.Line)
			if mapping.Original.Line == line {
				onLine = append(onLine, mapping)
			}
		}
	}
	if got := m.OnLine(source, line); !slices.Equal(got, onLine) {
		t.Fatalf("OnLine(%d, %d) = %v, want %v", source, line, got, onLine)
	}
	if got, ok := m.NextLine(source, line); ok != (laterLines != nil) || ok && got != slices.Min(laterLines) {
		t.Fatalf("NextLine(%d, %d) = %d, %v; want the least of %v", source, line, got, ok, laterLines)
	}
	ranges := m.LineRanges(source, line)
	if !sortedAndApart(ranges) {
		t.Fatalf("LineRanges(%d, %d) = %v, which is not merged", source, line, ranges)
	}
	for _, p := range positions {
		mapping, ok := covering(model, p)
		inside := slices.ContainsFunc(ranges, func(r Range) bool { return r.Start.Compare(p) <= 0 && p.Compare(r.End) < 0 })
		if inside != (ok && mapping.Source == source && mapping.Original.Line == line) {
			t.Fatalf("LineRanges(%d, %d) = %v, which is wrong at %v", source, line, ranges, p)
		}
	}
}

func sortedAndApart(ranges []Range) bool {
	for i, r := range ranges {
		if r.Start.Compare(r.End) >= 0 || i > 0 && ranges[i-1].End.Compare(r.Start) >= 0 {
			return false
		}
	}
	return true
}
