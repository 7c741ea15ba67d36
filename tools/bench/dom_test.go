package bench

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// BenchmarkObserve reads a page of 5,000 elements. The bare calls are the accessibility tree and the DOM snapshot.
func BenchmarkObserve(b *testing.B) {
	var page strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&page, `<div><span>Game %d</span> <a href="/%[1]d">About %[1]d</a> <button>Play</button> <input aria-label="Bet %[1]d"></div>`, i)
	}
	tab := SharedChrome(b).Open(b, Serve(b, nil, Files{"index.html": page.String()}).URL+"/")
	host := hostOn(b, tab)
	playwright := program{"node", "testdata/aria.mjs"}.command(b, tab.Chrome.URL, "http://"+tab.Match)
	ask, answers := Must(playwright.StdinPipe())(b), bufio.NewReader(Must(playwright.StdoutPipe())(b))
	Equal(b, "starting", playwright.Start(), nil)
	defer func() { _, _ = ask.Close(), playwright.Wait() }()

	times := race(b, timed(func() { invoke(b, host, "browser_observe", nil) }), timed(func() {
		var calls sync.WaitGroup
		calls.Go(func() { Equal(b, "the tree", tab.Call(b.Context(), "Accessibility.getFullAXTree", nil, nil), nil) })
		Equal(b, "the snapshot", tab.Call(b.Context(), "DOMSnapshot.captureSnapshot", map[string]any{"computedStyles": []string{}}, nil), nil)
		calls.Wait()
	}), timed(func() {
		Must(io.WriteString(ask, "\n"))(b)
		Must(answers.ReadString('\n'))(b)
	}))
	b.ReportMetric(times[0]/times[1], "x-bare")
	b.ReportMetric(times[2]/times[0], "x-playwright")
}
