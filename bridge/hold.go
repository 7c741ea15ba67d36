package bridge

import (
	"context"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

// HoldOptions say when a hold begins and ends.
type HoldOptions struct {
	// Sel is a method at whose next call it begins. Without one it begins now.
	Sel string
	// Before begins it as the method starts, and not as it returns.
	Before bool
	// For ends it by itself after this long.
	For time.Duration
}

// HoldStatus is how the hold stands.
type HoldStatus struct {
	// Armed says that it waits for its method to be called.
	Armed bool   `json:"armed"`
	Held  bool   `json:"held"`
	Sel   string `json:"sel,omitempty"`
	// At is before or after, for a hold with a method.
	At      string `json:"at,omitempty"`
	HoldMs  int64  `json:"holdMs,omitzero"`
	SinceMs int64  `json:"sinceMs,omitzero"`
}

// Released is the end of a hold.
type Released struct {
	// Resumed and WasHeld both say that the game was held, and not only armed. Scripts for copse expect either.
	Resumed bool  `json:"resumed"`
	WasHeld bool  `json:"wasHeld"`
	HeldMs  int64 `json:"heldMs"`
}

type holdArgs struct {
	Sel    *selector.Selector `json:"sel,omitzero"`
	At     string             `json:"at,omitempty"`
	HoldMs int64              `json:"holdMs,omitzero"`
}

var (
	pageHold       = pagecall.Declare[holdArgs, HoldStatus]("hold")
	pageRelease    = pagecall.Declare[pagecall.None, Released]("release")
	pageHoldStatus = pagecall.Declare[pagecall.None, HoldStatus]("holdStatus")
)

// Hold stops the game's frames, in place of any earlier hold. It lasts until Release, a reload, or the end of this connection.
func (g *Game) Hold(ctx context.Context, options HoldOptions) (status HoldStatus, err error) {
	args := holdArgs{HoldMs: options.For.Milliseconds()}
	if options.Sel == "" {
		g.KeepLease()
		err = g.onScene(ctx, func(agent *Agent) error {
			status, err = pageHold.Read(ctx, agent, args)
			if err == nil && g.Clock == nil && !g.IsStopped() {
				err = g.NextFrame(ctx) // the browser may have one on its way
			}
			return err
		})
		return status, err
	}
	args.At = map[bool]string{false: "after", true: "before"}[options.Before]
	err = g.wrapMethod(ctx, options.Sel, Hooks{}, func(agent *Agent, sel selector.Selector, objects []runtime.CallArgument) error {
		args.Sel = &sel
		status, err = pageHold.Read(ctx, agent, args, objects...)
		return err
	})
	return status, err
}

// Release ends the hold, or disarms it.
func (g *Game) Release(ctx context.Context) (Released, error) {
	return readScene(ctx, g, pageRelease, pagecall.None{})
}

// HoldStatus says how the hold stands.
func (g *Game) HoldStatus(ctx context.Context) (HoldStatus, error) {
	return readScene(ctx, g, pageHoldStatus, pagecall.None{})
}
