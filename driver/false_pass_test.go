package driver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/driver"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

func failsWith(t *testing.T, report script.Report, text string) {
	t.Helper()
	if report.Pass || !strings.Contains(report.Failure(), text) {
		t.Errorf("the script should fail with %q: pass is %t, %s", text, report.Pass, report.Failure())
	}
}

func TestBugsPlantedInTheDemoFailAScript(t *testing.T) {
	session := Demo(t).Connect(t)
	Must(session.Patch(Context(t), "Canvas/Mgr:Shop.refresh", bridge.Hooks{Before: "() => window.bug?.()"}))(t)
	const (
		press    = `{"op":"press","ref":"Canvas/BuyBtn"}`
		excusing = `{"op":"press","ref":"Canvas/BuyBtn","ignoreErrors":["noise"],"timeout":"100s"}` // the race detector reads a flood slowly
		call     = `{"op":"call","sel":"Canvas/Mgr:Shop.buy","args":[1]}`
		stop     = `{"op":"break_in","sel":"Shop.buy"},`
		resume   = `,{"op":"debug_step","kind":"resume"}`
		throw    = `throw Error('planted')`
		watch    = `{"op":"watch","exprs":["1"],"duration":"50ms","until":`
	)
	for _, c := range []struct{ name, bug, steps, want string }{
		{"before a flood", `console.error('planted'); for (let i = 0; i < 5001; i++) console.log(i)`, press, "planted"},
		{"before a flood of one excused error", `console.error('planted'); for (let i = 0; i < 5001; i++) console.error('noise')`, excusing, "planted"},
		{"before a flood of excused errors", `console.error('planted'); for (let i = 0; i < 10001; i++) console.error('noise', i)`, excusing, "errors were dropped"},
		{"in a promise", `Promise.reject(Error('planted'))`, press, "planted"},
		{"in a timer", `setTimeout(() => { ` + throw + ` }, 30)`, press, "planted"},
		{"in an assertion", `console.assert(false, 'planted')`, press, "planted"},
		{"after a press resumes", throw, stop + press + resume, "planted"},
		{"after a call resumes", throw, stop + call + resume, "planted"},
		{"after the script's end resumes a press", throw, stop + press, "planted"},
		{"after the script's end resumes a call", throw, stop + call, "planted"},
		{"until throws", ``, watch + `"planted.x"}`, "planted is not defined"},
		{"until never holds", ``, watch + `"false"}`, "never held"},
	} {
		t.Run(c.name, func(t *testing.T) {
			Must(session.Set(Context(t), "Canvas/Mgr:Shop.gold", 100))(t)
			Eval(t, session, `window.bug = () => { `+c.bug+` }, 0`)
			failsWith(t, run(t, session, `[`+c.steps+`]`), c.want)
		})
	}
}

// crashing crashes the game's process once the step before the sleep has been checked.
type crashing struct {
	script.Driver
	session *copse.Session
	scanned bool
}

func (c *crashing) Invoke(ctx context.Context, op string, args json.RawMessage) json.RawMessage {
	result := c.Driver.Invoke(ctx, op, args)
	if c.scanned {
		game, _ := c.session.Game.Find(ctx)
		game.Session.Post("Page.crash", nil)
		<-game.Life().Done()
	}
	c.scanned = op == "scan"
	return result
}

func TestACrashInTheLastSleepFailsTheScript(t *testing.T) {
	for _, page := range []string{"", "lobby.html"} {
		site := Serve(t, demo.Files(), nil)
		site.Put(Files{"lobby.html": `<iframe width=900 height=600 src="` + site.OtherOrigin() + `/"></iframe>`})
		tab := SharedChrome(t).Open(t, site.URL+"/"+page)
		tab.AwaitLoad(t)
		session := tab.Connect(t)
		game := &crashing{Driver: driver.New(session), session: session}
		failsWith(t, Must(script.RunScript(Context(t), game, parse(t, `[{"op":"scan"},{"op":"sleep","ms":1}]`)))(t), "crashed")
	}
}

func TestAStepWaitsForItsTarget(t *testing.T) {
	_, files := shopWith(t, "")
	session := StandIn.Play(t, files)
	const hideForAWhile = `{"op":"eval","expr":"(() => { const n = kit.cc.find('Canvas/Coded'); n.name = 'Away'; n.active = false; setTimeout(() => n.name = 'Coded', 150); setTimeout(() => n.active = true, 300) })()"}`
	Equal(t, "failure", run(t, session, `[{"op":"scan"},`+hideForAWhile+`,{"op":"press","ref":"Canvas/Coded"},
{"op":"press","ref":"Canvas/Never","timeout":0,"expect":{"ok":false,"reason":"not-found"}}]`).Failure(), "")
	failsWith(t, run(t, session, `[{"op":"press","ref":"Canvas/Never","timeout":"300ms"}]`), "step 1")
}

func TestCopsesOptionsWorkOrAreRefused(t *testing.T) {
	for op, option := range map[string]string{"snapshot": "motion", "click_surface": "reachability", "visual_check": "baseline"} {
		Refused(t, driver.Check(op, fmt.Appendf(nil, `{%q:true}`, option)), fault.Usage, option)
	}
	Equal(t, "failure", run(t, Demo(t).Connect(t), `[{"op":"patch","sel":"Canvas/Mgr:Shop.refresh","before":"() => void fetch('/missing')"},
{"op":"press","ref":"Canvas/BuyBtn","opts":{"captureNetwork":true},"expect":{"network":[{"type":"fetch"}]}},
{"op":"reachable","ref":"Canvas/BuyBtn","opts":{"visual":true},"expect":{"visual":{"drawn":true}}}]`).Failure(), "")
}

func TestDoctorForgetsThePreviousPage(t *testing.T) {
	session := Demo(t).Connect(t)
	Eval(t, session, `fetch('/missing').then(() => console.error('missing')).then(() => new Promise((r) => setTimeout(r, 20, 0)))`)
	mentions := func() int {
		return strings.Count(strings.Join(Must(session.Doctor(Context(t)))(t).Findings, " "), "missing")
	}
	Equal(t, "on its page", mentions(), 2)
	Must(session.Reload(Context(t)))(t)
	Equal(t, "after a reload", mentions(), 0)
}

func TestAStorageStateIsLoadedOnceAndSaved(t *testing.T) {
	_, files := shopWith(t, "window.atBoot = localStorage.login;")
	site := StandIn.Serve(t, files)
	state := filepath.Join(t.TempDir(), "state.json")
	Equal(t, "written", os.WriteFile(state, fmt.Appendf(nil, `{"origins":[{"origin":%q,"localStorage":[{"name":"login","value":"ann"}]}],
"cookies":[{"name":"part","value":"1","domain":"127.0.0.1","path":"/","expires":-1,"secure":true,"sameSite":"None","partitionKey":"http://127.0.0.1"}]}`, site.URL), 0o600), nil)
	for _, login := range []string{"ann", "ann+"} {
		session := Must(copse.Connect(Context(t), copse.Options{URL: site.URL + "/", BrowserURL: SharedChrome(t).URL, Cookies: state}))(t)
		defer Ready(t, session).Close()
		Equal(t, "at boot", Eval(t, session, `(localStorage.login += '+', atBoot)`), `"`+login+`"`)
		Must(session.Reload(Context(t)))(t)
		Equal(t, "after a reload", Eval(t, session, `atBoot`), `"`+login+`+"`)
		Must(session.SaveCookies(Context(t), state, false))(t)
		Equal(t, "the partition is kept", strings.Contains(string(Must(os.ReadFile(state))(t)), `"partitionKey":"http://127.0.0.1"`), true)
	}
}
