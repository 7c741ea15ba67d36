// Package clock owns a launched game's time and chance. The scheduler that runs in
// each document and worker is TypeScript, in the folder page. It knows no engine.
package clock

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

//go:embed bundle.js
var bundle string

const (
	scriptURL = "copse-debug://clock"
	binding   = "__copse_clock"
	// inPage is the clock of the document in which it is evaluated.
	inPage = `window[Symbol.for("copse-debug.clock")]`
)

// MaxSeed is the largest whole number that JavaScript holds exactly.
const MaxSeed = 1<<53 - 1

// DefaultFPS is the frame rate of game time.
const DefaultFPS = 60

// Options configure the clock of each document.
type Options struct {
	Seed int `json:"seed"`
	FPS  int `json:"fps"`
	// IsWatched has frames drawn although no picture is asked for.
	IsWatched bool `json:"isWatched"`
}

// Time is where a game is in its time. It starts again with each load of the page.
type Time struct {
	// Frame counts the frames that have begun.
	Frame int `json:"frame"`
	// GameTime is in milliseconds.
	GameTime float64 `json:"gameTime"`
}

// Clock is the time of one tab. The tab stands still unless frames are asked for.
type Clock struct {
	Options

	tab     *cdpclient.Tab
	imports *importGate
	isPaced atomic.Bool
	lastID  atomic.Int64
	// places has each frame's place in the tab, by its id. Unlike the order in which they load, that is the same in each run.
	places sync.Map
	// leading is held while one document has the others catch up.
	leading sync.Mutex
	// unseenMarks are those that have been sent to each document, and that it has yet to wait for. leading guards them.
	unseenMarks map[*cdpclient.Context][]int64

	mu           sync.Mutex
	uncontrolled []string
}

// Install puts the clock into each document and worker that the tab gets from now on.
func Install(ctx context.Context, tab *cdpclient.Tab, options Options) (*Clock, error) {
	c := &Clock{Options: options, tab: tab, unseenMarks: map[*cdpclient.Context][]int64{}}
	c.imports = newImportGate(c.Report)
	config := jsonx.Must(struct {
		Options
		Binding string `json:"binding"`
	}{options, binding})
	source := fmt.Sprintf("(function(){%s\nbundle.start(%s)})()\n//# sourceURL=%s", bundle, config, scriptURL)
	tab.On(c.handle)
	tab.PrepareWorkers(source)
	return c, tab.Prepare(ctx, func(ctx context.Context, s *cdpclient.Session) error {
		s.Post("Runtime.addBinding", runtime.NewAddBindingArgs(binding))
		s.Post("Emulation.setTimezoneOverride", map[string]string{"timezoneId": "UTC"})
		// Else a pop-up would hide the game, and take its focus, at no fixed time.
		s.Post("Emulation.setFocusEmulationEnabled", map[string]bool{"enabled": true})
		c.imports.enable(s)
		return s.Call(ctx, "Page.addScriptToEvaluateOnNewDocument", page.NewAddScriptToEvaluateOnNewDocumentArgs(source), nil)
	})
}

// FramesIn is how many frames it takes for that much game time to pass.
func (c *Clock) FramesIn(d time.Duration) int {
	return int(math.Ceil(d.Seconds()*float64(c.FPS) - 1e-6))
}

func invocation(method string, args ...any) *runtime.EvaluateArgs {
	list := jsonx.Must(args)
	return runtime.NewEvaluateArgs(fmt.Sprintf("%s?.%s(%s)\n//# sourceURL=%s/call", inPage, method, list[1:len(list)-1], scriptURL))
}

// tell calls a method and waits for nothing.
func tell(document *cdpclient.Context, method string, args ...any) {
	document.Session.Post("Runtime.evaluate", invocation(method, args...).SetContextID(document.ID))
}

// timeAfter calls a method that gives a time. That is nil in a document with no clock, such as the blank page before the game.
func timeAfter(ctx context.Context, document *cdpclient.Context, call *runtime.EvaluateArgs) (at *Time, err error) {
	reply, err := document.Evaluate(ctx, call.SetReturnByValue(true))
	if err != nil || reply.Value == nil {
		return nil, err
	}
	err = jsonx.Unmarshal(reply.Value, &at)
	return at, err
}

// Read is a document's time, or nil. It works while the game is stopped.
func (c *Clock) Read(ctx context.Context, document *cdpclient.Context) (*Time, error) {
	return timeAfter(ctx, document, invocation("time"))
}

// A Demand asks a document for frames.
type Demand struct {
	// Frames may be 0, to wait for the document's load and for the end of a frame that has begun.
	Frames int `json:"frames"`
	// IsUrgent runs them at full speed, also if the game is paced or held.
	IsUrgent bool `json:"isUrgent"`
}

// Run gets no answer while the game is stopped. When ctx ends, so does the run, with the frame that has begun.
func (c *Clock) Run(ctx context.Context, document *cdpclient.Context, demand Demand) (*Time, error) {
	id := fmt.Sprint(c.lastID.Add(1))
	at, err := timeAfter(ctx, document, invocation("run", struct {
		Demand
		ID string `json:"id"`
	}{demand, id}).SetAwaitPromise(true))
	if err != nil {
		tell(document, "cancel", id)
	}
	return at, err
}

// AwaitIdle returns when a document has been free to run for a moment, which it is not while the debugger holds it.
func (c *Clock) AwaitIdle(ctx context.Context, document *cdpclient.Context) error {
	_, err := timeAfter(ctx, document, invocation("idle").SetAwaitPromise(true))
	return err
}

// SetPaced keeps the frames that are asked for from coming faster than in real time.
func (c *Clock) SetPaced(isPaced bool) {
	if c.isPaced.Swap(isPaced) == isPaced {
		return
	}
	for _, document := range c.tab.Contexts() {
		tell(document, "pace", isPaced)
	}
}

const maxUncontrolled = 20

// Report says that something outside the seed has taken part.
func (c *Clock) Report(what string) {
	what = redact.URLs(what)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.uncontrolled) < maxUncontrolled && !slices.Contains(c.uncontrolled, what) {
		c.uncontrolled = append(c.uncontrolled, what)
	}
}

// Uncontrolled names what has taken part so far, and may go otherwise in another run.
func (c *Clock) Uncontrolled() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.uncontrolled)
}
