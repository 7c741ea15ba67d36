package script

import (
	"context"
	"slices"
	"time"

	"github.com/copse-debug/copse-debug/fault"
)

// smallReads are the operations whose result is reported without being asked for.
var smallReads = []string{"get", "node", "reachable", "probe", "listeners", "diff", "eval_frame"}

// tidyTimeout bounds the tidying up, which must also happen after a cancellation.
const tidyTimeout = 5 * time.Second

// RunScript runs a script and checks each step. A script that fails is no error: see Report.Pass.
// The error says that the script was refused, that the game did not come up, or that ctx ended.
func RunScript(ctx context.Context, driver Driver, s Script) (report Report, err error) {
	report = Report{Name: s.Name, File: s.File, Seed: s.Seed, Steps: []StepReport{}}
	if err := s.Validate(driver.Check); err != nil {
		return report, err
	}
	keeper, keepsTime := driver.(Timekeeper)
	if keepsTime {
		defer func() { report.Uncontrolled = keeper.Uncontrolled() }()
	}
	if s.Seed != nil && !keepsTime {
		return report, fault.New(fault.Usage, "the script has a seed, which its driver cannot give a game")
	}
	if s.Seed != nil {
		if err := keeper.RequireSeed(ctx, *s.Seed); err != nil {
			return report, err
		}
	}
	p := player{driver: driver, waitsForTargets: true}
	var ran []Executed
	if stage, isStage := driver.(Stage); isStage {
		end := stage.Begin()
		defer func() {
			tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
			defer cancel()
			untidy := end(tidying, ran)
			switch last := len(ran) - 1; {
			case !report.Pass: // the failed step is the news
			case untidy != nil:
				report.Pass, err = false, untidy
			case !ran[last].Step.loadsPage():
				// The end has resumed the game, and the rest of a stopped handler belongs to the last step.
				took := time.Duration(report.Steps[last].MS) * time.Millisecond
				if verdict := reportStep(p.withAftermath(ctx, ran[last]), s.Steps[last].over(s.Rules), took); !verdict.OK {
					report.Steps[last], report.Pass, report.FailedAt = verdict, false, &last
				}
			}
		}()
	}
	for i, step := range s.Steps {
		if err := p.prepare(ctx, s.Steps[i:]); err != nil {
			return report, err
		}
		began := time.Now()
		ran = append(ran, p.play(ctx, step))
		verdict := reportStep(ran[i], step.over(s.Rules), time.Since(began))
		report.Steps = append(report.Steps, verdict)
		if !verdict.OK && report.FailedAt == nil {
			report.FailedAt = new(i)
		}
		if !verdict.OK && !s.ContinueOnFail {
			break
		}
	}
	err = context.Cause(ctx)
	report.Pass = err == nil && report.FailedAt == nil && len(report.Steps) > 0
	return report, err
}

func reportStep(ran Executed, rules Rules, took time.Duration) StepReport {
	report := StepReport{Step: ran.Step, MS: took.Milliseconds()}
	report.Mismatch, report.Gate = checkResult(ran, rules)
	report.OK = report.Mismatch == nil && report.Gate == ""
	switch {
	case !report.OK:
		report.Result = ran.Result
	case rules.Capture == nil && slices.Contains(smallReads, ran.Step.Name()), rules.Capture != nil && *rules.Capture:
		report.Result = Abridge(ran.Result)
	}
	return report
}
