package script

import (
	"cmp"
	"slices"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// FactSet is what can be said of some steps without knowing what they were meant to do.
type FactSet struct {
	Unreachable []Unreachable `json:"unreachable"`
	Errored     []Errored     `json:"errored"`
	Undriven    []Undriven    `json:"undriven"`
	Uncertain   []Uncertain   `json:"uncertain"`
	Visual      []Undrawn     `json:"visual"`
}

// Unreachable is a press that a player could not have made.
type Unreachable struct {
	Ref string `json:"ref"`
	// BlockedBy is the ref of what is in the way, or true where no node is. Why then gives the cause.
	BlockedBy any    `json:"blockedBy"`
	Why       string `json:"why,omitempty"`
}

// Errored is a step during which the game threw or logged an error, with the first that it threw, else the first that it logged.
type Errored struct {
	Ref   string `json:"ref"`
	Error string `json:"error"`
	Stack string `json:"stack,omitempty"`
}

// Undriven is a press that ran no handler of the game's.
type Undriven struct {
	Ref string `json:"ref"`
}

// Uncertain is a press that a player may not have been able to make: Why is "unsure" or "occluded:REF".
type Uncertain struct {
	Ref string `json:"ref"`
	Why string `json:"why"`
}

// Undrawn is a node that a step showed in the tree, and that is not on the screen.
type Undrawn struct {
	Press  string `json:"press"`
	Node   string `json:"node"`
	Reason string `json:"reason"`
}

// Facts reads the facts out of steps and their results, as Execute returns them. It needs no game.
func Facts(steps []Executed) FactSet {
	facts := FactSet{[]Unreachable{}, []Errored{}, []Undriven{}, []Uncertain{}, []Undrawn{}}
	for _, ran := range steps {
		result, ref := outcomeOf(ran.Result), cmp.Or(ran.Step.Text("ref"), ran.Step.Text("sel"), ran.Step.Op)
		if result.Unreachable != nil {
			fact := Unreachable{}
			_ = jsonx.Unmarshal(ran.Result, &fact) // only its why is wanted
			facts.Unreachable = append(facts.Unreachable, Unreachable{ref, result.Unreachable, fact.Why})
		} else if result.Reason == fault.Unreachable {
			facts.Unreachable = append(facts.Unreachable, Unreachable{ref, true, result.Message})
		}
		switch thrown := slices.IndexFunc(result.Errors, gameError.isUncaught); {
		case thrown < 0 && result.Reason == fault.Threw:
			facts.Errored = append(facts.Errored, Errored{Ref: ref, Error: result.Message})
		case len(result.Errors) > 0:
			first := result.Errors[max(thrown, 0)]
			facts.Errored = append(facts.Errored, Errored{ref, first.Text, first.Stack})
		}
		if ran.Step.Name() == "press" && result.droveNothing() {
			facts.Undriven = append(facts.Undriven, Undriven{ref})
		}
		if result.Uncertain != "" {
			facts.Uncertain = append(facts.Uncertain, Uncertain{ref, result.Uncertain})
		}
		for _, blank := range result.BlankVisual {
			facts.Visual = append(facts.Visual, Undrawn{ref, blank.Ref, blank.Reason})
		}
	}
	return facts
}
