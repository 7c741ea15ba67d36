package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// Event is news for front ends. Besides a session's, its Type may be connected.
type Event = copse.Event

// Client is all that a front end sees of an attach, in this process or in another.
type Client interface {
	// Invoke runs an operation. The result is a JSON object with "ok", and a failure has "reason" and "message".
	Invoke(ctx context.Context, op string, args json.RawMessage) json.RawMessage
	// Query is Invoke for what a front end asks in order to draw itself. No recording
	// holds it, and it does not use up the wait for the game's boot that Invoke gets.
	Query(ctx context.Context, op string, args json.RawMessage) json.RawMessage
	// Subscribe delivers events in order until ctx ends. A slow reader loses lines of output, never a pause.
	Subscribe(ctx context.Context) <-chan Event
	// Close leaves. A client that owns its attach resumes the game and detaches.
	Close()
}

// Queries is a client whose every invocation is a Query.
type Queries struct{ Client }

// Invoke implements Client.
func (q Queries) Invoke(ctx context.Context, op string, args json.RawMessage) json.RawMessage {
	return q.Query(ctx, op, args)
}

// Do invokes an operation, and decodes its result or returns its failure.
func Do[Out any](ctx context.Context, client Client, op string, args Args) (out Out, err error) {
	result := client.Invoke(ctx, op, args.JSON())
	if failure := FailureOf(result); failure != nil {
		return out, failure
	}
	err = jsonx.Unmarshal(result, &out)
	return out, err
}

const okPrefix = `{"ok":true`

// FailureOf is the failure in a result, or nil.
func FailureOf(result json.RawMessage) *fault.Error {
	if len(result) > len(okPrefix) && string(result[:len(okPrefix)]) == okPrefix {
		return nil
	}
	failure := &fault.Error{}
	if err := jsonx.Unmarshal(result, failure); err != nil {
		return fault.From(err)
	}
	return failure
}

// Result encodes a struct or a failure as a result.
func Result(out any, err error) json.RawMessage {
	result, parts := []byte(okPrefix), []any{out}
	if err != nil {
		failure := fault.From(err)
		result, parts = []byte(`{"ok":false`), []any{failure, failure.Detail}
	}
	for _, part := range parts {
		data, err := jsonx.Marshal(part)
		if err != nil {
			return Result(nil, err)
		}
		if data[0] == '{' && len(data) > 2 {
			result = append(append(result, ','), data[1:len(data)-1]...)
		}
	}
	return append(result, '}')
}

// MaxBacklog is how many lines of output wait for a slow subscriber before further ones are dropped.
const MaxBacklog = 10_000

// Feed hands events to one subscriber, without ever making the sender wait.
func Feed(ctx context.Context, from *notify.Listeners[Event]) <-chan Event {
	var (
		mu      sync.Mutex
		queue   []Event
		dropped int
		arrived notify.Change
	)
	remove := from.Add(func(event Event) {
		mu.Lock()
		defer mu.Unlock()
		isOutput := event.Type == "log" || event.Type == "trace" || event.Type == "console"
		switch {
		case isOutput && len(queue) >= MaxBacklog:
			dropped++
		case event.Type == "breakpoints" && len(queue) > 0 && queue[len(queue)-1].Type == event.Type:
		case len(queue) >= 2*MaxBacklog:
			// Nobody is reading, and of the run state only the latest matters.
			queue = append(queue[MaxBacklog:], event)
		default:
			queue = append(queue, event)
		}
		arrived.Signal()
	})
	events := make(chan Event)
	go func() {
		defer close(events)
		defer remove()
		for {
			next := arrived.Next()
			mu.Lock()
			batch := queue
			queue = nil
			if dropped > 0 {
				batch = append(batch, Event{Event: debugger.Event{Type: "notice", Text: fmt.Sprintf("%d lines came too fast and were dropped", dropped)}})
				dropped = 0
			}
			mu.Unlock()
			for _, event := range batch {
				select {
				case events <- event:
				case <-ctx.Done():
					return
				}
			}
			select {
			case <-next:
			case <-ctx.Done():
				return
			}
		}
	}()
	return events
}
