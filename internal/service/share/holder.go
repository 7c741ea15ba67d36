package share

import (
	"context"
	"net"
	"os"
	"sync"
	"time"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

type holder struct {
	host  *ops.Host
	build string
	quit  context.CancelFunc
}

// Hold serves a connected host until ctx ends, a client says to quit, or the browser goes. It then closes the host.
func Hold(ctx context.Context, listener net.Listener, host *ops.Host, build string) {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	h := &holder{host: host, build: build, quit: quit}
	events := host.Subscribe(ctx)
	go func() {
		// A closed tab alone does not end it: connect can choose another, and Chrome need not ask its user again.
		for {
			s := host.Session()
			if s == nil {
				quit()
				return
			}
			select {
			case <-s.Browser.Session().Life().Done():
				if host.Session() == s {
					quit()
				}
			case <-events:
			}
			if ctx.Err() != nil {
				return
			}
		}
	}()

	// Clients learn of the end from their sockets, so those close last, when the game has been let go.
	serving, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	var clients sync.WaitGroup
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		conn, err := listener.Accept()
		if err != nil {
			break
		}
		clients.Go(func() { h.serve(serving, newWire(conn)) })
	}
	host.Close()
	time.AfterFunc(lastWords, hangUp)
	clients.Wait()
	hangUp()
}

// lastWords is how long the results of the last operations get to reach their clients.
const lastWords = 50 * time.Millisecond

// serve gives each invocation and the events goroutines of their own, so that a client that does not read holds up only itself.
func (h *holder) serve(ctx context.Context, w *wire) {
	defer w.Close() // last, since a client that leaves waits for it
	defer context.AfterFunc(ctx, func() { _ = w.Close() })()
	hello, err := w.receive()
	var greeting Greeting
	if err != nil || hello.kind != kindHello || jsonx.Unmarshal(hello.data, &greeting) != nil {
		return
	}
	answer := h.greeting() // it does not count this client
	client := h.host.Join(greeting.Role)
	defer client.Leave()
	_ = w.send(message{kind: kindHello, data: jsonx.Must(answer)}) // a failed write shows in the next read

	ctx, cancelAll := context.WithCancel(ctx)
	var (
		running  sync.Map
		invoking sync.WaitGroup
	)
	if greeting.Role != (ops.Role{}) {
		defer invoking.Wait() // one of them may be setting a breakpoint, or attaching the debugger
	}
	defer cancelAll()
	for {
		m, err := w.receive()
		if err != nil {
			return
		}
		switch m.kind {
		case kindQuit:
			h.quit()
		case kindSubscribe:
			events := client.Subscribe(ctx)
			go func() {
				for event := range events {
					_ = w.send(message{kind: kindEvent, data: jsonx.Must(event)})
				}
			}()
		case kindCancel:
			if cancel, ok := running.Load(m.id); ok {
				cancel.(context.CancelFunc)()
			}
		case kindInvoke, kindQuery:
			invoke := client.Invoke
			if m.kind == kindQuery {
				invoke = client.Query
			}
			invocation, cancel := context.WithCancel(ctx)
			running.Store(m.id, cancel)
			invoking.Add(1)
			go func() {
				defer cancel()
				defer running.Delete(m.id)
				result := invoke(invocation, m.name, m.data)
				invoking.Done()
				_ = w.send(message{kind: kindResult, id: m.id, data: result})
			}()
		}
	}
}

func (h *holder) greeting() Greeting {
	greeting, isInUse := Greeting{Build: h.build, PID: os.Getpid()}, false
	for _, role := range h.host.Roles() {
		isInUse = isInUse || role != (ops.Role{})
		if role.Stays {
			greeting.Clients++
		}
	}
	if s := h.host.Session(); s != nil && !s.Launched() {
		greeting.Reconnect, greeting.Busy = jsonx.Must(h.host.Reconnect(s)), isInUse || s.IsStopped()
	}
	return greeting
}
