package bridge

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/selector"
)

// Args are the arguments of a call into the page.
type Args map[string]any

func (a Args) with(key string, value any) Args {
	all := Args{key: value}
	maps.Copy(all, a)
	return all
}

// ParseNode reads a selector that must name a node.
func ParseNode(ref string) (selector.Selector, error) {
	parsed, err := selector.Parse(ref)
	if err == nil && len(parsed.Member) > 0 {
		node := parsed
		node.Member = nil
		err = fault.New(fault.BadSelector, `%s names a component or member, but a node is needed; use %s, or write \: for a colon in a name`, ref, node)
	}
	return parsed, err
}

func readScene[T any](ctx context.Context, g *Game, method string, args any) (result T, err error) {
	err = g.onScene(ctx, func(agent *Agent) error { return agent.Read(ctx, method, args, &result) })
	return result, err
}

func readAt[T any](ctx context.Context, g *Game, method string, parse func(string) (selector.Selector, error), sel string, args Args) (result T, err error) {
	parsed, err := parse(sel)
	if err == nil {
		err = g.onSelector(ctx, func(agent *Agent) error { return agent.Read(ctx, method, args.with("sel", parsed), &result) })
	}
	return result, err
}

// SnapshotOptions narrow or widen a snapshot.
type SnapshotOptions struct {
	Relevant        bool `json:"relevant,omitzero" help:"only buttons and labels"`
	IncludeInactive bool `json:"includeInactive,omitzero" help:"inactive nodes too"`
	Components      bool `json:"components,omitzero" help:"list each node's components"`
}

// Snapshot lists the scene's nodes in drawing order.
func (g *Game) Snapshot(ctx context.Context, options SnapshotOptions) (List[Node], error) {
	return readScene[List[Node]](ctx, g, "snapshot", options)
}

// EncodedNodes is a List[Node] whose items are still JSON.
type EncodedNodes struct {
	Items json.RawMessage `json:"items"`
}

// SnapshotEncoded is Snapshot for a caller that only passes the nodes on, which saves a third of the time.
func (g *Game) SnapshotEncoded(ctx context.Context, options SnapshotOptions) (EncodedNodes, error) {
	return readScene[EncodedNodes](ctx, g, "snapshot", options)
}

// Children lists up to limit children of a node, from offset on. An empty ref is the scene.
func (g *Game) Children(ctx context.Context, ref string, offset, limit int) (List[Node], error) {
	page := Args{"offset": offset, "limit": limit}
	if ref == "" {
		return readScene[List[Node]](ctx, g, "children", page)
	}
	return readAt[List[Node]](ctx, g, "children", ParseNode, ref, page)
}

// Interactive lists the active buttons.
func (g *Game) Interactive(ctx context.Context) (List[Button], error) {
	return readScene[List[Button]](ctx, g, "interactive", nil)
}

// Scan counts the scene, and lists its first buttons and labels.
func (g *Game) Scan(ctx context.Context) (Scan, error) { return readScene[Scan](ctx, g, "scan", nil) }

// Query matches parts of names, whatever their case. All that are given must match.
type Query struct {
	Text      string `json:"text,omitempty" help:"part of the text that the node shows"`
	Name      string `json:"name,omitempty" help:"part of the node's name"`
	Component string `json:"component,omitempty" help:"part of a component's class name"`
}

// FindNodes lists the nodes that match, inactive ones too.
func (g *Game) FindNodes(ctx context.Context, query Query) (List[Node], error) {
	return readScene[List[Node]](ctx, g, "find", query)
}

// Members lists a node's components, or an object's members. all adds those of the engine's base classes.
func (g *Game) Members(ctx context.Context, sel string, all bool) (List[Member], error) {
	return readAt[List[Member]](ctx, g, "members", selector.Parse, sel, Args{"all": all})
}

// Get reads a member.
func (g *Game) Get(ctx context.Context, sel string) (Value, error) {
	return readAt[Value](ctx, g, "get", selector.ParseMember, sel, nil)
}

// Node reads where and how a node is shown.
func (g *Game) Node(ctx context.Context, ref string) (NodeState, error) {
	return readAt[NodeState](ctx, g, "node", ParseNode, ref, nil)
}

// Reachable says whether a real touch at a node's centre would reach it.
func (g *Game) Reachable(ctx context.Context, ref string) (Reach, error) {
	return readAt[Reach](ctx, g, "reachable", ParseNode, ref, nil)
}

// Diff compares two snapshots by ref.
func (g *Game) Diff(ctx context.Context, before, after []Node) (Changes, error) {
	return readScene[Changes](ctx, g, "diff", Args{"before": before, "after": after})
}

// Listeners reads the game's handlers on a node into list, and returns their functions in an object group.
func (g *Game) Listeners(ctx context.Context, ref, group string, list any) (agent *Agent, functions []runtime.RemoteObject, err error) {
	sel, err := ParseNode(ref)
	if err != nil {
		return nil, nil, err
	}
	err = g.onSelector(ctx, func(found *Agent) error {
		agent = found
		return agent.Read(ctx, "listeners", Args{"sel": sel}, list)
	})
	for err == nil {
		var object runtime.RemoteObject
		if object, err = agent.Object(ctx, group, "handler", Args{"sel": sel, "index": len(functions)}); object.ObjectID == nil {
			break
		}
		functions = append(functions, object)
	}
	return agent, functions, err
}
