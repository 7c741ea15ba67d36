package model

import (
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// isOvertaken reports whether a read failed only because the game has moved on, of which an event will tell.
func isOvertaken(err error) bool { return fault.Is(err, fault.NotPaused, fault.Stale) }

// showLocals keeps open what was open at the step before.
func (m *Model) showLocals(frame frames.Frame) {
	reader := localsReader{m.link, m.Pause, frame}
	m.Locals.load = reader.load
	// The pause's own copy saves a call for each step, but an assignment may have outdated it since.
	if root := m.Locals.ensureRoot(); frame.Locals != nil && m.localsShownAt != m.Pause {
		m.Locals.fill(root, reader.topItems(frame.Locals))
	} else {
		m.Locals.read(root)
	}
	m.localsShownAt = m.Pause
}

// A localsReader is the loader for one frame of one pause.
type localsReader struct {
	*link
	pause *debugger.Pause
	frame frames.Frame
}

func (r localsReader) load(parent *Item, limit int) ([]Item, error) {
	if r.frame.Async {
		return []Item{{Kind: Note, Name: "this frame has returned, and has no variables"}}, nil
	}
	if parent != nil && parent.Kind != Closure {
		return r.inspect(*parent, limit)
	}
	list, err := ops.Do[bridge.List[frames.Variable]](r.ctx, r.client, "locals", ops.Args{"frame": r.frame.I, "closure": parent != nil})
	if parent == nil {
		return r.topItems(list.Items), err
	}
	return variableItems(list.Items), err
}

func (l *link) inspect(parent Item, limit int) ([]Item, error) {
	return readPages(limit, func(offset, count int) ([]Item, int, error) {
		page, err := ops.Do[frames.Expansion](l.ctx, l.client, "inspect", ops.Args{"handle": parent.Handle, "offset": offset, "limit": count})
		if page.Total == 0 && parent.Kind == Getter {
			return []Item{{Kind: Variable, Name: "value", Preview: page.Preview, Type: page.Type}}, 1, err
		}
		return variableItems(page.Items), page.Total, err
	})
}

func (r localsReader) topItems(locals []frames.Variable) (items []Item) {
	if r.frame.I == r.pause.Focus {
		if thrown := r.pause.Exception; thrown != nil {
			items = append(items, variableItem("(threw)", *thrown))
		}
		if returned := r.pause.Returned; returned != nil {
			items = append(items, variableItem("(returned)", *returned))
		}
	}
	return append(append(items, variableItems(locals)...), Item{Kind: Closure, Name: "closure", CanOpen: true, IsMinor: true})
}

func variableItems(variables []frames.Variable) (items []Item) {
	for _, variable := range variables {
		items = append(items, variableItem(variable.Name, variable))
	}
	return items
}

func variableItem(name string, v frames.Variable) Item {
	item := Item{Kind: Variable, Name: name, Preview: v.Preview, Type: v.Type, Handle: v.Handle, CanOpen: v.Handle != ""}
	if v.Type == "getter" {
		item.Kind = Getter
	}
	return item
}
