package cdpclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// Event is one protocol event.
type Event struct {
	Session *Session
	Method  string
	Params  jsontext.Value
}

// Params decodes an event. It reports false for one that does not have the shape of T.
func Params[T any](event Event) (params T, ok bool) {
	return params, jsonx.Unmarshal(event.Params, &params) == nil
}

// Session is one target: the browser, a tab, or a frame in a process of its own.
// It embeds mafredri/cdp's typed client, for commands only (events come from
// Tab.On, in order), and is a cdproto cdp.Session as well.
type Session struct {
	*cdp.Client
	// TargetID of a frame's session is the frame's id.
	TargetID string

	id     string
	parent *Session
	conn   *conn
	events notify.Listeners[Event]
	life   context.Context
	cancel context.CancelCauseFunc
}

func (c *conn) addSession(id string, parent *Session) *Session {
	s := &Session{id: id, parent: parent, conn: c}
	life := context.Background()
	if parent != nil {
		life = parent.life
	}
	s.life, s.cancel = context.WithCancelCause(life)
	codec := &sessionCodec{session: s}
	typed, _ := rpcc.Dial("", // neither option can fail
		rpcc.WithDialer(func(context.Context, string) (io.ReadWriteCloser, error) { return nil, nil }),
		rpcc.WithCodec(func(io.ReadWriter) rpcc.Codec { return codec }))
	s.Client = cdp.NewClient(typed)
	c.mu.Lock()
	c.sessions[id] = s
	c.mu.Unlock()
	context.AfterFunc(s.life, func() { c.forget(s) })
	return s
}

func (s *Session) end(cause error) { s.cancel(cause) }

// Life ends when the target is gone. Its cause says why.
func (s *Session) Life() context.Context { return s.life }

// handle keeps the session table, before any listener or later message sees it.
func (s *Session) handle(event Event) {
	switch event.Method {
	case "Target.attachedToTarget":
		if attached, ok := Params[target.AttachedToTargetReply](event); ok {
			s.conn.addSession(string(attached.SessionID), s).TargetID = string(attached.TargetInfo.TargetID)
		}
	case "Target.detachedFromTarget":
		detached, _ := Params[target.DetachedFromTargetReply](event)
		if child := s.conn.session(string(detached.SessionID)); child != nil && child != s {
			if s.parent == nil {
				child.end(fault.New(fault.NoTab, "the tab was closed; open the game and connect again"))
			} else {
				child.end(errNavigated)
			}
		}
	}
	s.events.Emit(event)
}

// Call sends a command and decodes its reply into result, which may be nil.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	return s.CallOrUndo(ctx, method, params, result, nil)
}

// CallOrUndo is Call for a command that makes something in the browser. If it succeeds
// after the caller has given up, result is filled in then and undo is called.
func (s *Session) CallOrUndo(ctx context.Context, method string, params, result any, undo func()) error {
	replies, isAbandoned := make(chan *message, 1), &atomic.Bool{}
	undoLate := func() {
		select {
		case reply := <-replies:
			if reply.Error == nil && jsonx.Unmarshal(reply.Result, result) == nil {
				undo()
			}
		default:
		}
	}
	id, err := s.conn.send(s, method, params, func(reply *message) {
		replies <- reply
		if isAbandoned.Load() {
			undoLate()
		}
	})
	if err != nil {
		return err
	}
	select {
	case reply := <-replies:
		if reply.Error != nil {
			return Explain(ctx, reply.Error)
		}
		if result == nil {
			return nil
		}
		return jsonx.Unmarshal(reply.Result, result)
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-s.life.Done():
		err = context.Cause(s.life)
	}
	if undo == nil {
		s.conn.take(id)
	} else {
		isAbandoned.Store(true)
		undoLate()
	}
	return err
}

// Send sends a command and waits for nothing. Commands sent later run after it. replied may be nil.
// It runs on the connection's reader, in order with the events, and not at all if the session ends first.
func (s *Session) Send(method string, params any, replied func(error)) error {
	id, err := s.conn.send(s, method, params, func(reply *message) {
		switch {
		case replied == nil:
		case reply.Error != nil:
			replied(Explain(context.Background(), reply.Error))
		default:
			replied(nil)
		}
	})
	if replied == nil {
		s.conn.take(id)
	}
	return err
}

// Post is Send for a command whose fate does not matter.
func (s *Session) Post(method string, params any) { _ = s.Send(method, params, nil) }

// Subscribe buffers the events of one method, as cdproto's Session asks.
func (s *Session) Subscribe(method string) (<-chan jsontext.Value, func()) {
	events := make(chan jsontext.Value, 1024)
	return events, s.events.Add(func(event Event) {
		if event.Method == method {
			select {
			case events <- event.Params:
			default: // the reader goroutine never waits for a subscriber
			}
		}
	})
}

var errNavigated = fault.New(fault.Interrupted, "the page navigated during the call, which may or may not have run; check the game's state before trying again")

// Explain turns the error of a protocol call into the cause that users can act on.
func Explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	refusal, ok := errors.AsType[*rpcc.ResponseError](err)
	if !ok {
		return err
	}
	if refusal.Message == "Target crashed" {
		return errCrashed
	}
	for _, sign := range []string{"context with specified id", "context was destroyed", "navigated or closed", "uniqueContextId not found", "Session with given id"} {
		if strings.Contains(refusal.Message, sign) {
			return errNavigated
		}
	}
	return fault.New(fault.Failed, "the browser refused: %s", strings.TrimSpace(refusal.Message+" "+refusal.Data))
}

// sessionCodec runs mafredri/cdp's client over a flat session.
type sessionCodec struct {
	session *Session
	mu      sync.Mutex
	replies []rpcc.Response
	arrived notify.Change
}

func (c *sessionCodec) WriteRequest(request *rpcc.Request) error {
	id := request.ID
	_, err := c.session.conn.send(c.session, request.Method, request.Args, func(reply *message) {
		c.mu.Lock()
		c.replies = append(c.replies, rpcc.Response{ID: id, Result: json.RawMessage(reply.Result), Error: reply.Error})
		c.mu.Unlock()
		c.arrived.Signal()
	})
	return err
}

func (c *sessionCodec) ReadResponse(response *rpcc.Response) error {
	for {
		arrived := c.arrived.Next()
		c.mu.Lock()
		if len(c.replies) > 0 {
			*response, c.replies = c.replies[0], c.replies[1:]
			c.mu.Unlock()
			return nil
		}
		c.mu.Unlock()
		select {
		case <-arrived:
		case <-c.session.life.Done():
			return context.Cause(c.session.life)
		}
	}
}
