package script

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Report is how a script went.
type Report struct {
	Pass bool   `json:"pass"`
	Name string `json:"name,omitempty"`
	File string `json:"file,omitempty"`
	// FailedAt is the index in Steps of the first that failed.
	FailedAt *int `json:"failedAt,omitzero"`
	// Steps are those that ran.
	Steps []StepReport `json:"steps"`
	// Seed is the script's. Uncontrolled names what took part although it is outside a seed, so that another run may differ.
	Seed         *int     `json:"seed,omitzero"`
	Uncontrolled []string `json:"uncontrolled,omitempty"`
	// Error is where a suite keeps the error of RunScript.
	Error *fault.Error `json:"error,omitzero"`
}

// StepReport is how a step went.
type StepReport struct {
	Step     Step      `json:"step"`
	OK       bool      `json:"ok"`
	MS       int64     `json:"ms"`
	Mismatch *Mismatch `json:"mismatch,omitzero"`
	Gate     Gate      `json:"gate,omitempty"`
	// Result is whole for a failed step, and abridged for one that is captured.
	Result json.RawMessage `json:"result,omitzero"`
}

// Failure says why the script failed, in one or more lines. It is "" if it passed.
func (r Report) Failure() string {
	switch {
	case r.Pass:
		return ""
	case r.Error != nil:
		return r.Error.Message
	case r.FailedAt != nil:
		failed := r.Steps[*r.FailedAt]
		return fmt.Sprintf("step %d (%s) failed: %s", *r.FailedAt+1, failed.Step, failed.Failure())
	case len(r.Steps) == 0:
		return "the script has no steps, so it shows nothing; add one"
	}
	return "the script did not run to its end"
}

const maxErrorsShown = 10

// Failure says why the step failed, in one or more lines, with the stack of each error. It is "" if it passed.
func (r StepReport) Failure() string {
	if r.OK {
		return ""
	}
	var lines []string
	result := outcomeOf(r.Result)
	switch r.Gate {
	case GateOK:
		var failure fault.Error
		_ = jsonx.Unmarshal(r.Result, &failure) // only its suggestions are wanted
		lines = append(lines, fmt.Sprintf("%s: %s", result.Reason, result.Message))
		if len(failure.Suggestions) > 0 {
			lines = append(lines, "nearest: "+strings.Join(failure.Suggestions, ", "))
		}
		if r.Step.Expect != nil && r.Mismatch == nil {
			lines = append(lines, `if the step is meant to fail, its expect needs "ok":false`)
		}
	case GateErrors:
		lines = append(lines, fmt.Sprintf("the game threw or logged %d error(s)", len(result.Errors)))
	case GateDrove:
		lines = append(lines, "the press drove nothing: no handler of the game's is wired there")
	}
	if r.Mismatch != nil {
		lines = append(lines, r.Mismatch.String())
	}
	for _, e := range result.Errors[:min(len(result.Errors), maxErrorsShown)] {
		lines = append(lines, e.Text)
		for frame := range strings.Lines(e.Stack) {
			lines = append(lines, "  at "+strings.TrimSpace(frame))
		}
	}
	return strings.Join(lines, "\n")
}

// Suite is how several scripts went.
type Suite struct {
	Pass   bool     `json:"pass"`
	Total  int      `json:"total"`
	Failed int      `json:"failed"`
	Items  []Report `json:"items"`
}

// SuiteOf counts the reports.
func SuiteOf(reports ...Report) Suite {
	suite := Suite{Total: len(reports), Items: reports}
	for _, report := range reports {
		if !report.Pass {
			suite.Failed++
		}
	}
	suite.Pass = suite.Failed == 0
	return suite
}
