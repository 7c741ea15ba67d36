package bridge

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"math"

	"github.com/mafredri/cdp/protocol/page"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

type bounds struct {
	Ref     string            `json:"ref"`
	Corners []cdpclient.Point `json:"corners"`
	Why     string            `json:"why"`
}

var (
	pageBoundsOf  = pagecall.Declare[selArgs, bounds]("boundsOf")
	pageConceal   = pagecall.Declare[selArgs, pagecall.None]("conceal")
	pageReveal    = pagecall.Declare[pagecall.None, pagecall.None]("reveal")
	pageShowFrame = pagecall.Declare[pagecall.None, pagecall.None]("showFrame")
	pageRepaint   = pagecall.Declare[pagecall.None, pagecall.None]("repaint")
)

// boundsInTab is where a node is in the tab's viewport.
func (g *Game) boundsInTab(ctx context.Context, ref string) (bounds, error) {
	box, err := readAt(ctx, g, pageBoundsOf, ParseNode, ref, onlySel)
	if err != nil || len(box.Corners) != 2 {
		box.Corners = nil
		return box, err
	}
	agent, err := g.Find(ctx)
	if err == nil {
		box.Corners, err = g.Tab.ToTab(ctx, agent.Session, agent.FrameID, box.Corners...)
	}
	return box, err
}

func (g *Game) capture(ctx context.Context) ([]byte, error) {
	if g.Clock != nil {
		g.Tab.Post("Page.bringToFront", nil) // a pop-up may be over it
		// A seeded game's frames go by undrawn.
		agent, _, _, err := g.Locate(ctx)
		if err == nil && agent != nil {
			_, err = pageShowFrame.Read(ctx, agent, pagecall.None{})
		}
		if err != nil {
			return nil, err
		}
	}
	var reply page.CaptureScreenshotReply
	err := g.Tab.Call(ctx, "Page.captureScreenshot", page.NewCaptureScreenshotArgs().SetOptimizeForSpeed(true), &reply)
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Timeout, "the browser drew no picture in time; a hidden tab draws none, so bring it to the front")
	}
	return reply.Data, err
}

// captureBox crops a picture of the viewport. Asking Chrome for a clip would resize the page under the game.
func (g *Game) captureBox(ctx context.Context, corners []cdpclient.Point) (*image.RGBA, error) {
	data, err := g.capture(ctx)
	if err != nil {
		return nil, err
	}
	whole, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	_, scale, err := g.Tab.Viewport(ctx)
	if err != nil {
		return nil, err
	}
	pixel := func(css float64) int { return int(math.Round(css * scale)) }
	area := image.Rect(pixel(corners[0].X), pixel(corners[0].Y), pixel(corners[1].X), pixel(corners[1].Y)).Intersect(whole.Bounds())
	cropped := image.NewRGBA(image.Rect(0, 0, max(area.Dx(), 1), max(area.Dy(), 1)))
	draw.Draw(cropped, cropped.Bounds(), whole, area.Min, draw.Src)
	return cropped, nil
}

// Screenshot is a PNG of the tab or, given a ref, of that node. It works while the game is stopped.
func (g *Game) Screenshot(ctx context.Context, ref string) ([]byte, error) {
	if ref == "" {
		// A game that is still booting would give a blank picture.
		if _, err := g.Document(ctx); err != nil {
			return nil, err
		}
		return g.capture(ctx)
	}
	box, err := g.boundsInTab(ctx, ref)
	if err != nil {
		return nil, err
	}
	if box.Corners == nil {
		return nil, fault.New(fault.Unreachable, "%s is %s, so there is no picture of it", box.Ref, box.Why)
	}
	picture, err := g.captureBox(ctx, box.Corners)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	return encoded.Bytes(), err
}

// Visual says whether a node is really drawn.
type Visual struct {
	Ref   string `json:"ref"`
	Drawn bool   `json:"drawn"`
	Why   string `json:"why,omitempty"`
	// Via is "difference" where pictures with and without the node were compared,
	// and "contrast" in a stopped game, where its box only has to hold more than one colour.
	Via string `json:"via,omitempty"`
}

// VisualCheck looks at the pixels. In a running game it takes the node out of the picture for a frame or two.
func (g *Game) VisualCheck(ctx context.Context, ref string) (Visual, error) {
	box, err := g.boundsInTab(ctx, ref)
	if err != nil || box.Why != "" || box.Corners == nil {
		return Visual{Ref: box.Ref, Why: box.Why}, err
	}
	visual := Visual{Ref: box.Ref, Via: "difference"}
	if g.IsStopped() {
		picture, err := g.captureBox(ctx, box.Corners)
		if err != nil {
			return visual, err
		}
		visual.Via, visual.Drawn = "contrast", !bytes.Equal(picture.Pix[4:], picture.Pix[:len(picture.Pix)-4])
	} else if visual.Drawn, err = g.addsToPicture(ctx, ref, box.Corners); err != nil {
		return visual, err
	}
	if !visual.Drawn {
		visual.Why = "blank"
	}
	return visual, nil
}

func (g *Game) addsToPicture(ctx context.Context, ref string, corners []cdpclient.Point) (bool, error) {
	agent, err := g.Find(ctx)
	if err != nil {
		return false, err
	}
	defer pageReveal.Tell(agent)
	sel, _ := ParseNode(ref) // it has been parsed before
	var pictures [3]*image.RGBA
	for i, concealed := range []bool{false, true, false} {
		if concealed {
			_, err = pageConceal.Read(ctx, agent, selArgs{sel})
		} else {
			_, err = pageReveal.Read(ctx, agent, pagecall.None{})
		}
		if err == nil {
			_, err = pageRepaint.Await(ctx, agent, pagecall.None{})
		}
		if err == nil {
			pictures[i], err = g.captureBox(ctx, corners)
		}
		if err != nil {
			return false, err
		}
	}
	// A pixel counts if it differs without the node by more than it does between the two pictures with it.
	with, without, again := pictures[0].Pix, pictures[1].Pix, pictures[2].Pix
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	for i := range min(len(with), len(without), len(again)) {
		if min(apart(with[i], without[i]), apart(again[i], without[i])) > apart(with[i], again[i])+2 {
			return true, nil
		}
	}
	return false, nil
}
