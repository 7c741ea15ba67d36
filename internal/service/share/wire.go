// Package share carries ops.Client over a local socket, so that shells, a
// terminal UI, agents and editors can all work on one attach.
//
// A message is one line: a kind, an id, a name and JSON, with a space between
// them. Results cross as they are, without being decoded. The greeting and
// "quit" never change, so that any version can replace a holder of any other.
package share

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"

	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// The kinds of message.
const (
	kindHello     = "hello"     // both ways, first: a Greeting
	kindQuit      = "quit"      // to the holder
	kindInvoke    = "invoke"    // to the holder: the name is an operation
	kindQuery     = "query"     // to the holder: likewise, for ops.Client.Query
	kindCancel    = "cancel"    // to the holder: the id is an invocation's
	kindSubscribe = "subscribe" // to the holder
	kindResult    = "result"
	kindEvent     = "event"
)

// Greeting opens a connection, from both sides.
type Greeting struct {
	// Build tells one executable from another.
	Build string `json:"build"`
	PID   int    `json:"pid"`
	ops.Role
	// Clients counts those that stay, from the holder.
	Clients int `json:"clients,omitzero"`
	// Busy says that replacing the holder now would end a pause or another client's session.
	Busy bool `json:"busy,omitzero"`
	// Reconnect are the arguments of connect that lead to the holder's tab. A launched browser has none.
	Reconnect json.RawMessage `json:"reconnect,omitzero"`
}

type message struct {
	kind string
	id   int
	name string
	data []byte
}

const maxMessage = 512 << 20

type wire struct {
	*net.UnixConn
	lines   *bufio.Scanner
	writeMu sync.Mutex
}

func newWire(conn net.Conn) *wire {
	lines := bufio.NewScanner(conn)
	lines.Buffer(make([]byte, 64<<10), maxMessage)
	return &wire{UnixConn: conn.(*net.UnixConn), lines: lines}
}

func (w *wire) send(m message) error {
	w.writeMu.Lock()
	defer w.writeMu.Unlock()
	// In JSON a line break can only be white space.
	if bytes.IndexByte(m.data, '\n') >= 0 {
		m.data = bytes.ReplaceAll(m.data, []byte("\n"), []byte(" "))
	}
	parts := net.Buffers{fmt.Appendf(nil, "%s %d %s ", m.kind, m.id, m.name), m.data, []byte("\n")}
	_, err := parts.WriteTo(w.UnixConn)
	return err
}

func (w *wire) receive() (m message, err error) {
	if !w.lines.Scan() {
		return m, errors.Join(w.lines.Err(), net.ErrClosed)
	}
	fields := bytes.SplitN(w.lines.Bytes(), []byte(" "), 4)
	if len(fields) != 4 {
		return m, errors.New("the message is malformed")
	}
	m = message{kind: string(fields[0]), name: string(fields[2]), data: bytes.Clone(fields[3])}
	m.id, err = strconv.Atoi(string(fields[1]))
	return m, err
}
