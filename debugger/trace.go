package debugger

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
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
	binder *binder
	// kept has the latest log and trace events.
	kept *notify.Ring[Event]

	mu    sync.Mutex
	queue []traceNews
	// added and taken count the news that has joined the queue, and that has been dealt with.
	added, taken int
	progress     notify.Change
	lastThrow    string

	// open belongs to the goroutine that is working.
	open map[int][]*Traced
}

type traceNews struct {
	report
	time     time.Time
	returned *frames.Variable
	threw    string
	// dropped counts the calls after this one for which the queue had no room, and isCut says that anything was lost.
	dropped int
	isCut   bool
}

// maxQueued bounds the news that waits for source maps, or for a game that calls faster than we describe.
const maxQueued = 2 * MaxTraced

func newTracer(binder *binder) *tracer {
	return &tracer{binder: binder, open: map[int][]*Traced{}, kept: notify.NewRing[Event](MaxTraced)}
}

// Output returns the lines of log points and traces from an index on, and the index of the first.
func (d *Debugger) Output(since int) ([]Event, int) { return d.tracer.kept.Since(since) }

// AwaitOutput returns once the calls that have been reported so far are in Output.
func (d *Debugger) AwaitOutput(ctx context.Context) error {
	t, reported := d.tracer, -1
	return await(ctx, d.tab.Life(), &t.progress, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		if reported < 0 {
			reported = t.added
		}
		return t.taken >= reported
	})
}

// output counts a hit of a log point or a trace, and keeps and emits it if it is wanted.
func (t *tracer) output(event Event) {
	isWanted := t.binder.countHit(event.Breakpoint)
	if isWanted {
		t.kept.Add(event)
		t.binder.runner.emit(event)
	}
}

func (t *tracer) noteThrow(thrown runtime.RemoteObject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastThrow = cdpclient.Thrown(&runtime.ExceptionDetails{Exception: &thrown}).Error()
}

func (t *tracer) add(r report, returned *frames.Variable) {
	t.mu.Lock()
	defer t.mu.Unlock()
	news := traceNews{report: r, time: time.Now(), returned: returned, threw: t.lastThrow}
	if r.Type == "call" {
		t.lastThrow = ""
	}
	if len(t.queue) == maxQueued {
		last := &t.queue[maxQueued-1]
		last.isCut = true
		if r.Type == "call" {
			last.dropped++
		}
		return
	}
	if t.added == t.taken {
		go t.work()
	}
	t.queue = append(t.queue, news)
	t.added++
}

func (t *tracer) work() {
	for isDone := false; !isDone; {
		t.mu.Lock()
		batch := t.queue
		t.queue = nil
		t.mu.Unlock()
		for _, news := range batch {
			t.take(news)
			if news.isCut {
				t.abandonOpen(news.dropped)
			}
		}
		t.mu.Lock()
		t.taken += len(batch)
		isDone = t.taken == t.added
		t.mu.Unlock()
		t.progress.Signal()
	}
}

// abandonOpen gives up the calls whose outcomes may have been dropped, so that none gets another's.
func (t *tracer) abandonOpen(dropped int) {
	for _, open := range t.open {
		dropped += len(open)
	}
	clear(t.open)
	event := Event{Type: "notice", Text: fmt.Sprintf("%d traced calls came too fast and were dropped", dropped)}
	t.kept.Add(event)
	t.binder.runner.emit(event)
}

func (t *tracer) take(news traceNews) {
	var call *Traced
	switch open := t.open[news.ID]; {
	case news.Type == "call" && !news.Async:
		t.open[news.ID] = append(open, t.begin(news))
		return
	case news.Type == "call":
		call = t.begin(news)
	case len(open) == 0:
		return
	case len(open) == 1:
		call = open[0]
		delete(t.open, news.ID)
	default:
		call, t.open[news.ID] = open[len(open)-1], open[:len(open)-1]
	}
	switch {
	case news.Type == "threw":
		call.Threw = cmp.Or(news.threw, "an error")
		call.Text += " threw " + call.Threw
	case news.returned != nil:
		call.Returned, call.Text = news.returned.Value, call.Text+" = "+news.returned.Preview
	case news.Type == "return":
		call.Returned = json.RawMessage(`{"$type":"undefined"}`)
	}
	if call.Caller != nil {
		call.Text += "  from " + call.Caller.Fn + " " + call.Caller.String()
	}
	t.output(Event{Type: "trace", Breakpoint: news.ID, Text: call.Text, Call: call})
}

func (t *tracer) begin(news traceNews) *Traced {
	call := &Traced{Breakpoint: news.ID, Node: news.Node, Args: news.Args, Async: news.Async, T: news.time.UnixMilli()}
	if b := t.binder.table.find(news.ID); b != nil {
		call.Fn = selector.Selector{Member: b.sel.Member}.String()
	}
	call.Text = call.Fn + "(" + strings.Join(news.Previews, ", ") + ")"
	if len(news.Callers) == 0 {
		return call
	}
	ctx, cancel := context.WithTimeout(news.document.Life(), mapBudget)
	defer cancel()
	var stack []frames.Frame
	for _, caller := range news.Callers {
		// Our own frames and the condition's come first, and their scripts are not the page's.
		if script := t.binder.scripts.ByHash(news.document, caller.Hash); script != nil && !script.IsProduct() {
			stack = append(stack, script.Describe(ctx, frames.Position{Line: caller.Line - 1, Col: caller.Col - 1}, ""))
		}
	}
	if len(stack) > 1 {
		callers := stack[1:]
		call.Caller = &callers[max(slices.IndexFunc(callers, func(f frames.Frame) bool { return !f.Skipped }), 0)]
	}
	return call
}
