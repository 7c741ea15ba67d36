package explore

import (
	"context"
	"slices"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/script"
)

// verifyNew runs the trails that have not been run as scripts yet.
func (s *search) verifyNew(ctx context.Context) error {
	for _, l := range s.leads {
		if l.isRun {
			continue
		}
		if err := s.verify(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// verify runs the shortest trail as a script. That becomes the finding's, unless it goes otherwise and the finding has one that does not.
func (s *search) verify(ctx context.Context, l *lead) error {
	candidate := l.shortest.script(l.Error)
	session, err := s.fresh(ctx, l.shortest.seed)
	if err != nil {
		return err
	}
	defer session.Close()
	report, err := script.RunScript(ctx, s.driverOn(session), candidate)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		report.Error = fault.From(err)
	}
	l.isRun = true
	s.noteUncontrolled(report.Uncontrolled)
	switch differed := difference(report, len(candidate.Steps)-len(l.shortest.turns[len(l.shortest.turns)-1].steps), l.Error); {
	case differed == "":
		l.Script, l.Verified, l.Differed = candidate, true, ""
	case !l.Verified:
		l.Script, l.Differed = candidate, differed
	default:
		s.tell("a shorter script for %s did not repeat: %s", l.Error, differed)
	}
	return nil
}

// difference is "" if a script has failed with the error, and not before the step with the index first.
func difference(report script.Report, first int, goal Error) string {
	if report.Pass {
		return "the script passed"
	}
	if report.FailedAt == nil || *report.FailedAt < first {
		return report.Failure()
	}
	var result struct {
		Reason fault.Reason     `json:"reason"`
		Errors []copse.LogEntry `json:"errors"`
	}
	_ = jsonx.Unmarshal(report.Steps[*report.FailedAt].Result, &result) // without these it is another failure
	if goal.Level == LevelHang && result.Reason == fault.Timeout || goal.Level == LevelCrash && result.Reason == fault.Crashed || slices.ContainsFunc(result.Errors, goal.isLoggedAs) {
		return ""
	}
	return report.Failure()
}
