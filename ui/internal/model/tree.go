package model

import (
	"slices"
	"time"

	"github.com/copse-debug/copse-debug/frames"
)

// Kind says what an item of a tree is.
type Kind int

// The kinds.
const (
	Node Kind = iota
	Component
	Method
	Field
	// Handler is a function that is wired to a node.
	Handler
	Variable
	// Getter is a variable that runs the game's code when it is opened.
	Getter
	// Closure holds the variables of the enclosing scopes.
	Closure
	// More stands for the items that have not been fetched.
	More
	// Note is a remark in place of items, such as why there are none.
	Note
)

// Item is a row of a tree as it was read from the game.
type Item struct {
	Kind Kind
	Name string
	// Preview is a value or a label, and Type the type of that value.
	Preview, Type string
	// Sel names an item of the scene, and Handle a variable's value.
	Sel, Handle          string
	CanOpen              bool
	IsButton, IsDisabled bool
	// Place is where a handler is.
	Place frames.Place
	// IsMinor marks what is inactive or the engine's.
	IsMinor bool

	hasChildNodes, startsOpen bool
	// wiring sums up the handlers of a node, and is empty if it has none.
	wiring string
	// known are the children from the read before.
	known []Item
}

// Branch is an item with its place in a tree. It outlasts refreshes, and so keeps the cursor and stays open.
type Branch struct {
	Item
	Depth  int
	IsOpen bool
	// IsChanged marks a value that differs from the one at the stop before.
	IsChanged bool

	parent   *Branch
	children []*Branch
	// limit is how many children are wanted.
	limit int
	// reads counts its reads, so that only the latest is taken.
	reads   int
	reading bool
	// shownAt and filledAt are the stops at which it and its children were last read.
	shownAt, filledAt int
}

const pageSize = 100

// A loader reads up to limit children of an item, which is nil for the root. It runs off the UI goroutine.
type loader func(parent *Item, limit int) ([]Item, error)

// Tree reads only the branches that are open.
type Tree struct {
	Cursor Cursor

	*link
	load loader
	root *Branch
	rows []*Branch
	// reshaped, if set, is told when a row comes, goes, or is switched on or off.
	reshaped func()
	// sought is the selector that the cursor is on its way to.
	sought string
	// stop numbers the stops; the values of two are compared if their numbers are neighbours. It is 0 for the scene.
	stop int
	// The latest refresh ran from began to ended.
	began, ended time.Time
}

func (t *Tree) nextStop(isComparable bool) {
	t.stop++
	if !isComparable {
		t.stop++
	}
}

// isRested spaces out the refreshes of a tree that is slow to read.
func (t *Tree) isRested() bool {
	const factor, longest = 60, 4 * time.Second
	return time.Since(t.began) >= min(factor*t.ended.Sub(t.began), longest)
}

// Rows are the branches that show, from top to bottom.
func (t *Tree) Rows() []*Branch { return t.rows }

// Selected is the branch at the cursor, or nil.
func (t *Tree) Selected() *Branch {
	if len(t.rows) == 0 {
		return nil
	}
	return t.rows[t.Cursor.At]
}

// Move moves the cursor.
func (t *Tree) Move(by int) {
	t.sought = ""
	t.Cursor.Move(by, len(t.rows))
}

// Toggle opens or closes the selected branch.
func (t *Tree) Toggle() {
	if b := t.Selected(); b != nil && b.IsOpen {
		t.Close()
	} else {
		t.Open()
	}
}

// Open opens the selected branch, or enters one that is open.
func (t *Tree) Open() {
	switch b := t.Selected(); {
	case b == nil:
	case b.Kind == More:
		b.parent.limit *= 2
		t.read(b.parent)
	case b.IsOpen && len(b.children) > 0:
		t.Move(1)
	case b.CanOpen:
		b.IsOpen = true
		t.read(b)
	}
}

// Close closes the selected branch, or goes to its parent.
func (t *Tree) Close() {
	switch b := t.Selected(); {
	case b == nil:
	case b.IsOpen:
		b.close()
		t.flatten()
	case b.parent != t.root:
		t.Cursor.At = slices.Index(t.rows, b.parent)
	}
}

func (b *Branch) close() {
	b.IsOpen, b.reading, b.children = false, false, nil
	b.reads++
}

// Refresh reads what is open again, from the top down. It leaves a tree alone that is still being read.
func (t *Tree) Refresh() {
	if root := t.ensureRoot(); !root.reading && !slices.ContainsFunc(t.rows, func(b *Branch) bool { return b.reading }) {
		t.began = time.Now()
		t.read(root)
	}
}

func (t *Tree) ensureRoot() *Branch {
	if t.root == nil {
		t.root = &Branch{Depth: -1, IsOpen: true, limit: pageSize}
	}
	return t.root
}

func (t *Tree) clear() { t.root, t.rows, t.Cursor = nil, nil, Cursor{} }

func (t *Tree) read(b *Branch) {
	b.reads++
	b.reading = true
	isRefresh := b.children != nil
	root, load, limit, reads, parent := t.root, t.load, b.limit, b.reads, new(b.Item)
	if b == root {
		parent = nil
	} else {
		for _, child := range b.children {
			parent.known = append(parent.known, child.Item)
		}
	}
	background(t.link, func() ([]Item, error) { return load(parent, limit) }, func(items []Item, err error) {
		switch {
		case t.root != root || b.reads != reads:
			return
		case isOvertaken(err):
			b.reading = false
			return
		case err != nil:
			items = []Item{{Kind: Note, Name: err.Error()}}
		case len(items) == 0:
			items = []Item{{Kind: Note, Name: "empty"}}
		}
		if isRefresh {
			t.ended = time.Now()
		}
		t.fill(b, items)
	})
}

// fill gives a branch its children, keeping those that it had, and reads the open ones again.
func (t *Tree) fill(b *Branch, items []Item) {
	type identity struct {
		kind      Kind
		name, sel string
	}
	known := map[identity]*Branch{}
	for _, child := range b.children {
		known[identity{child.Kind, child.Name, child.Sel}] = child
	}
	b.reads++
	b.children, b.reading = nil, false
	for _, item := range items {
		id := identity{item.Kind, item.Name, item.Sel}
		child := known[id]
		delete(known, id)
		if child == nil {
			child = &Branch{Depth: b.Depth + 1, parent: b, limit: pageSize, IsOpen: item.startsOpen}
		}
		differs := child.Preview != item.Preview && item.Type != "unavailable"
		if child.shownAt != t.stop {
			child.IsChanged = differs && b.filledAt > 0 && b.filledAt == t.stop-1
		} else if differs && child.Name != "" && t.stop > 0 {
			child.IsChanged = true
		}
		if t.reshaped != nil && (child.Name == "" || child.IsMinor != item.IsMinor) {
			t.reshaped()
		}
		child.Item, child.shownAt = item, t.stop
		b.children = append(b.children, child)
		if !item.CanOpen || item.Kind == Getter {
			child.close()
		} else if child.IsOpen {
			t.read(child)
		}
	}
	if t.reshaped != nil && len(known) > 0 {
		t.reshaped()
	}
	b.filledAt = t.stop
	t.flatten()
	t.seek()
}

func (t *Tree) flatten() {
	selected := t.Selected()
	t.rows = appendRows(nil, t.root)
	if at := slices.Index(t.rows, selected); at >= 0 {
		t.Cursor.At = at
	}
	t.Cursor.Move(0, len(t.rows))
}

func appendRows(rows []*Branch, b *Branch) []*Branch {
	for _, child := range b.children {
		rows = appendRows(append(rows, child), child)
	}
	return rows
}
