package script

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Validate refuses a script that cannot run as written, with the reason "bad-script" and the place.
// check is a Driver's Check. RunScript and Execute do this before they run anything.
func (s Script) Validate(check func(op string, args json.RawMessage) error) error {
	if err := s.validate(nil); err != nil {
		return err
	}
	for _, step := range s.Steps {
		if err := step.validateAgainst(check); err != nil {
			return err
		}
	}
	return nil
}

func (r Rules) validate(keys places) error {
	if !slices.Contains([]string{"", "all", "uncaught", "off"}, r.ErrorGate) {
		return keys.of("errorGate").refuse("errorGate is %q, which is not one of all, uncaught and off", r.ErrorGate)
	}
	if _, err := compilePatterns(r.IgnoreErrors); err != nil {
		return keys.of("ignoreErrors").refuse("ignoreErrors: %v", err)
	}
	return nil
}

func (s Step) validateAgainst(check func(string, json.RawMessage) error) error {
	if s.Op == "" {
		return s.places.of("op").refuse(`a step needs an "op", such as press or get`)
	}
	if err := s.validate(s.places); err != nil {
		return err
	}
	if expected, err := jsonx.Marshal(s.Expect); s.Expect != nil && (err != nil || expected[0] != '{' && expected[0] != '[') {
		return s.places.of("expect").refuse(`expect must be an object, such as {"value":70}, or a list of items`)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Opts)) {
		if _, twice := s.Args[s.optionName(key)]; twice {
			return s.places.of(key).refuse("%q is given both on the step and in its opts; remove one", key)
		}
	}
	args, err := jsonx.Marshal(s.Arguments())
	switch {
	case err != nil:
	case s.Name() == sleepOp:
		_, err = s.sleepTime()
	default:
		err = check(s.Name(), args)
	}
	if err != nil {
		return s.locate(fault.From(err))
	}
	return nil
}

// locate puts a driver's refusal at the key that it names. An unknown key may be a misspelling of the step's own.
func (s Step) locate(problem *fault.Error) error {
	for _, key := range slices.Sorted(maps.Keys(s.Arguments())) {
		if strings.HasSuffix(problem.Message, strconv.Quote(key)) {
			near := fault.Nearest(key, slices.Concat(problem.Suggestions, Keys, []string{"timeout", "env"}))
			return s.places.of(key).refuse("%s", problem.Message).Suggest(near...)
		}
		if strings.HasPrefix(problem.Message, key+" ") {
			return s.places.of(key).refuse("%s", problem.Message)
		}
	}
	return s.places.of("op").refuse("%s", problem.Message).Suggest(problem.Suggestions...)
}

const longestSleep = 24 * time.Hour

func (s Step) sleepTime() (time.Duration, error) {
	args := s.Arguments()
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if key != "ms" && key != "timeout" {
			return 0, fault.New(fault.Usage, "sleep takes no %q", key).Suggest("ms")
		}
	}
	var ms float64
	if jsonx.Unmarshal(jsonx.Must(args["ms"]), &ms) != nil || ms < 0 || ms > float64(longestSleep.Milliseconds()) {
		return 0, fault.New(fault.Usage, "ms of sleep must be a number of milliseconds, up to a day's")
	}
	return time.Duration(ms * float64(time.Millisecond)), nil
}
