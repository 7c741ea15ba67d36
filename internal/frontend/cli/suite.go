package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/script"
)

// A suiteRun gives scripts their games, and prints how each went.
type suiteRun struct {
	*App
	runOptions
	game    copse.Options
	scripts []script.Script
	// fatal is the first error that no later script would escape.
	fatal atomic.Pointer[fault.Error]
}

// A gameSource returns the game for the script with this index, and what to call when the script is done.
type gameSource func(ctx context.Context, index int) (client ops.Client, done func(), err error)

func (r *suiteRun) runAll(ctx context.Context) []script.Report {
	if len(r.scripts) == 0 {
		return nil
	}
	open := r.oneTab
	// A context of its own would hide the profile's cookies from the game.
	if len(r.scripts) > 1 && r.game.Launches() && !r.noReset && r.game.Profile == "" {
		open = r.isolatedTabs
	}
	source, closeSource, err := open(ctx)
	if err != nil {
		r.fatal.Store(fault.From(err))
	} else {
		defer closeSource()
	}
	reports := make([]script.Report, len(r.scripts))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(r.jobs, len(r.scripts)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(reports); i = int(taken.Add(1)) - 1 {
				reports[i] = r.runOne(ctx, source, i)
			}
		})
	}
	workers.Wait()
	return reports
}

func (r *suiteRun) runOne(ctx context.Context, source gameSource, index int) script.Report {
	s := r.scripts[index]
	s.Seed = cmp.Or(r.game.Seed, s.Seed) // the flag tries a script with another
	report := script.Report{Name: s.Name, File: s.File, Error: r.fatal.Load()}
	if report.Error != nil {
		return report
	}
	client, done, err := source(ctx, index)
	if err == nil {
		stopNotices := r.printNotices(ctx, client)
		result := client.Invoke(ctx, "run_script", r.withTimeout(ops.Args{"script": s}).JSON())
		stopNotices()
		done()
		err = jsonx.Unmarshal(result, &report)
		if report.Steps == nil {
			report.Error = ops.FailureOf(result)
		}
	}
	if err != nil {
		report.Error = fault.From(err)
	}
	if report.Error != nil && statusOf(report.Error) != exitFailed {
		r.fatal.CompareAndSwap(nil, report.Error)
	} else if r.out.isText() {
		r.out.write(r.out.stdout, ops.ReportText(report))
	}
	return report
}

func (r *suiteRun) withTimeout(args ops.Args) ops.Args {
	args[ops.TimeoutKey], _ = r.target.timeout()
	return args
}

// oneTab runs every script in the same tab, and resets by reloading it.
func (r *suiteRun) oneTab(ctx context.Context) (gameSource, func(), error) {
	client, _, err := r.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	return func(ctx context.Context, index int) (_ ops.Client, _ func(), err error) {
		if launched := r.game.Launches(); launched && index > 0 && !r.noReset || !launched && r.reset {
			_, err = ops.Do[copse.Reloaded](ctx, client, "reload", r.withTimeout(ops.Args{}))
		}
		return client, func() {}, err
	}, client.Close, nil
}

// isolatedTabs gives each script a browser context of its own, since a reload would keep the game's saves.
func (r *suiteRun) isolatedTabs(ctx context.Context) (gameSource, func(), error) {
	options := r.game
	options.Deferred, options.Log, options.Notice = true, r.out.logger(), r.out.notice
	connecting, cancel := r.target.bound(ctx)
	defer cancel()
	browser, err := copse.Connect(connecting, options)
	if err != nil {
		return nil, nil, err
	}
	return func(ctx context.Context, index int) (ops.Client, func(), error) {
		ctx, cancel := r.target.bound(ctx)
		defer cancel()
		session, err := browser.IsolatedWithSeed(ctx, cmp.Or(r.game.Seed, r.scripts[index].Seed))
		if err != nil {
			return nil, nil, err
		}
		host := ops.HostOn(session)
		r.sessions.add(host.Session)
		return host, session.Close, nil
	}, browser.Close, nil
}

func (r *suiteRun) failureOf(suite script.Suite) error {
	if suite.Pass {
		return nil
	}
	return cmp.Or(r.fatal.Load(), fault.New(fault.Failed, "%d of %d scripts failed", suite.Failed, suite.Total)).With(suite)
}

// conclude prints the result, of which a terminal has seen all but the count.
func (r *suiteRun) conclude(suite script.Suite, result json.RawMessage) {
	if !r.out.isText() || r.fatal.Load() != nil {
		r.finish(nil, result)
		return
	}
	r.out.write(r.out.stdout, fmt.Sprintf("%d of %d script(s) passed\n", suite.Total-suite.Failed, suite.Total))
	r.status = statusOf(ops.FailureOf(result))
}
