package cdpclient_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A window is a person's browser with one window, in which the newest tab is in front.
type window struct {
	*Chrome
	site *Site
}

func newWindow(t *testing.T) window {
	return window{OwnChrome(t), Serve(t, demo.Files(), Files{"mail.html": "<title>Inbox</title>", "news.html": "<title>News</title>"})}
}

func (w window) open(t *testing.T, path string) *cdpclient.Tab {
	tab := Must(w.NewTab(Context(t), false))(t)
	navigate(t, tab, w.site.URL+path)
	return tab
}

func (w window) choose(t *testing.T, choice cdpclient.Choice) (id string, err error) {
	browser := Must(cdpclient.Dial(Context(t), cdpclient.DialOptions{URL: w.URL}))(t)
	defer browser.Close()
	tab, err := browser.Choose(Context(t), choice, bridge.Probe("auto"))
	if err != nil {
		return "", err
	}
	return tab.TargetID, nil
}

func (w window) expect(t *testing.T, what string, choice cdpclient.Choice, want *cdpclient.Tab) {
	t.Helper()
	if id, err := w.choose(t, choice); id != want.TargetID {
		t.Errorf("%s: chose %q (%#v), want %s", what, id, err, want.TargetID)
	}
}

func awaitHidden(t *testing.T, tab *cdpclient.Tab) {
	evaluate(t, tab, `document.hidden || new Promise(done => document.addEventListener("visibilitychange", done))`)
}

func TestChoosingATab(t *testing.T) {
	w, unnamed := newWindow(t), cdpclient.Choice{}
	Refused(t, Err(w.choose(t, unnamed)), fault.NoTab, "has no tab")

	mail := w.open(t, "/mail.html?token=hunter2")
	w.expect(t, "with no game, the only tab", unnamed, mail)

	w.open(t, "/news.html")
	_, err := w.choose(t, unnamed)
	Refused(t, err, fault.NoTab, "no tab holds", "--match")
	if listed := strings.Join(fault.From(err).Suggestions, "\n"); !strings.Contains(listed, "Inbox") || !strings.Contains(listed, "News") || strings.Contains(listed, "hunter2") {
		t.Errorf("the candidates:\n%s", listed)
	}

	first := w.open(t, "/?first")
	w.open(t, "/news.html")
	awaitHidden(t, first)
	w.expect(t, "the only game, though hidden", unnamed, first)

	second := w.open(t, "/?second")
	w.expect(t, "the visible game", unnamed, second)

	w.open(t, "/news.html")
	awaitHidden(t, second)
	_, err = w.choose(t, unnamed)
	Refused(t, err, fault.AmbiguousTab, "2 tabs hold a game", "--pick")
	Equal(t, "the number of candidates", len(fault.From(err).Suggestions), 2)
	for _, line := range fault.From(err).Suggestions {
		var choice cdpclient.Choice
		Must(fmt.Sscanf(line, "--pick %d", &choice.Pick))(t)
		w.expect(t, line, choice, map[bool]*cdpclient.Tab{true: first, false: second}[strings.HasSuffix(line, "?first")])
	}

	w.expect(t, "part of a URL", cdpclient.Choice{Match: "?first"}, first)
	w.expect(t, "part of a title, in any case", cdpclient.Choice{Match: "inBOX"}, mail)
	Refused(t, Err(w.choose(t, cdpclient.Choice{Match: "copse market"})), fault.AmbiguousTab)
	Refused(t, Err(w.choose(t, cdpclient.Choice{Match: "nowhere"})), fault.NoTab, "no tab is the one named")
	Refused(t, Err(w.choose(t, cdpclient.Choice{Pick: 99})), fault.NoTab, "no tab is the one named")
	Equal(t, "the tabs still open", len(Must(w.Tabs(Context(t)))(t)), 6)
}

// A freezer holds a document's thread in a request, which costs no CPU, until thaw is called.
type freezer struct {
	frozen chan struct{}
	thaw   func()
}

func newFreezer(t *testing.T, site *Site) freezer {
	thawed, thaw := context.WithCancel(t.Context())
	f := freezer{make(chan struct{}, 1), thaw}
	site.SetGate(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/hang" && thawed.Err() == nil {
			f.frozen <- struct{}{}
			<-thawed.Done()
		}
		return true
	})
	return f
}

func (f freezer) freeze(t *testing.T, document *cdpclient.Context) {
	document.Session.Post("Runtime.evaluate", map[string]any{
		"contextId": document.ID, "expression": `{const r = new XMLHttpRequest(); r.open("GET", "/hang", false); r.send()}`,
	})
	select {
	case <-f.frozen:
	case <-Context(t).Done():
		t.Fatal("the page did not freeze")
	}
}

// embed adds a frame of another origin to a tab, and returns its document.
func embed(t *testing.T, tab *cdpclient.Tab, site *Site) *cdpclient.Context {
	evaluate(t, tab, `new Promise(onload => document.body.append(Object.assign(document.createElement("iframe"), {onload, src: "`+site.OtherOrigin()+`"})))`)
	documents := tab.Contexts()
	return documents[slices.IndexFunc(documents, func(document *cdpclient.Context) bool { return document.Origin == site.OtherOrigin() })]
}

func TestASlowVisibleGameIsNotPassedOverForAHiddenOne(t *testing.T) {
	w := newWindow(t)
	hidden, visible, freezer := w.open(t, "/?hidden"), w.open(t, "/?visible"), newFreezer(t, w.site)
	awaitHidden(t, hidden)
	awaitLoad(t, visible)
	freezer.freeze(t, visible.FrameContext(visible.TargetID))
	time.AfterFunc(cdpclient.ProbeTimeout*3/2, freezer.thaw) // too late for the first round
	w.expect(t, "the visible game", cdpclient.Choice{}, visible)
}

func TestAGameInAFrameThatIsSlowToAnswerGetsItsBreakpoints(t *testing.T) {
	w := newWindow(t)
	portal, freezer := w.open(t, "/news.html"), newFreezer(t, w.site)
	awaitLoad(t, portal)
	freezer.freeze(t, embed(t, portal, w.site))
	s := Must(copse.Connect(Context(t), copse.Options{BrowserURL: w.URL}))(t)
	defer s.Close()
	set := Must(s.Debugger.Set(Context(t), debugger.Spec{Kind: debugger.KindCall, Target: "Canvas/Mgr:Shop.buy"}))(t)
	Equal(t, "bound while it is frozen", set.Bound, false)
	freezer.thaw()
	Must(s.Debugger.AwaitBinding(Context(t), set.ID, func(b debugger.Breakpoint) bool { return b.Bound }))(t)
	Equal(t, "the stop", Must(s.Press(Context(t), "Canvas/BuyBtn", copse.PressOptions{}))(t).Paused.Frames[0].Fn, "Shop.buy")
}

func TestFrozenNeighbours(t *testing.T) {
	w, neighbours := newWindow(t), Serve(t, nil, Files{"index.html": "<title>Frozen</title>"})
	freezer := newFreezer(t, neighbours)
	neighbour := w.open(t, "/news.html")
	navigate(t, neighbour, neighbours.URL)
	freezer.freeze(t, neighbour.FrameContext(neighbour.TargetID))
	game := w.open(t, "/")
	w.expect(t, "beside a frozen tab", cdpclient.Choice{}, game)

	// On a busy machine, the game may miss a survey too.
	for ctx, gameAnswered := Context(t), false; !gameAnswered; {
		for _, tab := range Must(w.Survey(ctx, bridge.Probe("auto")))(t) {
			if tab.ID == neighbour.TargetID {
				Equal(t, "the frozen tab is unresponsive", tab.Unresponsive, true)
			} else {
				gameAnswered = !tab.Unresponsive
			}
		}
	}
	brief, cancel := context.WithTimeout(Context(t), cdpclient.ProbeTimeout)
	defer cancel()
	Refused(t, Err(w.Choose(brief, cdpclient.Choice{Match: "Frozen"}, bridge.Probe("auto"))), fault.NoTab, "does not answer")

	freezer.freeze(t, embed(t, game, neighbours))
	s := Must(copse.Connect(Context(t), copse.Options{BrowserURL: w.URL}))(t)
	defer s.Close()
	broke := Must(s.Break(Context(t), debugger.Spec{Kind: debugger.KindCall, Target: "Canvas/Mgr:Shop.buy"}, "Canvas/BuyBtn"))(t)
	Equal(t, "with a frozen advert in it, the game stops", broke.Paused != nil, true)
}

func TestHiddenTabAnswersAndSaysSo(t *testing.T) {
	w := newWindow(t)
	game := w.open(t, "/")
	session := Must(copse.Connect(Context(t), copse.Options{BrowserURL: w.URL}))(t)
	defer session.Close()
	Must(session.Press(Context(t), "Canvas/BuyBtn", copse.PressOptions{}))(t)
	w.open(t, "/news.html")
	awaitHidden(t, game)

	ctx, cancel := context.WithTimeout(Context(t), 20*time.Second)
	defer cancel()
	for _, isReal := range []bool{false, true} {
		outcome := Must(session.Press(ctx, "Canvas/BuyBtn", copse.PressOptions{PressOptions: bridge.PressOptions{Real: isReal}}))(t)
		Equal(t, "the press says hidden", outcome.Hidden, true)
	}
	Equal(t, "the status says hidden", Must(session.Status(ctx))(t).Hidden, true)
}
