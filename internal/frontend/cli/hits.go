package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

type hitOptions struct {
	count int
	ui    bool
	// shared says that other clients' breakpoints and pauses are there too.
	shared bool
}

func awaitsHits(op *ops.Op) bool { return op.Breaks && !op.KeepsBlank }

func (h *hitOptions) addFlags(flags *pflag.FlagSet) {
	flags.Func("count", "print `N` hits, one after another (default 1, and no limit for --log and trace)", func(word string) (err error) {
		h.count, err = strconv.Atoi(ops.Unguard(word))
		if err != nil || h.count < 1 {
			return errors.New("it must be a whole number, from 1")
		}
		return nil
	})
	flags.BoolVar(&h.ui, "ui", false, "open the terminal debugger at the hit")
}

// A hitWaiter is a break_* command on a connection of its own: it waits for hits, prints them and leaves.
type hitWaiter struct {
	*App
	client ops.Client
	op     *ops.Op
	// breakpoint is as it last stood.
	breakpoint debugger.Breakpoint
	// left counts the hits to go. Below 0 there is no limit.
	left    int
	shared  bool
	lastSeq int
	told    string
}

func (a *App) awaitHits(ctx context.Context, client ops.Client, op *ops.Op, args ops.Args, options hitOptions) error {
	if options.ui && !a.out.isTerminal() {
		return fault.New(fault.Usage, "--ui needs a terminal")
	}
	listening, stopListening := context.WithCancel(ctx)
	defer stopListening()
	events := client.Subscribe(listening)
	stopNotices := a.printNotices(ctx, client)
	defer stopNotices()
	result := client.Invoke(ctx, op.Name, args.JSON())
	var broke copse.Broke
	if ops.FailureOf(result) != nil || jsonx.Unmarshal(result, &broke) != nil {
		a.finish(op, result)
		return nil
	}
	if options.ui {
		stopListening()
		stopNotices()
		return a.RunUI(ctx, client)
	}

	streams := broke.Breakpoint.Kind == debugger.KindTrace || broke.Breakpoint.Log != ""
	w := &hitWaiter{App: a, client: client, op: op, breakpoint: broke.Breakpoint, left: max(options.count, 1), shared: options.shared}
	if streams && options.count == 0 && !broke.Breakpoint.Once {
		w.left = -1
	}
	if broke.Breakpoint.Once {
		w.left = 1
	}
	// A person at a terminal may take any time to reach the breakpoint, and a stream goes on until Ctrl-C.
	var deadline <-chan time.Time
	timeout, given := a.target.timeout()
	if timeout > 0 && (given || w.left > 0 && (!a.out.isTerminal() || broke.Press != nil)) {
		deadline = time.After(timeout.Std())
	}
	if broke.Paused == nil {
		w.announce(broke.Press != nil && !streams)
	}
	go client.Query(listening, ops.KeepRunning, ops.Args{ops.TimeoutKey: 0}.JSON())
	return w.follow(ctx, events, deadline)
}

// announce says on standard error where the breakpoint stands, if that is news.
func (w *hitWaiter) announce(pressMissed bool) {
	b := w.breakpoint
	b.Hits = 0
	text := ops.BreakpointText(b)
	if pressMissed {
		text += "  (the press did not reach it)"
	}
	if !slices.Contains([]string{text, text + "  (the press did not reach it)"}, w.told) {
		w.out.notice(text)
	}
	w.told = text
}

func (w *hitWaiter) refresh(ctx context.Context) {
	list, _ := ops.Do[bridge.List[debugger.Breakpoint]](ctx, w.client, "breakpoints", nil) // else the last state stands
	for _, b := range list.Items {
		if b.ID == w.breakpoint.ID {
			w.breakpoint = b
		}
	}
}

func (w *hitWaiter) follow(ctx context.Context, events <-chan ops.Event, deadline <-chan time.Time) error {
	for w.left != 0 {
		select {
		case <-deadline:
			return w.timedOut()
		case event, open := <-events:
			if !open && w.left < 0 {
				return nil // Ctrl-C is how a stream ends
			}
			if !open {
				return fault.From(context.Canceled)
			}
			if err := w.take(ctx, event); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *hitWaiter) timedOut() error {
	switch pending := w.breakpoint.Pending; {
	case pending != nil:
		return fault.New(pending.Reason, "the breakpoint was never bound: %s", pending.Message).Suggest(pending.Suggestions...)
	case w.left < 0:
		return nil
	}
	return fault.New(fault.Timeout, "the breakpoint was not hit in time; make the game reach it (with --press REF, say), or allow more with --timeout")
}

func (w *hitWaiter) take(ctx context.Context, event ops.Event) error {
	switch event.Type {
	case "closed":
		if _, err := ops.Do[copse.Status](ctx, w.client, "info", nil); err != nil {
			return err
		}
	case "connected":
		if w.shared {
			return fault.New(fault.NoTab, "the shared attach has moved to another tab, and left the breakpoint behind")
		}
	case "breakpoints":
		w.refresh(ctx)
		if w.lastSeq == 0 && w.told != "" {
			w.announce(false)
		}
	case "log", "trace":
		if event.Breakpoint != w.breakpoint.ID {
			return nil
		}
		w.left--
		if w.out.isText() {
			w.out.write(w.out.stdout, plain.Line(event.Text)+"\n")
		} else {
			w.out.result(nil, ops.Result(event, nil), copse.Listing{})
		}
	case "paused":
		return w.paused(ctx, event.Paused)
	}
	return nil
}

func (w *hitWaiter) paused(ctx context.Context, pause *debugger.Pause) error {
	if pause.Reason == "other" || pause.Seq <= w.lastSeq || w.shared && !slices.Contains(pause.Breakpoints, w.breakpoint.ID) {
		return nil // a stop of DevTools' or of another client's is for them to end
	}
	w.lastSeq = pause.Seq
	if slices.Contains(pause.Breakpoints, w.breakpoint.ID) {
		w.left--
		stop, err := ops.Do[copse.Stop](ctx, ops.Queries{Client: w.client}, "wait_pause", ops.Args{"after": pause.Seq - 1, ops.TimeoutKey: "1s"})
		if err != nil {
			stop = copse.Stop{Paused: pause}
		}
		w.refresh(ctx)
		w.breakpoint.Bound, w.breakpoint.Pending = true, nil
		result := ops.Result(copse.Broke{Breakpoint: w.breakpoint, Stop: stop}, nil)
		// Output may block on a full pipe or a pager, and the game must not wait for that.
		defer w.finishWithSource(w.op, result, w.sourceAtStop(ctx, w.client, result))
	}
	_ = w.client.Invoke(ctx, ops.ReleasePause, ops.Args{"seq": pause.Seq, "last": w.left == 0}.JSON()) // leaving releases it too
	return nil
}
