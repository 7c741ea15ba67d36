package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/script"
)

// Limits of a recording. A full one keeps its start, without which the rest would not replay.
const (
	MaxRecordedSteps = 2000
	maxRecordedBytes = 8 << 20
)

// unrecorded are what front ends ask in order to draw themselves, and what names a handle that no replay has.
var unrecorded = []string{"info", "list_tabs", "children", "members", "breakpoints", "source", "sources", "inspect", "search", "outline", "pick_node", "restore_breakpoints"}

// A recording is what has been done on an attach, as steps.
type recording struct {
	// frame is the one at which the last step ended.
	frame atomic.Int64

	mu sync.Mutex
	recorded
}

type recorded struct {
	steps       []script.Step
	variables   variables
	size        int
	full        bool
	breakpoints numbering
}

type dump struct {
	Name      string        `json:"name"`
	Seed      *int          `json:"seed,omitzero"`
	Steps     []script.Step `json:"steps"`
	Truncated bool          `json:"truncated,omitzero"`
}

// tookEffect reports whether an operation succeeded, or ran the game's code until that threw.
func tookEffect(result json.RawMessage) bool {
	if FailureOf(result) == nil {
		return true
	}
	var outcome struct {
		Reason fault.Reason    `json:"reason"`
		Errors json.RawMessage `json:"errors"`
	}
	return jsonx.Unmarshal(result, &outcome) == nil && outcome.Reason == fault.Threw && outcome.Errors != nil
}

// checks are the reads that a test is made of: those of one named thing, and waits.
var checks = []string{"get", "node", "reachable", "visual_check", "wait_for", "wait_pause", "browser_verify"}

// isRecorded reports whether the operation is recorded when it is asked for by itself, and not as a step.
func (op *Op) isRecorded() bool {
	return op.IsStep() && !slices.Contains(unrecorded, op.Name) && (!op.ReadOnly || slices.Contains(checks, op.Name))
}

// frameNow is 0 unless the game is seeded.
func (h *Host) frameNow(ctx context.Context) int {
	s := h.Session()
	if s == nil || s.Seed() == nil || s.Tab.Blocked() != nil {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, cdpclient.ProbeTimeout)
	defer cancel()
	return cmp.Or(s.Game.Time(ctx), &bridge.Time{}).Frame
}

// addAt is add for an operation that ran from one frame to another. The frames that went by
// since the last step, under a wait that failed or a person's eyes, become a step of their own.
func (r *recording) addAt(name string, args, result json.RawMessage, began, ended int) {
	if !tookEffect(result) {
		return
	}
	// The first frame is part of the load.
	if began > max(int(r.frame.Load()), 1) {
		r.add("advance", Args{"to": began}.JSON(), Result(none{}, nil))
	}
	if name == "advance" && ended > 0 && ranBeforeScene(result) {
		args = Args{"to": ended}.JSON() // a script first waits for the scene, which takes some of these frames
	}
	r.add(name, args, result)
	r.frame.Store(int64(ended))
}

func ranBeforeScene(advanced json.RawMessage) bool {
	var outcome copse.Outcome
	return jsonx.Unmarshal(advanced, &outcome) == nil && outcome.Changed == nil && outcome.Paused == nil
}

// add takes an operation of the table, or a sleep.
func (r *recording) add(name string, args, result json.RawMessage) {
	op, _ := Find(name) // sleep is none
	if op != nil && !op.IsStep() || slices.Contains(unrecorded, name) || !tookEffect(result) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.full = r.full || len(r.steps) >= MaxRecordedSteps || r.size >= maxRecordedBytes
	if r.full {
		return
	}
	if r.variables == nil {
		r.variables = variables{}
	}
	if op != nil {
		numbered, err := renumber(op, args, r.breakpoints.number)
		if err != nil {
			return // its breakpoint is from before the recording
		}
		r.breakpoints.note(op, result)
		args = replayable(op, numbered, result, r.variables)
	}
	step := stepOf(name, args)
	r.variables.note(step)
	step = withoutEnvironment(step)
	step.Observed = jsonx.Must(Args{"ok": FailureOf(result) == nil})
	// Decoding a snapshot of a large scene would cost more than taking it.
	if len(result) < 64<<10 {
		step.Observed = script.Expectation(result)
	}
	r.steps, r.size = append(r.steps, step), r.size+len(args)+len(step.Observed)
}

func stepOf(name string, args json.RawMessage) script.Step {
	var given map[string]json.RawMessage
	_ = jsonx.Unmarshal(args, &given) // the operation has checked them
	if timeout, _ := timeoutOf(args); timeout == nil || timeout.Std() <= DefaultTimeout {
		delete(given, TimeoutKey)
	}
	if name == "wait_pause" {
		delete(given, "after") // a replay's pauses have other numbers
	}
	step := script.Step{Op: name, Args: script.Args{}, Opts: script.Args{}}
	for key, value := range given {
		if slices.Contains(script.Keys, key) {
			step.Opts[key] = value
		} else {
			step.Args[key] = value
		}
	}
	return step
}

// dump conceals credentials only now, since a value may have turned out to be one after its step.
func (r *recording) dump(name string, reset bool, secrets *redact.Secrets) dump {
	r.mu.Lock()
	defer r.mu.Unlock()
	out := dump{Name: name, Truncated: r.full}
	for _, step := range r.steps {
		out.Steps = append(out.Steps, r.variables.conceal(step, secrets))
	}
	if reset {
		r.recorded = recorded{}
	}
	return out
}

func (r *recording) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recorded = recorded{}
	r.frame.Store(0)
}
