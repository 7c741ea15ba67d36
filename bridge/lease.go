package bridge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

// A renewal is a document's request to hear from this client again.
type renewal struct {
	// Lapse is set if the lease had run out.
	Lapse *lapse `json:"lapse"`
	// LacksEngine says that breakpoints wait beside a canvas whose engine the page cannot find.
	LacksEngine bool `json:"lacksEngine"`
}

type lapse struct {
	Ms          float64 `json:"ms"`
	Breakpoints bool    `json:"breakpoints"`
	// Patches are in force again.
	Patches []string `json:"patches"`
}

var (
	pageRenew = pagecall.Declare[pagecall.None, renewal]("renew")
	pageLeave = pagecall.Declare[pagecall.None, pagecall.None]("leave")
)

// searchTimeout bounds a search for the game that no operation has asked for.
const searchTimeout = time.Second

// KeepLease renews, from now on, the lease on what this client plants in the page.
func (g *Game) KeepLease() {
	if !g.leased.Swap(true) {
		go g.followDocuments()
	}
	// Breakpoints cannot bind in a game that publishes nothing until it has been looked for.
	if g.located() == nil {
		ctx, cancel := context.WithTimeout(g.Tab.Life(), searchTimeout)
		defer cancel()
		_, _, _, _ = g.Locate(ctx) // a document that still lacks its engine says so with each renewal
	}
}

// IsLeased reports whether this client may have planted anything.
func (g *Game) IsLeased() bool { return g.leased.Load() }

// followDocuments finds the agents that this client did not install, or not in that life of
// their document: those of a boot script, and those of a page that the user has gone back to.
func (g *Game) followDocuments() {
	var known map[*cdpclient.Context]bool
	for {
		changed, present := g.Tab.Changed(), map[*cdpclient.Context]bool{}
		for _, document := range g.Tab.Contexts() {
			present[document] = true
			if known[document] {
				continue
			}
			go func() {
				if agent, _ := g.existingAgent(document.Life(), document); agent != nil {
					g.startRenewing(agent)
				}
			}()
		}
		known = present
		select {
		case <-changed:
		case <-g.Tab.Life().Done():
			return
		}
	}
}

// startRenewing keeps one call open in a document. The page answers it only when
// it wants its lease renewed, so a document in which nothing is planted is left alone.
func (g *Game) startRenewing(agent *Agent) {
	if agent.renewing.Swap(true) {
		return
	}
	go func() {
		for life := agent.Life(); life.Err() == nil; {
			asked, err := pageRenew.Await(life, passive{agent}, pagecall.None{})
			switch {
			case err != nil:
				select {
				case <-life.Done():
				case <-time.After(searchTimeout):
				}
			case asked.Lapse != nil:
				g.reportLapse(agent, *asked.Lapse)
			case asked.LacksEngine && g.located() == nil:
				ctx, cancel := context.WithTimeout(life, searchTimeout)
				_, _, _, _ = g.examine(ctx, agent.Context) // the next renewal asks again
				cancel()
			}
		}
	}()
}

func (g *Game) reportLapse(agent *Agent, gap lapse) {
	if g.Lapsed != nil {
		g.Lapsed()
	}
	var missed []string
	if gap.Breakpoints {
		missed = append(missed, "its breakpoints")
	}
	for _, ref := range gap.Patches {
		missed = append(missed, "the patch of "+ref)
	}
	if len(missed) == 0 {
		return
	}
	text := fmt.Sprintf("copse-debug was suspended or cut off, so the game ran for %.1f s without %s; all is in force again", gap.Ms/1000, strings.Join(missed, " and "))
	// The log keeps it for clients that are not listening now.
	g.Tab.Console.Add(cdpclient.ConsoleEntry{Level: "warn", Text: text, Time: float64(time.Now().UnixMilli()), Session: agent.Session})
	if g.Progress != nil {
		g.Progress(text)
	}
}

// Leave takes out of every document whatever this client planted.
func (g *Game) Leave(ctx context.Context) {
	code := "window[" + jsonx.Quote(g.Name) + `]?.read(` + jsonx.Quote(pageLeave.Name()) + `)` + callScript
	for _, document := range g.Tab.Contexts() {
		_, _ = document.Evaluate(ctx, runtime.NewEvaluateArgs(code).SetDisableBreaks(true)) // if this fails, the lease runs out
	}
}
