package share

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Client is an ops.Client on a holder's attach.
type Client struct {
	// Holder is what the holder said of itself.
	Holder Greeting

	role       ops.Role
	wire       *wire
	events     notify.Listeners[ops.Event]
	subscribed sync.Once
	gone       chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan json.RawMessage
}

const greetingTimeout = 5 * time.Second

var errHolderGone = fault.New(fault.NoBrowser, "the shared attach has ended; start another with: copse-debug attach")

// Dial joins a holder. The error is ErrNotRunning if there is none.
func Dial(ctx context.Context, name string, greeting Greeting) (*Client, error) {
	conn, err := dialSocket(ctx, name)
	if err != nil {
		return nil, err
	}
	c := &Client{role: greeting.Role, wire: newWire(conn), gone: make(chan struct{}), waiting: map[int]chan json.RawMessage{}}
	_ = conn.SetDeadline(time.Now().Add(greetingTimeout)) // a failure shows in the exchange
	err = c.wire.send(message{kind: kindHello, data: jsonx.Must(greeting)})
	var answer message
	if err == nil {
		answer, err = c.wire.receive()
	}
	if err == nil {
		err = errors.Join(jsonx.Unmarshal(answer.data, &c.Holder), conn.SetDeadline(time.Time{}))
	}
	if err != nil {
		_ = conn.Close()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil, fault.New(fault.Timeout, "the shared attach %q does not answer; its process may be suspended", name)
		}
		return nil, ErrNotRunning // it was just leaving
	}
	go c.read()
	return c, nil
}

func (c *Client) read() {
	defer c.events.Emit(ops.Event{Event: debugger.Event{Type: "closed", Text: errHolderGone.Message}})
	defer close(c.gone)
	for {
		m, err := c.wire.receive()
		if err != nil {
			return
		}
		var event ops.Event
		if m.kind == kindEvent && jsonx.Unmarshal(m.data, &event) == nil {
			c.events.Emit(event)
		}
		c.mu.Lock()
		if result := c.waiting[m.id]; result != nil && m.kind == kindResult {
			result <- m.data
		}
		c.mu.Unlock()
	}
}

// Invoke implements ops.Client.
func (c *Client) Invoke(ctx context.Context, name string, args json.RawMessage) json.RawMessage {
	return c.call(ctx, kindInvoke, name, args)
}

// Query implements ops.Client.
func (c *Client) Query(ctx context.Context, name string, args json.RawMessage) json.RawMessage {
	return c.call(ctx, kindQuery, name, args)
}

func (c *Client) call(ctx context.Context, kind, name string, args json.RawMessage) json.RawMessage {
	op, err := ops.FindInvocable(name)
	if err != nil {
		return ops.Result(nil, err)
	}
	result := make(chan json.RawMessage, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = result
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, id)
	}()
	if c.wire.send(message{kind, id, op.Name, ops.WithEnvironment(args)}) != nil {
		return ops.Result(nil, errHolderGone)
	}
	select {
	case data := <-result:
		return data
	case <-ctx.Done():
		_ = c.wire.send(message{kind: kindCancel, id: id}) // if the holder is gone, so is the invocation
		if op.KeepsFindings {
			select {
			case data := <-result:
				return data
			case <-c.gone:
			case <-time.After(farewellTimeout):
			}
		}
		return ops.Result(nil, context.Cause(ctx))
	case <-c.gone:
		if len(result) > 0 {
			return <-result
		}
		return ops.Result(nil, errHolderGone)
	}
}

// Subscribe implements ops.Client.
func (c *Client) Subscribe(ctx context.Context) <-chan ops.Event {
	defer c.subscribe()
	return ops.Feed(ctx, &c.events)
}

func (c *Client) subscribe() {
	c.subscribed.Do(func() { _ = c.wire.send(message{kind: kindSubscribe}) }) // a failure shows as "closed"
}

// farewellTimeout keeps a holder that does not answer from holding up an exit.
const farewellTimeout = 2 * time.Second

// Close leaves the attach to the others. It returns when the holder has done what the client's Role asks.
func (c *Client) Close() {
	if c.role != (ops.Role{}) && c.wire.CloseWrite() == nil {
		select {
		case <-c.gone:
		case <-time.After(farewellTimeout):
		}
	}
	_ = c.wire.Close()
}

// IsGone reports whether the connection to the holder has ended.
func (c *Client) IsGone() bool {
	select {
	case <-c.gone:
		return true
	default:
		return false
	}
}

// Quit ends the holder, and returns when it has resumed the game and detached.
func (c *Client) Quit(ctx context.Context) error {
	defer c.Close()
	_ = c.wire.send(message{kind: kindQuit}) // if this fails, it has gone already
	select {
	case <-c.gone:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
