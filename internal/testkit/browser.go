// Package testkit starts real browsers on test games.
//
// Cocos scenes run on the stand-in engine, and also on the real 3.8 and 2.4
// engines when COPSE_REAL_GAMES names a folder of web builds (docs/development.md).
package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/cdpclient"
)

// Patience bounds each test. Nothing waits for it when all is well.
const Patience = 120 * time.Second

// offline keeps test games from reaching any host but this machine.
const offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

var (
	cleanupMu sync.Mutex
	cleanups  []func()
)

func atExit(cleanup func()) {
	cleanupMu.Lock()
	defer cleanupMu.Unlock()
	cleanups = append(cleanups, cleanup)
}

// Main runs a package's tests apart from the user's own browser, attaches and settings, and cleans up after them.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "copse-test-")
	for name, value := range map[string]string{
		"COPSE_CHROME_ARGS": offline, "XDG_RUNTIME_DIR": home, "COPSE_STATE_DIR": home,
		// Nothing listens here, so a test that names no browser cannot find the user's on port 9222.
		"COPSE_BROWSER_URL": "http://127.0.0.1:1",
	} {
		if err == nil {
			err = os.Setenv(name, value)
		}
	}
	if err != nil {
		panic(err)
	}
	status := m.Run()
	for _, cleanup := range cleanups {
		cleanup()
	}
	_ = os.RemoveAll(home)
	os.Exit(status)
}

// Root is the project's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Context ends with the test, or after Patience.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	if _, isBenchmark := t.(*testing.B); isBenchmark {
		cancel()
		ctx, cancel = context.WithCancel(context.Background())
	}
	t.Cleanup(cancel)
	return ctx
}

// Must fails the test on an error: Must(open(x))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Chrome stands for a user's own browser. It listens on a port of its own.
type Chrome struct {
	*cdpclient.Browser
	URL, Port, Profile string
}

var chromeSwitches = []string{
	"--remote-debugging-port=0", "--window-size=1280,900", "--disable-popup-blocking",
	// Putting each frame of a window together on an emulated GPU would be half of the browser's work. WebGL still runs on it.
	"--disable-gpu-compositing", "--disable-gpu-rasterization",
	// Each of these starts renderers that no test uses. This list replaces the one that Launch gives.
	"--disable-features=SpareRendererForSitePerProcess,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,Translate,MediaRouter,OptimizationHints",
}

func startChrome() (*Chrome, error) {
	profile, err := os.MkdirTemp("", "copse-test-profile-")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	browser, err := cdpclient.Launch(ctx, cdpclient.LaunchOptions{Profile: profile, Args: chromeSwitches})
	if err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if content, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort")); len(strings.Fields(string(content))) == 2 {
			port := strings.Fields(string(content))[0]
			return &Chrome{browser, "http://127.0.0.1:" + port, port, profile}, nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil, ctx.Err()
}

// Stop ends the browser.
func (c *Chrome) Stop() {
	c.Close()
	_ = os.RemoveAll(c.Profile)
}

var sharedChrome = sync.OnceValues(func() (*Chrome, error) {
	chrome, err := startChrome()
	if err == nil {
		atExit(chrome.Stop)
	}
	return chrome, err
})

// SharedChrome is one browser for all of a package's tests. A missing browser fails the test.
func SharedChrome(t testing.TB) *Chrome { return Must(sharedChrome())(t) }

// OwnChrome is a browser for one test.
func OwnChrome(t testing.TB) *Chrome {
	chrome := Must(startChrome())(t)
	t.Cleanup(chrome.Stop)
	return chrome
}

// Tab is a tab of the user's, with a connection of the test's own to it.
type Tab struct {
	*cdpclient.Tab
	Chrome *Chrome
	// Match picks this tab alone.
	Match string
}

// OpenAlone opens a page in a window of its own until the test ends, attaches nothing to it, and returns its id.
func (c *Chrome) OpenAlone(t testing.TB, address string) string {
	t.Helper()
	ctx := Context(t)
	var created struct {
		ID string `json:"targetId"`
	}
	if err := c.Session().Call(ctx, "Target.createTarget", map[string]any{"url": address, "newWindow": true}, &created); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Session().Call(ctx, "Target.closeTarget", map[string]any{"targetId": created.ID}, nil) })
	return created.ID
}

// Open is OpenAlone with a connection of the test's own, for which nothing in the page waits.
func (c *Chrome) Open(t testing.TB, address string) Tab {
	t.Helper()
	ctx := Context(t)
	tab := Must(c.Attach(ctx, c.OpenAlone(t, "about:blank")))(t)
	if err := tab.Navigate(ctx, address); err != nil {
		t.Fatal(err)
	}
	return Tab{tab, c, strings.TrimPrefix(address, "http://")}
}

// AwaitLoad waits for the page and all of its frames.
func (tab Tab) AwaitLoad(t testing.TB) {
	t.Helper()
	const loaded = `document.readyState == "complete" || new Promise(done => addEventListener("load", done))`
	if err := tab.Call(Context(t), "Runtime.evaluate", map[string]any{"expression": loaded, "awaitPromise": true}, nil); err != nil {
		t.Fatal(err)
	}
}

// Options attach to the tab.
func (tab Tab) Options() copse.Options {
	return copse.Options{BrowserURL: tab.Chrome.URL, Match: tab.Match}
}

// Flags attach the command line to the tab.
func (tab Tab) Flags() []string {
	return []string{"--browser-url", tab.Chrome.URL, "--match", tab.Match}
}

// Connect attaches to the tab until the test ends.
func (tab Tab) Connect(t testing.TB) *copse.Session {
	t.Helper()
	session := Must(copse.Connect(Context(t), tab.Options()))(t)
	t.Cleanup(session.Close)
	return session
}

var binary = sync.OnceValues(func() (string, error) {
	folder, err := os.MkdirTemp("", "copse-test-bin-")
	if err != nil {
		return "", err
	}
	atExit(func() { _ = os.RemoveAll(folder) })
	path := filepath.Join(folder, "copse-debug")
	build := exec.CommandContext(context.Background(), "go", "build", "-o", path, "./cmd/copse-debug")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// Binary is the path of the built command.
func Binary(t testing.TB) string { return Must(binary())(t) }
