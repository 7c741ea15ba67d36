package debugger_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

type blockCoverage struct {
	Result []struct {
		URL       string `json:"url"`
		Functions []struct {
			Ranges []struct {
				Start int `json:"startOffset"`
				End   int `json:"endOffset"`
				Count int `json:"count"`
			} `json:"ranges"`
		} `json:"functions"`
	} `json:"result"`
}

// countAt is that of the smallest block around an offset.
func (c blockCoverage) countAt(script string, offset int) (count int) {
	smallest := -1
	for _, each := range c.Result {
		for _, fn := range each.Functions {
			for _, r := range fn.Ranges {
				if strings.HasSuffix(each.URL, script) && r.Start <= offset && offset < r.End && (smallest < 0 || r.End-r.Start < smallest) {
					smallest, count = r.End-r.Start, r.Count
				}
			}
		}
	}
	return count
}

// TestRealLinesAgainstBlockCoverage holds log points in a real build to V8's own count at the first name of each line.
func TestRealLinesAgainstBlockCoverage(t *testing.T) {
	t.Parallel()
	const script, file = "assets/main/index.b483b.js", "/UIManager.ts"
	folder := RealGame(t, "xforge")
	m := Must(sourcemap.Parse(Must(os.ReadFile(filepath.Join(folder, "assets/main/index.js.map")))(t)))(t)
	code := strings.Split(string(Must(os.ReadFile(filepath.Join(folder, script)))(t)), "\n")
	offsetOf := func(at sourcemap.Position) int {
		return len(utf16.Encode([]rune(strings.Join(code[:at.Line], "\n")))) + min(at.Line, 1) + at.Col
	}
	g := &game{Session: OpenRealGame(t, "xforge", 720, 1280).Connect(t), t: t, ctx: Context(t)}
	g.Game.ExpectBoot()
	Must(g.Node(g.ctx, "text=开始"))(t)

	// A statement that starts with a test or with a member of this, so that its first name is not one that a minifier moves.
	starts, offsets := regexp.MustCompile(`^\s+(if \(!?|return )?(this\.|[a-z]\w* (===|!==|&&))`), map[int]int{}
	for index, source := range m.Sources {
		text, _ := m.Content(index)
		for n, row := range strings.Split(text, "\n") {
			match := starts.FindStringSubmatchIndex(row)
			if !strings.HasSuffix(source.Path, file) || match == nil {
				continue
			}
			for _, mapping := range m.OnLine(index, n) {
				if mapping.Original.Col >= match[4] && mapping.Name != "" {
					offsets[g.set(line, source.Path+":"+strconv.Itoa(n+1), debugger.Options{Log: "."}).ID] = offsetOf(mapping.Generated)
					break
				}
			}
		}
	}
	Equal(t, "profiling", g.Tab.Call(g.ctx, "Profiler.enable", nil, nil), nil)
	Equal(t, "counting", g.Tab.Call(g.ctx, "Profiler.startPreciseCoverage", map[string]bool{"callCount": true, "detailed": true}, nil), nil)
	Must(g.Reload(g.ctx))(t)
	g.Game.ExpectBoot()
	Must(g.Press(g.ctx, "text=开始", copse.PressOptions{}))(t)
	g.Game.ExpectBoot()
	Must(g.Node(g.ctx, "**/identity3"))(t)
	Must(g.Debugger.Step(g.ctx, debugger.StepFrame, false))(t)
	var counted blockCoverage
	Equal(t, "reading the counts", g.Tab.Call(g.ctx, "Profiler.takePreciseCoverage", nil, &counted), nil)
	compared, ran := 0, 0
	for _, b := range g.Debugger.List() {
		if b.Note == "" {
			compared, ran = compared+1, ran+min(b.Hits, 1)
			Equal(t, "the runs of "+b.Target, b.Hits, counted.countAt(script, offsets[b.ID]))
		}
	}
	t.Logf("%d of %d lines were compared, and %d of them ran", compared, len(offsets), ran)
	Equal(t, "enough of them ran", ran > 30, true)
}
