package debugger

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/selector"
)

// Traced is one call of a traced method.
type Traced struct {
	Breakpoint int               `json:"breakpoint"`
	Fn         string            `json:"fn"`
	Node       string            `json:"node,omitempty"`
	Args       []json.RawMessage `json:"args"`
	Returned   json.RawMessage   `json:"returned,omitzero"`
	Threw      string            `json:"threw,omitempty"`
	// Async calls are recorded as they start, with no outcome.
	Async  bool          `json:"async,omitzero"`
	Caller *frames.Frame `json:"caller,omitzero"`
	// T is when it was called, in milliseconds since 1970.
	T int64 `json:"t"`
	// Text is the call on one line.
	Text string `json:"text"`
}

// tracedCall is the page's report of an entry.
type tracedCall struct {
	Args     []json.RawMessage `json:"args"`
	Previews []string          `json:"previews"`
	Node     string            `json:"node"`
	Async    bool              `json:"async"`
	Callers  []struct {
		Hash string `json:"hash"`
		Line int    `json:"line"`
		Col  int    `json:"col"`
	} `json:"callers"`
}

// MaxTraced is how many calls and log lines are kept.
const MaxTraced = 10_000

// A tracer pairs entries with their outcomes, in order, off the connection's reader.
type tracer struct {
	d *Debugger

	mu        sync.Mutex
	queue     []traceNews
	working   bool
	lastThrow string

	// open belongs to the goroutine that is working.
	open map[int][]*Traced
	// output keeps the latest log and trace events.
	output *notify.Ring[Event]
}

type traceNews struct {
	report
	time     time.Time
	returned *frames.Variable
	threw    string
}

func newTracer(d *Debugger) *tracer {
	t := &tracer{d: d, open: map[int][]*Traced{}, output: notify.NewRing[Event](MaxTraced)}
	d.Events.Add(func(event Event) {
		if event.Type == "log" || event.Type == "trace" {
			t.output.Add(event)
		}
	})
	return t
}

// Output returns the lines of log points and traces from an index on, and the index of the first.
func (d *Debugger) Output(since int) ([]Event, int) { return d.tracer.output.Since(since) }

func (t *tracer) noteThrow(thrown runtime.RemoteObject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastThrow = cdpclient.Thrown(&runtime.ExceptionDetails{Exception: &thrown}).Error()
}

func (t *tracer) add(r report, returned *frames.Variable) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue = append(t.queue, traceNews{r, time.Now(), returned, t.lastThrow})
	if r.Type == "call" {
		t.lastThrow = ""
	}
	if !t.working {
		t.working = true
		go t.work()
	}
}

func (t *tracer) work() {
	for {
		t.mu.Lock()
		batch := t.queue
		t.queue, t.working = nil, len(batch) > 0
		t.mu.Unlock()
		if len(batch) == 0 {
			t.d.changed.Signal()
			return
		}
		for _, news := range batch {
			t.take(news)
		}
	}
}

// AwaitOutput returns once the calls that have been reported so far are in Output.
func (d *Debugger) AwaitOutput(ctx context.Context) error {
	return d.await(ctx, func() bool {
		d.tracer.mu.Lock()
		defer d.tracer.mu.Unlock()
		return !d.tracer.working
	})
}

func (t *tracer) take(news traceNews) {
	var call *Traced
	if open := t.open[news.ID]; news.Type == "call" {
		if call = t.begin(news); !news.Async {
			t.open[news.ID] = append(open, call)
			return
		}
	} else if len(open) > 0 {
		if call, t.open[news.ID] = open[len(open)-1], open[:len(open)-1]; len(open) == 1 {
			delete(t.open, news.ID)
		}
	} else {
		return
	}
	switch {
	case news.Type == "threw":
		if call.Threw = news.threw; call.Threw == "" {
			call.Threw = "an error"
		}
		call.Text += " threw " + call.Threw
	case news.returned != nil:
		call.Returned, call.Text = news.returned.Value, call.Text+" = "+news.returned.Preview
	case news.Type == "return":
		call.Returned = json.RawMessage(`{"$type":"undefined"}`)
	}
	if call.Caller != nil {
		call.Text += "  from " + call.Caller.Fn + " " + call.Caller.String()
	}
	if t.d.countHit(news.ID) != nil {
		t.d.Events.Emit(Event{Type: "trace", Breakpoint: news.ID, Text: call.Text, Call: call})
	}
}

func (t *tracer) begin(news traceNews) *Traced {
	call := &Traced{Breakpoint: news.ID, Node: news.Node, Args: news.Args, Async: news.Async, T: news.time.UnixMilli()}
	if b := t.d.find(news.ID); b != nil {
		call.Fn = selector.Selector{Member: b.sel.Member}.String()
	}
	call.Text = call.Fn + "(" + strings.Join(news.Previews, ", ") + ")"
	ctx, cancel := context.WithTimeout(news.document.Life(), mapBudget)
	defer cancel()
	var stack []frames.Frame
	for _, site := range news.Callers {
		// Our own frames and the condition's come first, and their scripts are not the page's.
		if script := t.d.Scripts.ByHash(news.document, site.Hash); script != nil && !script.IsProduct() {
			stack = append(stack, script.Describe(ctx, frames.Position{Line: site.Line - 1, Col: site.Col - 1}, ""))
		}
	}
	if len(stack) > 1 {
		callers := stack[1:]
		call.Caller = &callers[max(slices.IndexFunc(callers, func(f frames.Frame) bool { return !f.Skipped }), 0)]
	}
	return call
}
