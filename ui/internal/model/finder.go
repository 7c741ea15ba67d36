package model

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Choice is a row of a list to choose from.
type Choice struct {
	Text, Detail string
	Take         func()
}

// Choices are such a list.
type Choices struct {
	Items  []Choice
	Cursor Cursor
}

// Move moves the cursor.
func (c *Choices) Move(by int) { c.Cursor.Move(by, len(c.Items)) }

// Take takes the choice at the cursor, if there is one.
func (c *Choices) Take() {
	if len(c.Items) > 0 {
		c.Items[c.Cursor.At].Take()
	}
}

// Finder is a list that follows what is being typed.
type Finder struct {
	Choices
	// Note says why the list is empty.
	Note string

	*link
	// find runs off the UI goroutine.
	find        func(query string) (Choices, error)
	query       string
	read        refresher
	takeOnReply bool
}

const maxFound = 200

// Ask looks for a query. Of those typed during a search, only the last is looked for.
func (f *Finder) Ask(query string) {
	f.query = query
	f.read.run(func(done func()) {
		query := f.query
		background(f.link, func() (Choices, error) { return f.find(query) }, func(found Choices, err error) {
			f.Choices, f.Note = found, "Nothing matches."
			switch {
			case err != nil:
				f.Note = err.Error()
			case query == "":
				f.Note = "Type a few letters."
			}
			done()
			if f.takeOnReply {
				f.Accept()
			}
		})
	})
}

// Accept takes the choice at the cursor, once the list is that of the whole query.
func (f *Finder) Accept() {
	f.takeOnReply = f.read.busy
	if !f.takeOnReply {
		f.Take()
	}
}

// FindInScene finds nodes, components, methods and modules' names.
func (m *Model) FindInScene() *Finder {
	return &Finder{link: m.link, find: func(query string) (found Choices, err error) {
		if strings.TrimSpace(query) == "" {
			return found, nil
		}
		list, err := ops.Do[bridge.List[bridge.Member]](m.ctx, m.client, "search", ops.Args{"query": query, "limit": maxFound})
		for _, member := range list.Items {
			name := lastSegment(member.Sel)
			switch member.Kind {
			case "method", "function":
				name = member.Name + "()"
			case "component":
				name += ":" + member.Name
			case "class", "variable":
				name = member.Name
			}
			take := func() { m.Reveal(member.Sel) }
			// A module's name has no row in the scene's tree.
			if member.File != "" {
				take = func() { m.ShowPlace(frames.Place(member.Place)) }
			}
			found.Items = append(found.Items, Choice{name, member.Sel, take})
		}
		return found, err
	}}
}

// FindInSource finds rows of the file that is shown, and starts on the first below the cursor.
func (m *Model) FindInSource() *Finder {
	file, cursorRow := m.Source.Name(), m.Source.Cursor.At+1
	return &Finder{link: m.link, find: func(query string) (found Choices, err error) {
		if query == "" {
			return found, nil
		}
		listing, err := ops.Do[copse.Listing](m.ctx, m.client, "source", ops.Args{"file": file, "grep": query, "count": maxFound})
		for _, row := range listing.Items {
			place := frames.Place{File: file, Line: row.Line, Col: row.Col}
			found.Items = append(found.Items, Choice{fmt.Sprintf("%4d  %s", row.Line, strings.TrimSpace(row.Text)), "", func() { m.ShowPlace(place) }})
		}
		found.Cursor.At = max(slices.IndexFunc(listing.Items, func(row frames.Row) bool { return row.Row > cursorRow }), 0)
		return found, err
	}}
}

// FindFile finds a source, the game's before the engine's.
func (m *Model) FindFile() *Finder {
	return &Finder{link: m.link, find: func(query string) (found Choices, err error) {
		list, err := ops.Do[bridge.List[copse.SourceFile]](m.ctx, m.client, "sources", nil)
		for _, file := range bestFirst(list.Items, func(file copse.SourceFile) int {
			points := max(4*fit(query, file.Name()), fit(query, cmp.Or(file.Module, file.File)))
			if !file.Skipped {
				points *= 2
			}
			return points
		}) {
			detail := file.File
			if file.Skipped {
				detail += "  (engine)"
			}
			start := frames.Place{File: cmp.Or(file.Module, file.File), Line: max(file.Line, 1), Col: file.Col}
			found.Items = append(found.Items, Choice{file.Name(), detail, func() { m.ShowPlace(start) }})
		}
		return found, err
	}}
}

// FindTab finds another tab to debug.
func (m *Model) FindTab() *Finder {
	var tabs []Choice
	return &Finder{link: m.link, find: func(query string) (Choices, error) {
		if tabs == nil {
			list, err := ops.Do[bridge.List[cdpclient.TabInfo]](m.ctx, m.client, "list_tabs", nil)
			if err != nil {
				return Choices{}, err
			}
			tabs = m.tabChoices(list.Items)
		}
		return Choices{Items: bestFirst(tabs, func(tab Choice) int { return fit(query, tab.Text+" "+tab.Detail) })}, nil
	}}
}

// fit says how well a name holds the letters of a query in order; 0 if it does not.
func fit(query, name string) int {
	query, name = strings.ToLower(query), strings.ToLower(name)
	points, rest := 1, name
	for _, letter := range strings.ReplaceAll(query, " ", "") {
		skipped, after, found := strings.Cut(rest, string(letter))
		if !found {
			return 0
		}
		rest = after
		if skipped == "" {
			points += 2
		}
	}
	if query != "" && strings.Contains(name, query) {
		points += 20
	}
	if query == strings.TrimSuffix(name, path.Ext(name)) {
		points += 20
	}
	return points
}

func bestFirst[T any](all []T, points func(T) int) []T {
	best := slices.DeleteFunc(slices.Clone(all), func(item T) bool { return points(item) == 0 })
	slices.SortStableFunc(best, func(a, b T) int { return points(b) - points(a) })
	return best[:min(len(best), maxFound)]
}
