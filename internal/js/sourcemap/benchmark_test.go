package sourcemap

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// bigMap is 20 MB, about a third of it mappings, as in a minified game.
var bigMap = sync.OnceValue(func() []byte {
	const sourceCount, linesPerSource, segmentsPerLine, nameCount = 1000, 220, 5, 20000
	random := rand.New(rand.NewPCG(4, 26))
	var sources, contents, names []string
	var lines [][][]int
	for i := range nameCount {
		names = append(names, fmt.Sprint("name", i))
	}
	for source := range sourceCount {
		var content strings.Builder
		var segments [][]int
		col := 0
		for line := range linesPerSource {
			fmt.Fprintf(&content, "    this.field%d = find(\"Canvas/Node%d\", this.node);\n", random.IntN(1000), line)
			for i := range segmentsPerLine {
				col += 1 + random.IntN(18)
				fields := []int{col, source, line, i*10 + random.IntN(10), source*20 + random.IntN(20)}
				segments = append(segments, fields[:4+random.IntN(2)])
			}
		}
		sources = append(sources, fmt.Sprintf("../file:/D:/game/assets/script/file:/D:/game/assets/script/File%d.ts", source))
		contents, lines = append(contents, content.String()), append(lines, segments)
	}
	return marshal(object{"version": 3, "sources": sources, "sourcesContent": contents, "names": names, "mappings": encodeMappings(lines)})
})

func BenchmarkParseAndFirstLookup(b *testing.B) {
	run := func(name string, lookUp func(*Map) bool) {
		b.Run(name, func(b *testing.B) {
			data := bigMap()
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if m, err := Parse(data); err != nil || !lookUp(m) {
					b.Fatal("look-up failed: ", err)
				}
			}
		})
	}
	run("Original", func(m *Map) bool { _, ok := m.Original(Position{500, 500}); return ok })
	run("OnLine", func(m *Map) bool { return m.OnLine(500, 100) != nil })
}

// BenchmarkAgainstTraceMapping takes turns with @jridgewell/trace-mapping, from the map's bytes to the first answer.
func BenchmarkAgainstTraceMapping(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	path := filepath.Join(b.TempDir(), "big.js.map")
	must(os.WriteFile(path, bigMap(), 0o600))
	node := exec.CommandContext(b.Context(), "node", "testdata/lookup.mjs", path)
	ask, err := node.StdinPipe()
	must(err)
	answers, err := node.StdoutPipe()
	must(err)
	must(node.Start())
	var ours, theirs []float64
	for b.Loop() {
		start := time.Now()
		m, err := Parse(bigMap())
		must(err)
		if _, ok := m.Original(Position{500, 500}); !ok {
			b.Fatal("the look-up failed")
		}
		ours, theirs = append(ours, time.Since(start).Seconds()*1000), append(theirs, 0)
		_, err = fmt.Fprintln(ask)
		must(err)
		_, err = fmt.Fscanln(answers, &theirs[len(theirs)-1])
		must(err)
	}
	must(ask.Close())
	must(node.Wait())
	slices.Sort(ours)
	slices.Sort(theirs)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours[len(ours)/2], "ms")
	b.ReportMetric(theirs[len(ours)/2]/ours[len(ours)/2], "x-faster")
}
