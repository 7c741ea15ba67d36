package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

// Wanted is what WaitFor waits for. With neither field, a node must be shown, or a value truthy.
type Wanted struct {
	Equals json.RawMessage `json:"equals,omitzero" help:"wait for this value"`
	Gone   bool            `json:"gone,omitzero" help:"wait for the opposite: absent, inactive, hidden, or another value"`
}

type holdsArgs struct {
	Sel selector.Selector `json:"sel"`
	Wanted
}

type holding struct {
	Value
	Holds bool   `json:"holds"`
	State string `json:"state"`
}

type sampleArgs struct {
	Sels []selector.Selector `json:"sels"`
}

type sampled struct {
	Values []json.RawMessage `json:"values"`
}

var (
	pageHolds     = pagecall.Declare[holdsArgs, holding]("holds")
	pageSample    = pagecall.Declare[sampleArgs, sampled]("sample")
	pageNextFrame = pagecall.Declare[pagecall.None, pagecall.None]("nextFrame")
)

// WaitFor waits for a node or a value, through scene changes and reloads.
func (g *Game) WaitFor(ctx context.Context, sel string, wanted Wanted) (Value, error) {
	parsed, err := selector.ParseMember(sel)
	if err != nil {
		return Value{}, err
	}
	if wanted.Equals != nil && len(parsed.Member) < 2 {
		return Value{}, fault.New(fault.BadSelector, "--equals needs a member, as in %s:Label.string", sel)
	}
	defer g.stopWaitingForBoot()
	var now holding
	err = g.retry(ctx, func() (again bool, err error) {
		err = g.onScene(ctx, func(agent *Agent) (err error) {
			sel, err := g.withModule(ctx, agent, parsed)
			if err == nil {
				now, err = pageHolds.Read(ctx, agent, holdsArgs{sel, wanted})
			}
			return err
		})
		switch {
		case IsMiss(err) || fault.Is(err, fault.NoMember, fault.Interrupted):
			return true, fault.New(fault.Timeout, "%s did not come: %v", sel, err).Suggest(fault.From(err).Suggestions...)
		case err == nil && !now.Holds:
			return true, fault.New(fault.Timeout, "%s is still %s", now.Ref, now.State)
		}
		return false, err
	})
	return now.Value, err
}

// WatchOptions say what Watch samples, and for how long.
type WatchOptions struct {
	Selectors, Exprs []string
	// Interval is the least time between samples. There is at most one a frame.
	Interval time.Duration
	// Until is an expression that ends the watch, Settle later.
	Until            string
	Settle, Duration time.Duration
}

// Moment is the values that changed, T milliseconds after the start.
type Moment struct {
	T       int64                      `json:"t"`
	Changes map[string]json.RawMessage `json:"changes"`
}

// Timeline starts with every value.
type Timeline struct {
	Items []Moment `json:"items"`
	// StoppedBy is until, duration or timeout.
	StoppedBy string `json:"stoppedBy"`
	Elapsed   int64  `json:"elapsed"`
	Truncated bool   `json:"truncated,omitzero"`
	// UntilThrew is the last error of an Until that never held.
	UntilThrew string `json:"untilThrew,omitempty"`
}

const maxMoments = 5000

// Watch records how values change. The end of ctx ends it without an error.
func (g *Game) Watch(ctx context.Context, options WatchOptions) (Timeline, error) {
	var sels []selector.Selector
	for _, text := range options.Selectors {
		parsed, err := selector.ParseMember(text)
		if err != nil {
			return Timeline{}, err
		}
		sels = append(sels, parsed)
	}
	if _, err := g.Find(ctx); err != nil {
		return Timeline{}, err
	}
	timeline, last, passed := Timeline{StoppedBy: "duration"}, map[string]json.RawMessage{}, g.stopwatch(ctx)
	for end := options.Duration; ; {
		values, until, err := g.sample(ctx, sels, options)
		if ctx.Err() != nil {
			if timeline.StoppedBy != "until" {
				timeline.StoppedBy = "timeout"
			}
			return timeline, nil
		}
		if err != nil && !fault.Is(err, fault.Interrupted) {
			return timeline, err
		}
		elapsed := passed()
		timeline.Elapsed = elapsed.Milliseconds()
		moment := Moment{timeline.Elapsed, map[string]json.RawMessage{}}
		for name, value := range values {
			if !bytes.Equal(value, last[name]) {
				moment.Changes[name], last[name] = value, value
			}
		}
		if len(moment.Changes) > 0 {
			timeline.Truncated = len(timeline.Items) == maxMoments
			if !timeline.Truncated {
				timeline.Items = append(timeline.Items, moment)
			}
		}
		var thrown struct {
			Text string `json:"text"`
		}
		switch {
		case timeline.StoppedBy == "until":
		case string(until) == "true":
			timeline.StoppedBy, timeline.UntilThrew, end = "until", "", elapsed+options.Settle
		case jsonx.Unmarshal(until, &thrown) == nil:
			timeline.UntilThrew = thrown.Text
		}
		if end > 0 && elapsed >= end {
			return timeline, nil
		}
		_ = g.SleepToFrame(ctx, max(options.Interval, time.Millisecond)) // the next sample reports what went wrong
	}
}

// NextFrame waits until the game has run a frame, or it is clear that it will not.
func (g *Game) NextFrame(ctx context.Context) error {
	return g.onScene(ctx, func(agent *Agent) error {
		_, err := pageNextFrame.Await(ctx, agent, pagecall.None{})
		return err
	})
}

func (g *Game) sample(ctx context.Context, sels []selector.Selector, options WatchOptions) (values map[string]json.RawMessage, until json.RawMessage, err error) {
	var read sampled
	err = g.onScene(ctx, func(agent *Agent) (err error) {
		named := make([]selector.Selector, len(sels))
		for i, sel := range sels {
			if named[i], err = g.withModule(ctx, agent, sel); err != nil {
				return err
			}
		}
		read, err = pageSample.Read(ctx, agent, sampleArgs{named})
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	values = map[string]json.RawMessage{}
	for i, value := range read.Values[:min(len(read.Values), len(sels))] {
		values[options.Selectors[i]] = value
	}
	evaluate := func(expression string) (json.RawMessage, error) {
		value, err := g.Eval(ctx, expression)
		if fault.Is(err, fault.Threw) {
			return jsonx.Must(map[string]string{"$type": "Error", "text": err.Error()}), nil
		}
		return value.Value, err
	}
	for _, expression := range options.Exprs {
		if values["{"+expression+"}"], err = evaluate(expression); err != nil {
			return nil, nil, err
		}
	}
	if options.Until != "" {
		until, err = evaluate("!!(" + options.Until + "\n)")
	}
	return values, until, err
}
