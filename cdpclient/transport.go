package cdpclient

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/gorilla/websocket"
)

type socket struct{ *websocket.Conn }

// dialSocket sends no Origin header, since Chrome refuses any.
func dialSocket(ctx context.Context, address string) (transport, error) {
	target, header, err := splitCredentials(address)
	if err != nil {
		return nil, err
	}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, ReadBufferSize: 64 << 10, WriteBufferSize: 128 << 10}
	// The dialer heeds a deadline but no cancellation, and the handshake lasts until the user clicks Allow.
	stopWatching := func() bool { return false }
	dialer.NetDialContext = func(dialing context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{}).DialContext(dialing, network, address)
		if err == nil {
			stopWatching = context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}
	ws, response, err := dialer.DialContext(ctx, target, header)
	stopWatching()
	if response != nil {
		defer response.Body.Close()
		if err != nil {
			err = refusal(response)
		}
	}
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(MaxMessageSize)
	return socket{ws}, nil
}

// refusal quotes the reason that Chrome gives, as for a Host header that it does not accept.
func refusal(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 200))
	if said := strings.TrimSpace(string(body)); said != "" && !strings.ContainsAny(said, "<\n") {
		return fmt.Errorf("it answered %s (%s)", response.Status, said)
	}
	return fmt.Errorf("it answered %s", response.Status)
}

// splitCredentials moves user:password, which grids use, from a URL into a header.
func splitCredentials(address string) (string, http.Header, error) {
	parsed, err := http.NewRequest(http.MethodGet, address, nil) //nolint:noctx // never sent
	if err != nil {
		return "", nil, err
	}
	if user := parsed.URL.User; user != nil {
		password, _ := user.Password()
		parsed.SetBasicAuth(user.Username(), password)
		parsed.URL.User = nil
	}
	return parsed.URL.String(), parsed.Header, nil
}

func (s socket) read() ([]byte, error) {
	_, data, err := s.ReadMessage()
	if errors.Is(err, websocket.ErrReadLimit) {
		return nil, errMessageSize
	}
	return data, err
}

func (s socket) write(data []byte) error { return s.WriteMessage(websocket.TextMessage, data) }

// pipe is the transport to a Chrome that we launched. It opens no port, and
// Chrome exits when it closes, however this process ends.
type pipe struct {
	in, out *os.File
	reader  *bufio.Reader
}

func (p pipe) read() ([]byte, error) {
	// Joined once at the end, since a buffer that doubles allocates up to four times a large message.
	var chunks [][]byte
	for size := 0; ; {
		chunk, err := p.reader.ReadSlice(0)
		if err == nil {
			return bytes.Join(append(chunks, chunk[:len(chunk)-1]), nil), nil
		}
		chunks, size = append(chunks, bytes.Clone(chunk)), size+len(chunk)
		switch {
		case size > MaxMessageSize:
			return nil, errMessageSize
		case errors.Is(err, io.EOF):
			return nil, errors.New("it exited")
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}

func (p pipe) write(data []byte) error {
	_, err := p.out.Write(append(data, 0))
	return err
}

func (p pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
