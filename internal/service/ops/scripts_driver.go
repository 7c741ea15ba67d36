package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/script"
	"github.com/copse-debug/copse-debug/selector"
)

// driver is a Host as scripts see it. Its calls are not recorded, since most are the runner's own questions.
type driver struct {
	host    *Host
	timeout time.Duration
	// own numbers the breakpoints of the script that is running, and is nil outside one.
	own *numbering
}

var (
	_ script.Stage      = (*driver)(nil)
	_ script.Waiter     = (*driver)(nil)
	_ script.Timekeeper = (*driver)(nil)
)

// Driver lets scripts run on the host.
func (h *Host) Driver() script.Driver { return &driver{host: h, timeout: h.Timeout} }

// IsStep reports whether a script may use the operation.
func (op *Op) IsStep() bool { return op.Group != Scripts && op.Name != "connect" && op.Name != "close" }

// CheckStep refuses a step that no game could run.
func CheckStep(name string, args json.RawMessage) error {
	op, err := Find(name)
	if err != nil {
		return err
	}
	if !op.IsStep() {
		return fault.New(fault.Usage, "%s cannot be a step: a script runs on the game that it is given", op.Name)
	}
	args, _, err = cutEnv(args)
	if err != nil {
		return err
	}
	args, _, err = op.cutCopseOptions(args)
	if err != nil {
		return err
	}
	return op.Check(args)
}

func (d *driver) Check(op string, args json.RawMessage) error { return CheckStep(op, args) }

func (d *driver) Invoke(ctx context.Context, name string, args json.RawMessage) json.RawMessage {
	args, err := expandEnv(args, secretsOf(d.host.Session()))
	if err == nil {
		err = CheckStep(name, args)
	}
	if err != nil {
		return Result(nil, err)
	}
	op, _ := Find(name) // CheckStep has found it
	if s := d.host.Session(); op.Name == "logs" && s != nil {
		if crash := s.Game.Crash(); crash != nil {
			return Result(nil, crash)
		}
		// A dialog must not hide the errors before it.
		if fault.Is(s.Tab.Blocked(), fault.Dialog) {
			unblocked := *op
			unblocked.Needs, op = NeedsTab, &unblocked
		}
	}
	args, extras, _ := op.cutCopseOptions(args) // and these
	run := func() json.RawMessage { return d.invokeNumbered(ctx, op, args) }
	switch {
	case slices.Contains(extras, captureNetwork):
		return d.withRequests(ctx, run)
	case slices.Contains(extras, withVisual):
		return d.withVisual(ctx, args, run())
	}
	return run()
}

func (d *driver) invokeNumbered(ctx context.Context, op *Op, args json.RawMessage) json.RawMessage {
	if d.own == nil {
		return d.host.invoke(ctx, op, args, d.timeout)
	}
	args, err := renumber(op, args, d.own.id)
	if err != nil {
		return Result(nil, err)
	}
	result := d.host.invoke(ctx, op, args, d.timeout)
	d.own.note(op, result)
	return result
}

// missReasons are refusals that come before anything has run, and that the game may yet lift.
var missReasons = []fault.Reason{fault.NotFound, fault.NoComponent, fault.Disabled, fault.Unreachable, "not-a-button"}

// retryInterval keeps a hidden tab, which has no frames to wait for, from being asked without a break.
const retryInterval = 15 * time.Millisecond

func (op *Op) hasTarget() bool {
	return (op.Group == Reading || op.Group == Driving) && op.Name != "patch_clear" && (op.takes("ref") || op.takes("sel") || op.takes("from"))
}

// InvokeWhenReady gives each attempt a whole timeout, so that a late target's action is not cut short.
func (d *driver) InvokeWhenReady(ctx context.Context, name string, args json.RawMessage, expected func(fault.Reason) bool) json.RawMessage {
	waiting, cancel := withTimeout(ctx, args, d.timeout)
	defer cancel()
	op, _ := Find(name) // Invoke refuses an unknown one
	for {
		result := d.Invoke(ctx, name, args)
		failure, s := FailureOf(result), d.host.Session()
		if failure == nil || !slices.Contains(missReasons, failure.Reason) || expected(failure.Reason) || !op.hasTarget() || s == nil || s.IsStopped() {
			return result
		}
		running, release := s.Game.UntilStop(waiting)
		_ = s.Game.SleepToFrame(running, retryInterval) // the next attempt reports what went wrong
		release()
		if waiting.Err() != nil {
			return result
		}
	}
}

func (d *driver) AwaitActions(ctx context.Context, after script.Step) error {
	s := d.host.Session()
	if s == nil {
		return nil
	}
	ctx, cancel := withTimeout(ctx, jsonx.Must(after.Arguments()), d.timeout)
	defer cancel()
	ctx, release := s.Tab.Guard(ctx)
	defer release()
	if err := s.AwaitActions(ctx); !fault.Is(err, fault.Dialog) {
		return err
	}
	return nil // the next step may answer it
}

// RequireSeed launches with the seed, if nothing has been launched yet.
func (d *driver) RequireSeed(ctx context.Context, seed int) error {
	ctx, cancel := withTimeout(ctx, nil, d.timeout)
	defer cancel()
	unlock, err := d.host.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s := d.host.Session()
	if s == nil {
		options := *d.host.options.Load()
		options.Seed = cmp.Or(options.Seed, &seed)
		s, err = d.host.connect(ctx, options)
	}
	if err == nil && (s.Seed() == nil || *s.Seed() != seed) {
		err = fault.New(fault.Usage, "the script has the seed %d, and this game was not launched with it; give run the game's URL, or connect with that seed first", seed)
	}
	return err
}

func (d *driver) Sleep(ctx context.Context, duration time.Duration) error {
	if s := d.host.Session(); s != nil && s.Seed() != nil {
		return s.Sleep(ctx, duration)
	}
	return notify.Sleep(ctx, duration)
}

func (d *driver) Uncontrolled() []string {
	if s := d.host.Session(); s != nil && s.Seed() != nil {
		return s.Game.Clock.Uncontrolled()
	}
	return nil
}

// AwaitBoot waits as the step itself would: for a scene and, since games open on a loading scene, for the step's node.
func (d *driver) AwaitBoot(ctx context.Context, next script.Step) error {
	ctx, cancel := withTimeout(ctx, jsonx.Must(next.Arguments()), d.timeout)
	defer cancel()
	s, err := d.host.connected(ctx)
	if err == nil {
		err = s.Start(ctx)
	}
	op, _ := Find(next.Op) // sleep is none
	if err != nil || op != nil && (op.Group == Page || op.Needs == NeedsTab) {
		return err
	}
	ctx, release := s.Tab.Guard(ctx)
	defer release()
	if _, err := s.Game.Document(ctx); err != nil {
		return err
	}
	if op != nil && !op.Breaks && string(jsonx.Must(next.Arguments()["gone"])) != "true" {
		awaitNode(ctx, s, next)
	}
	return nil
}

func awaitNode(ctx context.Context, s *copse.Session, step script.Step) {
	node, err := bridge.ParseNode(step.Text("ref"))
	if step.Text("ref") == "" {
		node, err = selector.ParseMember(step.Text("sel"))
	}
	node.Member = nil
	if err == nil && node.String() != "" {
		_, _ = s.Node(ctx, node.String()) // a miss is for the step to report
	}
}

// Begin leaves alone the breakpoints, patches and pause that the user had before the script.
func (d *driver) Begin() func(context.Context, []script.Executed) error {
	d.own = &numbering{}
	pausedBefore := pauseSeq(d.host.Session())
	handBack := func() {}
	if s := d.host.Session(); s != nil {
		handBack = s.TakeOver()
	}
	return func(ctx context.Context, ran []script.Executed) error {
		defer handBack()
		own := d.own
		d.own = nil
		for _, one := range ran {
			args := json.RawMessage(jsonx.Must(one.Step.Arguments()))
			if op, err := Find(one.Step.Op); err == nil {
				args, _ = renumber(op, args, own.id) // a step with a wrong number has failed, and is not recorded
			}
			d.host.record.add(one.Step.Name(), args, one.Result)
		}
		s := d.host.Session()
		if s == nil || s.Tab.Life().Err() != nil {
			return nil // what the script left has gone with the connection
		}
		err := errors.Join(d.clearBreakpoints(ctx, s, *own), d.clearPatches(ctx, ran), d.releaseHold(ctx, ran))
		if seq := pauseSeq(s); seq != 0 && seq != pausedBefore {
			err = errors.Join(err, d.do(ctx, "debug_step", Args{"kind": "resume"}))
		}
		return err
	}
}

func pauseSeq(s *copse.Session) int {
	if s != nil {
		if pause := s.Debugger.Current(); pause != nil {
			return pause.Seq
		}
	}
	return 0
}

// do is recorded, so that a dump goes on from the same state.
func (d *driver) do(ctx context.Context, op string, args Args) error {
	_, err := Do[none](ctx, d.host, op, args)
	return err
}

func (d *driver) clearBreakpoints(ctx context.Context, s *copse.Session, ids []int) error {
	ids = slices.DeleteFunc(ids, func(id int) bool {
		_, stands := s.Debugger.Get(id)
		return !stands
	})
	if len(ids) == 0 {
		return nil
	}
	return d.do(ctx, "clear_breakpoints", Args{"ids": ids})
}

func (d *driver) releaseHold(ctx context.Context, ran []script.Executed) error {
	for _, one := range slices.Backward(ran) {
		switch name := one.Step.Name(); {
		case name == "release":
			return nil
		case name == "hold" && FailureOf(okFirst(one.Result)) == nil:
			return d.do(ctx, "release", nil)
		}
	}
	return nil
}

func (d *driver) clearPatches(ctx context.Context, ran []script.Executed) error {
	var patched []string
	for _, one := range ran {
		switch sel := one.Step.Text("sel"); {
		case FailureOf(okFirst(one.Result)) != nil:
		case one.Step.Name() == "patch" && !slices.Contains(patched, sel):
			patched = append(patched, sel)
		case one.Step.Name() == "patch_clear":
			patched = slices.DeleteFunc(patched, func(other string) bool { return sel == "" || sel == other })
		}
	}
	for _, sel := range patched {
		if d.do(ctx, "patch_clear", Args{"sel": sel}) != nil {
			// Its node has gone, so only clearing them all reaches it.
			return d.do(ctx, "patch_clear", nil)
		}
	}
	return nil
}
