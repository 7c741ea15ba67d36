package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/selector"
)

// A sceneReader is the scene's loader.
type sceneReader struct {
	*link
	// pinned is a selector whose nodes are listed however many siblings come before them.
	pinned string
}

// load lists under a node its handlers, the game's components, its children, and then the engine's components.
func (l sceneReader) load(parent *Item, limit int) ([]Item, error) {
	if parent == nil {
		return l.topNodes(limit)
	}
	list, err := ops.Do[bridge.List[bridge.Member]](l.ctx, l.client, "members", ops.Args{"sel": parent.Sel})
	if err != nil {
		return nil, err
	}
	var games, engines, children []Item
	for _, member := range list.Items {
		if item := memberItem(member); item.IsMinor {
			engines = append(engines, item)
		} else {
			games = append(games, item)
		}
	}
	if list.Truncated {
		engines = append(engines, Item{Kind: Note, Name: "… the rest is left out"})
	}
	if parent.Kind == Node {
		children, err = l.childNodes(parent.Sel, limit)
	}
	return slices.Concat(l.handlers(*parent), games, children, engines), err
}

func (l sceneReader) handlers(node Item) (items []Item) {
	// Finding where handlers are takes the debugger, so it is done only when they change.
	items = slices.DeleteFunc(node.known, func(item Item) bool { return item.Kind != Handler || item.wiring != node.wiring })
	if node.wiring == "" || len(items) > 0 {
		return items
	}
	list, err := ops.Do[bridge.List[debugger.Handler]](l.ctx, l.client, "listeners", ops.Args{"ref": node.Sel})
	if err != nil {
		return []Item{{Kind: Note, Name: err.Error()}}
	}
	for _, handler := range list.Items {
		items = append(items, Item{Kind: Handler, Name: cmp.Or(handler.Fn, "(anonymous)"), Preview: handler.Type, Type: "unavailable", Place: handler.Place, wiring: node.wiring})
	}
	if len(items) == 0 && node.IsButton {
		items = []Item{{Kind: Handler, Name: "nothing is wired to it", IsMinor: true, wiring: node.wiring}}
	}
	return items
}

// topNodes spares a key where everything is under one node, as it is under Canvas.
func (l sceneReader) topNodes(limit int) ([]Item, error) {
	items, err := l.childNodes("", limit)
	isParent := func(item Item) bool { return item.hasChildNodes && item.Name != "PROFILER_NODE" }
	if at := slices.IndexFunc(items, isParent); at >= 0 && !slices.ContainsFunc(items[at+1:], isParent) {
		items[at].startsOpen = true
	}
	return items, err
}

func (l sceneReader) childNodes(ref string, limit int) ([]Item, error) {
	items, err := readPages(limit, func(offset, count int) (items []Item, total int, err error) {
		list, err := ops.Do[bridge.List[bridge.Node]](l.ctx, l.client, "children", ops.Args{"ref": ref, "offset": offset, "limit": count})
		for _, node := range list.Items {
			items = append(items, nodeItem(node))
		}
		return items, list.Total, err
	})
	pinned, last := childTowards(ref, l.pinned), len(items)-1
	if pinned != "" && last >= 0 && items[last].Kind == More && !slices.ContainsFunc(items, func(item Item) bool { return item.Sel == pinned }) {
		if state, err := ops.Do[bridge.NodeState](l.ctx, l.client, "node", ops.Args{"ref": pinned}); err == nil {
			items = append(items, Item{Kind: Node, Name: lastSegment(pinned), Sel: pinned, CanOpen: true, IsMinor: !state.ActiveInHierarchy})
		}
	}
	return items, err
}

// readPages gathers up to limit items, and adds a row for those that are left.
func readPages(limit int, read func(offset, count int) (items []Item, total int, err error)) (all []Item, err error) {
	for {
		items, total, err := read(len(all), limit-len(all))
		all = append(all, items...)
		switch {
		case err != nil || len(items) == 0 || len(all) >= total:
			return all, err
		case len(all) >= limit:
			return append(all, Item{Kind: More, Name: fmt.Sprintf("… %d more", total-len(all))}), nil
		}
	}
}

func nodeItem(node bridge.Node) Item {
	item := Item{Kind: Node, Name: lastSegment(node.Ref), Sel: node.Ref, CanOpen: true, IsButton: node.Button}
	item.IsMinor, item.hasChildNodes = node.Active != nil && !*node.Active, node.Children > 0
	item.IsDisabled = node.Interactable != nil && !*node.Interactable
	if node.Button || len(node.Click)+len(node.CodeHandlers) > 0 {
		item.wiring = fmt.Sprint(node.Click, node.CodeHandlers)
	}
	if node.Label != nil {
		item.Preview, item.Type = strconv.Quote(*node.Label), "string"
	}
	return item
}

// lastSegment is a node's own name without a selector's escapes, and with its index among namesakes.
func lastSegment(ref string) string {
	parsed, err := selector.Parse(ref)
	if err != nil || len(parsed.Path) == 0 {
		return ref
	}
	last := parsed.Path[len(parsed.Path)-1]
	if last.Index != nil {
		return fmt.Sprintf("%s[%d]", last.Name, *last.Index)
	}
	return last.Name
}

func memberItem(member bridge.Member) Item {
	item := Item{Kind: Field, Name: member.Name, Sel: member.Sel, Preview: member.Preview, Type: member.Type}
	switch member.Kind {
	case "component":
		item.Kind, item.CanOpen, item.IsMinor = Component, true, member.Engine
	case "method":
		item.Kind = Method
	default:
		item.CanOpen = member.Type == "object" || member.Type == "array"
	}
	return item
}
