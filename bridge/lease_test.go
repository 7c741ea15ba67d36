package bridge_test

import (
	"context"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(data []byte) (int, error) { return w(data) }

// A link carries a session's connection. To the page, holding it is a client that is suspended, and cutting it one that is killed.
type link struct {
	held sync.Mutex
	cut  context.CancelFunc
}

func connectThroughLink(t *testing.T, tab Tab) (*copse.Session, *link) {
	life, cut := context.WithCancel(t.Context())
	l, listener := &link{cut: cut}, Must((&net.ListenConfig{}).Listen(life, "tcp", "127.0.0.1:0"))(t)
	context.AfterFunc(life, func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			browser, err := (&net.Dialer{}).DialContext(life, "tcp", "127.0.0.1:"+tab.Chrome.Port)
			if err != nil {
				return
			}
			context.AfterFunc(life, func() { _, _ = client.Close(), browser.Close() })
			go func() { _, _ = io.Copy(client, browser) }()
			go func() {
				_, _ = io.Copy(writerFunc(func(data []byte) (int, error) {
					l.held.Lock()
					defer l.held.Unlock()
					return browser.Write(data)
				}), client)
			}()
		}
	}()
	s := Must(copse.Connect(Context(t), copse.Options{BrowserURL: "http://" + listener.Addr().String(), Match: tab.Match}))(t)
	t.Cleanup(s.Close)
	return Ready(t, s), l
}

func openEars(t *testing.T) Tab {
	return SharedChrome(t).Open(t, StandIn.Serve(t, Script(Load(t, "listeners.js").Text)).URL+"/")
}

func TestPatchesAreBackAfterASuspension(t *testing.T) {
	t.Parallel()
	tab := openEars(t)
	s, link := connectThroughLink(t, tab)
	notices := make(chan string, 10)
	s.On(func(event copse.Event) {
		if event.Type == "notice" && strings.Contains(event.Text, "suspended") {
			notices <- event.Text
		}
	})
	Eval(t, s, "game.on()")
	patchEar(t, s)
	want := Eval(t, s, "game.emit()")
	link.held.Lock()
	tab.Await(t, "!game.emit().includes('patched')")
	link.held.Unlock()
	Equal(t, "what is heard", Eval(t, s, "game.emit()"), want)
	select {
	case text := <-notices:
		Equal(t, text, strings.Contains(text, "Canvas/A:Ear.hear"), true)
	case <-Context(t).Done():
		t.Fatal("nobody was told")
	}
	Equal(t, "it is in the log", len(Must(s.Logs(Context(t), copse.LogFilter{Filter: copse.Filter{Grep: "suspended"}}))(t).Items), 1)
}

func TestPatchesLeaveAGameThatClearsAllTimers(t *testing.T) {
	t.Parallel()
	tab := openEars(t)
	s, link := connectThroughLink(t, tab)
	patchEar(t, s)
	Eval(t, s, "game.on(); (function clearAll() { for (let id = setTimeout(() => {}); id > 0; id--) clearInterval(id); requestAnimationFrame(clearAll) })()")
	link.cut()
	tab.Await(t, "!Object.getOwnPropertyNames(window).some((name) => name.startsWith('__copse'))")
	Equal(t, "off still works", Eval(t, tab.Connect(t), "[game.emit().includes('patched'), (game.off(), game.emit())]"), "[false,[]]")
}

func TestAPageWithNothingPlantedIsLeftAlone(t *testing.T) {
	t.Parallel()
	var sent atomic.Int64
	ctx, options := Context(t), openEars(t).Options()
	options.Log = slog.New(slog.NewTextHandler(writerFunc(func(line []byte) (int, error) {
		if strings.Contains(string(line), "cdp send") {
			sent.Add(1)
		}
		return len(line), nil
	}), &slog.HandlerOptions{Level: slog.LevelDebug}))
	s := Ready(t, Must(copse.Connect(ctx, options))(t))
	defer s.Close()
	Must(s.Patch(ctx, "Math.random", bridge.Hooks{Replace: "() => 0"}))(t)
	Must(s.ClearPatches(ctx, ""))(t)
	before := sent.Load()
	time.Sleep(3 * time.Second)
	// A renewal may have been under way.
	Equal(t, "at most one more command", sent.Load()-before <= 1, true)
}
