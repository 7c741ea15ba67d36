package dom_test

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/dom"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

func openPage(t *testing.T, files Files) (context.Context, Tab, *copse.Session) {
	tab := SharedChrome(t).Open(t, Serve(t, nil, files).URL+"/")
	s := tab.Connect(t)
	tab.AwaitLoad(t)
	return Context(t), tab, s
}

func varied(t *testing.T) (context.Context, Tab, *copse.Session) {
	return openPage(t, Files{"index.html": Load(t, "varied.html").Text, "inner.html": `<button onclick="this.textContent = 'Clicked'">Save</button>`})
}

func named(role, name string) dom.Target { return dom.Target{Role: role, Name: name} }

func texts(items []dom.Item) (lines []string) {
	for _, item := range items {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(item, " ", item.Value, " ", item.Purpose, " ", strings.Join(item.State, ","))), " "))
	}
	return lines
}

var everything = dom.Budget{Budget: 1000}

func TestObserve(t *testing.T) {
	ctx, _, s := varied(t)
	view := Must(s.Page.Observe(ctx, dom.ObserveOptions{Budget: everything}))(t)
	lines := texts(view.Items)
	for _, want := range []string{
		`textbox "E-mail" username`, `textbox "Password" password`, `checkbox "Remember \"me\"" checked`, `combobox "Server" Europe`, `button "Log in" login`,
		`tab "One" selected`, `menuitem "Quit"`, `button "More"`, `textbox "" Draft`, `clickable "Plain tile"`, `button "Slotted"`,
		`canvas "" game: if it is one, scan lists its buttons`,
	} {
		Equal(t, want+" among "+strings.Join(lines, "; "), slices.Contains(lines, want), true)
	}
	Equal(t, "no text in action mode", slices.Contains(lines, `heading "Lobby"`), false)
	again := Must(s.Page.Observe(ctx, dom.ObserveOptions{Mode: "extract", Budget: everything}))(t)
	Equal(t, "extract adds it", texts(again.Items)[0], `heading "Lobby"`)
	Equal(t, "ids last", again.Items[1].ID, view.Items[0].ID)
	Equal(t, "debug has more", len(Must(s.Page.Observe(ctx, dom.ObserveOptions{Mode: "debug", Budget: everything}))(t).Items) > len(again.Items), true)

	saves := Must(s.Page.FindTargets(ctx, dom.Filter{Role: "button", NameIncludes: "SAVE"}))(t).Items
	Equal(t, "across frames", []any{len(saves), strings.HasPrefix(saves[4].Frame, "http://localhost")}, []any{5, true})
	Equal(t, "only enabled", len(Must(s.Page.FindTargets(ctx, dom.Filter{NameIncludes: "Locked", OnlyEnabled: true}))(t).Items), 0)
	few := Must(s.Page.Observe(ctx, dom.ObserveOptions{Budget: dom.Budget{Budget: 7}}))(t)
	Equal(t, "the budget keeps the login", []any{slices.Contains(texts(few.Items), `button "Log in" login`), few.Omitted["link"], few.Truncated}, []any{true, 3, true})
}

func TestPlaywrightResolvesEverySelector(t *testing.T) {
	ctx, tab, s := varied(t)
	var checks []map[string]any
	kinds := map[string]bool{}
	for _, item := range Must(s.Page.Observe(ctx, dom.ObserveOptions{Budget: everything}))(t).Items {
		plan := Must(s.Page.Plan(ctx, dom.Target{ID: item.ID}))(t).Items
		Equal(t, item.String()+" has its best selector first", item.Selectors[0], plan[0].Selector)
		for _, each := range plan {
			checks, kinds[each.Kind] = append(checks, map[string]any{"selector": each.Selector, "box": item.Box}), true
		}
	}
	Equal(t, "the kinds", kinds, map[string]bool{"role": true, "testid": true, "label": true, "css": true, "near": true, "xpath": true})
	node := exec.CommandContext(ctx, "node", "testdata/selectors.mjs", tab.Chrome.URL, "http://"+tab.Match)
	node.Stdin = bytes.NewReader(jsonx.Must(checks))
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestAct(t *testing.T) {
	ctx, _, s := varied(t)
	changed := func(target dom.Target, action, text string) []string {
		return texts(Must(s.Act(ctx, target, action, text))(t).Delta.Changed)
	}
	changed(named("searchbox", "search"), "fill", "old")
	Equal(t, "fill", changed(named("searchbox", "search"), "fill", "新 'text'"), []string{`searchbox "Search [all]" 新 'text' search focused`})
	Equal(t, "key", changed(named("searchbox", ""), "key", "Backspace"), []string{`searchbox "Search [all]" 新 'text search focused`})
	Equal(t, "emptying", changed(named("searchbox", ""), "fill", ""), []string{`searchbox "Search [all]" search focused`})
	Equal(t, "select", changed(named("combobox", "Server"), "select", "Asia"), []string{`combobox "Server" Asia`})
	Equal(t, "a date", changed(named("textbox", "Born"), "fill", "2020-02-29"), []string{`textbox "Born" 2020-02-29`})
	Equal(t, "click", changed(named("", "Remember"), "click", ""), []string{`checkbox "Remember \"me\"" focused`})
	far := Must(s.Page.FindTargets(ctx, dom.Filter{NameIncludes: "Save"}))(t).Items[4]
	Equal(t, "in another origin's frame", changed(dom.Target{ID: far.ID}, "click", ""), []string{`button "Clicked" focused`})
	Refused(t, Err(s.Act(ctx, named("combobox", "Server"), "select", "Mars")), fault.NotFound, "Europe")
	Refused(t, Err(s.Act(ctx, named("button", "Edit"), "click", "")), fault.Ambiguous, "3 elements")
	soon, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	Refused(t, Err(s.Act(soon, named("button", "Log on"), "click", "")), fault.NotFound, `button "Log in"`)
}

func TestRefusedTargetsAreNotClicked(t *testing.T) {
	ctx, _, s := openPage(t, Files{"index.html": `<script>clicks = []; addEventListener('click', (e) => clicks.push(e.target.textContent), true)</script>
		<p id="list"><button>Gone</button><button>Stays</button></p><p id="redrawn"><button>Redrawn</button></p><button disabled>Off</button><button id="shy">Shy</button>
		<p style="position:relative"><button>Under</button><iframe srcdoc="<button>Framed</button>"></iframe><span id="banner" style="position:absolute;inset:0">Cookies?</span></p>
		<p style="margin-top:3000px"><button>Far down</button></p>`})
	ids := map[string]dom.Target{}
	for _, item := range Must(s.Page.Observe(ctx, dom.ObserveOptions{}))(t).Items {
		ids[item.Name] = dom.Target{ID: item.ID}
	}
	Eval(t, s, `list.firstChild.remove(); redrawn.innerHTML = redrawn.innerHTML; shy.hidden = true`)
	click := func(name string) error { return Err(s.Act(ctx, ids[name], "click", "")) }
	Refused(t, click("Gone"), fault.Stale, "no longer on the page")
	Refused(t, click("Off"), fault.Disabled, "disabled")
	Refused(t, click("Shy"), "hidden")
	Refused(t, click("Under"), "covered", `<span#banner> "Cookies?"`)
	Refused(t, click("Framed"), "covered", "#banner")
	Refused(t, Err(s.Page.Verify(ctx, ids["Stays"], "fill")), "wrong-kind")
	Equal(t, "nothing was clicked", Eval(t, s, "clicks"), "[]")
	Equal(t, "a re-rendered and a far target", []error{click("Redrawn"), click("Far down")}, []error{nil, nil})
	Equal(t, "those were", Eval(t, s, "clicks"), `["Redrawn","Far down"]`)
	Must(s.Reload(ctx))(t)
	Refused(t, click("Stays"), fault.Stale)
}

func TestBreakOnClick(t *testing.T) {
	ctx, _, s := openPage(t, Files{"index.html": `<p id="bar"><button>One</button><button>Two</button></p><button id="own">Own</button><button>Deaf</button><script src="app.js"></script>`,
		"app.js": "bar.addEventListener('click', function delegated(event) {\n  window.last = event.target;\n});\nown.onclick = ((event) => {\n  window.last = event;\n}).bind(null);"})
	Refused(t, Err(s.BreakOnClick(ctx, named("button", "Deaf"), debugger.Spec{}, false)), "not-a-button")
	Equal(t, "bound", Must(s.BreakOnClick(ctx, named("button", "Two"), debugger.Spec{}, false))(t).Breakpoint.String(), "app.js:2")
	Equal(t, "a sibling with the same listener", Must(s.Act(ctx, named("button", "One"), "click", ""))(t).Paused == nil, true)
	Equal(t, "the element", Must(s.Act(ctx, named("button", "Two"), "click", ""))(t).Paused.Frames[0].Fn, "delegated")
	Equal(t, "observing while stopped", len(Must(s.Page.Observe(ctx, dom.ObserveOptions{}))(t).Items), 4)
	Equal(t, "resuming", s.Debugger.Resume(ctx), nil)
	Equal(t, "its own listener", Must(s.BreakOnClick(ctx, named("button", "Own"), debugger.Spec{}, true))(t).Paused.Frames[0].String(), "app.js:5")
}
