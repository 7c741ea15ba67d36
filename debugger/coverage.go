package debugger

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/profiler"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/frames"
)

// Ran is a function of the game's that ran.
type Ran struct {
	Fn string `json:"fn"`
	frames.Place
	Count int64 `json:"count"`
}

type coveredFunction struct {
	script runtime.ScriptID
	start  int64
}

type coverage struct {
	name  string
	count int64
}

const baselineFrames = 4

// CallsDuring lists the game's functions that run during act, less those that run every frame anyway.
func (d *Debugger) CallsDuring(ctx context.Context, act func() error) ([]Ran, error) {
	agent, err := d.game.Find(ctx)
	if err == nil {
		err = d.Enable(ctx)
	}
	if err != nil {
		return nil, err
	}
	session := agent.Session
	session.Post("Profiler.enable", nil)
	defer session.Post("Profiler.disable", nil)
	if _, err := cdp.Call(ctx, session, profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{CallCount: new(true)}); err != nil {
		return nil, err
	}
	// Each take starts the counts again.
	take := func() (map[coveredFunction]coverage, error) {
		reply, err := cdp.Call(ctx, session, profiler.TakePreciseCoverage, cdp.Empty{})
		ran := map[coveredFunction]coverage{}
		for _, script := range reply.Result {
			for _, fn := range script.Functions {
				if whole := fn.Ranges[0]; whole.Count > 0 {
					ran[coveredFunction{runtime.ScriptID(script.ScriptID), whole.StartOffset}] = coverage{fn.FunctionName, whole.Count}
				}
			}
		}
		return ran, err
	}
	for range baselineFrames {
		if err := d.game.NextFrame(ctx); err != nil {
			return nil, err
		}
	}
	idle, err := take()
	if err != nil {
		return nil, err
	}
	if err := act(); err != nil {
		return nil, err
	}
	during, err := take()
	if err != nil {
		return nil, err
	}
	calls := []Ran{}
	for fn, ran := range during {
		if script := d.Scripts.Find(session, fn.script); script != nil && !script.IsEngine() && idle[fn].count == 0 {
			if frame, ok := script.DescribeFunction(ctx, int(fn.start), ran.name); ok {
				calls = append(calls, Ran{frame.Fn, frame.Place, ran.count})
			}
		}
	}
	slices.SortFunc(calls, func(a, b Ran) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Col-b.Col) })
	return calls, nil
}
