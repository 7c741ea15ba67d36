package share

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

type holder struct {
	host    *ops.Host
	build   string
	quit    context.CancelFunc
	staying atomic.Int32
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
			case <-s.BrowserLife().Done():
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
	ctx, cancelAll := context.WithCancel(ctx)
	var (
		role     Role
		owner    = &debugger.Owner{}
		running  sync.Map
		invoking sync.WaitGroup
	)
	defer func() {
		if cancelAll(); role.Owns {
			invoking.Wait() // one of them may be setting a breakpoint
		}
		h.left(role, owner)
	}()
	for {
		m, err := w.receive()
		if err != nil {
			return
		}
		switch m.kind {
		case kindHello:
			var greeting Greeting
			answer := h.greeting()
			if jsonx.Unmarshal(m.data, &greeting) == nil && role == (Role{}) {
				if role = greeting.Role; role.Stays {
					h.staying.Add(1)
				}
			}
			_ = w.send(message{kind: kindHello, data: jsonx.Must(answer)}) // a failed write shows in the next read
		case kindQuit:
			h.quit()
		case kindSubscribe:
			events := h.host.Subscribe(ctx)
			go func() {
				for event := range events {
					_ = w.send(message{kind: kindEvent, data: jsonx.Must(event)})
				}
			}()
		case kindCancel:
			if cancel, ok := running.Load(m.id); ok {
				cancel.(context.CancelFunc)()
			}
		case kindInvoke, kindGlance:
			invocation, cancel := context.WithCancel(ctx)
			if m.kind == kindGlance {
				invocation = ops.Glancing(invocation)
			}
			if role.Owns {
				invocation = owner.Owning(invocation)
			}
			running.Store(m.id, cancel)
			invoking.Add(1)
			go func() {
				defer cancel()
				defer running.Delete(m.id)
				result := h.host.Invoke(invocation, m.name, m.data)
				invoking.Done()
				_ = w.send(message{kind: kindResult, id: m.id, data: result})
			}()
		}
	}
}

func (h *holder) greeting() Greeting {
	greeting := Greeting{Build: h.build, PID: os.Getpid(), Clients: int(h.staying.Load())}
	if s := h.host.Session(); s != nil && !s.Launched() {
		greeting.Reconnect, greeting.Busy = jsonx.Must(s.Reconnect()), greeting.Clients > 0 || s.IsStopped()
	}
	return greeting
}

// left removes what was a client's own, and resumes the game when the last one that stays has gone.
func (h *holder) left(role Role, owner *debugger.Owner) {
	wasLast := role.Stays && h.staying.Add(-1) == 0
	s := h.host.Session()
	if s == nil {
		return
	}
	if s.Debugger.Disown(owner); wasLast && s.IsStopped() {
		h.host.Invoke(context.Background(), "debug_step", json.RawMessage(`{"kind":"resume"}`))
	}
}
