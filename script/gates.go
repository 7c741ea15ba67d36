package script

import (
	"cmp"
	"slices"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Gate names a field of a result that fails a step whether or not it has an expect.
type Gate string

// The gates.
const (
	GateOK     Gate = "ok"
	GateErrors Gate = "errors"
	GateDrove  Gate = "drove"
)

// over lets a step's rules win over its script's.
func (r Rules) over(script Rules) Rules {
	if r.AllowErrors == nil && r.ErrorGate == "" {
		r.AllowErrors = script.AllowErrors
	}
	if r.AllowErrors != nil && !*r.AllowErrors && r.ErrorGate == "" && script.ErrorGate == "off" {
		r.ErrorGate = "all"
	}
	if r.IgnoreErrors == nil {
		r.IgnoreErrors = script.IgnoreErrors
	}
	r.Capture, r.ErrorGate = cmp.Or(r.Capture, script.Capture), cmp.Or(r.ErrorGate, script.ErrorGate)
	return r
}

// compilePatterns uses JavaScript's syntax, since scripts written for copse may look ahead.
func compilePatterns(patterns []string) (compiled []*regexp2.Regexp, err error) {
	for _, pattern := range patterns {
		if pattern == "" {
			continue // it would match every error
		}
		one, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.IgnoreCase)
		if err != nil {
			return nil, err
		}
		one.MatchTimeout = time.Second
		compiled = append(compiled, one)
	}
	return compiled, nil
}

// counted are the errors that the rules do not excuse.
func (r Rules) counted(errors []gameError) []gameError {
	if r.AllowErrors != nil && *r.AllowErrors || r.ErrorGate == "off" || len(errors) == 0 {
		return nil
	}
	patterns, _ := compilePatterns(r.IgnoreErrors) // Validate has compiled them
	return slices.DeleteFunc(slices.Clone(errors), func(e gameError) bool {
		return r.ErrorGate == "uncaught" && !e.isUncaught() || slices.ContainsFunc(patterns, func(pattern *regexp2.Regexp) bool {
			matches, _ := pattern.MatchString(e.Text) // a pattern that takes too long excuses nothing
			return matches
		})
	})
}

// checkResult compares a result with its step's expect, and passes it through the gates.
func checkResult(ran Executed, rules Rules) (*Mismatch, Gate) {
	var mismatch *Mismatch
	var expected map[string]any
	if ran.Step.Expect != nil {
		expected, mismatch = compare(ran)
	}
	names := func(gate Gate) bool {
		_, named := expected[string(gate)]
		return named
	}
	result := outcomeOf(ran.Result)
	errors := rules.counted(result.Errors)
	if expected["reason"] == string(fault.Threw) {
		errors = slices.DeleteFunc(errors, func(e gameError) bool { return e == ran.thrown })
	}
	switch {
	// A handler's throw makes ok false as well, and is for the errors gate alone.
	case result.failed() && !ran.thrown.isUncaught() && !names(GateOK):
		return mismatch, GateOK
	case len(errors) > 0 && !names(GateErrors):
		return mismatch, GateErrors
	case ran.Step.Name() == "press" && result.droveNothing() && !names(GateDrove):
		return mismatch, GateDrove
	}
	return mismatch, ""
}

// compare returns the step's expect as an object, and where the result differs from it.
func compare(ran Executed) (map[string]any, *Mismatch) {
	want, _ := asTree(ran.Step.Expect) // Validate has encoded it
	expected, isObject := want.(map[string]any)
	if !isObject {
		expected = map[string]any{"items": want}
	}
	// A result with no errors leaves the key out, and "errors":[] must match it.
	actual := map[string]any{"errors": []any{}}
	_ = jsonx.Unmarshal(ran.Result, &actual) // the ok gate reports a result that is no object
	return expected, match("", expected, actual)
}
