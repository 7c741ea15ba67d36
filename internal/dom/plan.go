package dom

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
)

// Selector is one way to name an element. It has been checked to match that element alone.
type Selector struct {
	// Kind is role, testid, label, css, near or xpath.
	Kind string `json:"kind"`
	// Selector is for Playwright's page.locator.
	Selector string  `json:"selector"`
	Score    float64 `json:"score"`
	// Positional selectors may name another element once the page changes.
	Positional bool `json:"positional,omitzero"`

	query json.RawMessage
}

// Plan is an element's selectors, the best first.
type Plan struct {
	Target Item       `json:"target"`
	Items  []Selector `json:"items"`
}

const (
	enterFrame = " >> internal:control=enter-frame >> "
	// briefPlan is how many selectors an item of a view has.
	briefPlan = 2
	fullPlan  = 8
)

type known struct {
	Role string `json:"role"`
	Name string `json:"name"`
}

// plans makes the plans of elements of one frame, in one call.
func (g group) plans(ctx context.Context, f *frame, objects []runtime.RemoteObject, names []known, limit int) ([][]Selector, error) {
	prefix := ""
	if f.parent != nil {
		owner, err := g.owner(ctx, f)
		if err != nil {
			return nil, err
		}
		outer, err := g.plans(ctx, f.parent, []runtime.RemoteObject{owner}, []known{{}}, 1)
		if err != nil || len(outer[0]) == 0 {
			return make([][]Selector, len(objects)), err
		}
		prefix = outer[0][0].Selector + enterFrame
	}
	var found [][]struct {
		Selector
		Query json.RawMessage `json:"query"`
	}
	if err := f.call(ctx, "plans", map[string]any{"known": names, "limit": limit}, &found, objects...); err != nil {
		return nil, err
	}
	plans := make([][]Selector, len(objects))
	for i := range min(len(found), len(plans)) {
		for _, each := range found[i] {
			each.Selector.Selector, each.query = prefix+each.Selector.Selector, each.Query
			plans[i] = append(plans[i], each.Selector)
		}
	}
	return plans, nil
}

// withSelectors gives each target its best selectors, and remembers them for when it is re-rendered.
func (p *Page) withSelectors(ctx context.Context, elements []element) ([]Item, error) {
	g := p.newGroup()
	defer g.release()
	items, objects := make([]Item, len(elements)), make([]runtime.RemoteObject, len(elements))
	byFrame := map[*frame][]int{}
	var resolving sync.WaitGroup
	for i, e := range elements {
		items[i] = e.Item
		if e.tier == tierTarget {
			byFrame[e.frame] = append(byFrame[e.frame], i)
			resolving.Go(func() { objects[i], _ = g.resolve(ctx, e.frame, e.node) }) // one that has just gone gets no selectors
		}
	}
	resolving.Wait()
	for f, indexes := range byFrame {
		var these []runtime.RemoteObject
		var names []known
		for _, i := range indexes {
			these, names = append(these, objects[i]), append(names, known{items[i].Role, items[i].Name})
		}
		plans, err := g.plans(ctx, f, these, names, briefPlan)
		if fault.Is(err, fault.Interrupted) {
			continue
		}
		if err != nil {
			return nil, err
		}
		for n, i := range indexes {
			items[i].Selectors = []string{}
			for _, each := range plans[n] {
				items[i].Selectors = append(items[i].Selectors, each.Selector)
			}
			p.show(remembered{items[i], plans[n]})
		}
	}
	return items, nil
}

func (p *Page) show(target remembered) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.shown) >= maxRemembered {
		clear(p.shown)
	}
	p.shown[target.ID] = target
}

// Plan lists every way to name an element.
func (p *Page) Plan(ctx context.Context, target Target) (Plan, error) {
	g := p.newGroup()
	defer g.release()
	found, err := p.locate(ctx, g, target)
	if err != nil {
		return Plan{}, err
	}
	plans, err := g.plans(ctx, found.frame, []runtime.RemoteObject{found.object}, []known{{found.Role, found.Name}}, fullPlan)
	if err != nil {
		return Plan{}, err
	}
	p.show(remembered{found.Item, plans[0]})
	return Plan{found.Item, plans[0]}, nil
}
