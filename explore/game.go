package explore

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/script"
)

// A game is one copy, which is played through the driver so that a script of its turns goes the same way.
type game struct {
	trail
	search   *search
	session  *copse.Session
	driver   Driver
	document *bridge.Agent
	canvas   point
	inbox    inbox
	frame    int
	// screen is the one that look last saw.
	screen string
	// hasPopUp is set once the game has opened another window, which no script follows.
	hasPopUp atomic.Bool
	// isOver is set once the game has gone, hung or crashed.
	isOver bool
}

var errHeaded = fault.New(fault.Usage, "a game in a window moves by itself in real time, so no script would repeat it; explore without --headed")

func (s *search) fresh(ctx context.Context, seed int) (*copse.Session, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	session, err := s.origin.IsolatedWithSeed(ctx, &seed)
	if err == nil && session.Game.Clock.IsWatched {
		session.Close()
		return nil, errHeaded
	}
	return session, err
}

// open returns a game that has booted.
func (s *search) open(ctx context.Context, seed int) (*game, error) {
	session, err := s.fresh(ctx, seed)
	if err != nil {
		return nil, err
	}
	g := &game{trail: trail{seed: seed}, search: s, session: session, driver: s.driverOn(session)}
	if err := g.boot(ctx); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

func (g *game) close() {
	g.search.noteUncontrolled(g.session.Game.Clock.Uncontrolled())
	g.session.Close()
}

const largestCanvas = `[...document.querySelectorAll("canvas")].map(c => [c.clientWidth, c.clientHeight]).sort((a, b) => b[0] * b[1] - a[0] * a[1])[0] ?? [innerWidth, innerHeight]`

func (g *game) boot(ctx context.Context) (err error) {
	defer g.noteBootErrors(ctx)
	booting, cancel := context.WithTimeout(ctx, g.search.Timeout)
	defer cancel()
	if err := g.driver.AwaitBoot(booting, script.Step{Op: "advance", Args: script.Args{"timeout": 0}}); err != nil {
		return err
	}
	g.frame = g.frameNow(booting)
	booting, release := g.session.Tab.Guard(booting)
	defer release()
	g.document, err = g.session.Game.Find(booting)
	if err != nil {
		return err
	}
	// A script's boot gives up sooner than Find, and the script then has to wait.
	if late := g.frameNow(booting) - g.frame; late > 0 {
		wait := waiting(late)
		g.turns = []turn{{move: wait, steps: []script.Step{{Op: wait.op, Args: wait.args, Rules: script.Rules{AllowErrors: new(true)}}}, frames: late}}
		g.frame += late
	}
	g.session.Tab.Console.Listeners.Add(func(entry cdpclient.ConsoleEntry) {
		if g.document.Life().Err() == nil { // what another page logs is not the game's
			g.inbox.add(entry)
		}
	})
	g.session.Tab.On(func(event cdpclient.Event) {
		if event.Method == "Page.windowOpen" {
			g.hasPopUp.Store(true)
		}
	})
	return nil
}

func (g *game) noteBootErrors(ctx context.Context) {
	var atBoot inbox
	entries, _ := g.session.Tab.Console.Since(0)
	for _, entry := range entries {
		atBoot.add(entry)
	}
	result := &g.search.result
	for _, met := range g.describe(ctx, atBoot.take()) {
		if !slices.ContainsFunc(result.BootErrors, met.is) {
			result.BootErrors = append(result.BootErrors, met)
		}
	}
}

func (g *game) describe(ctx context.Context, entries []cdpclient.ConsoleEntry) (described []Error) {
	ctx, cancel := context.WithTimeout(ctx, g.search.Timeout)
	defer cancel()
	for _, entry := range entries {
		key := keyOf(entry)
		if _, isKnown := g.search.described[key]; !isKnown {
			g.search.described[key] = describe(ctx, g.session, entry)
		}
		described = append(described, g.search.described[key])
	}
	return described
}

// hangTime is how long a game may leave a question unanswered.
var hangTime = 10 * time.Second

func (g *game) answersWithin(ctx context.Context, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err := g.session.Game.Clock.Read(ctx, g.document.Context)
	return !fault.Is(err, fault.Timeout)
}

// untilHang derives a context that also ends when the game stops answering. One that is only slow gets its time.
func (g *game) untilHang(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	limit := hangTime
	go func() {
		for notify.Sleep(ctx, limit/10) == nil {
			if !g.answersWithin(ctx, limit) {
				cancel(errHung)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

var errHung = fault.New(fault.Timeout, "the game stopped answering")

// asking bounds a question, which costs the game no time.
func (g *game) asking(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, g.search.Timeout)
	ctx, release := g.session.Tab.Guard(ctx)
	return ctx, func() { release(); cancel() }
}

func (g *game) frameNow(ctx context.Context) int {
	return cmp.Or(g.session.Game.Time(ctx), &bridge.Time{Frame: g.frame}).Frame
}

// look lists the buttons that a player could press.
func (g *game) look(ctx context.Context) (view, error) {
	ctx, done := g.asking(ctx)
	defer done()
	buttons, err := g.session.Interactive(ctx)
	var refs []string
	for _, button := range buttons.Items {
		if button.Reachable != bridge.No && (button.Interactable == nil || *button.Interactable) {
			refs = append(refs, button.Ref)
		}
	}
	seen := viewOf(refs)
	g.screen = seen.screen
	return seen, err
}

// somewhere is a point of the canvas. Half are on a label or a button, since a game may listen globally and test the place itself.
func (g *game) somewhere(ctx context.Context, random *rand.Rand) point {
	ctx, done := g.asking(ctx)
	defer done()
	// If a question fails, so does the move, which says why.
	if random.IntN(2) == 0 {
		if nodes, _ := g.session.Snapshot(ctx, bridge.SnapshotOptions{Relevant: true}); len(nodes.Items) > 0 {
			if reach, _ := g.session.Game.Reachable(ctx, nodes.Items[random.IntN(len(nodes.Items))].Ref); reach.At != nil {
				return point{max(int(reach.At.X), 0), max(int(reach.At.Y), 0)}
			}
		}
	}
	if g.canvas.x == 0 {
		var size [2]int
		if reply, err := g.document.Evaluate(ctx, runtime.NewEvaluateArgs(largestCanvas).SetReturnByValue(true)); err == nil {
			_ = jsonx.Unmarshal(reply.Value, &size)
		}
		g.canvas = point{size[0], size[1]}
	}
	return point{random.IntN(max(g.canvas.x, 1)), random.IntN(max(g.canvas.y, 1))}
}

// outcome is what is read of a step's result.
type outcome struct {
	Reason  fault.Reason   `json:"reason"`
	Drove   bridge.Drove   `json:"drove"`
	Changed bridge.Changes `json:"changed"`
}

// perform runs a step, and has it expect whatever would else fail it in a script although it is no error of the game's.
func (g *game) perform(ctx context.Context, m move) (step script.Step, out outcome) {
	ctx, done := g.untilHang(ctx)
	defer done()
	step = script.Step{Op: m.op, Args: m.args}
	bounded := withTimeout(step, g.search.Timeout)
	_ = jsonx.Unmarshal(g.driver.Invoke(ctx, m.op, jsonx.Must(bounded.Args)), &out) // a driver's result is an object
	if out.Reason != fault.Timeout {
		if err := g.driver.AwaitActions(ctx, bounded); err != nil {
			out.Reason = fault.From(err).Reason
		}
	}
	switch {
	case out.Reason == fault.Timeout || errors.Is(context.Cause(ctx), errHung):
		step, out.Reason = withTimeout(step, min(g.search.Timeout, hangTime)), fault.Timeout
	case out.Reason == fault.Dialog || out.Reason == fault.Interrupted:
		step.Expect = script.Args{"ok": false, "reason": out.Reason}
	case m.op == "press" && out.Drove != nil && len(out.Drove) == 0:
		step.Expect = script.Args{"drove": "nothing"}
	}
	return step, out
}

func withTimeout(step script.Step, timeout time.Duration) script.Step {
	step.Args = maps.Clone(step.Args)
	step.Args["timeout"] = timeout.String()
	return step
}

// refusals come before anything has reached the game.
var refusals = []fault.Reason{fault.NotFound, fault.Ambiguous, fault.Disabled, fault.Unreachable, fault.Usage, fault.BadSelector}

// maxDialogs ends a game that opens one after another.
const maxDialogs = 10

// act makes a move, and tells the search of the errors that follow. A move that is refused is no turn.
func (g *game) act(ctx context.Context, m move) (effect string) {
	step, out := g.perform(ctx, m)
	if ctx.Err() != nil || slices.Contains(refusals, out.Reason) {
		g.isOver = ctx.Err() != nil
		return ""
	}
	effect = effectOf(out.Changed)
	played := turn{move: m, screen: g.screen, steps: []script.Step{step}, hadEffect: effect != ""}
	for fault.Is(g.session.Tab.Blocked(), fault.Dialog) && len(played.steps) <= maxDialogs {
		step, out = g.perform(ctx, move{"dialog", script.Args{"answer": "accept"}})
		played.steps, played.hadEffect = append(played.steps, step), true
	}
	fatal, isFatal := g.fatalError(ctx, out.Reason)
	g.isOver = out.Reason != "" && out.Reason != fault.Threw || g.session.Tab.Blocked() != nil || g.document.Life().Err() != nil || g.hasPopUp.Load()
	if !g.isOver {
		asking, done := g.asking(ctx)
		now := g.frameNow(asking)
		done()
		played.frames, g.frame = now-g.frame, now
	}
	played.errors = g.describe(ctx, g.inbox.take())
	if isFatal {
		played.errors = append(played.errors, fatal)
	}
	g.turns = append(g.turns, played)
	for _, met := range played.errors {
		g.search.note(met, trail{g.seed, slices.Clone(g.turns)})
	}
	return effect
}

// fatalError tells a game that has crashed or hangs from one that is only slow.
func (g *game) fatalError(ctx context.Context, reason fault.Reason) (Error, bool) {
	if fault.Is(g.session.Tab.Blocked(), fault.Crashed) || g.session.Game.Crash() != nil {
		return Error{Level: LevelCrash, Text: "the game crashed its tab"}, true
	}
	return Error{Level: LevelHang, Text: errHung.Message}, reason == fault.Timeout && !g.answersWithin(ctx, cdpclient.ProbeTimeout)
}
