package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/clock"
)

// Game is the game in a tab, whichever frame holds it now.
type Game struct {
	Tab *cdpclient.Tab
	// Name is unique to this client. It names what the client plants in the page.
	Name string
	// Progress is told what an operation is waiting for. It may be nil.
	Progress func(string)
	// IsStopped reports whether the debugger holds the game, in which case waiting is pointless.
	IsStopped func() bool
	// Stops counts the stops so far. One ends a wait however short it is, since its operation has returned that stop.
	Stops func() int
	// UntilStop derives a context that also ends when the debugger holds the game.
	UntilStop func(context.Context) (context.Context, context.CancelFunc)
	// Clock is nil unless the game is seeded.
	Clock *clock.Clock
	// Lapsed is told when a lease has run out although this client lives, as when its process was suspended.
	Lapsed func()
	// Modules finds the names that neither the scene nor the class registry has. It may be nil.
	Modules Modules

	engine string
	// expectsBoot is set from this client's launch, reload or navigation until its next selector is answered.
	expectsBoot *atomic.Bool
	*documents
}

// documents is what the clients of one attach share.
type documents struct {
	// waitedFor is the top document in which Document has stopped waiting for a scene.
	waitedFor atomic.Pointer[cdpclient.Context]
	leased    atomic.Bool
	// boots is set once new documents may start an agent by themselves.
	boots  atomic.Bool
	groups atomic.Int64
	// lastPause is the latest Debugger.paused event, which Eval needs a call frame from.
	lastPause atomic.Pointer[cdpclient.Event]

	mu      sync.Mutex
	agents  map[*cdpclient.Context]*agentSlot
	current *Agent
}

const pollInterval = 15 * time.Millisecond

// framesPerLook is how far a seeded game goes between two looks for its scene, each of which costs many frames' time.
const framesPerLook = 4

// New looks for a game of one of the EngineChoices in a tab, when first asked to.
func New(tab *cdpclient.Tab, engine string) *Game {
	g := &Game{
		Tab: tab, Name: "__copse_" + rand.Text()[:8], engine: engine, IsStopped: func() bool { return false }, Stops: func() int { return 0 },
		UntilStop:   context.WithCancel,
		expectsBoot: &atomic.Bool{}, documents: &documents{agents: map[*cdpclient.Context]*agentSlot{}},
	}
	tab.On(func(event cdpclient.Event) {
		if event.Method == "Debugger.paused" {
			g.lastPause.Store(new(event))
		}
	})
	return g
}

// ForClient is the same game for another client, which from now on waits only for the boots that it causes or sees.
func (g *Game) ForClient() *Game {
	view := *g
	view.expectsBoot = &atomic.Bool{}
	view.expectsBoot.Store(g.expectsBoot.Load())
	return &view
}

// ExpectBoot makes the next selector wait, since games open on a loading scene.
func (g *Game) ExpectBoot() { g.expectsBoot.Store(true) }

func (g *Game) waitsForBoot() bool { return g.expectsBoot.Load() }

func (g *Game) stopWaitingForBoot() { g.expectsBoot.Store(false) }

// State says what is running in the tab.
type State struct {
	Engine  string `json:"engine,omitempty"`
	Version string `json:"version,omitempty"`
	// Scene is nil until the game has one.
	Scene  *string `json:"scene,omitzero"`
	Hidden bool    `json:"hidden,omitzero"`
	Held   bool    `json:"held,omitzero"`
}

// Locate looks for the game once. The agent is nil if there is none; booting says that one may yet come.
func (g *Game) Locate(ctx context.Context) (found *Agent, state State, booting bool, err error) {
	isJoining, documents := g.Tab.IsJoining(), g.Tab.Contexts()
	booting = isJoining || len(documents) == 0
	var failure error
	for _, document := range documents {
		agent, now, mayBoot, err := g.examine(ctx, document)
		if fault.Is(err, fault.Failed) {
			failure = err // another document may yet have the game
		} else if err != nil && !fault.Is(err, fault.Interrupted, fault.Threw) {
			return nil, State{}, false, err
		}
		booting = booting || mayBoot || fault.Is(err, fault.Interrupted)
		if now.Scene != nil {
			g.mu.Lock()
			g.current = agent
			g.mu.Unlock()
			return agent, now, false, nil
		}
		if now.Engine != "" {
			found, state = agent, now
		}
	}
	if found == nil && !booting {
		return nil, state, false, failure
	}
	return found, state, booting, nil
}

var (
	errNoEngine = fault.New(fault.NoEngine, "the page has no Cocos or PixiJS game; open the game in this tab, or choose another tab with --match or --pick")
	errNoScene  = fault.New(fault.NoScene, "the game's engine is up but has no scene; run doctor to see why, or allow more time with --timeout")
)

// located is the agent of the game as last seen, or nil if its document is gone.
func (g *Game) located() *Agent {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.current == nil || g.current.Life().Err() != nil {
		return nil
	}
	return g.current
}

// Crash is the error of a game whose own frame has crashed in a page that lives on, or nil.
func (g *Game) Crash() error {
	g.mu.Lock()
	last := g.current
	g.mu.Unlock()
	if last == nil {
		return nil
	}
	pageLives, cause := last.Session.Life().Err() == nil, context.Cause(last.Life())
	if pageLives && g.Tab.FrameContext(last.FrameID) == nil && fault.Is(cause, fault.Crashed) {
		return cause
	}
	return nil
}

// lostScene reports whether an error says that the scene is gone. The game is then
// looked for again, since a PixiJS game may have made itself another renderer.
func (g *Game) lostScene(err error) bool {
	if !fault.Is(err, fault.NoScene) {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.current = nil
	return true
}

// Find waits for the game to have a scene.
func (g *Game) Find(ctx context.Context) (*Agent, error) {
	if current := g.located(); current != nil {
		return current, nil
	}
	if err := g.AwaitStill(ctx); err != nil {
		return nil, err
	}
	var agent *Agent
	err := g.retry(ctx, func() (again bool, err error) {
		found, state, booting, err := g.Locate(ctx)
		switch {
		case err != nil:
			return false, err
		case state.Scene != nil:
			agent = found
			return false, nil
		case state.Engine != "":
			g.ExpectBoot()
			return true, errNoScene
		}
		return booting || g.waitsForBoot(), cmp.Or[error](g.Crash(), errNoEngine)
	})
	return agent, err
}

// bootAllowance is how long Document waits for a game that is starting.
const bootAllowance = 10 * time.Second

// Document is the game's document or, in a tab without a game, the top one.
// It lets a game that is starting get its scene, but does not insist on one.
func (g *Game) Document(ctx context.Context) (agent *Agent, err error) {
	if current := g.located(); current != nil {
		return current, nil
	}
	if err := g.AwaitStill(ctx); err != nil {
		return nil, err
	}
	waited := g.stopwatch(ctx)
	err = g.retry(ctx, func() (again bool, err error) {
		found, state, booting, err := g.Locate(ctx)
		top := g.Tab.Top()
		agent = found
		if err != nil || state.Scene != nil {
			return false, err
		}
		isStarting := (booting || found != nil) && g.waitedFor.Load() != top && waited() < bootAllowance
		if top == nil || isStarting && !g.IsStopped() {
			return true, errNoEngine
		}
		g.waitedFor.Store(top)
		if agent == nil {
			agent, err = g.Agent(ctx, top)
		}
		return false, err
	})
	return agent, err
}

// retry repeats try for as long as it asks. When time runs out, the error is try's last and not a bare timeout.
func (g *Game) retry(ctx context.Context, try func() (again bool, err error)) error {
	var last error
	stops := g.Stops()
	for start, told := time.Now(), ""; ; {
		tried := time.Now()
		again, err := try()
		if last != nil && ctx.Err() != nil && fault.Is(err, fault.Timeout) {
			return last
		}
		wasBooting := isBooting(last)
		last = err
		if !again && err == nil && wasBooting && g.Clock != nil {
			return g.runUntilStop(ctx, framesPerLook) // a new scene has yet to start and to be laid out
		}
		if !again || g.IsStopped() {
			return err
		}
		if waitingFor := waitingText(err); g.Progress != nil && waitingFor != told && time.Since(start) > 500*time.Millisecond {
			told = waitingFor
			g.Progress(waitingFor)
		}
		if err := g.awaitChange(ctx, last, time.Since(tried)); ctx.Err() != nil {
			return fault.OnTimeout(ctx, last)
		} else if err != nil {
			return err
		}
		if g.Stops() != stops {
			return last
		}
	}
}

// awaitChange gives the game time to mend a failure, which it took that long to find.
func (g *Game) awaitChange(ctx context.Context, failure error, took time.Duration) error {
	switch {
	case g.Clock == nil:
		return notify.Sleep(ctx, max(pollInterval, 2*took))
	case isBooting(failure):
		// The looks fall on the same frames, however far the game had been advanced.
		now := cmp.Or(g.Time(ctx), &Time{Frame: 1})
		return g.runUntilStop(ctx, framesPerLook-(now.Frame+framesPerLook-1)%framesPerLook)
	}
	return g.runUntilStop(ctx, 1)
}

func isBooting(err error) bool { return errors.Is(err, errNoEngine) || errors.Is(err, errNoScene) }

func waitingText(err error) string {
	if isBooting(err) {
		return "waiting for the game to show a scene"
	}
	return "waiting: " + err.Error()
}

// IsMiss reports whether an error says that a node or component is not there, which time may mend.
func IsMiss(err error) bool { return fault.Is(err, fault.NotFound, fault.NoComponent, fault.NoScene) }

// onScene runs a call that names no node.
func (g *Game) onScene(ctx context.Context, call func(*Agent) error) error {
	return g.retry(ctx, func() (bool, error) {
		agent, err := g.Find(ctx)
		if err != nil {
			return false, err
		}
		err = call(agent)
		return g.lostScene(err), err
	})
}

// onSelector runs a call that names a node. A miss comes before anything has run, so trying again is safe.
func (g *Game) onSelector(ctx context.Context, call func(*Agent) error) error {
	defer g.stopWaitingForBoot()
	return g.retry(ctx, func() (bool, error) {
		agent, err := g.Find(ctx)
		if err != nil {
			return false, err
		}
		err = call(agent)
		return g.lostScene(err) || IsMiss(err) && g.waitsForBoot() && !g.hasHadTimeToBoot(ctx), err
	})
}

// seededBootMs bounds the game time that a misspelt selector can use up.
const seededBootMs = 30_000

func (g *Game) hasHadTimeToBoot(ctx context.Context) bool {
	now := g.Time(ctx)
	return now != nil && now.GameTime >= seededBootMs
}

// Session is the session of the game's frame as last seen, else the tab's. It asks the page nothing.
func (g *Game) Session() *cdpclient.Session {
	if current := g.located(); current != nil {
		return current.Session
	}
	return g.Tab.Session
}
