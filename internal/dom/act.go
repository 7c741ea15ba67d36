package dom

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
)

// Actions are what can be done to an element.
var Actions = []string{"click", "fill", "hover", "select", "key"}

// check is the page's verdict on an action (page/act.ts).
type check struct {
	Reason  fault.Reason    `json:"reason"`
	Why     string          `json:"why"`
	Options []string        `json:"options"`
	At      cdpclient.Point `json:"at"`
	Secret  bool            `json:"secret"`
	Done    bool            `json:"done"`
}

func (c check) refusal(action string, target Item) error {
	if c.Reason == "" {
		return nil
	}
	return fault.New(c.Reason, "cannot %s %s: %s", action, target, c.Why).Suggest(c.Options...)
}

// Verified is a target that an action would reach.
type Verified struct {
	Target Item `json:"target"`
	// At is where a click goes, in the tab's viewport.
	At cdpclient.Point `json:"at"`
	// Secret says that what is typed there is masked from then on.
	Secret bool `json:"secret,omitzero"`
}

// throughFrames takes a point of a frame out to the tab, and names what covers it on the way.
func (g group) throughFrames(ctx context.Context, f *frame, at cdpclient.Point) (_ cdpclient.Point, cover string, err error) {
	for ; f.parent != nil && cover == ""; f = f.parent {
		owner, err := g.owner(ctx, f)
		if err != nil {
			return at, "", err
		}
		var outside struct {
			At    cdpclient.Point `json:"at"`
			Cover string          `json:"cover"`
		}
		if err := f.parent.call(ctx, "leaveFrame", at, &outside, owner); err != nil {
			return at, "", err
		}
		at, cover = outside.At, outside.Cover
	}
	return at, cover, nil
}

// CoverOver names what the pages around a frame have over a point of it, or is "".
func (p *Page) CoverOver(ctx context.Context, frameID string, at cdpclient.Point) (string, error) {
	frames, err := p.frames(ctx)
	in := slices.IndexFunc(frames, func(f *frame) bool { return f.FrameID == frameID })
	if err != nil || in < 0 {
		return "", err
	}
	g := p.newGroup()
	defer g.release()
	_, cover, err := g.throughFrames(ctx, frames[in], at)
	return cover, err
}

// transitionTime is how long a target that is covered, hidden or disabled gets to come right, as when a banner fades.
const transitionTime = 600 * time.Millisecond

func (p *Page) verify(ctx context.Context, g group, target Target, action string) (found located, verified Verified, err error) {
	if !slices.Contains(Actions, action) {
		return found, verified, fault.New(fault.Usage, "%q is no action", action).Suggest(Actions...)
	}
	found, err = p.locate(ctx, g, target)
	if err != nil {
		return found, verified, err
	}
	patience, cancel := context.WithTimeout(ctx, transitionTime)
	defer cancel()
	err = retry(patience, func() error {
		var verdict check
		if err := found.frame.call(ctx, "check", map[string]string{"action": action}, &verdict, found.object); err != nil || verdict.Reason != "" {
			return cmp.Or(err, verdict.refusal(action, found.Item))
		}
		at, cover, err := g.throughFrames(ctx, found.frame, verdict.At)
		verified = Verified{found.Item, at, verdict.Secret}
		if cover != "" {
			err = check{Reason: "covered", Why: cover + " is over it"}.refusal(action, found.Item)
		}
		return err
	}, "covered", "hidden", fault.Disabled)
	return found, verified, err
}

// Verify checks that a target is visible, enabled, not covered and of the right kind. It scrolls it into view.
func (p *Page) Verify(ctx context.Context, target Target, action string) (Verified, error) {
	g := p.newGroup()
	defer g.release()
	_, verified, err := p.verify(ctx, g, target, action)
	return verified, err
}

// Acted is an action that was carried out.
type Acted struct {
	Verified
	Delta *Delta `json:"delta,omitzero"`
}

// Act verifies a target, acts on it with real input, waits for the page to settle, and says what changed.
func (p *Page) Act(ctx context.Context, target Target, action, text string) (acted Acted, err error) {
	key, err := cdpclient.ParseKey("Delete")
	if action == "key" {
		key, err = cdpclient.ParseKey(text)
	}
	if err != nil {
		return acted, err
	}
	g := p.newGroup()
	defer g.release()
	var found located
	found, acted.Verified, err = p.verify(ctx, g, target, action)
	if err != nil {
		return Acted{}, err
	}
	if acted.Secret && action == "fill" {
		p.secrets.Add(text)
	}
	p.learnPasswords(ctx, found.frame)
	mark := p.network.Mark()
	inPage := func(method string) (verdict check, err error) {
		err = found.frame.call(ctx, method, map[string]string{"text": text}, &verdict, found.object)
		return verdict, cmp.Or(err, verdict.refusal(action, found.Item))
	}
	switch action {
	case "click":
		err = p.tab.Approach(ctx, found.frame.Context, acted.At)
		if err == nil {
			err = p.tab.Stroke(ctx, false, acted.At)
		}
	case "hover":
		err = p.tab.Hover(ctx, acted.At)
	case "select":
		_, err = inPage("select")
	case "key":
		_, err = inPage("focus")
		if err == nil {
			err = p.tab.PressKey(ctx, key, nil)
		}
	case "fill":
		var prepared check
		prepared, err = inPage("prepareFill")
		if err == nil && !prepared.Done && text == "" {
			err = p.tab.PressKey(ctx, key, nil)
		} else if err == nil && !prepared.Done {
			_, err = cdp.Call(ctx, p.tab.Session, input.InsertText, input.InsertTextParams{Text: text})
		}
	}
	if err != nil && !fault.Is(err, fault.Interrupted) {
		return acted, err
	}
	p.settle(ctx, mark)
	delta, err := p.Delta(ctx)
	acted.Delta = &delta
	return acted, err
}

// learnPasswords adds what a person has typed, before a click sends it anywhere.
func (p *Page) learnPasswords(ctx context.Context, f *frame) {
	var typed []string
	_ = f.call(ctx, "passwords", nil, &typed) // the action reports a page that is gone
	for _, password := range typed {
		p.secrets.Add(password)
	}
}

// settleTime bounds the wait for an action's requests and navigation. A long poll never ends.
const settleTime = 5 * time.Second

func (p *Page) settle(ctx context.Context, mark int) {
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	_ = retry(ctx, func() error { // when time is up, the delta is of the page as it stands
		wasIdle := p.network.Awaited(mark) == 0
		if p.AwaitLoad(ctx) != nil || !wasIdle || p.network.Awaited(mark) > 0 {
			return errLoading
		}
		return nil
	}, fault.Interrupted)
}

// AwaitLoad waits until the top document has been parsed, and for a moment more while it still changes.
func (p *Page) AwaitLoad(ctx context.Context) error {
	return retry(ctx, func() error {
		top := &frame{Context: p.tab.Top()}
		var document struct {
			Loading bool `json:"loading"`
		}
		if top.Context == nil || top.call(ctx, "quiet", nil, &document) != nil || document.Loading {
			return errLoading
		}
		return nil
	}, fault.Interrupted)
}

var errLoading = fault.New(fault.Interrupted, "the page is still loading")
