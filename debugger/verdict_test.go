package debugger

import (
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/debugger/internal/stepping"
)

func TestVerdicts(t *testing.T) {
	underStep := situation{step: &step{}}
	for name, c := range map[string]struct {
		evidence
		verdict verdict
		reason  string
	}{
		"a breakpoint under a step":            {evidence{situation: underStep, reason: "breakpoint", incidental: true}, showPause, "breakpoint"},
		"a trace's return":                     {evidence{incidental: true}, resumeGame, ""},
		"a trace's return under a step":        {evidence{situation: underStep, incidental: true}, continueStep, ""},
		"a trace's return after pause":         {evidence{situation: situation{requested: anywhere}, incidental: true}, showPause, "pause"},
		"a trace's return before a frame":      {evidence{situation: situation{requested: atFrame}, incidental: true}, resumeGame, ""},
		"pause, in the engine":                 {evidence{situation: situation{requested: inGameCode}}, seekGameCode, ""},
		"a statement that somebody watches":    {evidence{atStatement: true, stopsAtStatement: true}, showPause, "debugger"},
		"a statement that nobody does":         {evidence{atStatement: true}, resumeGame, ""},
		"DevTools' breakpoint":                 {evidence{}, showPause, "other"},
		"another client's watchpoint":          {evidence{inOthersTrap: true}, leavePause, ""},
		"a pause that V8 has refused to leave": {evidence{situation: situation{refused: true}, incidental: true}, showPause, "other"},
	} {
		if verdict, reason := c.evidence.verdict(); verdict != c.verdict || reason != c.reason {
			t.Errorf("%s: %d %q, want %d %q", name, verdict, reason, c.verdict, c.reason)
		}
	}
}

func TestWhatCountsAsUncaught(t *testing.T) {
	game, guarded, engine := stepping.Frame{}, stepping.Frame{Catches: true}, stepping.Frame{Engine: true}
	for name, c := range map[string]struct {
		stack             []stepping.Frame
		rejection, wanted bool
	}{
		"only the engine catches it":     {[]stepping.Frame{game, engine}, false, true},
		"the game catches it":            {[]stepping.Frame{game, guarded, engine}, false, false},
		"the engine's own":               {[]stepping.Frame{engine, game}, false, false},
		"a rejection that has a handler": {[]stepping.Frame{game}, true, false},
	} {
		if isUncaught(c.stack, false, c.rejection) != c.wanted {
			t.Errorf("%s: want %t", name, c.wanted)
		}
	}
}

func TestAStreakEndsWithAGap(t *testing.T) {
	if got := (streak{}).fired(time.Second).fired(2 * time.Second).count; got != 2 {
		t.Errorf("two in a row count as %d", got)
	}
	if got := (streak{}).fired(time.Second).fired(time.Minute).count; got != 1 {
		t.Errorf("one after a minute counts as %d", got)
	}
}
