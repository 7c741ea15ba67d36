package sourcemap

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func plainMap(mappings string) string {
	return fmt.Sprintf(`{"version":3,"sources":["a.ts"],"names":["n"],"mappings":%q}`, mappings)
}

func sectionAt(line, col int, inner string) string {
	return fmt.Sprintf(`{"offset":{"line":%d,"column":%d},"map":%s}`, line, col, inner)
}

func indexMap(sections ...string) string {
	return `{"version":3,"sections":[` + strings.Join(sections, ",") + `]}`
}

func nestedMap(depth int) string {
	if depth == 0 {
		return plainMap("AAAA")
	}
	return indexMap(sectionAt(0, 1, nestedMap(depth-1)))
}

var invalidMaps = []struct{ data, cause string }{
	{"", "not JSON"},
	{"<!doctype html>", "not JSON"},
	{`{"version":3,"sourcesContent":["cut`, "not JSON"},
	{"[]", "not a JSON object"},
	{`{"version":2}`, "version is 2"},
	{`{"version":3,"sources":[1]}`, "sources/0 has the wrong type"},
	{`{"version":3,"sourcesContent":["",1]}`, "sourcesContent/1 has the wrong type"},
	{`{"version":3,"sources":["a"],"mappings":"","ignoreList":[null]}`, "ignoreList/0"},
	{plainMap("AAAA,A!"), `character 6: "!" is not base64`},
	{plainMap("AAAA,"), "0 fields"},
	{plainMap("AAAAAA"), "more than 5 fields"},
	{plainMap("ACAA"), "no source 1"},
	{plainMap("AAAAC"), "no name 1"},
	{plainMap("ggggggggggggggggB"), "exceeds 32 bits"},
	{plainMap("+/////D,C"), "generated position"},
	{indexMap(sectionAt(-1, 0, plainMap(""))), "offset is out of range"},
	{indexMap(sectionAt(1<<31-1, 0, plainMap(";AAAA"))), "generated position"},
	{indexMap(sectionAt(0, 0, plainMap("KAAA")), sectionAt(0, 2, plainMap(""))), "sections/1: starts before"},
	{nestedMap(maxIndexNesting + 1), "nest more than"},
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, test := range invalidMaps {
		if _, err := Parse([]byte(test.data)); err == nil || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%s: got %v, want %q", test.data, err, test.cause)
		}
	}
}

func TestSourceRootCannotFillMemory(t *testing.T) {
	data := marshal(object{"version": 3, "mappings": "", "sourceRoot": strings.Repeat("a", 1<<16), "sources": make([]string, 1<<11)})
	if _, err := Parse(data); err == nil {
		t.Error("got no error")
	}
}

func TestPreamble(t *testing.T) {
	for _, preamble := range []string{"\uFEFF", ")]}'", ")]}'\n", "\uFEFF)]}', junk\r\n"} {
		mustParse(t, preamble+plainMap("AAAA")+"\n")
	}
}

func TestContent(t *testing.T) {
	data := []byte(`{"version":3,"version":3,"mappings":"","sources":["a","b","c","d"],
		"sourcesContent":["x\n\ud83d` + "\xff" + `y",null,""]}`)
	m, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	clear(data)
	want := map[int]string{0: "x\n\uFFFD\uFFFDy", 2: ""}
	for source := -1; source <= 4; source++ {
		wantText, wantOK := want[source]
		if text, ok := m.Content(source); text != wantText || ok != wantOK {
			t.Errorf("Content(%d) = %q, %v", source, text, ok)
		}
	}
}

func TestSectionsAreOffsetAndShareSources(t *testing.T) {
	m := mustParse(t, indexMap(
		sectionAt(0, 0, plainMap("AAAA")),
		sectionAt(0, 10, indexMap(sectionAt(0, 5, plainMap("CAAA;CAAA")))),
		sectionAt(2e9, 3, plainMap("AAAA")),
	))
	want := []Range{
		{Position{0, 0}, Position{0, 10}},
		{Position{0, 16}, Position{1, 0}},
		{Position{1, 1}, Position{2, 0}},
		{Position{2e9, 3}, Position{2e9 + 1, 0}},
	}
	// Several goroutines, so that the race detector sees the lazy index built.
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got := m.LineRanges(0, 0); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	group.Wait()
	mustParse(t, nestedMap(maxIndexNesting))
}

func TestIgnoredRanges(t *testing.T) {
	m := mustParse(t, string(marshal(object{
		"version": 3, "sources": []string{"game.ts", "vendor.js", "../node_modules/a/i.js"}, "x_google_ignoreList": []int{1},
		"mappings": encodeMappings([][][]int{
			{{0, 0, 0, 0}, {5, 1, 0, 0}, {8}},
			{},
			{{2, 2, 0, 0}, {4}, {6, 0, 1, 0}, {9, 2, 0, 0}},
		}),
	})))
	want := []Range{{Position{0, 5}, Position{2, 4}}, {Position{2, 9}, Position{3, 0}}}
	if got := m.IgnoredRanges(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
