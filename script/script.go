// Package script reads, checks, runs and reports test scripts: lists of
// operations on a game, each with what it is expected to give.
//
// It knows a game only as a [Driver], so a script runs as well against a fake
// as against a browser. Package driver has the one for a real game.
package script

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Driver carries out operations. Their names reach it in snake_case, and their arguments as a JSON object.
type Driver interface {
	// Check refuses an unknown operation or wrong arguments, without touching the game.
	Check(op string, args json.RawMessage) error
	// Invoke returns a JSON object with "ok". A failure has "reason" and "message".
	//
	// Besides the steps, it is asked for logs round each step, and by Execute
	// for reachable and visual_check. It may refuse those.
	Invoke(ctx context.Context, op string, args json.RawMessage) json.RawMessage
}

// Stage is what a Driver also implements if its game takes time to boot, and can be left in disorder.
type Stage interface {
	// AwaitBoot returns when the game is ready for this step. What it has logged until then counts against no step.
	AwaitBoot(ctx context.Context, next Step) error
	// Begin is called before a script, and end after it, with the steps that ran.
	// end takes out their breakpoints and patches, and resumes the game.
	Begin() (end func(ctx context.Context, ran []Executed) error)
}

// Waiter is what a Driver also implements if its game goes on by itself between steps.
type Waiter interface {
	// InvokeWhenReady is Invoke that waits, up to the step's timeout, for a target that is absent or cannot be pressed yet.
	// It returns at once with a miss that is expected.
	InvokeWhenReady(ctx context.Context, op string, args json.RawMessage, expected func(fault.Reason) bool) json.RawMessage
	// AwaitActions returns when the actions that a breakpoint held up have ended, or the game is stopped.
	AwaitActions(ctx context.Context, after Step) error
}

// Timekeeper is what a Driver also implements if its game can be seeded.
type Timekeeper interface {
	// RequireSeed comes before the first step of a script with a seed. It fails unless the game has that one.
	RequireSeed(ctx context.Context, seed int) error
	// Sleep lets that much of the game's time pass.
	Sleep(ctx context.Context, d time.Duration) error
	// Uncontrolled names what has taken part although it is outside the seed.
	Uncontrolled() []string
}

// Script is a test.
type Script struct {
	Name string `json:"name,omitempty"`
	// Seed is the one that its game must have been launched with.
	Seed *int `json:"seed,omitzero"`
	// ContinueOnFail runs the steps after a failed one too.
	ContinueOnFail bool `json:"continueOnFail,omitzero"`
	Rules
	Steps []Step `json:"steps"`
	// File is where Load found it.
	File string `json:"-"`
}

// Rules may stand on a script and on a step. The step's own win.
type Rules struct {
	// Capture says whether a passing step's result is reported. By default only those of small reads are.
	Capture *bool `json:"capture,omitzero"`
	// AllowErrors lets a step pass whatever the game throws or logs.
	AllowErrors *bool `json:"allowErrors,omitzero"`
	// IgnoreErrors are JavaScript regular expressions for errors that do not count. Case is ignored.
	IgnoreErrors []string `json:"ignoreErrors,omitzero"`
	// ErrorGate says which errors count: "all" (the default), "uncaught" or "off".
	ErrorGate string `json:"errorGate,omitempty"`
}

// Args are an operation's fields. Their values must encode as JSON.
type Args map[string]any

// Step is one operation, or a "sleep" of "ms" milliseconds.
type Step struct {
	Op string
	// Args and Opts are merged into the operation's arguments.
	Args, Opts Args
	Note       string
	// Expect is matched against the result: see Match.
	Expect any
	// Observed is what the step gave when it was recorded. Nothing reads it.
	Observed json.RawMessage
	Rules

	places places
}

// Keys are those that a step has besides its operation's fields. A field of the same name goes under opts.
var Keys = []string{"op", "opts", "note", "expect", "observed", "capture", "allowErrors", "ignoreErrors", "errorGate"}

const sleepOp = "sleep"

// Name is Op in snake_case.
func (s Step) Name() string {
	var name strings.Builder
	previous := ' '
	for _, r := range strings.ReplaceAll(s.Op, "-", "_") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return name.String()
}

// Arguments are Args and Opts together.
func (s Step) Arguments() Args {
	all := Args{}
	for key, value := range s.Opts {
		all[s.optionName(key)] = value
	}
	maps.Copy(all, s.Args)
	return all
}

// optionName is the argument that a key of opts stands for. In copse's scripts, a watch's timeout is how long it lasts.
func (s Step) optionName(key string) string {
	if key == "timeout" && s.Name() == "watch" {
		return "duration"
	}
	return key
}

// Text is an argument that is a string, or "".
func (s Step) Text(key string) (text string) {
	if encoded, err := jsonx.Marshal(s.Arguments()[key]); err == nil {
		_ = jsonx.Unmarshal(encoded, &text) // anything else is no text
	}
	return text
}

// expectsFailure reports whether the step's expect allows it to fail for this reason.
func (s Step) expectsFailure(reason fault.Reason) bool {
	tree, _ := asTree(s.Expect) // Validate has encoded it
	expected, _ := tree.(map[string]any)
	if named, isNamed := expected["reason"]; isNamed {
		return named == string(reason)
	}
	return expected["ok"] == false
}

// String is the operation and what it acts on.
func (s Step) String() string {
	for _, key := range []string{"ref", "sel", "location", "kind", "expr"} {
		if subject := s.Text(key); subject != "" {
			return s.Op + " " + shorten(subject, 120)
		}
	}
	return s.Op
}

// MarshalJSON writes the step as a script has it.
func (s Step) MarshalJSON() ([]byte, error) {
	head := struct {
		Op string `json:"op"`
	}{s.Op}
	tail := struct {
		Opts   Args   `json:"opts,omitempty"`
		Note   string `json:"note,omitempty"`
		Expect any    `json:"expect,omitzero"`
		Rules
		Observed json.RawMessage `json:"observed,omitzero"`
	}{s.Opts, s.Note, s.Expect, s.Rules, s.Observed}
	var members []string
	for _, part := range []any{head, s.Args, tail} {
		object, err := jsonx.Marshal(part)
		if err != nil {
			return nil, err
		}
		members = append(members, string(object[1:len(object)-1]))
	}
	members = slices.DeleteFunc(members, func(part string) bool { return part == "" })
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
