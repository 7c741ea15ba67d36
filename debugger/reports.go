package debugger

import (
	"context"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// A report is a message from the page's half of the debugger (bridge/page/debug).
type report struct {
	Type string `json:"type"`
	ID   int    `json:"id"`
	// Key is the site that a wrapper is about to call.
	Key   int    `json:"key"`
	Error string `json:"error"`
	Text  string `json:"text"`
	Change
	tracedCall
	HasValue bool `json:"hasValue"`

	document *cdpclient.Context
}

// maxReports bounds what a page can make us hold between two halts.
const maxReports = 1000

// reported runs on the connection's reader.
func (d *Debugger) reported(session *cdpclient.Session, call runtime.BindingCalledReply) {
	r := report{document: d.tab.Context(session, call.ExecutionContextID)}
	if r.document == nil || jsonx.Unmarshal([]byte(call.Payload), &r) != nil {
		return
	}
	switch {
	case r.Type == "log":
		if d.countHit(r.ID) != nil {
			d.Events.Emit(Event{Type: "log", Breakpoint: r.ID, Text: r.Text})
		}
	case r.Type == "outcomes":
		d.inBackground(func(ctx context.Context) { _ = d.rebind(ctx, r.document) }) // it fails only if the document is gone
	case r.Type == "call", r.Type == "threw", r.Type == "return" && !r.HasValue:
		d.tracer.add(r, nil)
	default:
		d.mu.Lock()
		defer d.mu.Unlock()
		if len(d.run.reports[session]) < maxReports {
			d.run.reports[session] = append(d.run.reports[session], r)
		}
	}
}

func (d *Debugger) takeReports(session *cdpclient.Session) []report {
	d.mu.Lock()
	defer d.mu.Unlock()
	reports := d.run.reports[session]
	delete(d.run.reports, session)
	return reports
}
