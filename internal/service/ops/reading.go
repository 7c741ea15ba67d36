package ops

import (
	"context"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/selector"
)

func init() { declarations = append(declarations, readingOps) }

type nodeArg struct {
	Ref string `json:"ref" arg:"REF" complete:"node" help:"a node, as Canvas/BuyBtn, **/BuyBtn or text=Buy"`
}

func (in nodeArg) check() error {
	_, err := bridge.ParseNode(in.Ref)
	return err
}

type memberArg struct {
	Sel string `json:"sel" arg:"SEL" complete:"member" help:"a selector, as Canvas/Mgr:Shop.gold"`
}

func (in memberArg) check() error {
	_, err := selector.ParseMember(in.Sel)
	return err
}

type membersArgs struct {
	memberArg
	All bool `json:"all,omitzero" help:"the engine's members too"`
}

type childrenArgs struct {
	Ref string `json:"ref,omitempty" arg:"[REF]" complete:"node" help:"a node; the default is the scene"`
	paging
}

type searchArgs struct {
	Query string `json:"query" arg:"QUERY" help:"letters of a name, in order; with a dot, of Class.method"`
	Limit int    `json:"limit,omitzero" help:"at most this many (default 100)"`
}

type outlineArgs struct {
	Ref string `json:"ref,omitempty" arg:"[REF]" complete:"node" help:"a node"`
}

// reads declares an operation that only reads, and so works while the game is stopped.
func reads[In, Out any](name, summary, example string, handle func(*copse.Session, context.Context, In) (Out, error), render func(*text, Out)) *Op {
	return define(Op{Name: name, Group: Reading, Summary: summary, Example: example, ReadOnly: true}, handle, render)
}

func encodedSnapshot(s *copse.Session, ctx context.Context, options bridge.SnapshotOptions) (bridge.EncodedNodes, error) {
	return s.Game.SnapshotEncoded(ctx, options)
}

func noInput[Out any](handle func(*copse.Session, context.Context) (Out, error)) func(*copse.Session, context.Context, none) (Out, error) {
	return func(s *copse.Session, ctx context.Context, _ none) (Out, error) { return handle(s, ctx) }
}

func onNode[Out any](handle func(*copse.Session, context.Context, string) (Out, error)) func(*copse.Session, context.Context, nodeArg) (Out, error) {
	return func(s *copse.Session, ctx context.Context, in nodeArg) (Out, error) { return handle(s, ctx, in.Ref) }
}

func readingOps() []*Op {
	return []*Op{
		reads("scan", "Take a first look: counts, buttons and labels", "", noInput((*copse.Session).Scan), (*text).scan),
		reads("snapshot", "List the scene's nodes", "--relevant", encodedSnapshot, func(w *text, nodes bridge.EncodedNodes) {
			var list bridge.List[bridge.Node]
			_ = jsonx.Unmarshal(nodes.Items, &list.Items) // it is JSON, and the page's agent gave it this shape
			each("no nodes", (*text).node)(w, list)
		}),
		reads("interactive", "List the buttons, and whether a touch reaches each", "", noInput((*copse.Session).Interactive), each("no buttons", (*text).button)),
		reads("find", "List the nodes that match, inactive ones too", "--text Buy", (*copse.Session).FindNodes, each("no node matches", (*text).node)),
		reads("search", "Find nodes, components and methods by a few letters of their names", "buy",
			func(s *copse.Session, ctx context.Context, in searchArgs) (bridge.List[bridge.Member], error) {
				return s.Search(ctx, in.Query, paging{Limit: in.Limit}.limit())
			}, each("nothing matches", (*text).member)),
		reads("outline", "Draw a node's box over the page, or with no node remove it", "Canvas/BuyBtn",
			func(s *copse.Session, ctx context.Context, in outlineArgs) (bridge.Value, error) {
				return s.Outline(ctx, in.Ref)
			}, (*text).ref),
		define(Op{Name: "pick_node", Group: Reading, Summary: "Wait for a click in the game, and name the node there", Needs: NeedsRunning, Waits: true},
			noInput((*copse.Session).PickNode), (*text).ref),
		reads("children", "List one level of the tree, a page at a time", "Canvas",
			func(s *copse.Session, ctx context.Context, in childrenArgs) (bridge.List[bridge.Node], error) {
				return s.Children(ctx, in.Ref, max(in.Offset, 0), in.limit())
			}, each("no children", (*text).node)),
		reads("members", "List a node's components, or a component's fields and methods, as selectors", "Canvas/Mgr:Shop",
			func(s *copse.Session, ctx context.Context, in membersArgs) (bridge.List[bridge.Member], error) {
				return s.Members(ctx, in.Sel, in.All)
			},
			each("no members", (*text).member)),
		reads("get", "Read a member", "Canvas/Gold:Label.string",
			func(s *copse.Session, ctx context.Context, in memberArg) (bridge.Value, error) {
				return s.Get(ctx, in.Sel)
			},
			func(w *text, out bridge.Value) {
				w.value(out.Value)
				w.when(out.Truncated, "(truncated)")
			}),
		reads("node", "Read a node's state, position and size", "Canvas/Shop", onNode((*copse.Session).Node), (*text).nodeState),
		reads("reachable", "Say whether a real touch at a node's centre would reach it", "Canvas/GiftBtn", onNode((*copse.Session).Reachable), (*text).reach),
		reads("listeners", "List the game's own handlers on a node, with their source positions", "Canvas/BuyBtn",
			onNode(func(s *copse.Session, ctx context.Context, ref string) (bridge.List[debugger.Handler], error) {
				return s.Debugger.Listeners(ctx, ref)
			}),
			each("no handlers", func(w *text, h debugger.Handler) { w.line("%-12s %s  %s  %s", h.Type, h.Fn, h.Place, h.Target) })),
		reads("logs", "Read the console and the uncaught errors", "--level error", (*copse.Session).Logs,
			func(w *text, record copse.Record[copse.LogEntry]) { w.logs(record.Items) }),
	}
}

func (w *text) scan(scan bridge.Scan) {
	counts := scan.Counts
	w.line("%s %s, scene %q: %d nodes, %d active", scan.Engine, scan.Version, scan.Scene, counts.Nodes, counts.Active)
	w.line("%d button(s)", counts.Buttons)
	for _, button := range scan.Buttons {
		w.WriteString("  ")
		w.button(button)
	}
	w.line("%d label(s)", counts.Labels)
	for _, label := range scan.Labels {
		w.line("  %s", nodeText(label))
	}
	w.when(scan.Truncated, "… (truncated; interactive and find list the rest)")
}

func (w *text) nodeState(node bridge.NodeState) {
	w.line("%s", node.Ref)
	w.line("  active %t, in the hierarchy %t, opacity %g", node.Active, node.ActiveInHierarchy, node.Opacity)
	w.line("  in the world at (%.5g, %.5g), scale (%.5g, %.5g)", node.WorldPos.X, node.WorldPos.Y, node.WorldScale.X, node.WorldScale.Y)
	w.when(node.Scale != node.WorldScale, "  its own scale (%.5g, %.5g)", node.Scale.X, node.Scale.Y)
	if node.Size != nil {
		w.line("  size %.5g × %.5g", node.Size.Width, node.Size.Height)
	}
}

func (w *text) reach(reach bridge.Reach) {
	blockedBy := ""
	if reach.BlockedBy != nil {
		blockedBy = *reach.BlockedBy
	}
	w.line("%s  %s", reach.Ref, reachText(reach.Reachable, reach.Why, blockedBy))
	if reach.At != nil && reach.Reachable != bridge.No {
		w.line("  tap %g %g touches it", reach.At.X, reach.At.Y)
	}
	w.when(reach.Partial, "  %.0f%% of it can be touched", 100*reach.ReachableFraction)
	w.when(reach.OccludedBy != "", "  %s is drawn over it", reach.OccludedBy)
	w.when(!reach.Visible, "  it is not visible")
}

func (w *text) member(member bridge.Member) {
	w.line("%-9s %s  %s", member.Kind, member.Sel, member.Preview)
}

func (w *text) ref(out bridge.Value) { w.when(out.Ref != "", "%s", out.Ref) }
