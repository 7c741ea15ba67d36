package dap

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/plain"
)

const maxMessage = 4 << 20

// The header is found anywhere in a line, since the rest of a broken message may stand before it.
var lengthHeader = regexp.MustCompile(`(?i)Content-Length: *(\d{1,12})\s*$`)

// readMessage returns the body of the next message. After an error with the reason
// Usage it can be called again, which go-dap's reader does not allow.
func readMessage(in *bufio.Reader) ([]byte, error) {
	length, hasHeader := int64(-1), false
	for {
		line, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if match := lengthHeader.FindSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(string(match[1]), 10, 64) // the pattern admits digits only
		}
		if strings.TrimSpace(string(line)) != "" {
			hasHeader = true
		} else if hasHeader {
			break
		}
	}
	if length < 0 {
		return nil, fault.New(fault.Usage, "a message has no Content-Length header")
	}
	if length > maxMessage {
		if _, err := io.CopyN(io.Discard, in, length); err != nil {
			return nil, err
		}
		return nil, fault.New(fault.Usage, "a message of %d bytes is over the limit of %d", length, maxMessage)
	}
	body := make([]byte, length)
	_, err := io.ReadFull(in, body)
	return body, err
}

// sender numbers and writes messages, for any goroutine.
type sender struct {
	mu  sync.Mutex
	out io.Writer
	seq int
}

func (s *sender) send(header *dap.ProtocolMessage, kind string, message dap.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seq++
	header.Seq, header.Type = s.seq, kind
	_ = dap.WriteProtocolMessage(s.out, message) // an editor that has gone closes our input too
}

func (s *sender) event(name string, body any) {
	event := struct {
		dap.Event
		Body any `json:"body,omitempty"`
	}{dap.Event{Event: name}, body}
	s.send(&event.ProtocolMessage, "event", &event)
}

// print adds a line to the debug console.
func (s *sender) print(category, text string) {
	s.event("output", dap.OutputEventBody{Category: category, Output: plain.Text(text) + "\n"})
}

// A request is answered once, by whoever gets to it first.
type request struct {
	dap.Request
	Arguments json.RawMessage `json:"arguments"`

	answering sync.Once
	answered  chan struct{}
}

// parseRequest returns what it could read along with any error, so that the answer can name the request.
func parseRequest(body []byte) (*request, error) {
	r := &request{answered: make(chan struct{})}
	if err := json.Unmarshal(body, r); err != nil {
		return r, fault.New(fault.Usage, "the message is not a request in JSON: %v", err)
	}
	if r.Type != "request" {
		return r, fault.New(fault.Usage, "the message's type is %q, and only requests are taken", r.Type)
	}
	return r, nil
}

func (r *request) decode(arguments any) error {
	if len(r.Arguments) == 0 {
		return nil
	}
	err := json.Unmarshal(r.Arguments, arguments)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.New(fault.Usage, "%s: %s cannot be a JSON %s", r.Command, strings.TrimSuffix("arguments."+wrong.Field, "."), wrong.Value)
	}
	return err
}

func (s *sender) answer(r *request, body any, err error) {
	r.answering.Do(func() {
		defer close(r.answered)
		response := struct {
			dap.Response
			Body any `json:"body,omitempty"`
		}{dap.Response{RequestSeq: r.Seq, Command: r.Command, Success: err == nil}, body}
		if err != nil {
			response.Message = failureText(err)
			startsSession := r.Command == "launch" || r.Command == "attach"
			response.Body = dap.ErrorResponseBody{Error: &dap.ErrorMessage{Id: 1, Format: response.Message, ShowUser: startsSession}}
		}
		if fault.Is(err, fault.Canceled) {
			response.Message = "cancelled" // the protocol's word for it
		}
		s.send(&response.ProtocolMessage, "response", &response)
	})
}

func failureText(err error) string {
	failure := fault.From(err)
	if len(failure.Suggestions) == 0 {
		return plain.Text(failure.Message)
	}
	return plain.Text(failure.Message + " (nearest: " + strings.Join(failure.Suggestions, ", ") + ")")
}
