package main_test

import (
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestWrongUsage(t *testing.T) {
	for line, mention := range map[string]string{
		"brake_in":                      "break_in",
		"get":                           "get SEL",
		"scan --fast":                   "--fast",
		"scan extra":                    `"extra"`,
		"scan --timeout soon":           "a time such as 5s",
		"scan --engine unity":           "auto, cocos, pixi",
		"scan --demo --attach":          "--demo",
		"scan --fps 10":                 "launched browser",
		"scan --demo --viewport big":    "1280x800",
		"scan --url no/such/folder":     "nor a folder",
		"scan --url .":                  "no index.html",
		"break_in Shop.buy --count -1":  `"-1" for "--count"`,
		"break_in Shop.buy --count two": "a whole number",
		"break_in Shop.buy --ui":        "needs a terminal",
		"demo":                          "needs a terminal",
	} {
		t.Run(line, func(t *testing.T) { fails(t, strings.Fields(line), 2, fault.Usage, mention) })
	}
}

func TestNoChrome(t *testing.T) {
	fails(t, []string{"get", gold}, 3, fault.NoBrowser, "--remote-debugging-port=", "--user-data-dir=", "--demo")
	fails(t, []string{"get", gold, "--demo", "--chrome", "./absent"}, 3, fault.NoBrowser, "--chrome")
}

func TestNoGameAndTwoGames(t *testing.T) {
	chrome, site := OwnChrome(t), Serve(t, demo.Files(), Files{"mail.html": "<title>Inbox</title>"})
	// Each opens in front of the others.
	open := func(path string) {
		tab := Must(chrome.NewTab(Context(t), false))(t)
		if err := tab.Navigate(Context(t), site.URL+path); err != nil {
			t.Fatal(err)
		}
		runsFrames(t, Tab{Tab: tab})
	}
	get := []string{"get", gold, "--browser-url", chrome.URL}
	open("/mail.html")
	fails(t, get, 3, fault.NoEngine, "no Cocos or PixiJS game", "--match")
	open("/mail.html")
	Equal(t, "the tabs listed", len(fails(t, get, 3, fault.NoTab, "no tab holds", "--pick").Suggestions), 2)

	open("/?first")
	open("/?second")
	open("/mail.html")
	games := fails(t, get, 3, fault.AmbiguousTab, "2 tabs hold a game", "--pick").Suggestions
	if len(games) != 2 {
		t.Fatalf("the games listed: %q", games)
	}
	SameJSON(t, "gold", succeeds(t, append(get, strings.Fields(games[0])[:2]...)...).Value, "100")
}

func TestGameThatNeverGetsAScene(t *testing.T) {
	site := Serve(t, demo.Files(), Files{"assets/main/index.js": ""})
	tab := SharedChrome(t).Open(t, site.URL+"/")
	succeeds(t, on(tab, "info")...)
	fails(t, on(tab, "get", gold, "--timeout", "2s"), 3, fault.NoScene, "has no scene", "--timeout")
	fails(t, on(tab, "break_in", buy, "--press", buyBtn, "--timeout", "2s"), 3, fault.NoScene, "has no scene")
}

func TestWrongSelectorsLeaveTheGameAsItWas(t *testing.T) {
	tab := Demo(t)
	succeeds(t, on(tab, "scan")...)
	for _, c := range []struct {
		line    string
		reason  fault.Reason
		mention string
	}{
		{"get Canvas/Mgrr:Shop.gold", fault.NotFound, "Canvas/Mgr"},
		{"get Canvas/Mgr:Shopp.gold", fault.NoComponent, "Canvas/Mgr:Shop"},
		{"get Canvas/Mgr:Shop.glod", fault.NoMember, gold},
		{"get #3", fault.BadSelector, "#"},
		{"press Canvas/Gold", "not-a-button", "--real"},
		{"break_in Canvas/Mgr:Shop.buyy", fault.NoMember, buy},
		{"break_in " + gold, "not-a-function", "break_on_change"},
		{"break_in " + buy + " --if price>", fault.BadExpression, "not a JavaScript expression"},
		{"break_in " + buy + " --press Canvas/BuyButton --timeout 2s", fault.NotFound, buyBtn},
		{"break_in " + buy + " --timeout 2s", fault.Timeout, "--press"},
	} {
		t.Run(c.line, func(t *testing.T) { fails(t, on(tab, strings.Fields(c.line)...), 1, c.reason, c.mention) })
	}

	pending := start(t, on(tab, "break_in", "Canvas/Mgrr:Shop.buy", "--timeout", "2s")...)
	if notice := pending.awaitNotice(t, "pending"); !strings.Contains(notice, "nearest: Canvas/Mgr") {
		t.Errorf("the notice names nothing near: %s", notice)
	}
	r := pending.next(t)
	Refused(t, &r.Error, fault.NotFound, "never bound", "Canvas/Mgr")
	pending.exits(t, 1)

	runsFrames(t, tab)
	SameJSON(t, "gold", succeeds(t, on(tab, "get", gold)...).Value, "100")
}
