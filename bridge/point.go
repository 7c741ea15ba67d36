package bridge

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/overlay"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

type searchArgs struct {
	Query string `json:"query"`
	Limit int    `json:"limit"`
}

var (
	pageSearch     = pagecall.Declare[searchArgs, List[Member]]("search")
	pagePick       = pagecall.Declare[pagecall.None, Value]("pick")
	pageCancelPick = pagecall.Declare[pagecall.None, pagecall.None]("cancelPick")
)

// Search finds nodes, components and methods by a few letters of their names, the best first.
func (g *Game) Search(ctx context.Context, query string, limit int) (List[Member], error) {
	return readScene(ctx, g, pageSearch, searchArgs{query, limit})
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
