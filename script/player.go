package script

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// Executed is a step with its result.
type Executed struct {
	Step   Step            `json:"step"`
	Result json.RawMessage `json:"result"`

	// thrown is the error for which the operation failed, if that is why it did.
	thrown gameError
}

// A player runs steps, and gives each the errors that the game has had since the one before.
type player struct {
	driver Driver
	// waitsForTargets is off for Execute, to which a miss is a finding.
	waitsForTargets bool
	booted          bool
	// nextLog is the first entry of the logs that no step has been given.
	nextLog int
}

func (p *player) invoke(ctx context.Context, op string, args Args) json.RawMessage {
	return p.driver.Invoke(ctx, op, jsonx.Must(args))
}

// ask decodes the answer to a question of the player's own, and reports whether there was one.
func (p *player) ask(ctx context.Context, op string, args Args, answer any) bool {
	result := p.invoke(ctx, op, args)
	return !outcomeOf(result).failed() && jsonx.Unmarshal(result, answer) == nil
}

// prepare waits for a game that has just been loaded, and passes over the errors of its boot. ahead starts with the next step.
func (p *player) prepare(ctx context.Context, ahead []Step) error {
	if p.booted || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	next := ahead[max(0, slices.IndexFunc(ahead, func(s Step) bool { return s.Name() != sleepOp }))]
	if stage, isStage := p.driver.(Stage); isStage {
		if err := stage.AwaitBoot(ctx, next); err != nil {
			return err
		}
	}
	// The page round the game, a login form say, comes before the boot.
	p.booted, p.nextLog = !strings.HasPrefix(next.Name(), "browser_"), math.MaxInt32
	_, _ = p.newErrors(ctx) // the step reports a game that is lost
	return nil
}

// newErrors fails if the game has crashed or its browser has gone. A driver may refuse logs for any other reason.
func (p *player) newErrors(ctx context.Context) ([]gameError, error) {
	var logs struct {
		Items []gameError `json:"items"`
		Next  int         `json:"next"`
	}
	result := p.invoke(ctx, "logs", Args{"since": p.nextLog, "level": "error", "tail": math.MaxInt32})
	answer := outcomeOf(result)
	// A login's pop-up may close itself, and the script then moves to another tab.
	if answer.Reason == fault.Crashed || answer.Reason == fault.NoBrowser || answer.Reason == fault.NoTab && p.booted {
		return nil, fault.New(answer.Reason, "%s", answer.Message)
	}
	if !answer.failed() && jsonx.Unmarshal(result, &logs) == nil {
		p.nextLog = logs.Next
	}
	return slices.DeleteFunc(logs.Items, func(e gameError) bool { return e.Level != "error" && !e.isUncaught() }), nil
}

func (p *player) play(ctx context.Context, step Step) Executed {
	step.Observed = nil
	ran := Executed{Step: step}
	switch waiter, isWaiter := p.driver.(Waiter); {
	case step.Name() == sleepOp:
		ran.Result = p.sleep(ctx, step)
	case isWaiter && p.waitsForTargets:
		ran.Result = waiter.InvokeWhenReady(ctx, step.Name(), jsonx.Must(step.Arguments()), step.expectsFailure)
	default:
		ran.Result = p.invoke(ctx, step.Name(), step.Arguments())
	}
	if step.loadsPage() {
		p.booted = false
		return ran
	}
	own := outcomeOf(ran.Result)
	if at := slices.IndexFunc(own.Errors, gameError.isUncaught); at >= 0 && own.Reason == fault.Threw {
		ran.thrown = own.Errors[at]
	}
	return p.withAftermath(ctx, ran)
}

func (s Step) loadsPage() bool { return s.Name() == "reload" || s.Name() == "browser_navigate" }

// withAftermath adds to a step what has gone wrong in the game and is not in its result.
func (p *player) withAftermath(ctx context.Context, ran Executed) Executed {
	var unfinished error
	if waiter, isWaiter := p.driver.(Waiter); isWaiter {
		unfinished = waiter.AwaitActions(ctx, ran.Step)
	}
	own := outcomeOf(ran.Result)
	logged, lost := p.newErrors(ctx)
	if fault.Is(lost, fault.NoTab) && strings.HasPrefix(ran.Step.Name(), "browser_") {
		lost, p.booted = nil, false
	}
	others := slices.DeleteFunc(logged, func(logged gameError) bool {
		return slices.ContainsFunc(own.Errors, func(e gameError) bool { return e.T == logged.T && e.Text == logged.Text })
	})
	if len(others) > 0 {
		ran.Result = withMembers(ran.Result, Args{"errors": append(own.Errors, others...)})
	}
	if err := cmp.Or(lost, unfinished); err != nil && (!own.failed() || own.Reason == fault.Threw) {
		failure := fault.From(err)
		ran.Result, ran.thrown = withMembers(ran.Result, Args{"ok": false, "reason": failure.Reason, "message": failure.Message}), gameError{}
	}
	return ran
}

func (p *player) sleep(ctx context.Context, step Step) json.RawMessage {
	duration, _ := step.sleepTime() // Validate has read it
	pass := notify.Sleep
	if keeper, keepsTime := p.driver.(Timekeeper); keepsTime {
		pass = keeper.Sleep
	}
	if err := pass(ctx, duration); err != nil {
		return withMembers(jsonx.Must(fault.From(err)), Args{"ok": false})
	}
	return json.RawMessage(`{"ok":true}`)
}
