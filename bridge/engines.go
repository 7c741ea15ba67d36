package bridge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

// AnyEngine is the choice that accepts every engine.
const AnyEngine = "auto"

// An engine is what Go knows of one. Its adapter has the same name in page/entries/engines.ts.
type engine struct {
	Capabilities
	// isUp and isComing are JavaScript: whether the engine shows itself in a document, and whether it is yet to load there.
	isUp, isComing string
	// withHandles is set for an engine whose games may publish nothing. If it finds their objects, it passes them to use.
	withHandles func(ctx context.Context, document *cdpclient.Context, use func(handles []runtime.CallArgument) error) error
}

// engines are tried in this order.
var engines = []engine{
	{
		Capabilities: Capabilities{Engine: "cocos", ClickSurface: true, StableRefs: true, Reachability: true, VisualManifest: true},
		isUp:         `window.cc?.director`,
		isComing:     `document.getElementById("GameCanvas")`,
	},
	{
		Capabilities: Capabilities{Engine: "pixi", Reachability: true, VisualManifest: true},
		isUp:         isPixiRenderer + `(window.__PIXI_APP__?.renderer??window.__PIXI_RENDERER__)`,
		isComing:     `false`,
		withHandles:  withPixi,
	},
}

// EngineChoices are the values that New and Probe take.
func EngineChoices() []string {
	choices := []string{AnyEngine}
	for _, each := range engines {
		choices = append(choices, each.Engine)
	}
	return choices
}

func enginesFor(choice string) []engine {
	return slices.DeleteFunc(slices.Clone(engines), func(each engine) bool { return choice != AnyEngine && choice != each.Engine })
}

// Capabilities say what can be asked of an engine's games.
type Capabilities struct {
	Engine string `json:"engine"`
	// ClickSurface: clicks are wired in an editor, and can be listed.
	ClickSurface bool `json:"clickSurface"`
	// StableRefs: refs are names that the game's authors gave, and not ones derived from fields and texts.
	StableRefs     bool `json:"stableRefs"`
	Reachability   bool `json:"reachability"`
	VisualManifest bool `json:"visualManifest"`
}

// CapabilitiesOf an engine. An unknown one has none.
func CapabilitiesOf(name string) Capabilities {
	for _, each := range engines {
		if each.Engine == name {
			return each.Capabilities
		}
	}
	return Capabilities{Engine: name}
}

// A survey is what a document shows without the agent, which costs far more to install.
type survey struct {
	// Up and Coming each name the first engine of which that holds.
	Up      string  `json:"up"`
	Coming  string  `json:"coming"`
	Canvas  bool    `json:"canvas"`
	Visible bool    `json:"visible"`
	Loading bool    `json:"loading"`
	Age     float64 `json:"age"`
}

// mayYetBoot reports whether a document with no engine is young enough to get one.
func (s survey) mayYetBoot() bool {
	return s.Loading || s.Coming != "" || s.Canvas && s.Age < 15_000 || s.Age < 1500
}

// surveyDocument passes found the objects of an engine that had to be searched for.
func surveyDocument(ctx context.Context, document *cdpclient.Context, choice string, found func(engine string, handles []runtime.CallArgument) error) (seen survey, err error) {
	var up, coming strings.Builder
	candidates := enginesFor(choice)
	for _, each := range candidates {
		fmt.Fprintf(&up, "(%s)?%q:", each.isUp, each.Engine)
		fmt.Fprintf(&coming, "(%s)?%q:", each.isComing, each.Engine)
	}
	code := `({up:` + up.String() + `"",coming:` + coming.String() + `"",canvas:!!document.querySelector("canvas"),` +
		`visible:!document.hidden,loading:document.readyState!="complete",age:window.performance?.now?.()})` + callScript
	reply, err := document.Evaluate(ctx, runtime.NewEvaluateArgs(code).SetReturnByValue(true).SetDisableBreaks(true))
	if err == nil {
		err = jsonx.Unmarshal(reply.Value, &seen)
	}
	for _, each := range candidates {
		if err == nil && each.withHandles != nil {
			err = each.withHandles(ctx, document, func(handles []runtime.CallArgument) error {
				seen.Up = each.Engine
				return found(each.Engine, handles)
			})
		}
		if seen.Up == each.Engine {
			break
		}
	}
	return seen, err
}

// Probe is the cdpclient.Probe for an engine choice. It installs nothing.
func Probe(choice string) cdpclient.Probe {
	return func(ctx context.Context, tab *cdpclient.Tab) (found string, visible bool, err error) {
		for _, document := range tab.Contexts() {
			seen, err := surveyDocument(ctx, document, choice, func(string, []runtime.CallArgument) error { return nil })
			switch {
			case fault.Is(err, fault.Timeout):
				return "", false, err
			case seen.Up != "":
				return seen.Up, seen.Visible, nil
			case seen.Coming != "":
				return seen.Coming, seen.Visible, nil
			}
			visible = visible || seen.Visible
		}
		return "", visible, nil
	}
}

type adoptArgs struct {
	Engine string `json:"engine"`
}

var (
	pageAdopt = pagecall.Declare[adoptArgs, pagecall.None]("adopt")
	pageState = pagecall.Declare[pagecall.None, State]("state")
)

// newCanvas is the agent's answer, before it has done anything, when the page may have gained an application. Its message is the engine.
const newCanvas fault.Reason = "new-canvas"

// adoptNewcomers searches the agent's document again for the objects of an engine.
func (a *Agent) adoptNewcomers(ctx context.Context, engine string) error {
	_, err := surveyDocument(ctx, a.Context, engine, func(engine string, handles []runtime.CallArgument) error {
		_, err := pageAdopt.Read(ctx, a, adoptArgs{engine}, handles...)
		return err
	})
	return err
}

// examine looks for the game in one document, and hands its agent what that cannot find by itself.
func (g *Game) examine(ctx context.Context, document *cdpclient.Context) (agent *Agent, state State, mayBoot bool, err error) {
	adopted := ""
	seen, err := surveyDocument(ctx, document, g.engine, func(engine string, handles []runtime.CallArgument) error {
		agent, err := g.agentFor(ctx, document, engine)
		if err == nil {
			adopted = engine
			_, err = pageAdopt.Read(ctx, agent, adoptArgs{engine}, handles...)
		}
		return err
	})
	if err != nil || seen.Up == "" && !seen.Canvas {
		return nil, state, seen.mayYetBoot(), err
	}
	agent, err = g.agentFor(ctx, document, seen.Up)
	if err == nil {
		state, err = pageState.Read(ctx, agent, pagecall.None{})
	}
	if err == nil && state.Engine == "" {
		state.Engine = adopted // it has drawn nothing yet, so the page knows no stage
	}
	return agent, state, seen.mayYetBoot(), err
}
