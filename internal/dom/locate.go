package dom

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
)

// Target names an element by its id or, in a script, where ids do not last, by its role and name.
type Target struct {
	ID   string
	Role string
	// Name is the whole name in any case or, failing that, a part that only one element has.
	Name string
}

// Check refuses a target that is wrong in itself.
func (t Target) Check() (err error) {
	if (t.ID == "") == (t.Role == "" && t.Name == "") {
		return fault.New(fault.Usage, "give either an element's id from browser_observe, or its --role and --name")
	}
	if t.ID != "" {
		_, _, err = parseID(t.ID)
	}
	return err
}

type located struct {
	element
	object runtime.RemoteObject
}

func (i Item) String() string { return fmt.Sprintf("%s %q", i.Role, i.Name) }

const retryInterval = 50 * time.Millisecond

// retry repeats try while its error is one of the reasons. When time runs out, the error is the last one.
func retry(ctx context.Context, try func() error, reasons ...fault.Reason) error {
	for last := error(nil); ; {
		err := try()
		if last != nil && fault.Is(err, fault.Timeout) {
			return last
		}
		last = err
		if !fault.Is(err, reasons...) {
			return err
		}
		select {
		case <-ctx.Done():
			return fault.OnTimeout(ctx, last)
		case <-time.After(retryInterval):
		}
	}
}

// locate finds a target in a fresh observation. One that is named by role and name is waited for.
func (p *Page) locate(ctx context.Context, g group, target Target) (found located, err error) {
	if err := target.Check(); err != nil {
		return found, err
	}
	err = retry(ctx, func() error {
		seen, err := p.observe(ctx)
		if err != nil {
			return err
		}
		p.remember(seen)
		if target.ID == "" {
			found.element, err = seen.byName(target)
		} else {
			found.element, err = p.byID(ctx, g, seen, target.ID)
		}
		if err == nil {
			found.object, err = g.resolve(ctx, found.frame, found.node)
		}
		return err
	}, fault.NotFound, fault.Interrupted)
	return found, err
}

func (o *observation) byName(target Target) (element, error) {
	matches := slices.DeleteFunc(slices.Clone(o.elements), func(e element) bool { return !Filter{Role: target.Role, NameIncludes: target.Name}.matches(e) })
	for _, isBetter := range []func(element) bool{
		func(e element) bool { return strings.EqualFold(e.Name, target.Name) },
		func(e element) bool { return e.Name == target.Name },
	} {
		if target.Name != "" && slices.ContainsFunc(matches, isBetter) {
			matches = slices.DeleteFunc(matches, func(e element) bool { return !isBetter(e) })
		}
	}
	wanted := Item{Role: target.Role, Name: target.Name}
	var names []string
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		for _, e := range o.elements {
			if e.tier == tierTarget {
				names = append(names, e.String())
			}
		}
		ranked := fault.Rank(wanted.String(), names, strings.ToLower)
		return element{}, fault.New(fault.NotFound, "the page has no %s", strings.TrimSpace(wanted.String())).Suggest(ranked[:min(len(ranked), 5)]...)
	}
	for _, e := range matches[:min(len(matches), 20)] {
		names = append(names, e.ID+" "+e.String())
	}
	return element{}, fault.New(fault.Ambiguous, "%d elements are %s; use an id, or more of the name", len(matches), strings.TrimSpace(wanted.String())).Suggest(names...)
}

// byID falls back on the element's plan if the page has made it anew. Position alone is no proof that it is the same.
func (p *Page) byID(ctx context.Context, g group, seen *observation, id string) (element, error) {
	if at := slices.IndexFunc(seen.elements, func(e element) bool { return e.ID == id }); at >= 0 {
		return seen.elements[at], nil
	}
	tag, node, _ := parseID(id) // it has been checked
	p.mu.Lock()
	old := p.shown[id]
	p.mu.Unlock()
	stale := fault.New(fault.Stale, "%s is no longer on the page; browser_observe gives fresh ids", id)
	in := slices.IndexFunc(seen.frames, func(f *frame) bool { return f.tag == tag })
	if in < 0 {
		return element{}, stale
	}
	f := seen.frames[in]
	var verdict check
	if object, err := g.resolve(ctx, f, node); err == nil && f.call(ctx, "check", map[string]string{"action": "hover"}, &verdict, object) == nil && verdict.Reason != fault.Stale {
		return element{}, fault.New("hidden", "%s is on the page, but not visible or not open to input", id)
	}
	queries := []json.RawMessage{}
	for _, each := range old.plan {
		if !each.Positional {
			queries = append(queries, each.query)
		}
	}
	object, err := f.Call(ctx, callArgs("refind", map[string]any{"queries": queries}, nil).SetObjectGroup(g.name))
	if err != nil || object.ObjectID == nil {
		return element{}, stale
	}
	var described dom.DescribeNodeResult
	if err := f.Session.Call(ctx, dom.CommandDescribeNode, map[string]any{"objectId": object.ObjectID}, &described); err != nil {
		return element{}, err
	}
	at := slices.IndexFunc(seen.elements, func(e element) bool {
		return e.frame == f && e.node == described.Node.BackendNodeID && e.Role == old.Role && e.Name == old.Name
	})
	if at < 0 {
		return element{}, stale
	}
	return seen.elements[at], nil
}
