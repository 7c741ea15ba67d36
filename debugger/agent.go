package debugger

import (
	"context"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

// The methods of the page's half of the debugger, bridge/page/debug.
var (
	syncCall            = pagecall.Declare[syncArgs, boundInPage]("sync")
	reportCall          = pagecall.Declare[pagecall.None, boundInPage]("report")
	listenCall          = pagecall.Declare[listenArgs, pagecall.None]("listen")
	pinCall             = pagecall.Declare[calleeArgs, pagecall.None]("pin")
	wrapCall            = pagecall.Declare[calleeArgs, pagecall.None]("wrap")
	ownerNamesCall      = pagecall.Declare[calleeArgs, variableNames]("ownerNames")
	exposeCall          = pagecall.Declare[pagecall.None, pagecall.None]("expose")
	stopHereCall        = pagecall.Declare[pagecall.None, pagecall.None]("stopHere")
	stopAtFrameCall     = pagecall.Declare[pagecall.None, pagecall.None]("stopAtFrame")
	cancelStopCall      = pagecall.Declare[pagecall.None, pagecall.None]("cancelStop")
	releaseCall         = pagecall.Declare[pagecall.None, pagecall.None]("release")
	calleeFunctionCall  = pagecall.DeclareObject[calleeArgs]("calleeFunction")
	closureFunctionCall = pagecall.DeclareObject[variableArgs]("closureFunction")
)

type pageSpec struct {
	ID   int               `json:"id"`
	Kind Kind              `json:"kind"`
	Sel  selector.Selector `json:"sel"`
	All  bool              `json:"all,omitzero"`
}

type syncArgs struct {
	Specs []pageSpec `json:"specs"`
}

// boundInPage is what a document has found for each breakpoint's selector.
type boundInPage struct {
	Items []struct {
		ID int `json:"id"`
		outcome
		Callees []callee `json:"callees"`
		// WantsScopes asks for the scopes in which to look for a watched class's instances.
		WantsScopes bool `json:"wantsScopes"`
	} `json:"items"`
}

// A callee is a function that the page has found for a selector.
type callee struct {
	Key       int    `json:"key"`
	Member    string `json:"member"`
	Own       bool   `json:"own"`
	Filtered  bool   `json:"filtered"`
	Wrappable bool   `json:"wrappable"`
}

type calleeArgs struct {
	Key int `json:"key"`
}

type listenArgs struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

type variableArgs struct {
	Name string `json:"name"`
}

type variableNames struct {
	Names []string `json:"names"`
}

// debugObject is the code that reaches the page's half of the debugger from a condition.
func debugObject(game *bridge.Game) string { return game.Name + ".debug" }

// expose lets a document's agent report and trap.
func expose(ctx context.Context, game *bridge.Game, agent *bridge.Agent) error {
	game.KeepLease()
	_, err := exposeCall.Read(ctx, agent, pagecall.None{})
	return err
}
