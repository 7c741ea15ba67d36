//go:build unix

package main_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

const chance = "[Math.random(), performance.now()]"

func TestADumpedScriptHasTheSeedAndTheTimeThatWentBy(t *testing.T) {
	ctx, shell := Context(t), hold(t, "seeded", "--demo", "--seed", "7")
	Must(ops.Do[copse.Outcome](ctx, shell, "press", ops.Args{"ref": buyBtn}))(t)
	// How long this lets the game run is a matter of luck.
	Refused(t, Err(ops.Do[copse.Outcome](ctx, shell, "wait_for", ops.Args{"sel": "Canvas/Shop", "timeout": "100ms"})), fault.Timeout)
	succeeds(t, "advance", "--name", "seeded", "2s")
	succeeds(t, "eval", "--name", "seeded", chance)
	dumped := strings.ReplaceAll(string(shell.Invoke(ctx, "dump_script", nil)), `"observed"`, `"expect"`)

	report := prints[script.Report](t, start(t, "run", "--demo", saved(t, dumped)), 0)
	Equal(t, "the seed and the steps", []int{*report.Seed, len(report.Steps)}, []int{7, 4})
	report = prints[script.Report](t, start(t, "run", "--demo", "--seed", "8", saved(t, dumped)), 1)
	Equal(t, "the step that another seed fails", *report.FailedAt, 3)
}

func TestEachScriptOfASuiteHasItsOwnSeed(t *testing.T) {
	folder := t.TempDir()
	const steps = `"steps":[{"op":"sleep","ms":600000},{"op":"eval","expr":"` + chance + `","capture":true}]}`
	for name, seed := range map[string]string{"a": "1", "b": "2", "c": "1"} {
		Equal(t, "writing", os.WriteFile(filepath.Join(folder, name+".json"), []byte(`{"seed":`+seed+`,`+steps), 0o600), nil)
	}
	var values []string
	for _, report := range prints[script.Suite](t, start(t, "run", "--demo", "--viewport", "96x64", "--fps", "1", folder), 0).Items {
		var evaluated result
		Equal(t, "reading", json.Unmarshal(report.Steps[1].Result, &evaluated), nil)
		values = append(values, string(evaluated.Value))
	}
	Equal(t, "which are the same", []bool{values[0] == values[1], values[0] == values[2]}, []bool{false, true})
}

func TestASeededGameMovesForWhoeverWaitsOrWatches(t *testing.T) {
	site := StandIn.Serve(t, Script(`class Alarm extends kit.Component { update() { if (performance.now() > 20000) this.ring() } ring() {} }
kit.register('Alarm', Alarm); kit.scene('Night', (canvas) => kit.node(canvas, 'Clock', { parts: [Alarm] }))`))
	hit := succeeds(t, "break_in", "Canvas/Clock:Alarm.ring", "--url", site.URL+"/", "--seed", "1")
	Equal(t, "the frame of the hit", hit.Paused.Frame, 1200)

	ctx := Context(t)
	hold(t, "paced", "--demo", "--seed", "1")
	editor := join(t, "paced", share.Greeting{Role: ops.Role{Stays: true}})
	Must(ops.Do[copse.Stop](ctx, editor, ops.AttachDebugger, nil))(t)
	for Must(ops.Do[copse.Status](ctx, editor, "info", nil))(t).Frame < 10 {
		continue
	}
}

func TestASeedIsRefusedWhereItCannotHold(t *testing.T) {
	tab := Demo(t)
	fails(t, on(tab, "scan", "--seed", "1"), 2, fault.Usage, "tab of your own")
	fails(t, on(tab, "run", saved(t, `{"seed":1,"steps":[{"op":"scan"}]}`)), 2, fault.Usage, "tab of your own")
	fails(t, on(tab, "advance", "--to", "5"), 2, fault.Usage, "--seed")
	fails(t, []string{"scan", "--demo", "--seed", "1.5"}, 2, fault.Usage, "whole number")
	fails(t, []string{"advance", "--demo", "soon"}, 2, fault.Usage, "soon")
}

func TestCopsesHoldRuns(t *testing.T) {
	const steps = `[{"op":"hold","sel":"` + buy + `","opts":{"at":"before","holdMs":60000},"expect":{"armed":true,"at":"before"}},
{"op":"press","ref":"` + buyBtn + `"}, {"op":"holdStatus","expect":{"held":true,"armed":false}},
{"op":"release","expect":{"resumed":true,"wasHeld":true}}, {"op":"hold"}]`
	tab := Demo(t)
	session := tab.Connect(t)
	Equal(t, "the failure", Must(script.RunScript(Context(t), ops.HostOn(session).Driver(), Must(script.Parse("", []byte(steps)))(t)))(t).Failure(), "")
	Equal(t, "held after the script", Must(session.HoldStatus(Context(t)))(t).Held, false)
}

func TestADumpedScriptRepeatsAnAdvanceFromBeforeTheScene(t *testing.T) {
	page := strings.Replace(string(Must(fs.ReadFile(demo.Files(), "index.html"))(t)), "</body>", `<script>
		const { getScene } = Object.getPrototypeOf(cc.director);
		cc.director.getScene = () => performance.now() > 500 ? getScene.call(cc.director) : null</script></body>`, 1)
	address := Serve(t, demo.Files(), Files{"index.html": page}).URL + "/"
	for _, frames := range []int{7, 100} {
		ctx, host := Context(t), ops.HostOn(Seeded(t, address, 7))
		Equal(t, "a scene", Must(ops.Do[copse.Outcome](ctx, host, "advance", ops.Args{"by": frames}))(t).Changed, nil)
		Must(ops.Do[copse.Outcome](ctx, host, "eval", ops.Args{"expr": chance}))(t)
		dumped := Must(script.Parse("", []byte(strings.ReplaceAll(string(host.Invoke(ctx, "dump_script", nil)), `"observed"`, `"expect"`))))(t)
		Equal(t, "the failure", Must(script.RunScript(ctx, ops.HostOn(Seeded(t, address, 7)).Driver(), dumped))(t).Failure(), "")
	}
}
