package bridge

import (
	"context"
	"encoding/json"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

type selArgs struct {
	Sel selector.Selector `json:"sel"`
}

func onlySel(sel selector.Selector) selArgs { return selArgs{sel} }

type childrenArgs struct {
	// Sel is nil for the scene.
	Sel    *selector.Selector `json:"sel,omitzero"`
	Offset int                `json:"offset"`
	Limit  int                `json:"limit"`
}

type membersArgs struct {
	Sel selector.Selector `json:"sel"`
	All bool              `json:"all"`
}

type diffArgs struct {
	Before []Node `json:"before"`
	After  []Node `json:"after"`
}

type handlerArgs struct {
	Sel   selector.Selector `json:"sel"`
	Index int               `json:"index"`
}

var (
	pageSnapshot    = pagecall.Declare[SnapshotOptions, List[Node]]("snapshot")
	pageChildren    = pagecall.Declare[childrenArgs, List[Node]]("children")
	pageInteractive = pagecall.Declare[pagecall.None, List[Button]]("interactive")
	pageScan        = pagecall.Declare[pagecall.None, Scan]("scan")
	pageFind        = pagecall.Declare[Query, List[Node]]("find")
	pageMembers     = pagecall.Declare[membersArgs, List[Member]]("members")
	pageGet         = pagecall.Declare[selArgs, Value]("get")
	pageNode        = pagecall.Declare[selArgs, NodeState]("node")
	pageReachable   = pagecall.Declare[selArgs, Reach]("reachable")
	pageDiff        = pagecall.Declare[diffArgs, Changes]("diff")
	pageListeners   = pagecall.Declare[selArgs, json.RawMessage]("listeners")
	pageHandler     = pagecall.DeclareObject[handlerArgs]("handler")
)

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

func readScene[In, Out any](ctx context.Context, g *Game, method pagecall.Method[In, Out], args In) (result Out, err error) {
	err = g.onScene(ctx, func(agent *Agent) (err error) {
		result, err = method.Read(ctx, agent, args)
		return err
	})
	return result, err
}

func readAt[In, Out any](ctx context.Context, g *Game, method pagecall.Method[In, Out], parse func(string) (selector.Selector, error), sel string, args func(selector.Selector) In) (result Out, err error) {
	parsed, err := parse(sel)
	if err != nil {
		return result, err
	}
	err = g.onSelector(ctx, func(agent *Agent) (err error) {
		result, err = method.Read(ctx, agent, args(parsed))
		return err
	})
	return result, err
}

// readNamed is readAt for a selector that may start at a module's name. asMember is its reading by selector.ParseMember.
func readNamed[In, Out any](ctx context.Context, g *Game, method pagecall.Method[In, Out], sel, asMember selector.Selector, args func(selector.Selector) In) (result Out, err error) {
	err = g.onSelector(ctx, func(agent *Agent) error {
		return g.orByName(ctx, agent, sel, asMember, func(sel selector.Selector) (err error) {
			result, err = method.Read(ctx, agent, args(sel))
			return err
		})
	})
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
	return readScene(ctx, g, pageSnapshot, options)
}

// EncodedNodes is a List[Node] whose items are still JSON.
type EncodedNodes struct {
	Items json.RawMessage `json:"items"`
}

// SnapshotEncoded is Snapshot for a caller that only passes the nodes on, which saves a third of the time.
func (g *Game) SnapshotEncoded(ctx context.Context, options SnapshotOptions) (EncodedNodes, error) {
	return readScene(ctx, g, pagecall.Declare[SnapshotOptions, EncodedNodes](pageSnapshot.Name()), options)
}

// Children lists up to limit children of a node, from offset on. An empty ref is the scene.
func (g *Game) Children(ctx context.Context, ref string, offset, limit int) (List[Node], error) {
	if ref == "" {
		return readScene(ctx, g, pageChildren, childrenArgs{nil, offset, limit})
	}
	return readAt(ctx, g, pageChildren, ParseNode, ref, func(sel selector.Selector) childrenArgs { return childrenArgs{&sel, offset, limit} })
}

// Interactive lists the active buttons.
func (g *Game) Interactive(ctx context.Context) (List[Button], error) {
	return readScene(ctx, g, pageInteractive, pagecall.None{})
}

// Scan counts the scene, and lists its first buttons and labels.
func (g *Game) Scan(ctx context.Context) (Scan, error) {
	return readScene(ctx, g, pageScan, pagecall.None{})
}

// Query matches parts of names, whatever their case. All that are given must match.
type Query struct {
	Text      string `json:"text,omitempty" help:"part of the text that the node shows"`
	Name      string `json:"name,omitempty" help:"part of the node's name"`
	Component string `json:"component,omitempty" help:"part of a component's class name"`
}

// FindNodes lists the nodes that match, inactive ones too.
func (g *Game) FindNodes(ctx context.Context, query Query) (List[Node], error) {
	return readScene(ctx, g, pageFind, query)
}

// Members lists a node's components, or an object's members. all adds those of the engine's base classes.
func (g *Game) Members(ctx context.Context, sel string, all bool) (List[Member], error) {
	asMember, err := selector.ParseMember(sel)
	parsed, notANode := selector.Parse(sel)
	switch {
	case err != nil && notANode != nil:
		return List[Member]{}, notANode
	case err != nil:
		asMember = parsed
	case notANode != nil:
		parsed = asMember
	}
	return readNamed(ctx, g, pageMembers, parsed, asMember, func(sel selector.Selector) membersArgs { return membersArgs{sel, all} })
}

// Get reads a member.
func (g *Game) Get(ctx context.Context, sel string) (Value, error) {
	parsed, err := selector.ParseMember(sel)
	if err != nil {
		return Value{}, err
	}
	return readNamed(ctx, g, pageGet, parsed, parsed, onlySel)
}

// Node reads where and how a node is shown.
func (g *Game) Node(ctx context.Context, ref string) (NodeState, error) {
	return readAt(ctx, g, pageNode, ParseNode, ref, onlySel)
}

// Reachable says whether a real touch at a node's centre would reach it.
func (g *Game) Reachable(ctx context.Context, ref string) (Reach, error) {
	return readAt(ctx, g, pageReachable, ParseNode, ref, onlySel)
}

// Diff compares two snapshots by ref.
func (g *Game) Diff(ctx context.Context, before, after []Node) (Changes, error) {
	return readScene(ctx, g, pageDiff, diffArgs{before, after})
}

// Listeners reads the game's handlers on a node into list, and returns their functions in an object group.
func (g *Game) Listeners(ctx context.Context, ref, group string, list any) (agent *Agent, functions []runtime.RemoteObject, err error) {
	sel, err := ParseNode(ref)
	if err != nil {
		return nil, nil, err
	}
	err = g.onSelector(ctx, func(found *Agent) error {
		agent = found
		listed, err := pageListeners.Read(ctx, agent, selArgs{sel})
		if err != nil {
			return err
		}
		return jsonx.Unmarshal(listed, list)
	})
	for err == nil {
		var object runtime.RemoteObject
		object, err = pageHandler.Get(ctx, agent, group, handlerArgs{sel, len(functions)})
		if object.ObjectID == nil {
			break
		}
		functions = append(functions, object)
	}
	return agent, functions, err
}
