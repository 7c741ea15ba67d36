package script

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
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
	booted bool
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
	p.newErrors(ctx)
	return nil
}

func (p *player) newErrors(ctx context.Context) []gameError {
	var logs struct {
		Items []gameError `json:"items"`
		Next  int         `json:"next"`
	}
	if !p.ask(ctx, "logs", Args{"since": p.nextLog, "level": "error", "tail": math.MaxInt32}, &logs) {
		return nil
	}
	p.nextLog = logs.Next
	return slices.DeleteFunc(logs.Items, func(e gameError) bool { return e.Level != "error" && !e.isUncaught() })
}

func (p *player) play(ctx context.Context, step Step) Executed {
	step.Observed = nil
	ran := Executed{Step: step}
	if step.Name() == sleepOp {
		ran.Result = sleep(ctx, step)
	} else {
		ran.Result = p.invoke(ctx, step.Name(), step.Arguments())
	}
	if name := step.Name(); name == "reload" || name == "browser_navigate" {
		p.booted = false
		return ran
	}
	own := outcomeOf(ran.Result)
	if at := slices.IndexFunc(own.Errors, gameError.isUncaught); at >= 0 && own.Reason == fault.Threw {
		ran.thrown = own.Errors[at]
	}
	others := slices.DeleteFunc(p.newErrors(ctx), func(logged gameError) bool {
		return slices.ContainsFunc(own.Errors, func(e gameError) bool { return e.T == logged.T && e.Text == logged.Text })
	})
	if len(others) > 0 {
		ran.Result = withMembers(ran.Result, Args{"errors": append(own.Errors, others...)})
	}
	return ran
}

func sleep(ctx context.Context, step Step) json.RawMessage {
	duration, _ := step.sleepTime() // Validate has read it
	select {
	case <-time.After(duration):
		return json.RawMessage(`{"ok":true}`)
	case <-ctx.Done():
		return withMembers(jsonx.Must(fault.From(context.Cause(ctx))), Args{"ok": false})
	}
}
