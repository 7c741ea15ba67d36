package dom

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// View is part of what the page shows.
type View struct {
	URL   string `json:"url"`
	Items []Item `json:"items"`
	// Omitted counts by role what the budget left out.
	Omitted   map[string]int `json:"omitted,omitempty"`
	Truncated bool           `json:"truncated,omitzero"`
}

// Budget bounds a view.
type Budget struct {
	Budget int `json:"budget,omitzero" help:"at most this many items, the most useful (default 60)"`
}

// ObserveOptions say how much to show.
type ObserveOptions struct {
	Mode string `json:"mode,omitempty" enum:"action,extract,debug" help:"action gives what can be acted on, extract adds the text, and debug everything"`
	Budget
}

// Observe lists the page's elements in document order.
func (p *Page) Observe(ctx context.Context, options ObserveOptions) (View, error) {
	tier := map[string]int{"extract": tierText, "debug": tierOther}[options.Mode]
	return p.view(ctx, options.Budget, func(e element) bool { return e.tier <= tier })
}

// Filter picks targets.
type Filter struct {
	Role         string `json:"role,omitempty" help:"only this role, such as button or textbox"`
	NameIncludes string `json:"nameIncludes,omitempty" help:"only names that hold this text, in any case"`
	OnlyEnabled  bool   `json:"onlyEnabled,omitzero" help:"leave out what is disabled"`
	Budget
}

func (f Filter) matches(e element) bool {
	return (f.Role == "" && e.tier == tierTarget || e.Role == f.Role) && (e.Enabled || !f.OnlyEnabled) &&
		strings.Contains(strings.ToLower(e.Name), strings.ToLower(f.NameIncludes))
}

// FindTargets lists the elements that match.
func (p *Page) FindTargets(ctx context.Context, filter Filter) (View, error) {
	return p.view(ctx, filter.Budget, filter.matches)
}

// observeLoaded does not take a page that is half parsed for the whole.
func (p *Page) observeLoaded(ctx context.Context) (seen *observation, err error) {
	err = retry(ctx, func() error {
		top := p.tab.Top()
		if top == nil {
			return errLoading
		}
		state, err := top.Evaluate(ctx, runtime.NewEvaluateArgs("document.readyState"))
		if err != nil || string(state.Value) == `"loading"` && !p.IsStopped() {
			return cmp.Or(err, error(errLoading))
		}
		seen, err = p.observe(ctx)
		return err
	}, fault.Interrupted)
	return seen, err
}

func (p *Page) remember(seen *observation) (previous *observation) {
	p.mu.Lock()
	defer p.mu.Unlock()
	previous, p.last = p.last, seen
	return previous
}

func (p *Page) view(ctx context.Context, budget Budget, keep func(element) bool) (View, error) {
	seen, err := p.observeLoaded(ctx)
	if err != nil {
		return View{}, err
	}
	p.remember(seen)
	kept, omitted := seen.mostUseful(slices.DeleteFunc(slices.Clone(seen.elements), func(e element) bool { return !keep(e) }), budget.Budget)
	items, err := p.withSelectors(ctx, kept)
	return View{redact.URLs(seen.url), items, omitted, len(omitted) > 0}, err
}

// usefulness puts what is in view before what is not, and what moves a login along before links and text.
func (o *observation) usefulness(e element) (score int) {
	for i, holds := range []bool{
		e.Enabled, e.Name != "", e.Role != "link" && e.Role != "option", e.tier < tierOther && e.Role != "text", e.tier == tierTarget,
		e.Box.Y+e.Box.Height > 0 && e.Box.Y < o.viewport.Height && e.Box.X+e.Box.Width > 0 && e.Box.X < o.viewport.Width, e.Purpose != "",
	} {
		if holds {
			score += 1 << i
		}
	}
	return score
}

func (o *observation) mostUseful(elements []element, budget int) (kept []element, omitted map[string]int) {
	if budget <= 0 {
		budget = 60
	}
	if len(elements) <= budget {
		return elements, nil
	}
	order, scores := make([]int, len(elements)), make([]int, len(elements))
	for i, e := range elements {
		order[i], scores[i] = i, o.usefulness(e)
	}
	slices.SortStableFunc(order, func(a, b int) int { return scores[b] - scores[a] })
	omitted = map[string]int{}
	for _, i := range order[budget:] {
		omitted[elements[i].Role]++
	}
	for _, i := range slices.Sorted(slices.Values(order[:budget])) {
		kept = append(kept, elements[i])
	}
	return kept, omitted
}

// Delta is what has changed since the last observation or action.
type Delta struct {
	URL string `json:"url"`
	// Navigated says that the top page is another, in which case what has disappeared is not listed.
	Navigated   bool   `json:"navigated,omitzero"`
	Appeared    []Item `json:"appeared"`
	Disappeared []Item `json:"disappeared"`
	// Changed are as they are now.
	Changed   []Item `json:"changed"`
	Truncated bool   `json:"truncated,omitzero"`
}

const deltaBudget = 30

// Delta compares the page with the last observation. Without one, everything has appeared.
func (p *Page) Delta(ctx context.Context) (Delta, error) {
	now, err := p.observeLoaded(ctx)
	if err != nil {
		return Delta{}, err
	}
	before := cmp.Or(p.remember(now), &observation{url: now.url, tag: now.tag})
	delta := Delta{URL: redact.URLs(now.url), Navigated: before.tag != now.tag || before.url != now.url}
	was := map[string]element{}
	for _, e := range before.elements {
		if e.tier <= tierText && before.tag == now.tag {
			was[e.ID] = e
		}
	}
	var appeared, changed []element
	for _, e := range now.elements {
		old, known := was[e.ID]
		delete(was, e.ID)
		settled := func(e element) []string {
			return slices.DeleteFunc(slices.Clone(e.State), func(s string) bool { return s == "focused" })
		}
		if e.tier <= tierText && !known {
			appeared = append(appeared, e)
		} else if known && (old.Name != e.Name || old.Value != e.Value || old.Enabled != e.Enabled || !slices.Equal(settled(old), settled(e))) {
			changed = append(changed, e)
		}
	}
	gone := slices.DeleteFunc(slices.Clone(before.elements), func(e element) bool { return was[e.ID].ID == "" })
	delta.Truncated = max(len(appeared), len(changed), len(gone)) > deltaBudget
	for _, e := range gone[:min(len(gone), deltaBudget)] {
		delta.Disappeared = append(delta.Disappeared, e.Item)
	}
	appeared, _ = now.mostUseful(appeared, deltaBudget)
	changed, _ = now.mostUseful(changed, deltaBudget)
	items, err := p.withSelectors(ctx, slices.Concat(appeared, changed))
	if err == nil {
		delta.Appeared, delta.Changed = items[:len(appeared)], items[len(appeared):]
	}
	return delta, err
}
