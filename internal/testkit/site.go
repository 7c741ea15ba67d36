package testkit

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/demo"
)

// Files are a site's own files, by path without the leading slash.
type Files map[string]string

// Site serves files over a folder, until the test ends.
type Site struct {
	*httptest.Server
	below fs.FS

	mu    sync.Mutex
	files Files
	gate  func(http.ResponseWriter, *http.Request) bool
}

// Serve starts a site. below may be nil.
func Serve(t testing.TB, below fs.FS, files Files) *Site {
	site := &Site{below: below, files: Files{}}
	site.Put(files)
	site.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.mu.Lock()
		gate := site.gate
		site.mu.Unlock()
		if gate != nil && !gate(w, r) {
			return
		}
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" {
			name = "index.html"
		}
		site.mu.Lock()
		content, own := site.files[name]
		site.mu.Unlock()
		switch {
		case own:
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
		case below != nil:
			http.FileServerFS(below).ServeHTTP(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	// A request that is held open ends with the test, as does Chrome's retry of it, for which Close would wait.
	site.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	site.Start()
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return site
}

// SetGate has each request go to gate first, which may answer it by itself and return false.
func (s *Site) SetGate(gate func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gate = gate
}

// Put adds or replaces files, as a rebuild does.
func (s *Site) Put(files Files) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.files, files)
}

// OtherOrigin is the same site under another host name, which Chrome runs in another process.
func (s *Site) OtherOrigin() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

// Demo opens the demo game in the shared browser.
func Demo(t testing.TB) Tab { return SharedChrome(t).Open(t, Serve(t, demo.Files(), nil).URL+"/") }

// RealGame is the folder of a real build. The test is skipped if COPSE_REAL_GAMES is not set.
func RealGame(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("COPSE_REAL_GAMES")
	if folder == "" {
		t.Skip("COPSE_REAL_GAMES is not set")
	}
	return filepath.Join(folder, name)
}

// Host is an engine that test scenes run on.
type Host struct {
	Name string
	// game is the real build that lends its engine.
	game string
}

// The hosts.
var (
	StandIn = Host{Name: "standin"}
	Cocos38 = Host{"cocos38", "g2048"}
	Cocos24 = Host{"cocos24", "voidtear"}
)

// OnCocos runs a test on each Cocos engine that there is.
func OnCocos(t *testing.T, test func(*testing.T, Host)) {
	for _, host := range []Host{StandIn, Cocos38, Cocos24} {
		if host == StandIn || os.Getenv("COPSE_REAL_GAMES") != "" {
			t.Run(host.Name, func(t *testing.T) { test(t, host) })
		}
	}
}

//go:embed testdata/kit.js
var kitSource string

// Serve serves the host with the global `kit` of testdata/kit.js, which runs assets/game/index.js once the engine is up.
func (h Host) Serve(t testing.TB, files Files) *Site {
	below, page := demo.Files(), "blank.html"
	if h.game != "" {
		below, page = os.DirFS(RealGame(t, h.game)), "index.html"
	}
	html := bytes.Replace(Must(fs.ReadFile(below, page))(t), []byte("</body>"), []byte(`<script src="cocos-js/kit.js"></script></body>`), 1)
	site := Serve(t, below, Files{"index.html": string(html), "cocos-js/kit.js": kitSource})
	if settings, err := fs.ReadFile(below, "src/settings.json"); err == nil {
		// Without its splash screen, a real build starts seconds sooner.
		site.Put(Files{"src/settings.json": regexp.MustCompile(`"totalTime":\d+`).ReplaceAllString(string(settings), `"totalTime":0`)})
	}
	site.Put(files)
	return site
}

// Play opens a game on the host, attaches, and waits for its scene.
func (h Host) Play(t testing.TB, files Files) *copse.Session {
	t.Helper()
	return Ready(t, SharedChrome(t).Open(t, h.Serve(t, files).URL+"/").Connect(t))
}

// Ready waits until the kit has run the game's script, and its scene has had a frame.
func Ready(t testing.TB, session *copse.Session) *copse.Session {
	t.Helper()
	session.Game.ExpectBoot()
	Must(session.Node(Context(t), "Ready"))(t)
	return session
}

// Script is a game of one plain script.
func Script(source string) Files { return Files{"assets/game/index.js": source} }

// ServeRealGame serves a real build, and returns the address of its page too.
func ServeRealGame(t testing.TB, name string) (site *Site, address string) {
	t.Helper()
	site, folder := Serve(t, os.DirFS(RealGame(t, name)), nil), "/"
	if name == "balatro" {
		folder = "/game-balatro/" // its page has this as its base
		site.SetGate(func(_ http.ResponseWriter, r *http.Request) bool {
			r.URL.Path = strings.Replace(r.URL.Path, folder, "/", 1)
			return true
		})
	}
	return site, site.URL + folder
}

// OpenRealGame opens a real build in the shared browser, at a viewport of WxH.
func OpenRealGame(t testing.TB, name string, width, height int) Tab {
	t.Helper()
	site, address := ServeRealGame(t, name)
	tab := SharedChrome(t).Open(t, "about:blank")
	metrics := map[string]any{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}
	if err := errors.Join(tab.Call(Context(t), "Emulation.setDeviceMetricsOverride", metrics, nil), tab.Navigate(Context(t), address)); err != nil {
		t.Fatal(err)
	}
	tab.Match = strings.TrimPrefix(site.URL, "http://")
	return tab
}

// BestCocos is the real 3.8 engine where there is one, and else the stand-in.
func BestCocos() Host {
	if os.Getenv("COPSE_REAL_GAMES") == "" {
		return StandIn
	}
	return Cocos38
}
