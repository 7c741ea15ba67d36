package sourcemap

import (
	"slices"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add(plainMap("AAAAA,KACA,F;;EAAC"))
	f.Add(indexMap(sectionAt(0, 0, plainMap("AAAA")), sectionAt(1, 4, nestedMap(2))))
	f.Add(`)]}'
		{"version":3,"sourceRoot":"webpack://@a/b","sources":["x?1","x",null,"file:/C:/assets/%41"],
		"sourcesContent":["\u00e9"],"ignoreList":[1],"mappings":"AAAA,CCAA,CCAA"}`)
	for _, invalid := range invalidMaps {
		f.Add(invalid.data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		m, err := Parse([]byte(data))
		if err != nil {
			return
		}
		if !slices.IsSortedFunc(m.segments, func(a, b segment) int { return a.generated().Compare(b.generated()) }) {
			t.Fatal("segments are out of order")
		}
		if len(groupByPath(m.Sources)) != len(m.Sources) {
			t.Fatalf("paths clash in %v", m.Sources)
		}
		if ranges := m.IgnoredRanges(); !sortedAndApart(ranges) {
			t.Fatalf("ignored ranges %v are not merged", ranges)
		}
		for source := range m.Sources {
			m.Content(source)
			for line, ok := m.NextLine(source, 0); ok; line, ok = m.NextLine(source, line+1) {
				for _, r := range m.LineRanges(source, line) {
					if got, ok := m.Original(r.Start); !ok || got.Source != source || got.Original.Line != line {
						t.Fatalf("range %v of source %d line %d maps back to %v, %v", r, source, line, got, ok)
					}
				}
			}
		}
	})
}
