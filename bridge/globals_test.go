package bridge_test

import (
	"encoding/json"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/dom"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// The stand-in engine needs Object, Array and Reflect, and the test's own game Promise.
const pagesOwn = `'Map Set WeakMap WeakSet WeakRef JSON Symbol Date RegExp Node Text Element HTMLElement HTMLInputElement Event EventTarget UIEvent'.split(' ')`

var oddPages = map[string]string{
	"toJSON":      `Array.prototype.toJSON = function () { return '[' + this + ']' }; Object.prototype.toJSON = () => 'an object'`,
	"additions":   `Object.prototype.each = Object.prototype.extend = Array.prototype.last = function () {}`,
	"statics":     `Array.from = (item) => [item]; Object.entries = Object.fromEntries = JSON.stringify = () => { throw new Error('ours') }`,
	"overwritten": `for (const name of ` + pagesOwn + `) window[name] = class { tiles = [] }`,
	"shadowed":    `(0, document.head.appendChild(document.createElement('script'))).text = 'let MessageChannel, queueMicrotask, AbortSignal, Response, ' + ` + pagesOwn,
	"promise":     `{ const Native = Promise; window.Promise = function (run) { const own = new Native(run); this.then = (a, b) => own.then(a, b) } }`,
}

func TestAPageWithItsOwnGlobalsGivesTheSameAnswers(t *testing.T) {
	answers := func(t *testing.T, change string) map[string]string {
		tab := SharedChrome(t).Open(t, StandIn.Serve(t, Script(Load(t, "shop.js").Text)).URL+"/")
		tab.Await(t, "window.kit?.cc.find('Ready')")
		tab.Await(t, "document.body.insertAdjacentHTML('beforeend', '<label>Name <input></label>'), cc.director.getScene().getChildByName('Canvas').getChildByName('Clock').active = false, true")
		Equal(t, "changing the page", tab.Call(Context(t), "Runtime.evaluate", map[string]string{"expression": change}, nil), nil)
		ctx, s, all := Context(t), tab.Connect(t), map[string]string{}
		note := func(name string, value any) { all[name] = string(Must(json.Marshal(value))(t)) }
		note("get", Must(s.Get(ctx, "Canvas/Mgr:Shop.odd"))(t))
		note("interactive", Must(s.Interactive(ctx))(t))
		note("press", Must(s.Press(ctx, "Canvas/Buy", plainPress))(t))
		note("call", Must(s.Call(ctx, "Canvas/Mgr:Shop.fetchPrice", "axe"))(t).Value)
		note("eval", Eval(t, s, "new Promise((done) => done([1, {a: [document.body]}]))"))
		note("a miss", fault.From(Err(s.Get(ctx, "Canvas/Mgr:Shop.glod"))))
		Must(s.Patch(ctx, "Canvas/Mgr:Shop.buy", bridge.Hooks{Before: "(args) => { args[0] = 1 }"}))(t)
		note("a patch", Must(s.Call(ctx, "Canvas/Mgr:Shop.buy", 50))(t).Value)
		var names []string
		for _, item := range Must(s.Page.Observe(ctx, dom.ObserveOptions{}))(t).Items {
			names = append(names, item.Role+" "+item.Name)
		}
		note("the DOM", names)
		broke := Must(s.Break(ctx, debugger.Spec{Kind: debugger.KindChange, Target: "Canvas/Mgr:Shop.gold"}, "Canvas/Buy"))(t)
		note("a stop", []any{broke.Paused.Change, broke.Paused.Frames[0].Locals})
		return all
	}
	want := answers(t, "")
	for name, change := range oddPages {
		t.Run(name, func(t *testing.T) { Equal(t, "the answers", answers(t, change), want) })
	}
}

func TestOnlyTheGamesErrorsAreThrew(t *testing.T) {
	ctx, s := Context(t), StandIn.Play(t, Script(Load(t, "shop.js").Text))
	Eval(t, s, `Object.defineProperty(`+theShop+`, 'price', {get() { throw new RangeError('no price') }}), 0`)
	Refused(t, Err(s.Get(ctx, "Canvas/Mgr:Shop.price")), fault.Threw, "RangeError: no price")
	Refused(t, Err(s.Call(ctx, "Canvas/Mgr:Shop.explode")), fault.Threw, "boom")
	Eval(t, s, `Array.prototype.flatMap = null`)
	Refused(t, Err(s.Press(ctx, "Canvas/Buy", copse.PressOptions{})), fault.Failed, "copse-debug's own code")
}
