package bridge_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func patchEar(t *testing.T, s *copse.Session) {
	for _, method := range []string{"hear", "arrow"} {
		Must(s.Patch(Context(t), "Canvas/A:Ear."+method, bridge.Hooks{Before: "() => { game.heard.push('patched') }"}))(t)
	}
}

// heardBy splits what the listeners heard from how often a patch ran.
func heardBy(t *testing.T, s *copse.Session, code string) (heard string, patched int) {
	var all []string
	Equal(t, "what was heard", json.Unmarshal([]byte(Eval(t, s, code)), &all), nil)
	text := strings.Join(all, ",") + ","
	return strings.Trim(strings.ReplaceAll(text, "patched,", ""), ","), strings.Count(text, "patched")
}

func TestAPatchReachesStoredReferencesAndKeepsOffWorking(t *testing.T) {
	OnCocos(t, func(t *testing.T, host Host) {
		ctx, s := Context(t), host.Play(t, Script(Load(t, "listeners.js").Text))
		unpatched, _ := heardBy(t, s, "game.on(), game.emit()")
		const holders = 6
		Equal(t, "listeners", strings.Count(unpatched, ",")+1, 2*holders)

		random := rand.New(rand.NewPCG(1, 2))
		isOn, isPatched, history := true, false, ""
		for range 12 {
			switch togglesPatch := random.IntN(2) == 0; {
			case togglesPatch && isPatched:
				Must(s.ClearPatches(ctx, ""))(t)
				isPatched = false
			case togglesPatch:
				patchEar(t, s)
				isPatched = true
			default:
				Eval(t, s, map[bool]string{true: "game.off()", false: "game.on()"}[isOn])
				isOn = !isOn
			}
			history += fmt.Sprintf(" [on %v, patched %v]", isOn, isPatched)
			heard, patched := heardBy(t, s, "game.emit()")
			Equal(t, "heard after"+history, heard, map[bool]string{true: unpatched}[isOn])
			Equal(t, "hooks after"+history, patched, map[bool]int{true: holders}[isOn && isPatched])
		}

		Must(s.ClearPatches(ctx, ""))(t)
		Eval(t, s, "game.off(), game.subscribe(), game.schedule()")
		patchEar(t, s)
		Equal(t, "a timer", Eval(t, s, "game.frames()"), `["patched","A timer"]`)
		Equal(t, "a closure that unsubscribes", Eval(t, s, "game.heard.length = 0, game.unsubscribe(), game.emit()"), `[]`)
		Eval(t, s, "game.on()")
		s.Game.Leave(ctx) // which has to do without reading scopes
		Equal(t, "after leaving", Eval(t, s, "game.heard.length = 0, game.off(), game.unschedule(), [game.emit(), await game.frames()]"), `[[],[]]`)
	})
}

func TestAPatchReachesPixisListeners(t *testing.T) {
	ctx, s := playPixiShop(t)
	Must(s.Patch(ctx, "Shop:Node.emit", bridge.Hooks{Before: "(args, self) => { window.shop = self }"}))(t)
	Must(s.Call(ctx, "Shop:Node.emit", "hello"))(t)
	Must(s.ClearPatches(ctx, ""))(t)
	Eval(t, s, "shop.on('sale', shop.buy, shop), 0")
	Must(s.Patch(ctx, "Shop:Node.buy", bridge.Hooks{Replace: "() => { window.sales = (window.sales ?? 0) + 1 }"}))(t)
	Equal(t, "sales and listeners", Eval(t, s, "shop.emit('sale'), shop.off('sale', shop.buy, shop), [sales, shop.listenerCount('sale')]"), "[1,0]")
}

func TestAWatchedObjectThatIsLockedBehavesAsAnyOther(t *testing.T) {
	OnCocos(t, func(t *testing.T, host Host) {
		ctx, s := Context(t), host.Play(t, Script(Load(t, "shop.js").Text))
		const describe = `((o) => [Object.getOwnPropertyDescriptor(o, 'price'), Reflect.set(o, 'price', 5), o.price])`
		for _, lock := range []string{"Object.freeze", "Object.seal", "Object.preventExtensions", "((o) => Object.defineProperty(o, 'price', {writable: false, configurable: false}))"} {
			Eval(t, s, theShop+".items[0] = {price: 30}")
			id := Must(s.Break(ctx, debugger.Spec{Kind: debugger.KindChange, Target: "Canvas/Mgr:Shop.items[0].price"}, ""))(t).Breakpoint.ID
			Eval(t, s, lock+"("+theShop+".items[0]), 0")
			Must(s.Debugger.Clear(ctx, id))(t)
			Equal(t, lock, Eval(t, s, describe+"("+theShop+".items[0])"), Eval(t, s, describe+"("+lock+"({price: 30}))"))
		}
		Equal(t, "Object.freeze is the browser's again", Eval(t, s, "/native code/.test(Object.freeze)"), "true")

		Eval(t, s, "window.rules = {roll: () => 1}, window.roll = rules.roll, 0")
		Must(s.Patch(ctx, "rules.roll", bridge.Hooks{Replace: "() => 6"}))(t)
		Eval(t, s, "Object.seal(rules), 0")
		Must(s.ClearPatches(ctx, ""))(t)
		Equal(t, "a patch on a sealed object", Eval(t, s, "[rules.roll === roll, roll()]"), "[true,1]")
	})
}
