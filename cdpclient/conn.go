// Package cdpclient finds or launches Chrome and speaks the DevTools protocol
// to its tabs: one connection, one flat session for each target, and events in
// the order in which Chrome sent them.
package cdpclient

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mafredri/cdp/rpcc"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// MaxMessageSize bounds one message from the browser.
const MaxMessageSize = 256 << 20

var errMessageSize = fault.New(fault.TooLarge, "the browser sent a message of over %d MB; ask for less at once", MaxMessageSize>>20)

// transport carries whole messages.
type transport interface {
	read() ([]byte, error)
	write([]byte) error
	Close() error
}

type request struct {
	ID        uint64 `json:"id"`
	SessionID string `json:"sessionId,omitempty"`
	Method    string `json:"method"`
	Params    any    `json:"params,omitempty"`
}

type message struct {
	ID        uint64              `json:"id"`
	SessionID string              `json:"sessionId"`
	Method    string              `json:"method"`
	Params    jsontext.Value      `json:"params"`
	Result    jsontext.Value      `json:"result"`
	Error     *rpcc.ResponseError `json:"error"`
}

type awaited struct {
	session *Session
	deliver func(*message)
}

// conn multiplexes sessions over one transport. Its reader goroutine runs all
// event listeners, so an event is always handled before a later reply is.
type conn struct {
	transport transport
	log       *slog.Logger
	writeMu   sync.Mutex

	mu       sync.Mutex
	lastID   uint64
	awaited  map[uint64]awaited
	sessions map[string]*Session
}

// newConn starts reading, and returns the session of the browser itself.
func newConn(t transport, log *slog.Logger) *Session {
	c := &conn{transport: t, log: log, awaited: map[uint64]awaited{}, sessions: map[string]*Session{}}
	root := c.addSession("", nil)
	go c.readAll(root)
	return root
}

// send writes a command. deliver runs on the reader goroutine and must not block.
func (c *conn) send(s *Session, method string, params any, deliver func(*message)) (id uint64, err error) {
	c.mu.Lock()
	c.lastID++
	id = c.lastID
	c.awaited[id] = awaited{s, deliver}
	c.mu.Unlock()

	// mafredri/cdp's types rely on encoding/json's meaning of omitempty.
	data, err := json.Marshal(request{id, s.id, method, params})
	if err == nil {
		if c.log != nil {
			c.log.Debug("cdp send", "id", id, "method", method, "bytes", len(data))
		}
		c.writeMu.Lock()
		err = c.transport.write(data)
		if err != nil {
			err = lostBrowser(err)
		}
		c.writeMu.Unlock()
	}
	if err != nil {
		c.take(id)
	}
	return id, err
}

func (c *conn) take(id uint64) (awaited, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call, ok := c.awaited[id]
	delete(c.awaited, id)
	return call, ok
}

func (c *conn) readAll(root *Session) {
	for {
		data, err := c.transport.read()
		var received message
		if err == nil {
			err = jsonx.Unmarshal(data, &received)
			if err != nil {
				err = fmt.Errorf("it does not speak the DevTools protocol: %w", err)
			}
		}
		if err != nil {
			root.end(lostBrowser(err))
			_ = c.transport.Close() // the read error is the one to report
			return
		}
		if c.log != nil {
			c.log.Debug("cdp receive", "id", received.ID, "method", received.Method, "bytes", len(data))
		}
		c.dispatch(&received)
	}
}

func (c *conn) dispatch(received *message) {
	if received.Method == "" {
		if call, ok := c.take(received.ID); ok {
			call.deliver(received)
		}
		return
	}
	if session := c.session(received.SessionID); session != nil {
		session.handle(Event{session, received.Method, received.Params})
	}
}

func (c *conn) session(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// forget drops what the connection holds of an ended session.
func (c *conn) forget(s *Session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sessions, s.id)
	for id, call := range c.awaited {
		if call.session == s {
			delete(c.awaited, id)
		}
	}
}

func lostBrowser(err error) error {
	if fault.Is(err, fault.TooLarge) {
		return errMessageSize
	}
	return fault.New(fault.NoBrowser, "the connection to the browser was lost (%v); connect again", err)
}
