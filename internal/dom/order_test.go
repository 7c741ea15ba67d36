package dom_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/internal/dom"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A frameWriter makes random pages of nested frames, and notes their targets in the order in which it writes them.
type frameWriter struct {
	*rand.Rand
	site    *Site
	pages   int
	targets []string
}

// page returns the path of a new page.
func (w *frameWriter) page(depth int) string {
	w.pages++
	name := fmt.Sprintf("%d.html", w.pages)
	var html strings.Builder
	for range 3 {
		if w.IntN(3) == 0 {
			w.targets = append(w.targets, `canvas ""`)
			html.WriteString(`<canvas width="9" height="9"></canvas>`)
		} else {
			label := fmt.Sprint(len(w.targets))
			w.targets = append(w.targets, fmt.Sprintf("button %q", label))
			html.WriteString("<button>" + label + "</button>")
		}
		if depth == 0 || w.IntN(3) == 0 {
			continue
		}
		origin := []string{w.site.URL, w.site.OtherOrigin()}[w.IntN(2)]
		// A frame that a script adds is younger than those that follow it.
		fmt.Fprintf(&html, []string{
			`<iframe src=%q></iframe>`,
			`<div><template shadowrootmode="open"><iframe role="presentation" src=%q></iframe></template></div>`,
			`<script>{ const here = document.currentScript; addEventListener('DOMContentLoaded', () => here.outerHTML = '<iframe src=%q></iframe>') }</script>`,
		}[w.IntN(3)], origin+"/"+w.page(depth-1))
	}
	w.site.Put(Files{name: html.String()})
	return name
}

func TestElementsComeInDocumentOrder(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &frameWriter{Rand: rand.New(rand.NewPCG(seed, 0)), site: Serve(t, nil, nil)}
			tab := SharedChrome(t).Open(t, w.site.URL+"/"+w.page(2))
			tab.AwaitLoad(t)
			observe := func() (targets, ids []string) {
				for _, item := range Must(tab.Connect(t).Page.Observe(Context(t), dom.ObserveOptions{Budget: everything}))(t).Items {
					targets, ids = append(targets, item.String()), append(ids, item.ID)
				}
				return targets, ids
			}
			targets, ids := observe()
			Equal(t, "the order", targets, w.targets)
			_, again := observe()
			Equal(t, "the ids on another connection", again, ids)
		})
	}
}
