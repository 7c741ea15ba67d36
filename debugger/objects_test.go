package debugger_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const cocosBlocks = `
const { cc } = kit, game = playBlocks({
	define: (init) => kit.register('Block', class extends kit.Component { constructor() { super(); init(this) } update() {} }),
	make: (name) => Object.assign(new cc.Node(name), { name }).addComponent(game.Block),
	copy: (block) => cc.instantiate(block.node).getComponent(game.Block),
	move: (block, parent) => void (block.node.parent = parent),
	parentOf: (block) => block.node.parent,
	rename: (block, name) => void (block.node.name = name),
	destroy: (block) => { block.node.parent = null; block.node.destroy() },
	button(name, handlers) {
		const node = kit.button(game.shelf, name, {});
		for (const [when, handler] of handlers) node.on({ down: kit.START, up: kit.END, click: 'click' }[when], handler);
	},
});
kit.scene('Blocks', (canvas) => game.start(kit.node(canvas, 'Field'), kit.node(canvas, 'Shelf')));`

const pixiBlocks = `
import { Application, Container, Rectangle } from 'pixi.js';
const game = playBlocks({
	define: (init) => class Block extends Container { constructor() { super(); init(this) } },
	make: (label) => Object.assign(new game.Block(), { label }),
	copy: (block) => game.make(block.label),
	move: (block, parent) => void (parent ? parent.addChild(block) : block.removeFromParent()),
	parentOf: (block) => block.parent,
	rename: (block, label) => void (block.label = label),
	destroy: (block) => { block.removeFromParent(); block.destroy() },
	button(label, handlers) {
		const node = game.shelf.addChild(new Container({ label, eventMode: 'static', hitArea: new Rectangle(0, 0, 50, 50) }));
		for (const [when, handler] of handlers) node.on({ down: 'pointerdown', up: 'pointerup', click: 'pointertap' }[when], handler);
	},
});
const app = new Application();
app.init({ width: 100, height: 100 }).then(() => {
	document.body.append(app.canvas);
	const canvas = app.stage.addChild(new Container({ label: 'Canvas' }));
	game.start(...['Field', 'Shelf'].map((label) => canvas.addChild(new Container({ label }))));
	app.render();
	window.ready = true;
});`

// onBlocks runs the tests, in order, on one page of testdata/objects.js for each engine.
func onBlocks(t *testing.T, tests ...func(*testing.T, *game, Tab)) {
	fixture := Load(t, "objects.js")
	runAll := func(t *testing.T, g *game, tab Tab) {
		for _, test := range tests {
			test(t, g, tab)
			g.reset()
			g.run(`[...game.blocks, ...game.pool.splice(0)].filter((b) => !b.destroyed && b.node !== null).forEach(game.destroy), game.start(game.field, game.shelf)`)
		}
	}
	OnCocos(t, func(t *testing.T, host Host) {
		tab := SharedChrome(t).Open(t, host.Serve(t, Script(fixture.Text+"{"+cocosBlocks+"}")).URL+"/")
		runAll(t, &game{Ready(t, tab.Connect(t)), fixture, t, Context(t)}, tab)
	})
	t.Run("pixi", func(t *testing.T) {
		tab := OpenPixi(t, Serve(t, nil, Fixture{Path: "src/objects.ts", Text: fixture.Text + pixiBlocks}.PixiDevFiles(t)).URL+"/")
		runAll(t, &game{tab.Connect(t), fixture, t, Context(t)}, tab)
	})
}

func (g *game) refNow(b debugger.Breakpoint) string {
	for _, each := range g.Debugger.ListNow(g.ctx) {
		if each.ID == b.ID && each.Bound {
			return each.Ref
		}
	}
	return "not bound"
}

// stops runs code that must stop once, and returns the pause.
func (g *game) stops(code string) *debugger.Pause {
	g.t.Helper()
	pause := g.run(code)
	if pause == nil {
		g.t.Fatalf("%s did not stop the game", code)
	}
	g.resume()
	g.running(g.run("0"), code+" was to stop once")
	return pause
}

func (g *game) changes(code, want string) {
	g.t.Helper()
	SameJSON(g.t, code, g.stops(code).Change, want)
}

func TestABreakpointStaysWithItsObject(t *testing.T) {
	t.Parallel()
	onBlocks(t, seesWhatTheGameRecords(7), followsMoves, coversAVacatedPath, watchesEveryLink, leavesCollectionsAsTheyWere, keepsNothingAlive, stopsInAButtonsOwnHandler)
}

func followsMoves(t *testing.T, g *game, _ Tab) {
	parent := g.set(change, "Canvas/Field/block[7]:Node.parent")
	g.running(g.run(`game.move(game.blocks[0], null)`), "a sibling left")
	Equal(t, "renumbered", g.refNow(parent), "Canvas/Field/block[6]:Node.parent")
	Equal(t, "late", g.stops(`game.move(game.blocks[7], null)`).Change.Late, false)
	g.stops(`game.rename(game.blocks[7], 'hero'), game.move(game.blocks[7], game.shelf)`)
	Equal(t, "renamed and moved", g.refNow(parent), "Canvas/Shelf/hero:Node.parent")
	g.reset()

	g.set(call, "Canvas/Field/block[2]:Node.destroy")
	g.running(g.run(`game.destroy(game.blocks[1])`), "that is a sibling")
	g.stops(`game.destroy(game.blocks[3])`)
	g.reset()

	g.set(call, "Canvas/Shelf/hero:Block.hit")
	g.stops(`game.move(game.blocks[7], null), game.blocks[2].hit(1), game.blocks[7].hit(1)`)
	if Eval(t, g.Session, `'kit' in window`) == "true" {
		g.reset()
		g.set(call, "Canvas/Field/block[0]:Block.update", debugger.Options{If: "this.hp === 1"})
		g.run(`game.move(game.blocks[2], game.shelf), game.blocks.forEach((block) => block.hp = 1)`)
		Equal(t, "the wrapper", g.next().Frames[0].Node, "Canvas/Shelf/block")
	}
}

func coversAVacatedPath(t *testing.T, g *game, _ Tab) {
	third := g.set(change, "Canvas/Field/block[2]:Block.hp")
	g.running(g.run(`game.move(game.blocks[2], null), game.blocks[3].hp = 1`), "a sibling slid into the index")
	g.running(g.run(`game.blocks[3].hp = 2`), "it is still that sibling")
	g.changes(`game.blocks[2].hp = 3`, `{"from":0,"to":3}`)
	g.run(`game.destroy(game.blocks[2])`)
	g.runsFrames(3)
	g.changes(`game.blocks[3].hp = 4`, `{"from":2,"to":4}`)
	Equal(t, "resolved again", strings.HasPrefix(g.refNow(third), "Canvas/Field/block[2]:"), true)
	g.reset()

	g.run(`void game.blocks.push(game.old = game.spawn(game.shelf, 'popup'))`)
	g.set(change, "Canvas/Shelf/popup:Block.hp")
	g.set(call, "Canvas/Shelf/popup:Block.hit")
	g.changes(`game.move(game.old, null), game.blocks.push(game.fresh = game.spawn(game.shelf, 'popup')), game.fresh.hp = 5`, `{"from":0,"to":5}`)
	g.stops(`game.fresh.hit(1)`)
	g.changes(`game.old.hp = 6`, `{"from":0,"to":6}`)
	// In Cocos, a destroyed node keeps its place until the frame ends.
	g.changes(`(game.fresh.node ?? game.fresh).destroy(), game.blocks.push(game.fresh = game.spawn(game.shelf, 'popup')), game.fresh.hp = 7`, `{"from":0,"to":7}`)
}

func watchesEveryLink(t *testing.T, g *game, _ Tab) {
	g.run(`void (game.b = game.blocks[0])`)
	g.set(change, "Canvas/Field/block[0]:Block.state.hp")
	g.changes(`game.oldState = game.b.state, game.b.state = { hp: 1 }`, `{"from":0,"to":1}`)
	g.running(g.run(`game.oldState.hp = 9`), "that object has left the path")
	g.changes(`game.b.state = null`, `{"from":1,"to":{"$type":"undefined"}}`)
	g.changes(`game.b.state = { hp: 2 }`, `{"from":{"$type":"undefined"},"to":2}`)
	g.reset()

	g.run(`game.b.items = [{ count: 1 }, { count: 2 }], game.b.stock.set('axe', 1), 0`)
	g.set(change, "Canvas/Field/block[0]:Block.items[0].count")
	g.set(change, "Canvas/Field/block[0]:Block.stock.axe")
	g.changes(`game.b.items.shift()`, `{"from":1,"to":2}`)
	g.changes(`game.b.stock.set('bow', 1).set('axe', 3).size`, `{"from":1,"to":3}`)
	g.reset()

	g.set(change, "Canvas/Field/block[0]:Block.items.length")
	g.changes(`game.b.items.push(1)`, `{"from":1,"to":2}`)
	g.run(`void setTimeout(() => game.b.items.length = 0)`)
	SameJSON(t, "a new length", g.next().Change, `{"from":2,"to":0,"late":true}`)
	g.reset()

	g.set(change, "Block.hp")
	g.changes(`game.pool[0].hp = 1`, `{"from":0,"to":1}`)
	g.changes(`game.b.spare().hp = 2`, `{"from":0,"to":2}`)
	g.reset()

	g.set(change, "Block.shared.speed")
	g.changes(`game.shared.speed = 2`, `{"from":1,"to":2}`)
	g.reset()

	g.run(`game.b.undeclared = 0`)
	g.set(change, "Block.undeclared")
	g.changes(`game.blocks[1].undeclared = 1`, `{"from":{"$type":"undefined"},"to":1}`)
	g.reset()

	g.set(change, "Block.state")
	g.run(`game.destroy(game.b)`)
	g.runsFrames(3)
}

func leavesCollectionsAsTheyWere(t *testing.T, g *game, tab Tab) {
	const behaviour = `[game.b.items, game.b.stock, game.b.tags].map((it, i) => { const keys = []; for (const key in it) keys.push(key);
		return [it === game.held[i], Array.isArray(it), it instanceof Array, it.constructor.name, JSON.stringify(it), [...structuredClone(it)], keys, Object.keys(it), [].concat(it).length, it.map?.((n) => n)] })`
	const descriptors = `[...game.held, game.b, game.Block.prototype].map((it) => [Object.getPrototypeOf(it) === it.constructor.prototype,
		Object.entries(Object.getOwnPropertyDescriptors(it)).map(([key, at]) => key + Object.keys(at)).join()])`
	g.run(`game.b = game.blocks[0], game.b.items = [3, 1, 2], game.held = [game.b.items, game.b.stock.set(1, 2), game.b.tags.add(1)], 0`)
	behaved, described := Eval(t, g.Session, behaviour), Eval(t, g.Session, descriptors)
	second := &game{tab.Connect(t), g.Fixture, t, g.ctx}
	for _, field := range []string{"items", "stock", "tags"} {
		g.set(change, "Block."+field, debugger.Options{Log: "changed"})
		second.set(change, "Canvas/Field/block[0]:Block."+field, debugger.Options{Log: "changed"})
	}
	g.run(`game.b.items.push(game.b.items.pop())`)
	Equal(t, "while watched", Eval(t, g.Session, behaviour), behaved)
	g.reset()
	second.reset()
	second.Close()
	Equal(t, "afterwards", Eval(t, g.Session, descriptors), described)

	g.set(change, "Canvas/Field/block[0]:Block.items")
	g.running(g.run(`void Object.freeze(game.b.items)`), "nothing changed")
	g.reset()
	Equal(t, "after a freeze", Eval(t, g.Session, descriptors), described)
}

func keepsNothingAlive(t *testing.T, g *game, tab Tab) {
	for _, member := range []string{"Block.hp", "Canvas/Field/block[0]:Block.items", "Canvas/Field/block[1]:Block.state.hp"} {
		g.set(change, member)
	}
	for _, member := range []string{"Block.onHit", "Canvas/Field/block[0]:Block.hit", "Canvas/Field/block[1]:Block.onHit"} {
		g.set(call, member)
	}
	// Some are destroyed, and some only let go of.
	g.run(`game.weak = game.blocks.map((block) => new WeakRef(block)), game.b = game.old = game.fresh = null,
		game.blocks.splice(0).forEach((block, i) => i % 2 ? game.move(block, null) : game.destroy(block))`)
	g.runsFrames(3)
	g.run("0")
	left := func() string {
		Equal(t, "collecting", tab.Call(g.ctx, "HeapProfiler.collectGarbage", nil, nil), nil)
		return Eval(t, g.Session, `game.weak.flatMap((ref, i) => ref.deref() ? [i] : [])`)
	}
	whileSet := left()
	g.reset()
	Equal(t, "the blocks that are left, as against those that the engine holds", whileSet, left())
	Equal(t, "most of "+whileSet+" are gone", strings.Count(whileSet, ",") < 2, true)
}

func stopsInAButtonsOwnHandler(t *testing.T, g *game, _ Tab) {
	g.run(`{ function shrink() { game.size = 0.9 } function grow() { game.size = 1 } function buy() { game.bought = 1 }
		function quit() { game.quit = 1 } function tutor() { game.taught = 1 } function hold() { game.isHeld = 1 }
		const button = (name, ...own) => game.button(name, [['down', shrink], ['up', grow], ['click', function sound() { game.heard = name }], ...own]);
		button('Quit', ['click', quit]); game.button('Backdrop', [['down', () => {}]]); game.addButtons = () => { button('Hold', ['down', hold]); button('Mute'); button('First', ['click', buy], ['click', tutor]);
		for (const name of ['Row1', 'Row2', 'Row3']) button(name, ['click', buy]) } } 0`)
	g.set(debugger.KindPress, "Canvas/Shelf/Quit")
	Equal(t, "with no other button to go by", g.press("Canvas/Shelf/Quit").Frames[0].Fn, "quit")
	g.reset()
	g.run(`game.addButtons()`)
	for _, each := range []struct {
		button string
		all    bool
		want   string
	}{{"Quit", false, "quit"}, {"Hold", false, "hold"}, {"Row1", false, "buy"}, {"First", false, "buy"}, {"Mute", false, "sound"}, {"Quit", true, "shrink"}} {
		ref := "Canvas/Shelf/" + each.button
		Must(g.Debugger.Set(g.ctx, debugger.Spec{Kind: debugger.KindPress, Target: ref, AllHandlers: each.all}))(t)
		stop := g.press(ref).Frames[0].Fn
		Equal(t, "the first stop of "+ref, stop[strings.LastIndexByte(stop, '.')+1:], each.want)
		g.reset()
	}
}

// seesWhatTheGameRecords has the game edit its scene and write to its blocks at random.
func seesWhatTheGameRecords(seed int) func(*testing.T, *game, Tab) {
	return func(t *testing.T, g *game, _ Tab) {
		g.run(fmt.Sprintf(`game.choose(game.blocks[1], %d)`, seed))
		for _, field := range []string{"hp", "state.hp", "items", "stock", "tags"} {
			for name, owner := range map[string]string{"one": "Canvas/Field/block[1]:Block.", "all": "Block."} {
				g.set(change, owner+field, debugger.Options{Log: fmt.Sprintf("{window.game.note('%s.%s', from, to)}", name, field)})
			}
		}
		g.set(call, "Canvas/Field/block[1]:Block.hit", debugger.Options{Log: "{window.game.note('hit', 0, n)}"})
		for turn := range 60 {
			var record [2][]string
			Equal(t, "reading", jsonx.Unmarshal([]byte(Eval(t, g.Session, `game.turn(), [game.did.splice(0).sort(), game.seen.splice(0).sort()]`)), &record), nil)
			Equal(t, fmt.Sprintf("seed %d, turn %d", seed, turn), record[1], record[0])
		}
	}
}
