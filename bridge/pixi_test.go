package bridge_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

var pixiPresses = map[string]copse.PressOptions{"wired": {}, "real": {PressOptions: bridge.PressOptions{Real: true}}}

// onPixiReleases runs a test on the newest release, and with COPSE_OLDER_PIXIS on the older ones too.
func onPixiReleases(t *testing.T, test func(*testing.T, PixiRelease)) {
	t.Run("newest", func(t *testing.T) { test(t, PixiRelease{}) })
	if os.Getenv("COPSE_OLDER_PIXIS") != "" {
		onOlderPixis(t, test)
	}
}

func onOlderPixis(t *testing.T, test func(*testing.T, PixiRelease)) {
	for _, release := range OlderPixis {
		t.Run(release.Version, func(t *testing.T) { test(t, release) })
	}
}

func pixiShop(t *testing.T, release PixiRelease) Files {
	return release.Build(t, LoadPixi(t, "pixi-shop.ts"), true)
}

func playPixiShopOn(t *testing.T, release PixiRelease) (context.Context, *copse.Session) {
	return Context(t), PlayPixi(t, pixiShop(t, release))
}

func playPixiShop(t *testing.T) (context.Context, *copse.Session) {
	return playPixiShopOn(t, PixiRelease{})
}

func pixiRefs(nodes []bridge.Node) (refs []string) {
	for _, node := range nodes {
		refs = append(refs, node.Ref)
	}
	return refs
}

func TestPixiIsFound(t *testing.T) {
	onPixiReleases(t, func(t *testing.T, release PixiRelease) {
		ctx, site := Context(t), Serve(t, nil, pixiShop(t, release))
		t.Run("launched", func(t *testing.T) {
			s := Must(copse.Connect(ctx, copse.Options{URL: site.URL, BrowserURL: SharedChrome(t).URL}))(t)
			defer s.Close()
			Must(s.Press(ctx, "text=Buy now", pixiPresses["real"]))(t)
			Equal(t, "gold", Get(t, s, "Shop:Node.gold"), "70")
		})
		t.Run("attached", func(t *testing.T) {
			tab := OpenPixi(t, site.URL+"/")
			for choice, want := range map[string]string{"auto": "pixi", "pixi": "pixi", "cocos": ""} {
				found, _, err := bridge.Probe(choice)(ctx, tab.Tab)
				Equal(t, fmt.Sprint("the probe for ", choice, ": ", err), found, want)
				_, state, _, err := bridge.New(tab.Tab, choice).Locate(ctx)
				Equal(t, fmt.Sprint("the engine for ", choice, ": ", err), state.Engine, want)
			}
			s := tab.Connect(t)
			Must(s.Set(ctx, "Shop:Node.gold", 1))(t)
			Equal(t, "globals", Eval(t, s, "Object.getOwnPropertyNames(window).filter(name => /pixi|copse/i.test(name))"), "[]")
			Eval(t, s, "restart()")
			Equal(t, "gold in a new application", Get(t, s, "Shop:Node.gold"), "100")
		})
		for name, origin := range map[string]string{"iframe": site.URL, "cross-origin iframe": site.OtherOrigin()} {
			t.Run(name, func(t *testing.T) {
				site.Put(Files{"outer.html": `<iframe style="margin:30px" width=420 height=320 src="` + origin + `/"></iframe>`})
				s := SharedChrome(t).Open(t, site.URL+"/outer.html").Connect(t)
				s.Game.ExpectBoot()
				Equal(t, "gold", Get(t, s, "Shop:Node.gold"), "100")
				found, _, err := bridge.Probe("auto")(ctx, s.Tab)
				Equal(t, fmt.Sprint("the probe: ", err), found, "pixi")
				// Chrome routes input between processes by what was last drawn.
				Must(s.Tab.Page.CaptureScreenshot(ctx, nil))(t)
				Must(s.Press(ctx, "Shop/buyButton", pixiPresses["real"]))(t)
				Equal(t, "gold after a real click", Get(t, s, "Shop:Node.gold"), "70")
			})
		}
	})
}

func TestPixiConsoleBundleNeedsNoGo(t *testing.T) {
	const theirs = `{const before = window.__PIXI_APP_INIT__; window.__PIXI_APP_INIT__ = (app, version) => { before?.(app, version); window.heard = app }}`
	bundle := Must(bridge.ConsoleBundle("pixi"))(t)
	for name, c := range map[string]struct{ before, after string }{
		"after the page's hook":  {theirs + bundle, "0"},
		"before the page's hook": {bundle + "\n" + theirs, "0"},
		"pasted after load":      {theirs, "window.__PIXI_APP__ = heard;" + bundle},
	} {
		t.Run(name, func(t *testing.T) {
			site := Serve(t, nil, pixiShop(t, PixiRelease{}))
			site.Put(Files{"first.js": c.before, "index.html": `<meta charset=utf-8><script src="first.js"></script>` + pixiShop(t, PixiRelease{})["index.html"]})
			s := OpenPixi(t, site.URL+"/").Connect(t)
			Eval(t, s, c.after)
			Equal(t, "gold", Eval(t, s, `await __copse.press("text=Buy now"); [__copse.get("Shop:Node.gold").value, heard.stage.children.length]`), "[70,1]")
		})
	}
}

func TestPixiNames(t *testing.T) {
	onPixiReleases(t, func(t *testing.T, release PixiRelease) {
		ctx, s := playPixiShopOn(t, release)
		names := func() []string {
			return strings.Fields(strings.ReplaceAll(strings.Join(pixiRefs(Must(s.Children(ctx, "Shop", 0, 15))(t).Items), " "), "Shop/", ""))
		}
		want := strings.Fields("goldText buyButton spinner curtain panel coins[0] coins[1] hud sound volume nickname Time gem Graphics[0] Graphics[1]")
		Equal(t, "the names", names(), want)
		Must(s.Call(ctx, "Shop:Node.dropCoin"))(t)
		Must(s.Set(ctx, "Shop/Time:Node.text", "Over"))(t)
		Equal(t, "after a new sibling and a new text", names(), want)

		for _, node := range Must(s.Snapshot(ctx, bridge.SnapshotOptions{IncludeInactive: true}))(t).Items {
			Equal(t, "a ref pasted back", Must(s.Node(ctx, node.Ref))(t).Ref, node.Ref)
		}
		Must(s.Node(ctx, "Shop/hud/clock"))(t)

		var members []string
		for _, member := range Must(s.Members(ctx, "Shop/coins[1]:Node", false))(t).Items {
			members = append(members, member.Name)
		}
		Equal(t, "the game's members", members, []string{"worth", "collect"})
		for _, ref := range []string{"buyButton", "goldText", "gem", "spinner", "sound", "volume", "nickname", "Level", "Scroll"} {
			for _, member := range Must(s.Members(ctx, "Shop/"+ref+":Node", true))(t).Items {
				if !member.Engine {
					t.Errorf("%s is taken for the game's", member.Sel)
				}
			}
		}
	})
}

func TestPixiClassNamesOfADevelopmentBuild(t *testing.T) {
	onPixiReleases(t, func(t *testing.T, release PixiRelease) {
		s := PlayPixi(t, release.Build(t, LoadPixi(t, "pixi-shop.ts"), false))
		Equal(t, "by class", Get(t, s, "Shop/coins[0]:Coin.worth"), "1")
		Equal(t, "instances", pixiRefs(Must(s.FindNodes(Context(t), bridge.Query{Component: "Coin"}))(t).Items), []string{"Shop/coins[0]", "Shop/coins[1]"})
	})
}

func TestPixiPress(t *testing.T) {
	onPixiReleases(t, func(t *testing.T, release PixiRelease) {
		for name, options := range pixiPresses {
			t.Run(name, func(t *testing.T) {
				ctx, s := playPixiShopOn(t, release)
				Eval(t, s, "log.splice(0)")
				bought := Must(s.Press(ctx, "text=Buy now", options))(t)
				SameJSON(t, "the outcome, without the ticking texts", []any{bought.Ref, bought.Fired, bought.Drove, bought.Changed.LabelChanged, bought.Unsettled},
					`["Shop/buyButton",1,["pointer"],[{"ref":"Shop/goldText","from":"100","to":"70"}],""]`)
				for ref, want := range map[string]string{
					"Shop/Plain":    `["pointerover","pointerdown","pointerup","click"]`,
					"Shop/Property": `["onclick"]`,
					"Shop/Wrapped":  `["wrapped"]`,
					"Shop/Mute":     `["mute"]`,
					"text=Sound":    `[["sound",true]]`,
					"Shop/volume":   `[["volume",5]]`,
					"**/Hard":       `[["level",1]]`,
				} {
					SameJSON(t, ref, Must(s.Press(ctx, ref, options))(t).Drove, `["pointer"]`)
					Equal(t, ref, Eval(t, s, "log.splice(0)"), want)
				}
				SameJSON(t, "a dead button", Must(s.Press(ctx, "Shop/Dead", options))(t).Drove, `"nothing"`)

				outcome, err := s.Press(ctx, "Shop/Broken", options)
				Refused(t, err, fault.Threw, "TypeError: boom")
				if at := LoadPixi(t, "pixi-shop.ts").At(t, "explode"); len(outcome.Errors) != 1 || !strings.Contains(outcome.Errors[0].Stack, at) {
					t.Errorf("want one error at %s: %+v", at, outcome.Errors)
				}
				Equal(t, "a press that began is ended", Eval(t, s, "log.splice(0)"), `["up"]`)
			})
		}
	})
}

func TestPixiPressGatesAndInputs(t *testing.T) {
	onPixiReleases(t, func(t *testing.T, release PixiRelease) {
		ctx, s := playPixiShopOn(t, release)
		Refused(t, Err(s.Press(ctx, "Shop/Backdrop", copse.PressOptions{})), "not-a-button", "--real")
		Refused(t, Err(s.Press(ctx, "Shop/Off", copse.PressOptions{})), fault.Disabled, "--force")
		Refused(t, Err(s.Press(ctx, "Shop/Covered", copse.PressOptions{PressOptions: bridge.PressOptions{ReachableGate: true}})), fault.Unreachable, "Shop/Banner")
		Must(s.Press(ctx, "Shop/Off", copse.PressOptions{PressOptions: bridge.PressOptions{Force: true}}))(t)
		Must(s.Press(ctx, "Shop/Covered", copse.PressOptions{}))(t)
		Must(s.Press(ctx, "Shop/Finger", copse.PressOptions{}))(t)
		Must(s.Set(ctx, "Shop/volume:Node.value", 7))(t)
		Must(s.Set(ctx, "Shop/nickname:Node.value", "Ann"))(t)
		Equal(t, "what ran", Eval(t, s, "log"), `["open","off","covered","tap",["volume",7],["nickname","Ann"]]`)
		SameJSON(t, "part of a point", Must(s.Set(ctx, "Shop/spinner:Node.position", map[string]int{"y": 9}))(t).Value.Value, `{"x":132,"y":9}`)

		var buttons []string
		for _, button := range Must(s.Interactive(ctx))(t).Items {
			buttons = append(buttons, button.Ref)
		}
		for _, whole := range []string{"Shop/sound", "Shop/volume", "Shop/Mute"} {
			parts := slices.DeleteFunc(slices.Clone(buttons), func(ref string) bool { return !strings.HasPrefix(ref, whole) })
			Equal(t, "nested interactive nodes are one button", parts, []string{whole})
		}
		Equal(t, "a scroll box is no button", slices.Contains(buttons, "Shop/Scroll"), false)
	})
}

// loopsHoldNothingUp counts the shop's frames during a press that starts nothing.
func loopsHoldNothingUp(t *testing.T, s *copse.Session) {
	t.Helper()
	before := Get(t, s, "Shop:Node.frames")
	Must(s.Press(Context(t), "Shop/Dead", copse.PressOptions{}))(t)
	Equal(t, "loops from before hold nothing up, from frame "+before, Eval(t, s, Get(t, s, "Shop:Node.frames")+"-"+before+"<40"), "true")
}

func TestPixiChangedWaitsForWhatThePressStarted(t *testing.T) {
	onPixiReleases(t, func(t *testing.T, release PixiRelease) {
		ctx, s := playPixiShopOn(t, release)
		for _, button := range []string{"Shop/Timer", "Shop/Chain"} {
			for name, options := range pixiPresses {
				outcome := Must(s.Press(ctx, button, options))(t)
				SameJSON(t, button+", "+name, []any{pixiRefs(outcome.Changed.Activated), outcome.Unsettled}, `[["Shop/panel","Shop/panel/Wares"],""]`)
				Must(s.Set(ctx, "Shop/panel:Node.visible", false))(t)
			}
		}
		spun := Must(s.Press(ctx, "Shop/Spin", copse.PressOptions{}))(t)
		SameJSON(t, "a loop that the press began", []any{len(spun.Changed.Appeared), spun.Unsettled}, `[1,""]`)
		loopsHoldNothingUp(t, s)
	})
}

// The shop has a node that never stops turning, which each release keeps track of in its own way.
func TestPixiOlderReleasesArePlayed(t *testing.T) {
	onOlderPixis(t, func(t *testing.T, release PixiRelease) {
		ctx, s := playPixiShopOn(t, release)
		for _, options := range pixiPresses {
			bought := Must(s.Press(ctx, "text=Buy now", options))(t)
			SameJSON(t, "the outcome", []any{bought.Ref, bought.Drove, len(bought.Changed.LabelChanged), bought.Unsettled}, `["Shop/buyButton",["pointer"],1,""]`)
		}
		Equal(t, "gold", Get(t, s, "Shop:Node.gold"), "40")
		chained := Must(s.Press(ctx, "Shop/Chain", copse.PressOptions{}))(t)
		SameJSON(t, "after two tweens", []any{pixiRefs(chained.Changed.Activated), chained.Unsettled}, `[["Shop/panel","Shop/panel/Wares"],""]`)
		loopsHoldNothingUp(t, s)
	})
}

func TestPixiReachable(t *testing.T) {
	onPixiReleases(t, func(t *testing.T, release PixiRelease) {
		ctx, s := playPixiShopOn(t, release)
		for ref, want := range map[string]string{
			"Shop/buyButton": `[true,null,""]`,
			"Shop/goldText":  `[true,null,""]`,
			"Shop/Covered":   `[false,"Shop/Banner","another node takes the touch"]`,
			"Shop/Off":       `[false,null,"its eventMode is passive"]`,
			"Shop/Deaf/In":   `[false,"Shop/Deaf","an ancestor's interactiveChildren is false"]`,
			"Shop/Narrow/In": `[false,"Shop/Narrow","outside an ancestor's hitArea"]`,
			"Shop/Masked/In": `[false,"Shop/Masked","outside a mask"]`,
			"Shop/Outer":     `["unsure","Shop/Outer/In","a handler that runs first may stop the event"]`,
			"Shop/panel":     `[false,null,"inactive"]`,
		} {
			reach := Must(s.Reachable(ctx, ref))(t)
			SameJSON(t, ref, []any{reach.Reachable, reach.BlockedBy, reach.Why}, want)
		}
	})
}

func TestPixiRealBubbo(t *testing.T) {
	ctx, tab := Context(t), OpenRealGame(t, "bubbo", 430, 700)
	watcher := tab.Connect(t)
	watcher.Game.ExpectBoot()
	Must(watcher.Node(ctx, "text=SHOOT BUBBLES!"))(t)
	// The title fades in on the very node that the press fades out.
	for Get(t, watcher, "Container[0]/Container:Node.alpha") != "1" {
		Eval(t, watcher, "new Promise(requestAnimationFrame)")
	}
	Eval(t, watcher, "for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame)")
	watcher.Close()

	s := tab.Connect(t)
	before := Must(s.Scan(ctx))(t)
	outcome := Must(s.Press(ctx, "text=SHOOT BUBBLES!", copse.PressOptions{}))(t)
	after := Must(s.Scan(ctx))(t)
	t.Logf("%s: %+v became %+v; unsettled: %q", outcome.Ref, before.Counts, after.Counts, outcome.Unsettled)
	Equal(t, outcome.Ref, strings.HasSuffix(outcome.Ref, "/_playBtn"), true)
	Equal(t, "the game's nodes appear", len(outcome.Changed.Appeared) > 500, true)
	Equal(t, "the title goes", slices.Contains(pixiRefs(outcome.Changed.Disappeared), outcome.Ref), true)
}

// Its buttons are those of @pixi/ui 0.5.
func TestPixiRealMatch3(t *testing.T) {
	ctx, site := Context(t), Serve(t, os.DirFS(RealGame(t, "pixi7")), nil)
	site.SetGate(func(_ http.ResponseWriter, r *http.Request) bool {
		r.URL.Path = strings.TrimPrefix(r.URL.Path, "/pixi-game-match3")
		return true
	})
	s := SharedChrome(t).Open(t, site.URL+"/pixi-game-match3/").Connect(t)
	Must(s.WaitFor(ctx, "**/playButton", bridge.Wanted{}))(t)
	var types []string
	for _, listener := range Must(s.Debugger.Listeners(ctx, "**/settingsButton"))(t).Items {
		types = append(types, listener.Type)
	}
	Equal(t, "the signals that the game's source connects", slices.Sorted(slices.Values(types)), []string{"onDown", "onHover", "onOut", "onPress"})
}
