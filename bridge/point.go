package bridge

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/overlay"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

type searchArgs struct {
	Query    string     `json:"query"`
	Limit    int        `json:"limit"`
	Declared []Declared `json:"declared,omitempty"`
}

var (
	pageSearch     = pagecall.Declare[searchArgs, List[Member]]("search")
	pagePick       = pagecall.Declare[pagecall.None, Value]("pick")
	pageCancelPick = pagecall.Declare[pagecall.None, pagecall.None]("cancelPick")
)

// Search finds nodes, components, methods and modules' names by a few letters, the best first.
// What starts with a file and a colon, as prices.ts:pay does, is looked for in that module alone.
func (g *Game) Search(ctx context.Context, query string, limit int) (found List[Member], err error) {
	err = g.onScene(ctx, func(agent *Agent) (err error) {
		args := searchArgs{Query: query, Limit: limit}
		if g.Modules != nil {
			if args.Declared, err = g.Modules.Search(ctx, agent, query); err != nil {
				return err
			}
		}
		if strings.Contains(query, ":") && len(args.Declared) > 0 {
			for _, each := range args.Declared[:min(limit, len(args.Declared))] {
				found.Items = append(found.Items, each.Member)
			}
			found.Truncated = len(args.Declared) > limit
			return nil
		}
		found, err = pageSearch.Read(ctx, agent, args)
		return err
	})
	return found, err
}

// Outline has the browser draw a node's box over the page, until the next call or the end of the connection. An empty ref removes it.
func (g *Game) Outline(ctx context.Context, ref string) (Value, error) {
	if ref == "" {
		return Value{}, g.Tab.Call(ctx, overlay.CommandDisable, nil, nil)
	}
	box, err := g.boundsInTab(ctx, ref)
	if err != nil {
		return Value{}, err
	}
	if box.Corners == nil {
		return Value{}, fault.New(fault.Unreachable, "%s is %s, so there is nothing to outline", box.Ref, box.Why)
	}
	g.Tab.Post("DOM.enable", nil)
	g.Tab.Post(overlay.CommandEnable, nil)
	from, to := box.Corners[0], box.Corners[1]
	_, err = cdp.Call(ctx, g.Tab.Session, overlay.HighlightQuad, overlay.HighlightQuadParams{
		Quad:  []float64{from.X, from.Y, to.X, from.Y, to.X, to.Y, from.X, to.Y},
		Color: &cdp.RGBA{R: 255, B: 200, A: 0.25}, OutlineColor: &cdp.RGBA{R: 255, B: 200, A: 1},
	})
	return Value{Ref: box.Ref}, err
}

// PickNode waits for a person to click in the game, and names the node there. The game does not get that click.
func (g *Game) PickNode(ctx context.Context) (picked Value, err error) {
	g.KeepLease()
	err = g.onScene(ctx, func(agent *Agent) (err error) {
		defer pageCancelPick.Tell(agent)
		picked, err = pagePick.Await(ctx, agent, pagecall.None{})
		return err
	})
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Timeout, "nobody clicked in the game in time")
	}
	return picked, err
}
