package cdpclient_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A lonePage is testdata/targets in a tab that no debugger is attached to, not even the test's own.
type lonePage struct {
	id                 string
	questions, answers chan string
}

func openLonePage(t *testing.T) lonePage {
	page, site := lonePage{questions: make(chan string, 1), answers: make(chan string, 1)}, Serve(t, os.DirFS("testdata/targets"), nil)
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Path {
		case "/script.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, r.FormValue("source"))
		case "/ask":
			answer, _ := io.ReadAll(r.Body)
			select {
			case page.answers <- string(answer):
			case <-r.Context().Done():
			}
			select {
			case question := <-page.questions:
				_, _ = io.WriteString(w, question)
			case <-r.Context().Done():
				panic(http.ErrAbortHandler)
			}
		default:
			return true
		}
		return false
	})
	page.id = SharedChrome(t).OpenAlone(t, site.URL+"/")
	page.answered(t, "loading", "loaded")
	return page
}

func (p lonePage) answered(t *testing.T, what, want string) {
	t.Helper()
	select {
	case got := <-p.answers:
		Equal(t, what, got, want)
	case <-Context(t).Done():
		_, err := SharedChrome(t).Attach(Context(t), p.id)
		t.Fatalf("%s never settled; %d questions were not fetched, and attaching gives: %v", what, len(p.questions), err)
	}
}

func (p lonePage) expect(t *testing.T, expression, want string) {
	t.Helper()
	p.questions <- expression
	p.answered(t, expression, want)
}

// A client is attached to a page on a connection of its own, as a session is.
type client struct {
	*cdpclient.Tab
	browser *cdpclient.Browser
}

func (p lonePage) attach(t *testing.T) client {
	browser := Must(cdpclient.Dial(Context(t), cdpclient.DialOptions{URL: SharedChrome(t).URL}))(t)
	t.Cleanup(browser.Close)
	tab := Must(browser.Attach(Context(t), p.id))(t)
	tab.RecordNetwork()
	evaluate(t, tab, "0") // by its reply, Chrome has all that was sent
	return client{tab, browser}
}

// stall keeps the client from reading any further, as if its process had stopped.
func (c client) stall(t *testing.T) (resume func()) {
	stalled, resumed := make(chan struct{}), make(chan struct{})
	resume = sync.OnceFunc(func() { close(resumed) })
	t.Cleanup(resume)
	Equal(t, "stalling", c.Send("Browser.getVersion", nil, func(error) { close(stalled); <-resumed }), nil)
	<-stalled
	return resume
}

// stopServiceWorkers does what Chrome does to an idle one.
func (p lonePage) stopServiceWorkers(t *testing.T) {
	ctx := Context(t)
	helper := SharedChrome(t).Open(t, "about:blank")
	Equal(t, "enabling", helper.Call(ctx, "ServiceWorker.enable", nil, nil), nil)
	Equal(t, "stopping", helper.Call(ctx, "ServiceWorker.stopAllWorkers", nil, nil), nil)
	helper.Detach()
}

func (p lonePage) startEverything(t *testing.T) {
	for _, start := range []string{
		`worker("classic")`, `worker("module")`, `nestedWorker()`, `sharedWorker()`, `audioWorklet()`, `paintWorklet()`,
		`frame(location.origin, "worker()")`, `frame(otherOrigin, "worker()")`, `frame(otherOrigin, "frame(otherOrigin, 'worker()')")`,
		`frame(otherOrigin, "serviceWorker('ran')")`, `popUp(location.origin)`, `popUp(otherOrigin)`,
	} {
		p.expect(t, start, "ran")
	}
	p.expect(t, `serviceWorker("new")`, "new")
	p.expect(t, `serviceWorker("updated")`, "updated")
	p.stopServiceWorkers(t)
	p.expect(t, `served()`, "updated")
}

func TestEveryKindOfTargetStarts(t *testing.T) {
	for name, prepare := range map[string]func(*testing.T, lonePage){
		"with no debugger": func(*testing.T, lonePage) {},
		"while attached":   func(t *testing.T, page lonePage) { page.attach(t) },
		"while suspended": func(t *testing.T, page lonePage) {
			c := page.attach(t)
			page.expect(t, `frame(otherOrigin)`, "ran")
			Must(c.Suspend(Context(t)))(t)
			c.stall(t)
		},
	} {
		t.Run(name, func(t *testing.T) {
			page := openLonePage(t)
			prepare(t, page)
			page.startEverything(t)
		})
	}
}

func TestAServiceWorkerNeverWaitsForUs(t *testing.T) {
	page := openLonePage(t)
	page.expect(t, `serviceWorker("old")`, "old")
	restarts := func(want string) {
		page.stopServiceWorkers(t)
		page.expect(t, `served()`, want)
	}
	c := page.attach(t)
	restarts("old")
	resume := c.stall(t)
	restarts("old")
	page.expect(t, `serviceWorker("updated")`, "updated")
	resume()
	c.Detach()
	restarts("updated")
}

func TestWhatWaitsForUsStartsWhenWeAreGone(t *testing.T) {
	page := openLonePage(t)
	c := page.attach(t)
	waiting, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	holdFrames(t, c, waiting, release)
	page.questions <- `frame(otherOrigin)`
	<-waiting
	c.browser.Close()
	page.answered(t, "the frame", "ran")
	page.expect(t, `worker()`, "ran")
}

// holdFrames makes the client slow to prepare the next frame: it closes waiting, and goes on when release is closed.
func holdFrames(t *testing.T, c client, waiting chan<- struct{}, release <-chan struct{}) {
	tell, present := sync.OnceFunc(func() { close(waiting) }), c.Sessions()
	Equal(t, "preparing", c.Prepare(Context(t), func(_ context.Context, s *cdpclient.Session) error {
		if !slices.Contains(present, s) {
			tell()
			<-release
		}
		return nil
	}), nil)
}

func TestAFrameThatWaitsForUsLoadsThoughAnotherClientAttaches(t *testing.T) {
	page := openLonePage(t)
	first := page.attach(t)
	waiting, release := make(chan struct{}), make(chan struct{})
	holdFrames(t, first, waiting, release)
	page.questions <- `frame(otherOrigin)`
	<-waiting
	second := page.attach(t)
	close(release)
	page.answered(t, "the frame", "ran")
	first.awaitDocuments(t, 2)
	second.awaitDocuments(t, 2)
}

func TestAFrameThatIsRemovedWhileItWaitsCostsNoOtherItsSession(t *testing.T) {
	page := openLonePage(t)
	c := page.attach(t)
	page.expect(t, `frame(otherOrigin)`, "ran")
	sessions, waiting, release := c.Sessions(), make(chan struct{}), make(chan struct{})
	holdFrames(t, c, waiting, release)
	page.expect(t, `void frame(otherOrigin)`, "undefined")
	<-waiting
	page.expect(t, `document.body.lastChild.remove()`, "undefined")
	close(release)
	Must(c.Suspend(Context(t)))(t) // it waits for whatever is starting
	Equal(t, "the first frame's session", sessions[1].Life().Err(), nil)
}

func TestAFrameThatStartedDuringASuspensionJoinsAfterIt(t *testing.T) {
	page := openLonePage(t)
	c := page.attach(t)
	restore := Must(c.Suspend(Context(t)))(t)
	page.expect(t, `frame(otherOrigin, "frame(otherOrigin)")`, "ran")
	restore()
	c.awaitDocuments(t, 3)

	Equal(t, "preparing", c.Prepare(Context(t), func(ctx context.Context, s *cdpclient.Session) error {
		return s.Call(ctx, "Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": `prepared = "first"`}, nil)
	}), nil)
	page.expect(t, `frame(otherOrigin, "window.prepared")`, "first")
}

func (c client) await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	ctx := Context(t)
	for changed := c.Changed(); !holds(); changed = c.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
			t.Fatalf("the tab never had %s", what)
		}
	}
}

func (c client) awaitDocuments(t *testing.T, count int) {
	t.Helper()
	c.await(t, "all its documents", func() bool { return len(c.Contexts()) == count })
}

func TestADialogWaitsForTheUserAfterWeLeave(t *testing.T) {
	page := openLonePage(t)
	user, c := page.attach(t), page.attach(t)
	blocked, cancel := c.Guard(Context(t))
	defer cancel()
	page.questions <- `prompt("Who?")`
	<-blocked.Done()
	Refused(t, context.Cause(blocked), fault.Dialog, "Who?")
	c.Detach()
	Must(c.browser.Tabs(Context(t)))(t) // by its reply, Chrome has let the tab go
	Equal(t, "answering", user.Call(Context(t), "Page.handleJavaScriptDialog", map[string]any{"accept": true, "promptText": "Ann"}, nil), nil)
	page.answered(t, "the prompt", "Ann")
}

func TestATabThatOpensAPrerenderedPage(t *testing.T) {
	const address = `"/child.html?run=localStorage.early=document.prerendering"`
	page := openLonePage(t)
	page.expect(t, "prerender("+address+")", "true")
	c := page.attach(t)
	first := c.Top()
	page.questions <- "location.href = " + address
	c.await(t, "the next page", func() bool { return c.Top() != first && c.Top() != nil })
	Equal(t, "the page", evaluate(t, c.Tab, `location.pathname + " " + localStorage.early`), "/child.html true")

	later := page.attach(t)
	points := []cdpclient.Point{{X: 3, Y: 4}}
	Equal(t, "a point of the page", Must(later.ToTab(Context(t), later.Session, later.Top().FrameID, points...))(t), points)
	Equal(t, "reloading", later.Reload(Context(t)), nil)
}
