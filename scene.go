package copse

import (
	"context"

	"github.com/copse-debug/copse-debug/bridge"
)

// Scan counts the scene, and lists its first buttons and labels.
func (s *Session) Scan(ctx context.Context) (bridge.Scan, error) {
	return s.Game.Scan(ctx)
}

// Snapshot lists the scene's nodes in drawing order.
func (s *Session) Snapshot(ctx context.Context, options bridge.SnapshotOptions) (bridge.List[bridge.Node], error) {
	return s.Game.Snapshot(ctx, options)
}

// Interactive lists the active buttons.
func (s *Session) Interactive(ctx context.Context) (bridge.List[bridge.Button], error) {
	return s.Game.Interactive(ctx)
}

// FindNodes lists the nodes that match, inactive ones too.
func (s *Session) FindNodes(ctx context.Context, query bridge.Query) (bridge.List[bridge.Node], error) {
	return s.Game.FindNodes(ctx, query)
}

// Search finds nodes, components, methods and modules' names by a few letters, the best first.
func (s *Session) Search(ctx context.Context, query string, limit int) (bridge.List[bridge.Member], error) {
	return s.Game.Search(ctx, query, limit)
}

// Children lists up to limit children of a node, from offset on. An empty ref is the scene.
func (s *Session) Children(ctx context.Context, ref string, offset, limit int) (bridge.List[bridge.Node], error) {
	return s.Game.Children(ctx, ref, offset, limit)
}

// Members lists a node's components, or an object's members. all adds those of the engine's base classes.
func (s *Session) Members(ctx context.Context, sel string, all bool) (bridge.List[bridge.Member], error) {
	return s.Game.Members(ctx, sel, all)
}

// Get reads a member.
func (s *Session) Get(ctx context.Context, sel string) (bridge.Value, error) {
	return s.Game.Get(ctx, sel)
}

// Node reads where and how a node is shown.
func (s *Session) Node(ctx context.Context, ref string) (bridge.NodeState, error) {
	return s.Game.Node(ctx, ref)
}

// Diff compares two snapshots by ref.
func (s *Session) Diff(ctx context.Context, before, after []bridge.Node) (bridge.Changes, error) {
	return s.Game.Diff(ctx, before, after)
}

// Resolve turns an editor's path, as in a prefab, into the live node's ref.
func (s *Session) Resolve(ctx context.Context, path string) (bridge.Match, error) {
	return s.Game.Resolve(ctx, path)
}

// ClickSurface lists the editor-wired clicks, those of inactive nodes too.
func (s *Session) ClickSurface(ctx context.Context) (bridge.List[bridge.WiredClick], error) {
	return s.Game.ClickSurface(ctx)
}

// Screenshot is a PNG of the tab or, given a ref, of that node. It works while the game is stopped.
func (s *Session) Screenshot(ctx context.Context, ref string) ([]byte, error) {
	return s.Game.Screenshot(ctx, ref)
}

// VisualCheck looks at the pixels. In a running game it takes the node out of the picture for a frame or two.
func (s *Session) VisualCheck(ctx context.Context, ref string) (bridge.Visual, error) {
	return s.Game.VisualCheck(ctx, ref)
}

// Outline has the browser draw a node's box over the page, until the next call or the end of the connection. An empty ref removes it.
func (s *Session) Outline(ctx context.Context, ref string) (bridge.Value, error) {
	return s.Game.Outline(ctx, ref)
}

// PickNode waits for a person to click in the game, and names the node there. The game does not get that click.
func (s *Session) PickNode(ctx context.Context) (bridge.Value, error) {
	return s.Game.PickNode(ctx)
}

// Capabilities are those of the game's engine.
func (s *Session) Capabilities(ctx context.Context) (bridge.Capabilities, error) {
	return s.Game.Capabilities(ctx)
}

// ProbeInternals checks the engine against what the product relies on.
func (s *Session) ProbeInternals(ctx context.Context) (bridge.Internals, error) {
	return s.Game.ProbeInternals(ctx)
}

// NextFrame waits until the game has run a frame, or it is clear that it will not.
func (s *Session) NextFrame(ctx context.Context) error {
	return s.Game.NextFrame(ctx)
}

// Patch runs hooks around a method of an instance, of a class, or of a global such as Math.random.
// The patch lasts until ClearPatches, a reload, or the end of this connection.
func (s *Session) Patch(ctx context.Context, sel string, hooks bridge.Hooks) (bridge.Value, error) {
	return s.Game.Patch(ctx, sel, hooks)
}

// ClearPatches takes out this connection's patch on a method or, with an empty sel, all of them. It lists those that it took out.
func (s *Session) ClearPatches(ctx context.Context, sel string) (bridge.List[string], error) {
	return s.Game.ClearPatches(ctx, sel)
}
