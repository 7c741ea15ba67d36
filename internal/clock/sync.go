package clock

import (
	"maps"
	"slices"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// A message is what a document says or asks (page/client.ts).
type message struct {
	ID      int    `json:"id"`
	Method  string `json:"method"`
	What    string `json:"what"`
	Frames  int    `json:"frames"`
	Place   int    `json:"place"`
	Request string `json:"request"`
}

// A step is the reply to a sync.
type step struct {
	Imports []string `json:"imports"`
	Marks   []int64  `json:"marks"`
	IsPaced bool     `json:"isPaced"`
}

// handle runs on the connection's reader, so a sync comes after every request that its document made before it.
func (c *Clock) handle(event cdpclient.Event) {
	if event.Method != "Runtime.bindingCalled" {
		c.imports.handle(event)
		return
	}
	call, _ := cdpclient.Params[runtime.BindingCalledReply](event)
	document := c.tab.Context(event.Session, call.ExecutionContextID)
	var asked message
	if call.Name != binding || document == nil || jsonx.Unmarshal([]byte(call.Payload), &asked) != nil {
		return
	}
	switch asked.Method {
	case "uncontrolled":
		c.Report(asked.What)
	case "sync":
		c.places.Store(document.FrameID, asked.Place)
		imports := c.imports.take(document.FrameID)
		go func() {
			tell(document, "answer", asked.ID, step{imports, c.lead(document, asked.Frames), c.isPaced.Load()})
		}()
	case "release":
		go func() { tell(document, "answer", asked.ID, c.imports.release(document, asked.Request)) }()
	}
}

func (c *Clock) placeOf(document *cdpclient.Context) int {
	stored, _ := c.places.Load(document.FrameID)
	place, _ := stored.(int) // one that has yet to say comes first
	return place
}

// lead has the tab's other documents run as many frames as one has, and returns the marks that they have sent it.
// Each waits for the marks of those before it, and so has all their messages.
func (c *Clock) lead(leader *cdpclient.Context, frames int) []int64 {
	documents := c.tab.Contexts()
	// Two that both lead would wait for each other.
	if frames == 0 || len(documents) == 1 || !c.leading.TryLock() {
		return nil
	}
	defer c.leading.Unlock()
	maps.DeleteFunc(c.unseenMarks, func(document *cdpclient.Context, _ []int64) bool { return document.Life().Err() != nil })
	sent := func(mark int64, from *cdpclient.Context) {
		for _, document := range documents {
			if document != from {
				c.unseenMarks[document] = append(c.unseenMarks[document], mark)
			}
		}
	}
	take := func(document *cdpclient.Context) []int64 {
		defer delete(c.unseenMarks, document)
		return c.unseenMarks[document]
	}
	slices.SortStableFunc(documents, func(a, b *cdpclient.Context) int { return c.placeOf(a) - c.placeOf(b) })
	mark := c.lastID.Add(1)
	tell(leader, "sendMark", mark)
	sent(mark, leader)
	for _, follower := range documents {
		if follower == leader {
			continue
		}
		mark := c.lastID.Add(1)
		follow := invocation("follow", map[string]any{"frames": frames, "marks": take(follower), "mark": mark})
		if at, _ := timeAfter(leader.Life(), follower, follow.SetAwaitPromise(true)); at != nil { // else it is gone, or has no clock
			sent(mark, follower)
		}
	}
	return take(leader)
}
