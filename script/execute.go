package script

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// ExecuteOptions say which facts Execute gathers beyond those in the steps' own results.
type ExecuteOptions struct {
	// ReachableGate asks before each press that is not forced whether a real touch would reach the button.
	ReachableGate bool
	// VisualGate asks whether the nodes that a step showed are drawn, for at most VisualMax of them.
	VisualGate bool
	VisualMax  int
}

// AllFacts are the options that the execute operation has by default.
func AllFacts() ExecuteOptions {
	return ExecuteOptions{ReachableGate: true, VisualGate: true, VisualMax: 4}
}

// Execution is what Execute saw.
type Execution struct {
	Steps []Executed `json:"steps"`
	Facts FactSet    `json:"facts"`
}

// Execute runs every step and gives no verdict. Unlike RunScript it leaves the game as the steps
// left it, breakpoints and patches included, so that the next call can go on from there.
func Execute(ctx context.Context, driver Driver, steps []Step, options ExecuteOptions) (out Execution, err error) {
	if err := (Script{Steps: steps}).Validate(driver.Check); err != nil {
		return out, err
	}
	p := player{driver: driver}
	for i, step := range steps {
		err = p.prepare(ctx, steps[i:])
		if err != nil {
			break
		}
		var reach Args
		if options.ReachableGate && step.Name() == "press" && string(jsonx.Must(step.Arguments()["force"])) != "true" {
			reach = p.checkReach(ctx, step.Text("ref"))
		}
		ran := p.play(ctx, step)
		ran.Result = withMembers(ran.Result, reach)
		if options.VisualGate {
			ran.Result = withMembers(ran.Result, p.checkDrawn(ctx, ran.Result, options.VisualMax))
		}
		out.Steps = append(out.Steps, ran)
	}
	out.Facts = Facts(out.Steps)
	return out, cmp.Or(err, context.Cause(ctx))
}

// checkReach returns what a press's result should say of whether a player could have made it.
func (p *player) checkReach(ctx context.Context, ref string) Args {
	var reach struct {
		Reachable  any    `json:"reachable"`
		BlockedBy  string `json:"blockedBy"`
		OccludedBy string `json:"occludedBy"`
		Why        string `json:"why"`
	}
	switch answered := p.ask(ctx, "reachable", Args{"ref": ref}, &reach); {
	case !answered:
		return nil
	case reach.Reachable == false && reach.BlockedBy != "":
		return Args{"unreachable": reach.BlockedBy}
	case reach.Reachable == false:
		return Args{"unreachable": true, "why": reach.Why}
	case reach.OccludedBy != "":
		return Args{"uncertain": "occluded:" + reach.OccludedBy}
	case reach.Reachable == "unsure":
		return Args{"uncertain": "unsure", "why": reach.Why}
	}
	return nil
}

// checkDrawn returns what a result should say of the nodes that it showed and that are not on the screen.
func (p *player) checkDrawn(ctx context.Context, result json.RawMessage, limit int) Args {
	changed := outcomeOf(result).Changed
	added, seen := Args{}, map[string]bool{}
	var blanks []blank
	for _, shown := range slices.Concat(changed.Appeared, changed.Activated) {
		if seen[shown.Ref] {
			continue
		}
		seen[shown.Ref] = true
		if len(seen) > limit {
			added["visualCapped"] = len(seen) - max(limit, 0)
			continue
		}
		var check struct {
			Drawn any    `json:"drawn"`
			Why   string `json:"why"`
		}
		if p.ask(ctx, "visual_check", Args{"ref": shown.Ref}, &check) && check.Drawn == false {
			blanks = append(blanks, blank{shown.Ref, cmp.Or(check.Why, "blank")})
			added["blankVisual"] = blanks
		}
	}
	return added
}
