package model

import (
	"slices"
	"strings"
)

// Reveal opens the scene down to a node, component or member, and puts the cursor on it.
func (m *Model) Reveal(sel string) {
	m.Scene.sought, m.Scene.load = sel, sceneReader{m.link, sel}.load
	m.Scene.read(m.Scene.ensureRoot())
	m.SceneShown()
}

// leadsTo reports whether a selector names the item or something in it.
func (item Item) leadsTo(sel string) bool {
	rest, isInside := strings.CutPrefix(sel, item.Sel)
	separators := ".["
	if item.Kind == Node {
		separators = "/:"
	}
	return item.Sel != "" && isInside && (rest == "" || strings.IndexByte(separators, rest[0]) >= 0)
}

// seek goes as far towards what is sought as has been read, and is called again after each read.
func (t *Tree) seek() {
	for b := t.root; t.sought != "" && !b.reading; {
		at := slices.IndexFunc(b.children, func(child *Branch) bool { return child.leadsTo(t.sought) })
		if at < 0 {
			t.sought = ""
			return
		}
		b = b.children[at]
		t.Cursor.At = max(slices.Index(t.rows, b), 0)
		if b.Sel == t.sought {
			t.sought = ""
		} else if !b.IsOpen && b.CanOpen {
			b.IsOpen = true
			t.read(b)
		}
	}
}

// childTowards is the ref of the child of a node that a selector goes through, or "".
func childTowards(parent, sel string) string {
	if parent != "" {
		parent += "/"
	}
	if !strings.HasPrefix(sel, parent) {
		return ""
	}
	for i := len(parent); i < len(sel); i++ {
		switch sel[i] {
		case '\\':
			i++
		case '/', ':':
			return sel[:i]
		}
	}
	return sel
}
