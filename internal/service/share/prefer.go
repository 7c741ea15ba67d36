package share

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Preferring is the client of a front end that runs for long. It uses the shared
// attach whenever there is one and it has no connection of its own, so an agent's
// server may be started before the user attaches.
type Preferring struct {
	own  *ops.Host
	dial func(context.Context) (*Client, error)

	events notify.Listeners[ops.Event]
	mu     sync.Mutex
	shared *Client
	closed bool
}

// Prefer falls back on own where dial finds no holder.
func Prefer(own *ops.Host, dial func(context.Context) (*Client, error)) *Preferring {
	p := &Preferring{own: own, dial: dial}
	own.On(p.events.Emit)
	return p
}

func (p *Preferring) choose(ctx context.Context) (ops.Client, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared != nil && !p.shared.IsGone() {
		return p.shared, nil
	}
	if s := p.own.Session(); s != nil && s.Tab.Life().Err() == nil || p.closed {
		return p.own, nil
	}
	shared, err := p.dial(ctx)
	if errors.Is(err, ErrNotRunning) {
		return p.own, nil
	}
	if err != nil {
		return nil, err
	}
	p.shared = shared
	shared.events.Add(p.events.Emit)
	shared.subscribe()
	return shared, nil
}

// Invoke implements ops.Client.
func (p *Preferring) Invoke(ctx context.Context, op string, args json.RawMessage) json.RawMessage {
	return p.call(ctx, ops.Client.Invoke, op, args)
}

// Query implements ops.Client.
func (p *Preferring) Query(ctx context.Context, op string, args json.RawMessage) json.RawMessage {
	return p.call(ctx, ops.Client.Query, op, args)
}

func (p *Preferring) call(ctx context.Context, method func(ops.Client, context.Context, string, json.RawMessage) json.RawMessage, op string, args json.RawMessage) json.RawMessage {
	client, err := p.choose(ctx)
	if err != nil {
		return ops.Result(nil, err)
	}
	return method(client, ctx, op, args)
}

// Subscribe implements ops.Client.
func (p *Preferring) Subscribe(ctx context.Context) <-chan ops.Event { return ops.Feed(ctx, &p.events) }

// Close implements ops.Client.
func (p *Preferring) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.own.Close()
	if p.shared != nil {
		p.shared.Close()
	}
}
