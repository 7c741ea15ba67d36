package copse

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

// Diagnosis says how a game is doing.
type Diagnosis struct {
	Status
	// Findings are what is wrong, the likeliest cause first.
	Findings []string   `json:"findings"`
	Errors   []LogEntry `json:"errors,omitempty"`
}

const (
	bootAllowance = 10 * time.Second
	maxFindings   = 5
)

type vitals struct {
	WebGL         bool   `json:"webgl"`
	Frames        int    `json:"frames"`
	AssetsPending int    `json:"assetsPending"`
	Canvas        string `json:"canvas"`
}

var pageVitals = pagecall.Declare[pagecall.None, vitals]("vitals")

// Doctor explains why a game does not run. If it has no scene, the diagnosis comes with an error.
func (s *Session) Doctor(ctx context.Context) (report Diagnosis, err error) {
	allowance := bootAllowance
	if deadline, ok := ctx.Deadline(); ok {
		allowance = min(allowance, time.Until(deadline)/2)
	}
	booting, cancel := context.WithTimeout(ctx, allowance)
	defer cancel()
	_, missing := s.Game.Find(booting)
	report.Status, err = s.Status(ctx)
	if err != nil {
		return report, err
	}
	found := func(when bool, format string, args ...any) {
		if when {
			report.Findings = append(report.Findings, fmt.Sprintf(format, args...))
		}
	}
	found(report.Problem != "", "%s", report.Problem)
	found(report.Hidden, "the tab is hidden, so the game runs no frames; bring it to the front")
	found(report.Held, "a hold keeps the game from running frames; release lets it go on")
	found(report.Paused != nil, "the debugger has stopped the game; debug_step resume lets it run")
	if report.Problem == "" {
		runs := missing == nil && report.Paused == nil && report.Seed == nil && !report.Held
		before, after := s.readVitals(ctx, runs)
		found(!after.WebGL, "the browser has no WebGL; without a GPU, start Chrome with --use-angle=swiftshader --enable-unsafe-swiftshader")
		found(after.Canvas == "0x0", "the game's canvas has no size")
		found(runs && len(report.Findings) == 0 && after.Frames == before.Frames, "the game's loop runs no frames: it is paused, or DevTools has stopped it")
		found(missing != nil && after.AssetsPending > 0, "%d assets are still loading", after.AssetsPending)
	}
	opened := s.pageOpenedAt(ctx)
	requests, _ := s.Requests(ctx, NetworkFilter{Filter: Filter{Tail: maxFindings}, Status: json.RawMessage(`"failed"`)}) // the filter is valid
	for _, request := range requests.Items {
		found(request.T >= opened && !strings.HasSuffix(request.URL, "/favicon.ico"), "%s failed: %s", request.URL, cmp.Or(request.Failed, fmt.Sprint("status ", request.Status)))
	}
	logs, _ := s.Logs(ctx, LogFilter{Filter{Tail: maxFindings}, "error"})
	report.Errors = slices.DeleteFunc(logs.Items, func(entry LogEntry) bool { return entry.T < opened })
	for _, entry := range report.Errors {
		found(true, "the page reported: %s", entry.Text)
	}
	if missing == nil {
		return report, nil
	}
	if report.Engine != "" {
		return report, fault.New(fault.NoScene, "the engine is up, but the game has no scene").Suggest(report.Findings...).With(report)
	}
	return report, fault.New(fault.NoEngine, "no Cocos or PixiJS engine has started in this page").Suggest(report.Findings...).With(report)
}

// pageOpenedAt is when the present page was asked for, in milliseconds since 1970. It is 0 if the page does not say.
func (s *Session) pageOpenedAt(ctx context.Context) int64 {
	ctx, cancel := context.WithTimeout(ctx, cdpclient.ProbeTimeout)
	defer cancel()
	top := s.Tab.Top()
	if top == nil {
		return 0
	}
	var origin float64
	if reply, err := top.Evaluate(ctx, runtime.NewEvaluateArgs("performance.timing.navigationStart")); err != nil || jsonx.Unmarshal(reply.Value, &origin) != nil {
		return 0
	}
	return int64(origin) - clockSlack
}

// readVitals reads them twice, a frame apart if the game can run one.
func (s *Session) readVitals(ctx context.Context, runs bool) (before, after vitals) {
	after.WebGL = true // unless the page says otherwise
	agent, _, _, _ := s.Game.Locate(ctx)
	if top := s.Tab.Top(); agent == nil && top != nil {
		agent, _ = s.Game.Agent(ctx, top)
	}
	if agent == nil {
		return before, after
	}
	before, err := pageVitals.Read(ctx, agent, pagecall.None{})
	if err != nil {
		return before, after
	}
	if runs {
		quick, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = s.NextFrame(quick) // the count shows whether one came
	}
	if read, err := pageVitals.Read(ctx, agent, pagecall.None{}); err == nil {
		after = read
	}
	return before, after
}
