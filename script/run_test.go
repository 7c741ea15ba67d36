package script_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

// canned answers an operation by its name and ref, and notes what it was asked.
type canned struct {
	results map[string]string
	asked   []string
}

func (c *canned) Check(op string, _ json.RawMessage) error {
	if op == "unknown" {
		return fault.New(fault.Usage, "no such operation")
	}
	return nil
}

func (c *canned) Invoke(_ context.Context, op string, args json.RawMessage) json.RawMessage {
	var on struct{ Ref string }
	_ = json.Unmarshal(args, &on)
	if op != "logs" {
		c.asked = append(c.asked, op+string(args))
	}
	if result, known := c.results[strings.TrimSpace(op+" "+on.Ref)]; known {
		return json.RawMessage(result)
	}
	return json.RawMessage(`{"ok":false,"reason":"not-found","message":"it is not there"}`)
}

func fakeGame() *canned {
	return &canned{results: map[string]string{
		"get":          `{"ok":true,"value":70}`,
		"snapshot":     `{"ok":true,"items":[{"ref":"A"},1,2,3,4,5,6,7,8,9,10,11,12]}`,
		"eval":         `{"ok":false,"reason":"threw","message":"ReferenceError"}`,
		"press Dead":   `{"ok":true,"drove":"nothing"}`,
		"press Noisy":  `{"ok":true,"drove":["click"],"errors":[{"level":"error","text":"Socket closed"}]}`,
		"press Throws": `{"ok":false,"reason":"threw","message":"it threw","errors":[{"level":"pageerror","text":"<b>]]>\u001b[2J&boom","stack":"Shop.buy (Shop.ts:3:1)"}]}`,
		"press Open":   `{"ok":true,"drove":["click"],"changed":{"appeared":[{"ref":"P"}],"activated":[{"ref":"P"},{"ref":"Q"},{"ref":"R"}]}}`,

		"reachable Open":  `{"ok":true,"reachable":false,"blockedBy":"Banner"}`,
		"reachable Dead":  `{"ok":true,"reachable":"unsure","blockedBy":null}`,
		"reachable Noisy": `{"ok":true,"reachable":true,"occludedBy":"Fog"}`,
		"visual_check P":  `{"ok":true,"drawn":false}`,
		"visual_check Q":  `{"ok":true,"drawn":true}`,
		"visual_check R":  `{"ok":true,"drawn":false}`,
	}}
}

func parse(t *testing.T, text string) script.Script {
	return Must(script.Parse("a.json", []byte(text)))(t)
}

func run(t *testing.T, text string) script.Report {
	return Must(script.RunScript(t.Context(), fakeGame(), parse(t, text)))(t)
}

func TestGates(t *testing.T) {
	const throws, noisy = `"op":"press","ref":"Throws"`, `"op":"press","ref":"Noisy"`
	for _, c := range []struct{ script, step, want string }{
		{``, `"op":"get","expect":{"value":70,"errors":[]}`, ""},
		{``, `"op":"get","expect":{"value":71}`, "value"},
		{``, `"op":"snapshot","expect":[{"ref":"A"}]`, ""},
		{``, `"op":"snapshot","expect":[]`, "items"},
		{``, `"op":"node"`, "ok"},
		{``, `"op":"node","expect":{"reason":"not-found"}`, "ok"},
		{``, `"op":"node","expect":{"ok":false}`, ""},
		{``, `"op":"eval","allowErrors":true`, "ok"},
		{``, `"op":"press","ref":"Dead","expect":{"ok":true},"allowErrors":true`, "drove"},
		{``, `"op":"press","ref":"Dead","expect":{"drove":"nothing"}`, ""},
		{``, throws, "errors"},
		{``, throws + `,"expect":{"ok":false}`, "errors"},
		{``, throws + `,"expect":{"ok":false,"reason":"threw"}`, ""},
		{``, throws + `,"expect":{"errors":[{"level":"pageerror"}]}`, ""},
		{``, throws + `,"allowErrors":true`, ""},
		{``, throws + `,"errorGate":"uncaught"`, "errors"},
		{``, noisy + `,"expect":{"ok":true}`, "errors"},
		{``, noisy + `,"ignoreErrors":"socket(?! open)"`, ""},
		{``, noisy + `,"ignoreErrors":["", "other"]`, "errors"},
		{`"errorGate":"uncaught",`, noisy, ""},
		{`"errorGate":"off",`, noisy + `,"errorGate":"all"`, "errors"},
		{`"allowErrors":true,`, noisy + `,"allowErrors":false`, "errors"},
		{`"errorGate":"off",`, noisy + `,"allowErrors":false`, "errors"},
		{`"ignoreErrors":["socket"],`, noisy, ""},
		{`"ignoreErrors":["socket"],`, noisy + `,"ignoreErrors":[]`, "errors"},
	} {
		report := run(t, `{`+c.script+`"steps":[{`+c.step+`}]}`)
		got := string(report.Steps[0].Gate)
		if mismatch := report.Steps[0].Mismatch; mismatch != nil {
			got += mismatch.Path
		}
		Equal(t, c.script+c.step, got, c.want)
		Equal(t, c.script+c.step+" passes", report.Pass, c.want == "")
	}
}

func TestAFailedStepEndsTheScript(t *testing.T) {
	const steps = `"steps":[{"op":"get"},{"op":"node"},{"op":"node"}]}`
	for text, count := range map[string]int{`{` + steps: 2, `{"continueOnFail":true,` + steps: 3} {
		report := run(t, text)
		Equal(t, text, []int{len(report.Steps), *report.FailedAt}, []int{count, 1})
	}
	Equal(t, "no steps", run(t, `{"steps":[]}`).Pass, false)
}

func TestNothingRunsBeforeARefusal(t *testing.T) {
	game := fakeGame()
	Refused(t, Err(script.RunScript(t.Context(), game, parse(t, `[{"op":"get"},{"op":"unknown"}]`))), fault.BadScript, "a.json:1:16")
	Equal(t, "asked", game.asked, nil)
}

func TestFieldsAndOptionsAreMerged(t *testing.T) {
	game := fakeGame()
	steps := parse(t, `[{"op":"waitFor","sel":"A","timeout":"2s","opts":{"gone":true},"note":"x","observed":1},{"op":"watch","opts":{"timeout":"1s"}}]`).Steps
	Must(script.Execute(t.Context(), game, steps, script.ExecuteOptions{}))(t)
	Equal(t, "asked", game.asked, []string{`wait_for{"gone":true,"sel":"A","timeout":"2s"}`, `watch{"duration":"1s"}`})
}

func TestCapture(t *testing.T) {
	var results []json.RawMessage
	for _, step := range run(t, `[{"op":"get"},{"op":"get","capture":false},{"op":"snapshot"},{"op":"snapshot","capture":true}]`).Steps {
		results = append(results, step.Result)
	}
	SameJSON(t, "results", results, `[{"ok":true,"value":70},null,null,{"ok":true,"truncated":true,"items":[{"ref":"A"},1,2,3,4,5,6,7,8,9,10,11]}]`)
}

func TestFacts(t *testing.T) {
	steps := parse(t, `[{"op":"press","ref":"Open"},{"op":"press","ref":"Dead"},{"op":"press","ref":"Noisy"},{"op":"eval"},
		{"op":"press","ref":"Dead","opts":{"force":true}}]`).Steps
	out := Must(script.Execute(t.Context(), fakeGame(), steps, script.ExecuteOptions{ReachableGate: true, VisualGate: true, VisualMax: 2}))(t)
	const want = `{"unreachable":[{"ref":"Open","blockedBy":"Banner"}],
		"errored":[{"ref":"Noisy","error":"Socket closed"},{"ref":"eval","error":"ReferenceError"}],
		"undriven":[{"ref":"Dead"},{"ref":"Dead"}],
		"uncertain":[{"ref":"Dead","why":"unsure"},{"ref":"Noisy","why":"occluded:Fog"}],
		"visual":[{"press":"Open","node":"P","reason":"blank"}]}`
	SameJSON(t, "facts", out.Facts, want)
	Equal(t, "the cap is told", strings.Contains(string(out.Steps[0].Result), `"visualCapped":1`), true)

	var saved []script.Executed
	if err := json.Unmarshal(Must(json.Marshal(out.Steps))(t), &saved); err != nil {
		t.Fatal(err)
	}
	SameJSON(t, "facts of saved steps", script.Facts(saved), want)
}

func TestJUnitKeepsGameTextAsText(t *testing.T) {
	suite := script.SuiteOf(run(t, `{"name":"a\"<\u0000","steps":[{"op":"get"},{"op":"press","ref":"Throws"}]}`), run(t, `{}`))
	var read struct {
		Tests    int      `xml:"tests,attr"`
		Failed   int      `xml:"failures,attr"`
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal(Must(suite.JUnit())(t), &read); err != nil {
		t.Fatal(err)
	}
	Equal(t, "counts", []int{read.Tests, read.Failed}, []int{3, 2})
	Equal(t, "failures", read.Failures, []string{
		"the game threw or logged 1 error(s)\n<b>]]>\\u001b[2J&boom\n  at Shop.buy (Shop.ts:3:1)",
		"the script has no steps, so it shows nothing; add one",
	})
}
