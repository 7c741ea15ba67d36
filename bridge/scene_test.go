package bridge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/selector"
)

func TestMain(m *testing.M) { Main(m) }

func onShop(t *testing.T, test func(*testing.T, context.Context, *copse.Session)) {
	OnCocos(t, func(t *testing.T, host Host) { test(t, Context(t), host.Play(t, Script(Load(t, "shop.js").Text))) })
}

func byRef(nodes []bridge.Node, ref string) *bridge.Node {
	if at := slices.IndexFunc(nodes, func(n bridge.Node) bool { return n.Ref == ref }); at >= 0 {
		return &nodes[at]
	}
	return nil
}

func TestReading(t *testing.T) {
	onShop(t, func(t *testing.T, ctx context.Context, s *copse.Session) {
		nodes := Must(s.Snapshot(ctx, bridge.SnapshotOptions{}))(t).Items
		SameJSON(t, "an editor-wired button", byRef(nodes, "Canvas/Buy"),
			`{"ref":"Canvas/Buy","button":true,"click":[{"target":"Canvas/Mgr","component":"Shop","handler":"onBuy","data":"sword"}]}`)
		SameJSON(t, "a button wired in code", byRef(nodes, "Canvas/Coded"), `{"ref":"Canvas/Coded","button":true,"codeHandlers":[{"type":"click"}]}`)
		SameJSON(t, "a blocker", byRef(nodes, "Canvas/Banner"), `{"ref":"Canvas/Banner"}`)
		SameJSON(t, "a namesake", byRef(nodes, "Canvas/List/Item[1]"), `{"ref":"Canvas/List/Item[1]","label":"b"}`)
		SameJSON(t, "an inactive node", byRef(nodes, "Canvas/Panel"), `null`)
		nodes = Must(s.Snapshot(ctx, bridge.SnapshotOptions{Relevant: true, IncludeInactive: true, Components: true}))(t).Items
		SameJSON(t, "below an inactive node", byRef(nodes, "Canvas/Panel/Title").Active, `false`)
		Equal(t, "its components", slices.Contains(byRef(nodes, "Canvas/Clock").Components, "ui.Clock[1]"), true)
		SameJSON(t, "an irrelevant node", byRef(nodes, "Canvas/Mgr"), `null`)

		for sel, want := range map[string]string{
			"Canvas/Gold:Label.string":          `{"ref":"Canvas/Gold:Label.string","value":"100"}`,
			"Canvas/Gold:cc.Label.string":       `{"ref":"Canvas/Gold:Label.string","value":"100"}`,
			"Canvas/List/Item:Label.string":     `{"ref":"Canvas/List/Item[0]:Label.string","value":"a"}`,
			"**/Title:Label.string":             `{"ref":"Canvas/Panel/Title:Label.string","value":"Wares"}`,
			"text=Buy now:Node.name":            `{"ref":"Canvas/Buy/Caption:Node.name","value":"Caption"}`,
			"Canvas/Clock:ui.Clock[1].enabled":  `{"ref":"Canvas/Clock:ui.Clock[1].enabled","value":true}`,
			"Canvas/Mgr:Shop.items[0].price":    `{"ref":"Canvas/Mgr:Shop.items[0].price","value":30}`,
			"Canvas/Toggle:Button.interactable": `{"ref":"Canvas/Toggle:Toggle.interactable","value":true}`,
			"Canvas/Mgr:Shop.node":              `{"ref":"Canvas/Mgr:Shop.node","value":{"$type":"node","ref":"Canvas/Mgr"}}`,
			"Canvas/Gold:Node.position":         `{"ref":"Canvas/Gold:Node.position","value":{"x":0,"y":280,"z":0}}`,
			"Canvas/Mgr:Shop.odd": `{"ref":"Canvas/Mgr:Shop.odd","value":{"nothing":{"$type":"undefined"},"nan":{"$type":"number","text":"NaN"},
				"big":{"$type":"bigint","text":"10n"},"map":{"$type":"Map","size":1,"entries":[["a",1]]},"fn":{"$type":"function","text":"ƒ named()"},"self":{"$type":"cycle"}}}`,
		} {
			SameJSON(t, sel, Must(s.Get(ctx, sel))(t), want)
		}
		Equal(t, "a huge value is cut", Must(s.Eval(ctx, "Array(1e6).fill(0)"))(t).Truncated, true)

		var members []string
		for _, member := range Must(s.Members(ctx, "Canvas/Mgr:Shop", false))(t).Items[:5] {
			members = append(members, member.Kind+" "+member.Sel)
		}
		Equal(t, "members", members, []string{"field Canvas/Mgr:Shop.gold", "field Canvas/Mgr:Shop.items", "field Canvas/Mgr:Shop.odd",
			"method Canvas/Mgr:Shop.buy", "method Canvas/Mgr:Shop.onBuy"})
		SameJSON(t, "node", Must(s.Node(ctx, "Canvas/Buy"))(t),
			`{"ref":"Canvas/Buy","active":true,"activeInHierarchy":true,"opacity":255,"scale":{"x":1,"y":1},"worldScale":{"x":1,"y":1},"worldPos":{"x":80,"y":470},"size":{"width":100,"height":40}}`)
		scan := Must(s.Scan(ctx))(t)
		Equal(t, "scan", fmt.Sprint(scan.Scene, " ", *scan.Buttons[0].Label, " ", scan.Buttons[0].Reachable), "Shop Buy now true")
		SameJSON(t, "find", Must(s.FindNodes(ctx, bridge.Query{Text: "WARE"}))(t), `{"items":[{"ref":"Canvas/Panel/Title","active":false,"label":"Wares"}]}`)
	})
}

func TestMissesNameTheirCause(t *testing.T) {
	onShop(t, func(t *testing.T, ctx context.Context, s *copse.Session) {
		Refused(t, Err(s.Get(ctx, "Canvas/Mrg:Shop.gold")), fault.NotFound, `"Mrg" in Canvas`, "Canvas/Mgr")
		Refused(t, Err(s.Get(ctx, "Title:Label.string")), fault.NotFound, "Canvas/Panel/Title")
		Refused(t, Err(s.Node(ctx, "Canvas/List/Item[3]")), fault.NotFound, `"Item"[3]`)
		Refused(t, Err(s.Node(ctx, "**/Item")), fault.Ambiguous, "Canvas/List/Item[2]")
		Refused(t, Err(s.Node(ctx, "text=Buy nov")), fault.NotFound, "text=Buy now")
		Refused(t, Err(s.Get(ctx, "Canvas/Mgr:Shp.gold")), fault.NoComponent, "Canvas/Mgr:Shop")
		Refused(t, Err(s.Get(ctx, "Canvas/Mgr:Shop.glod")), fault.NoMember, "Canvas/Mgr:Shop.gold")
		Refused(t, Err(s.Get(ctx, "Canvas/Mgr:Shop.odd.nothing.x")), fault.NoMember, "is undefined")
		Refused(t, Err(s.Call(ctx, "Canvas/Mgr:Shop.by")), "no-method", "Canvas/Mgr:Shop.buy")
		Refused(t, Err(s.Call(ctx, "Canvas/Mgr:Shop.gold")), "not-a-function", "number")
		Refused(t, Err(s.Call(ctx, "Shop.buy", 1)), fault.BadSelector, "needs an instance")
		Refused(t, Err(s.Set(ctx, "Canvas/Mgr:Shop.glod", 1)), fault.NoMember)
		Refused(t, Err(s.Set(ctx, "Canvas/Mgr:Node.activeInHierarchy", false)), fault.Unsupported, "read-only")
		Refused(t, Err(s.Eval(ctx, "1 +")), fault.BadExpression)
		Refused(t, Err(s.Eval(ctx, "nowhere.x")), fault.Threw, "nowhere is not defined")
		Equal(t, "the game is as it was", Get(t, s, "Canvas/Mgr:Shop.gold"), "100")
	})
}

func TestEveryRefResolvesToItsNode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"/", ":", "[", "]", `\`, ".", "**", "#", "1", "text=", "-", " ", "u{41}", "\n", "\x1b", "\u0085", "开", "😀", "a", "'", `"`, "${x}"}
	names := []string{"", "", "**", "#3", "__proto__", "constructor"}
	for range 150 {
		var name strings.Builder
		for range 1 + random.IntN(3) {
			name.WriteString(pieces[random.IntN(len(pieces))])
		}
		names = append(names, name.String())
	}
	game := fmt.Sprintf(`kit.scene('Names', (canvas) => { const all = [kit.node(canvas, 'Root')];
		[...%s, '\ud83d', '\ud83e'].forEach((name, i) => { const n = kit.node(all[i %% 3 ? 0 : i >> 1], 'x', {label: String(i)}); n._name = name; if (n.name !== name) n.name = name; all.push(n) }) })`,
		Must(json.Marshal(names))(t))
	OnCocos(t, func(t *testing.T, host Host) {
		s := host.Play(t, Script(game))
		nodes := Must(s.Snapshot(Context(t), bridge.SnapshotOptions{Relevant: true}))(t).Items
		Equal(t, "nodes", len(nodes), len(names)+2)
		for _, node := range nodes {
			Equal(t, "the page formats as Go does", node.Ref, Must(selector.Parse(node.Ref))(t).String())
			Equal(t, node.Ref, Get(t, s, node.Ref+":Label.string"), `"`+*node.Label+`"`)
		}
	})
}

func TestOnlyTheFirstSelectorIsWaitedFor(t *testing.T) {
	s := StandIn.Play(t, Script(`kit.scene('Loading', () => {}); window.proceed = () => kit.scene('Menu', (canvas) => kit.node(canvas, 'Play'))`))
	ctx := Context(t)
	Must(s.Reload(ctx))(t)
	waiting := make(chan string, 100)
	s.On(func(event copse.Event) { waiting <- event.Text })
	found := make(chan error)
	go func() { found <- Err(s.Node(ctx, "Canvas/Play")) }()
	for !strings.Contains(<-waiting, `no node "Play"`) {
	}
	Eval(t, s, "proceed()")
	Equal(t, "the first selector", <-found, nil)
	Refused(t, Err(s.Node(context.Background(), "Canvas/Quit")), fault.NotFound)
}

func TestAGameThatNeverGetsAScene(t *testing.T) {
	site := StandIn.Serve(t, Files{"index.html": `<canvas id="GameCanvas"></canvas><script src="cocos-js/cc.js"></script>`})
	s := SharedChrome(t).Open(t, site.URL+"/").Connect(t)
	ctx, cancel := context.WithTimeout(Context(t), time.Second)
	defer cancel()
	Refused(t, Err(s.Scan(ctx)), fault.NoScene, "doctor")
}
