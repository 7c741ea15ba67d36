package cdpclient

import (
	"cmp"

	"github.com/mafredri/cdp/protocol/page"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// TopFrameID is the tab's own id, unless the tab has opened a page that was prerendered.
func (t *Tab) TopFrameID() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return cmp.Or(t.topFrameID, t.TargetID)
}

// Top is the present document of the top frame, or nil.
func (t *Tab) Top() *Context { return t.FrameContext(t.TopFrameID()) }

// Root is the present document of a session's outermost frame, or nil.
func (t *Tab) Root(s *Session) *Context {
	if s == t.Session {
		return t.Top()
	}
	return t.FrameContext(s.TargetID)
}

// askTopFrameID waits for nothing, but its answer is in before that of any later command. No event tells of a change.
func (t *Tab) askTopFrameID() {
	_, _ = t.conn.send(t.Session, "Page.getFrameTree", nil, func(reply *message) { // without an answer the last one stands
		var tree page.GetFrameTreeReply
		if jsonx.Unmarshal(reply.Result, &tree) == nil {
			t.mu.Lock()
			t.topFrameID = string(tree.FrameTree.Frame.ID)
			t.mu.Unlock()
			t.changed.Signal()
		}
	})
}
