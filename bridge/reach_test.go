package bridge_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestReachableAgreesWithRealClicks(t *testing.T) {
	scenes := Must(strconv.Atoi(cmp.Or(os.Getenv("COPSE_SCENES"), "30")))(t)
	OnCocos(t, func(t *testing.T, host Host) {
		s, answers := host.Play(t, Script(Load(t, "random.js").Text)), map[bridge.Answer]int{}
		// A small canvas is quick to draw without a GPU. The 2.4 host's page has a fixed size.
		if host != Cocos24 {
			metrics := map[string]any{"width": 480, "height": 360, "deviceScaleFactor": 1, "mobile": false}
			Equal(t, "resizing", s.Tab.Call(t.Context(), "Emulation.setDeviceMetricsOverride", metrics, nil), nil)
			Must(s.Reload(t.Context()))(t)
			Ready(t, s)
		}
		var corner cdpclient.Point
		Equal(t, "the canvas", json.Unmarshal([]byte(Eval(t, s, "cc.game.canvas.getBoundingClientRect().toJSON()")), &corner), nil)
		for seed := range scenes {
			var targets []string
			Equal(t, "the targets", json.Unmarshal([]byte(Eval(t, s, fmt.Sprintf("build(%d)", seed))), &targets), nil)
			for _, ref := range targets {
				reach := Must(s.Reachable(t.Context(), ref))(t)
				answers[reach.Reachable]++
				if reach.At == nil || reach.Reachable == bridge.Unsure {
					continue
				}
				Equal(t, "clicking", s.Tab.Stroke(t.Context(), false, cdpclient.Point{X: corner.X + reach.At.X, Y: corner.Y + reach.At.Y}), nil)
				if reached := Eval(t, s, fmt.Sprintf("wasReached(%q)", ref)); reached != string(reach.Reachable) {
					t.Errorf("scene %d, %s: reachable is %s (%s), and a real click says %s", seed, ref, reach.Reachable, reach.Why, reached)
				}
			}
		}
		t.Log(answers)
		total := answers[bridge.Yes] + answers[bridge.No] + answers[bridge.Unsure]
		if answers[bridge.Unsure]*50 >= total || min(answers[bridge.Yes], answers[bridge.No])*10 < total {
			t.Errorf("want under 2%% unsure, and plenty of both other answers: %v", answers)
		}
	})
}
