package bridge

import (
	"context"
	"encoding/json"
	"time"

	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

// Settle bounds the wait for what an action started. Nil is the default of 3 s, and 0 waits for nothing.
type Settle = *time.Duration

func settleMs(settle Settle) *int64 {
	if settle == nil {
		return nil
	}
	return new(settle.Milliseconds())
}

// action is what every call that runs the game's code is told.
type action struct {
	Sel      selector.Selector `json:"sel"`
	SettleMs *int64            `json:"settleMs,omitzero"`
	Stopped  bool              `json:"stopped,omitzero"`
}

type pressArgs struct {
	action
	Force         bool `json:"force"`
	ReachableGate bool `json:"reachableGate"`
}

type callArgs struct {
	action
	Args []json.RawMessage `json:"args"`
}

type setArgs struct {
	action
	Value json.RawMessage `json:"value"`
}

var (
	pagePress = pagecall.Declare[pressArgs, Effect]("press")
	pageCall  = pagecall.Declare[callArgs, Effect]("call")
	pageSet   = pagecall.Declare[setArgs, Effect]("set")
)

// onceThere is onSelector for a call that acts. After a miss it only reads until the nodes are there,
// since a call that a stop has caught on its way would run whenever the game resumed.
func (g *Game) onceThere(ctx context.Context, targets []selector.Selector, call func(*Agent) error) error {
	var missed error
	stops := g.Stops()
	return g.onSelector(ctx, func(agent *Agent) error {
		if g.Modules != nil {
			g.Modules.CatchUp(ctx, agent)
		}
		for _, node := range targets {
			node.Member = nil
			if missed == nil || node.Path == nil && node.Text == nil {
				continue
			}
			if _, err := pageNode.Read(ctx, agent, selArgs{node}); IsMiss(err) {
				return err
			}
		}
		if missed == nil || g.Stops() == stops {
			missed = call(agent)
		}
		return missed
	})
}

// act runs the game's code. While the game is stopped it does so synchronously, and V8 skips breakpoints.
func act[In any](ctx context.Context, g *Game, method pagecall.Method[In, Effect], sel selector.Selector, settle Settle, args func(action) In) (effect Effect, err error) {
	targets := []selector.Selector{sel}
	if named, ok := sel.AsName(); ok && named.File != "" {
		targets = nil
	}
	err = g.onceThere(ctx, targets, func(agent *Agent) error {
		call := func(sel selector.Selector) (err error) {
			if g.IsStopped() {
				effect, err = method.Read(ctx, agent, args(action{sel, settleMs(settle), true}))
			} else {
				effect, err = awaitGame(ctx, agent, method, args(action{sel, settleMs(settle), false}))
			}
			return err
		}
		switch method.Name() {
		case pagePress.Name():
			return call(sel)
		case pageSet.Name():
			return g.orByName(ctx, agent, sel, sel, func(sel selector.Selector) error {
				return g.assigning(ctx, agent, sel, false, func() error { return call(sel) })
			})
		}
		return g.orByName(ctx, agent, sel, sel, call)
	})
	return effect, err
}

// PressOptions change how a node is pressed.
type PressOptions struct {
	// Force presses a disabled or inactive button.
	Force bool
	// ReachableGate refuses a button that a real touch would not reach.
	ReachableGate bool
	// Real sends a true click through the browser.
	Real   bool
	Settle Settle
	// Hold keeps a true click down for this long.
	Hold time.Duration
}

// Press presses a button. The game must be running.
func (g *Game) Press(ctx context.Context, ref string, options PressOptions) (Effect, error) {
	sel, err := ParseNode(ref)
	if err != nil {
		return Effect{}, err
	}
	if options.Real || options.Hold > 0 {
		args := inputArgs{Targets: []inputTarget{{Sel: &sel}}, IsPress: true, Force: options.Force, SettleMs: settleMs(options.Settle)}
		return g.realInput(ctx, args, g.click(options.Hold))
	}
	return act(ctx, g, pagePress, sel, options.Settle, func(a action) pressArgs { return pressArgs{a, options.Force, options.ReachableGate} })
}

// Call calls a method, and awaits its promise.
func (g *Game) Call(ctx context.Context, sel string, args []json.RawMessage, settle Settle) (Effect, error) {
	parsed, err := selector.ParseMember(sel)
	if err != nil {
		return Effect{}, err
	}
	return act(ctx, g, pageCall, parsed, settle, func(a action) callArgs { return callArgs{a, args} })
}

// Set assigns to a member. On an EditBox or Slider it fires the game's handlers as a player would.
func (g *Game) Set(ctx context.Context, sel string, value json.RawMessage, settle Settle) (Effect, error) {
	parsed, err := selector.ParseMember(sel)
	if err != nil {
		return Effect{}, err
	}
	return act(ctx, g, pageSet, parsed, settle, func(a action) setArgs { return setArgs{a, value} })
}
