package copse

import (
	"context"

	"github.com/mafredri/cdp/protocol/page"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/internal/dom"
)

// Acted is an action on the page, or the stop that it led to.
type Acted struct {
	*dom.Acted
	Stop
}

// Act clicks, fills, hovers over, selects in or presses a key on an element of the page. It returns at once if that hits a breakpoint.
func (s *Session) Act(ctx context.Context, target Element, action, text string) (Acted, error) {
	if err := s.Debugger.RequireRunning("browser_act"); err != nil {
		return Acted{}, err
	}
	// An element may take its time to appear, and must not be clicked long after a stop has answered for the command.
	if s.Debugger.IsEnabled() {
		_, pause, err := untilPause(ctx, s, abandon, func(ctx context.Context) (dom.Verified, error) { return s.Page.Verify(ctx, target, action) })
		if pause != nil || err != nil {
			return Acted{Stop: StopAt(pause)}, err
		}
	}
	acted, pause, err := untilPause(ctx, s, finish, func(ctx context.Context) (dom.Acted, error) { return s.Page.Act(ctx, target, action, text) })
	if pause != nil || err != nil {
		return Acted{Stop: StopAt(pause)}, err
	}
	if acted.Delta.Navigated {
		s.Game.ExpectBoot()
	}
	return Acted{Acted: &acted}, nil
}

// Navigated is the page that a navigation led to.
type Navigated struct {
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	Stop
}

// Navigate opens an address in the tab, and waits for its document. Breakpoints stay.
func (s *Session) Navigate(ctx context.Context, address string) (Navigated, error) {
	if !IsURL(address) {
		return Navigated{}, fault.New(fault.Usage, "%s is no address; it starts with http:// or https://", redact.URLs(address))
	}
	s.unopened.Store(nil)
	info, pause, err := untilPause(ctx, s, abandon, func(ctx context.Context) (cdpclient.TabInfo, error) {
		if err := s.leaveDocument(ctx, func(ctx context.Context) error { return s.Tab.Navigate(ctx, address) }); err != nil {
			return cdpclient.TabInfo{}, err
		}
		s.Game.ExpectBoot()
		if err := s.Page.AwaitLoad(ctx); err != nil {
			return cdpclient.TabInfo{}, err
		}
		return s.Tab.Info(ctx)
	})
	info = info.Masked()
	return Navigated{info.URL, info.Title, StopAt(pause)}, err
}

// SaveCookies writes the cookies of the page's site and of the game's, or with all those of every site, for Options.Cookies.
func (s *Session) SaveCookies(ctx context.Context, path string, all bool) (SavedCookies, error) {
	var origins []string
	if game, _, _, _ := s.Game.Locate(ctx); game != nil {
		origins = append(origins, game.Origin)
	}
	return s.Page.SaveCookies(ctx, path, all, origins...)
}

// AnswerDialog accepts or dismisses the page's alert, confirm or prompt. text is for a prompt.
func (s *Session) AnswerDialog(ctx context.Context, accept bool, text string) error {
	err := s.Tab.Page.HandleJavaScriptDialog(ctx, page.NewHandleJavaScriptDialogArgs(accept).SetPromptText(text))
	return cdpclient.Explain(ctx, err)
}

// Reachable says whether a real touch at a node's centre would reach it, through the pages around the game's frame too.
func (s *Session) Reachable(ctx context.Context, ref string) (bridge.Reach, error) {
	reach, err := s.Game.Reachable(ctx, ref)
	if err != nil || reach.Reachable == bridge.No {
		return reach, err
	}
	game, err := s.Game.Find(ctx)
	if err != nil || game.FrameID == s.Tab.TopFrameID() || reach.AtInFrame == nil {
		return reach, err
	}
	cover, err := s.Page.CoverOver(ctx, game.FrameID, *reach.AtInFrame)
	if cover != "" {
		reach.Reachable, reach.BlockedBy, reach.Why = bridge.No, &cover, "an HTML element is over the game's frame"
	}
	return reach, err
}

// BreakOnClick stops in the page's listener for clicks on an element. With click, it then clicks it.
// The breakpoint has the spec's options and owner, and ends with the element's document.
func (s *Session) BreakOnClick(ctx context.Context, target Element, spec debugger.Spec, click bool) (Broke, error) {
	if err := s.Start(ctx); err != nil {
		return Broke{}, err
	}
	listeners, err := s.Page.Listeners(ctx, target)
	if err != nil {
		return Broke{}, err
	}
	defer listeners.Release()
	spec.Kind, spec.Target = debugger.KindListener, listeners.Target.String()
	set, err := s.Debugger.SetOnListeners(ctx, spec, listeners.Document, listeners.Element, listeners.Functions)
	if err != nil || !click {
		return Broke{Breakpoint: set}, err
	}
	acted, err := s.Act(ctx, dom.Target{ID: listeners.Target.ID}, "click", "")
	if now, ok := s.Debugger.Get(set.ID); ok {
		set = now
	}
	return Broke{Breakpoint: set, Stop: acted.Stop}, err
}
