package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// newTransport answers malformed lines itself. The SDK would end the session at the first, and the user's attach with it.
func newTransport(in io.Reader, out io.Writer, hangUp func()) sdk.Transport {
	writer := &lineWriter{out: out}
	sound, pass := io.Pipe()
	go func() {
		defer hangUp()
		lines := bufio.NewReaderSize(in, 64<<10)
		for {
			line, err := lines.ReadBytes('\n')
			line = bytes.TrimSpace(line)
			if len(line) > 0 {
				if refusal := check(line); refusal != nil {
					_, _ = writer.Write(refusal) // a client that has gone shows in the next read
				} else if _, err := pass.Write(append(line, '\n')); err != nil {
					return
				}
			}
			if err != nil {
				pass.CloseWithError(err)
				return
			}
		}
	}()
	return &sdk.IOTransport{Reader: sound, Writer: writer}
}

// check returns the error response to a line, or nil if the SDK can take it.
func check(line []byte) []byte {
	var problem string
	code := jsonrpc.CodeInvalidRequest
	if len(line) >= sdk.DefaultMaxLineLength {
		problem = fmt.Sprintf("the message is larger than %d MB", sdk.DefaultMaxLineLength>>20)
	} else if _, err := jsonrpc.DecodeMessage(line); err == nil {
		return nil
	} else {
		problem = "this is no JSON-RPC 2.0 message: " + err.Error()
		if !json.Valid(line) {
			code = jsonrpc.CodeParseError
		}
	}
	request := struct {
		ID json.RawMessage `json:"id"`
	}{json.RawMessage("null")}
	_ = jsonx.Unmarshal(line, &request) // without an id, the answer has none
	if !json.Valid(request.ID) {
		request.ID = json.RawMessage("null")
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`+"\n", request.ID, code, jsonx.Quote(problem))
}

// lineWriter keeps the SDK's messages and ours apart. Each is one Write.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*lineWriter) Close() error { return nil }
