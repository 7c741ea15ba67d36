package bridge_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/copse-debug/copse-debug/bridge"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestPixiReachableAgreesWithRealClicks(t *testing.T) {
	t.Run("newest", func(t *testing.T) { compareWithRealClicks(t, PixiRelease{}, "30") })
	onOlderPixis(t, func(t *testing.T, release PixiRelease) { compareWithRealClicks(t, release, "12") })
}

func compareWithRealClicks(t *testing.T, release PixiRelease, defaultScenes string) {
	scenes := Must(strconv.Atoi(cmp.Or(os.Getenv("COPSE_SCENES"), defaultScenes)))(t)
	s, answers := PlayPixi(t, release.Build(t, LoadPixi(t, "pixi-random.ts"), true)), map[bridge.Answer]int{}
	for seed := range scenes {
		var targets []string
		Equal(t, "the targets", json.Unmarshal([]byte(Eval(t, s, fmt.Sprintf("build(%d)", seed))), &targets), nil)
		// All are asked before the scene is first drawn, and clicked after.
		var reaches []bridge.Reach
		for _, ref := range targets {
			reaches = append(reaches, Must(s.Reachable(t.Context(), ref))(t))
		}
		listed := map[string]bridge.Answer{}
		for _, button := range Must(s.Interactive(t.Context()))(t).Items {
			listed[button.Ref] = button.Reachable
		}
		Eval(t, s, "draw()")
		for _, reach := range reaches {
			answers[reach.Reachable]++
			if answer, ok := listed[reach.Ref]; ok && answer != reach.Reachable {
				t.Errorf("scene %d, %s: reachable is %s, and interactive says %s", seed, reach.Ref, reach.Reachable, answer)
			}
			if reach.At == nil || reach.Reachable == bridge.Unsure {
				continue
			}
			Equal(t, "clicking", s.Tab.Stroke(t.Context(), false, *reach.AtInFrame), nil)
			if reached := Eval(t, s, fmt.Sprintf("wasReached(%q)", reach.Ref)); reached != string(reach.Reachable) {
				t.Errorf("scene %d, %s: reachable is %s (%s), and a real click says %s", seed, reach.Ref, reach.Reachable, reach.Why, reached)
			}
		}
	}
	t.Log(answers)
	total := answers[bridge.Yes] + answers[bridge.No] + answers[bridge.Unsure]
	if answers[bridge.Unsure]*50 >= total || min(answers[bridge.Yes], answers[bridge.No])*10 < total {
		t.Errorf("want under 2%% unsure, and plenty of both other answers: %v", answers)
	}
}
