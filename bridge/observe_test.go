package bridge_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestWaitForAndWatch(t *testing.T) {
	onShop(t, func(t *testing.T, ctx context.Context, s *copse.Session) {
		Refused(t, Err(s.WaitFor(briefly(t), "Canvas/Panel", bridge.Wanted{})), fault.Timeout, "still inactive")
		Refused(t, Err(s.WaitFor(briefly(t), "Canvas/Pnael", bridge.Wanted{})), fault.Timeout, "Canvas/Panel")
		Must(s.WaitFor(ctx, "Canvas/Nowhere", bridge.Wanted{Gone: true}))(t)
		const shop = `kit.cc.find('Canvas/Mgr').getComponent('Shop')`
		Eval(t, s, shop+`.openLater(), setTimeout(() => `+shop+`.buy(30), 300)`)
		Equal(t, "a node", Must(s.WaitFor(ctx, "text=Wares", bridge.Wanted{}))(t).Ref, "Canvas/Panel/Title")
		SameJSON(t, "a value", Must(s.WaitFor(ctx, "Canvas/Gold:Label.string", bridge.Wanted{Equals: json.RawMessage("70")}))(t).Value.Value, `"70"`)

		Eval(t, s, `window.samples = 0`)
		timeline := Must(s.Watch(ctx, bridge.WatchOptions{
			Selectors: []string{"Canvas/Mgr:Shop.gold", "Canvas/Panel"}, Until: `++samples === 2 ? ` + shop + `.buy(1) < 0 : samples > 3`,
		}))(t)
		SameJSON(t, "the timeline", []any{len(timeline.Items), timeline.Items[0].Changes, timeline.Items[1].Changes, timeline.StoppedBy},
			`[2,{"Canvas/Mgr:Shop.gold":70,"Canvas/Panel":true},{"Canvas/Mgr:Shop.gold":69},"until"]`)
	})
}

func TestPatch(t *testing.T) {
	onShop(t, func(t *testing.T, ctx context.Context, s *copse.Session) {
		const shop = `kit.cc.find('Canvas/Mgr').getComponent('Shop')`
		Eval(t, s, `kit.random = Math.random, `+shop+`.node.on('sale', `+shop+`.buy, `+shop+`), 0`)
		Refused(t, Err(s.Patch(ctx, "Math.random", bridge.Hooks{Replace: "log.push('ran')"})), fault.BadExpression)
		Must(s.Patch(ctx, "Math.random", bridge.Hooks{Replace: "() => 0.25"}))(t)
		Must(s.Patch(ctx, "Canvas/Mgr:Shop.buy", bridge.Hooks{Before: "(args) => { args[0] = 1 }", After: "(left, args, self) => log.push([left, self.node.name])"}))(t)
		Must(s.Press(ctx, "Canvas/Buy", plainPress))(t)
		Equal(t, "a call, a listener and a global", Eval(t, s, shop+`.node.emit('sale', 50), [log.splice(1), Math.random()]`), `[[[99,"Mgr"],[98,"Mgr"]],0.25]`)
		Equal(t, "cleared", Must(s.ClearPatches(ctx, ""))(t).Items, []string{"Canvas/Mgr:Shop.buy", "Math.random"})
		Equal(t, "as before", Eval(t, s, shop+`.node.emit('sale', 50), `+shop+`.node.off('sale', `+shop+`.buy, `+shop+`), `+shop+`.node.emit('sale', 1),
			[`+shop+`.gold, Object.hasOwn(`+shop+`, 'buy'), Math.random === kit.random]`), `[48,false,true]`)
	})
}

func TestKeysTapsAndDrags(t *testing.T) {
	OnCocos(t, func(t *testing.T, host Host) {
		ctx, s := Context(t), host.Play(t, Script(`window.log = []; kit.scene('Input', (canvas) => {
			const text = kit.node(canvas, 'Text', {y: 300, label: ''}).getComponent(kit.cc.Label);
			(kit.v2 ? cc.systemEvent : kit.cc.input).on('keydown', (event) => { text.string += event.keyCode + ' ' });
			const pad = kit.node(canvas, 'Pad', {w: 900, h: 500}); kit.node(canvas, 'Left', {x: -200}); kit.node(canvas, 'Right', {x: 200});
			pad.on(kit.START, (event) => { kit.from = event.getLocation().x });
			pad.on(kit.END, (event) => log.push(Math.sign(Math.round(event.getLocation().x - kit.from))));
		})`))
		Must(s.Key(ctx, "left", 0))(t)
		SameJSON(t, "keys", Must(s.Key(ctx, "a", 0))(t).Changed.LabelChanged, `[{"ref":"Canvas/Text","from":"37 ","to":"37 65 "}]`)
		Refused(t, Err(s.Key(ctx, "Hyper", 0)), fault.Usage)
		SameJSON(t, "a tap", Must(s.Tap(ctx, 500, 350))(t).Drove, `["touch"]`)
		Refused(t, Err(s.Tap(ctx, 5000, 10)), fault.Unreachable)
		Must(s.Drag(ctx, "Canvas/Left", "Canvas/Right"))(t)
		Must(s.Drag(ctx, "700,350", "Canvas/Left"))(t)
		Equal(t, "directions", Eval(t, s, "log"), `[0,1,-1]`)
	})
}

func TestPixels(t *testing.T) {
	onShop(t, func(t *testing.T, ctx context.Context, s *copse.Session) {
		for ref, want := range map[string]string{"Canvas/Gold": "true ", "Canvas/Buy": "true ", "Canvas/Dead": "false blank", "Canvas/Far": "false off screen", "Canvas/Panel": "false inactive"} {
			visual := Must(s.VisualCheck(ctx, ref))(t)
			Equal(t, ref, fmt.Sprint(visual.Drawn, " ", visual.Why), want)
		}
		size := Must(png.DecodeConfig(bytes.NewReader(Must(s.Screenshot(ctx, "Canvas/Dead"))(t))))(t)
		Equal(t, "a node's picture has its shape", float64(size.Width)/float64(size.Height) > 2.4 && size.Width < 150, true)
	})
}

func TestSurfaceAndProbe(t *testing.T) {
	onShop(t, func(t *testing.T, ctx context.Context, s *copse.Session) {
		SameJSON(t, "a wired click", Must(s.ClickSurface(ctx))(t).Items[0], `{"ref":"Canvas/Buy","method":"onBuy","component":"Shop","target":"Canvas/Mgr","data":"sword"}`)
		SameJSON(t, "resolve", Must(s.Resolve(ctx, "prefabs/Panel/Title"))(t), `{"path":"prefabs/Panel/Title","ref":"Canvas/Panel/Title","mount":"Canvas","dropped":"prefabs"}`)
		Refused(t, Err(s.Resolve(ctx, "List/Item")), fault.Ambiguous, "Canvas/List/Item[2]")
		for name, resolves := range Must(s.ProbeInternals(ctx))(t).Internals {
			Equal(t, name, resolves, true)
		}
		before := Must(s.Snapshot(ctx, bridge.SnapshotOptions{IncludeInactive: true}))(t).Items
		Must(s.Set(ctx, "Canvas/Panel:Node.active", true))(t)
		changes := Must(s.Diff(ctx, before, Must(s.Snapshot(ctx, bridge.SnapshotOptions{IncludeInactive: true}))(t).Items))(t)
		SameJSON(t, "diff", []any{changes.Activated, changes.Appeared}, `[[{"ref":"Canvas/Panel"},{"ref":"Canvas/Panel/Title","label":"Wares"}],[]]`)
	})
}

func TestPathTails(t *testing.T) {
	refs := []string{"Canvas", "Canvas/Home/Bar/Btn", "Canvas/Shop/Bar/Btn", `Canvas/a\:b/Item[1]`, `Canvas/a\:b/Item[0]`}
	for path, want := range map[string]string{"Canvas": refs[0], "main/Shop/Bar/Btn": refs[2], "a:b/Item[1]": refs[3], "Btn": "not-found", "Bar/Btn": "ambiguous", "": "not-found"} {
		match, err := bridge.ResolvePath(path, refs)
		if err != nil {
			match.Ref = string(fault.From(err).Reason)
		}
		Equal(t, path, match.Ref, want)
	}
	Equal(t, "the reverse", Must(bridge.ResolveRef(refs[1], []string{"Shop/Bar/Btn", "Home/Bar/Btn"}))(t).Path, "Home/Bar/Btn")
}

func TestLogsNetworkAndDoctor(t *testing.T) {
	tab := SharedChrome(t).Open(t, StandIn.Serve(t, Script(`console.warn('%s of %d', 'one', 2, true); kit.scene('Quiet', () => {})`)).URL+"/")
	Ready(t, tab.Connect(t))
	ctx, s := Context(t), tab.Connect(t)
	logs := Must(s.Logs(ctx, copse.LogFilter{}))(t)
	Equal(t, "from before the attach", logs.Items[0].Level+" "+logs.Items[0].Text, "warn one of 2 true")
	Equal(t, "nothing is amiss", len(Must(s.Doctor(ctx))(t).Findings), 0)
	earlier := Must(s.Requests(ctx, copse.NetworkFilter{Filter: copse.Filter{Grep: `kit\.js`}}))(t)
	Equal(t, "a request from before the attach", len(earlier.Items), 1)

	Eval(t, s, `fetch('/api?token=hush&n=1', {method: 'POST', headers: {Authorization: 'hush'}, body: '{"password":"hush","n":1}'}).then((r) => r.text())`)
	failed := Must(s.Requests(ctx, copse.NetworkFilter{Filter: copse.Filter{Since: earlier.Next}, Status: json.RawMessage(`"failed"`), Headers: true}))(t).Items
	SameJSON(t, "masked", []any{len(failed), failed[0].URL[len(failed[0].URL)-14:], failed[0].RequestHeaders["Authorization"], failed[0].Body},
		`[1,"?token=***&n=1","***","{\"password\":\"***\",\"n\":1}"]`)

	site := StandIn.Serve(t, Files{"index.html": `<canvas id="GameCanvas"></canvas><script src="cocos-js/cc.js"></script><script src="main.js"></script><script>boot()</script>`})
	short, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_, err := SharedChrome(t).Open(t, site.URL+"/").Connect(t).Doctor(short)
	Refused(t, err, fault.NoScene, site.URL+"/main.js failed: status 404", "the page reported: ReferenceError: boot is not defined")
}

func TestSearchOutlineAndPick(t *testing.T) {
	onShop(t, func(t *testing.T, ctx context.Context, s *copse.Session) {
		for query, want := range map[string]string{"fetpr": "Canvas/Mgr:Shop.fetchPrice", "shop.buy": "Canvas/Mgr:Shop.buy", "wares": "Canvas/Panel/Title", "shop": "Canvas/Mgr:Shop"} {
			Equal(t, query, Must(s.Search(ctx, query, 5))(t).Items[0].Sel, want)
		}
		plain := Must(s.Screenshot(ctx, "Canvas/Dead"))(t)
		Must(s.Outline(ctx, "Canvas/Dead"))(t)
		for bytes.Equal(Must(s.Screenshot(ctx, "Canvas/Dead"))(t), plain) {
		}
		Must(s.Outline(ctx, ""))(t)

		at, picked := Must(s.Reachable(ctx, "Canvas/Buy"))(t).AtInFrame, make(chan string)
		Eval(t, s, `{ const add = addEventListener; window.armed = new Promise((done) => { window.addEventListener = (...a) => { add(...a); if (a[2]?.signal) done() } }) } 0`)
		go func() {
			node, err := s.PickNode(ctx)
			picked <- fmt.Sprint(node.Ref, " ", err)
		}()
		Eval(t, s, "armed")
		Equal(t, "clicking", s.Tab.Stroke(ctx, false, *at), nil)
		Equal(t, "the pick, and no purchase", []string{<-picked, Get(t, s, "Canvas/Mgr:Shop.gold")}, []string{"Canvas/Buy <nil>", "100"})
	})
}
