// Package driver runs scripts on a real game: it joins package script to a copse.Session.
package driver

import (
	"context"
	"encoding/json"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/explore"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/script"
)

// New returns a driver with every operation that a script may use. It runs one script at a time,
// and allows a step 30 seconds unless the step says otherwise. The session stays the caller's to close.
func New(session *copse.Session) script.Driver { return ops.HostOn(session).Driver() }

// Check refuses what New's driver would, with no game. A fake driver can use it, and so can Script.Validate.
func Check(op string, args json.RawMessage) error { return ops.CheckStep(op, args) }

// RunScript is script.RunScript on a session.
func RunScript(ctx context.Context, session *copse.Session, s script.Script) (script.Report, error) {
	return script.RunScript(ctx, New(session), s)
}

// Execute is script.Execute on a session, with all the facts.
func Execute(ctx context.Context, session *copse.Session, steps ...script.Step) (script.Execution, error) {
	return script.Execute(ctx, New(session), steps, script.AllFacts())
}

// Explore is explore.Run on a launched session, whose own game is left as it is.
func Explore(ctx context.Context, session *copse.Session, options explore.Options) (explore.Result, error) {
	return explore.Run(ctx, session, ops.ExploreDriver, options)
}
