package ops

import (
	"cmp"
	"context"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
)

func init() { declarations = append(declarations, connectionOps) }

// connectTo keeps the present session if the new one cannot be had. With no choices it connects as before.
func (h *Host) connectTo(ctx context.Context, _ *copse.Session, options copse.Options) (copse.Status, error) {
	unlock, err := h.lock(ctx)
	if err != nil {
		return copse.Status{}, err
	}
	defer unlock()
	s, last, isNew := h.Session(), *h.options.Load(), options.ChoosesGame()
	if !isNew {
		// Another seed needs another launch.
		isNew, last.Seed = options.Seed != nil, cmp.Or(options.Seed, last.Seed)
		options = last
	} else if !options.Launches() {
		options.BrowserURL = cmp.Or(options.BrowserURL, last.BrowserURL)
	}
	switch {
	case s != nil && !isNew && s.Tab.Life().Err() == nil:
	case s != nil && s.Browser.Session().Life().Err() == nil && !s.Launched() && !options.Launches() && options.BrowserURL == last.BrowserURL:
		options.Engine, options.Log = cmp.Or(options.Engine, last.Engine), last.Log
		s, err = s.SwitchTab(ctx, options)
		if err == nil {
			h.options.Store(&options)
			err = h.adopt(s)
		}
	default:
		s, err = h.connect(ctx, options)
	}
	if err != nil {
		return copse.Status{}, err
	}
	s = h.viewOf(s)
	if err := s.Start(ctx); err != nil {
		return copse.Status{}, err
	}
	return s.Status(ctx)
}

func (h *Host) listTabs(ctx context.Context, s *copse.Session, _ none) (bridge.List[cdpclient.TabInfo], error) {
	// A connection that is under way is waited for, since Chrome may ask its user to allow each.
	unlock, err := h.lock(ctx)
	if err != nil {
		return bridge.List[cdpclient.TabInfo]{}, err
	}
	options := *h.options.Load()
	unlock()
	if s == nil && options.Launches() {
		s, err = h.connected(ctx)
		if err == nil {
			err = s.Start(ctx)
		}
		if err != nil {
			return bridge.List[cdpclient.TabInfo]{}, err
		}
	}
	if s != nil {
		if tabs, err := s.Tabs(ctx); !fault.Is(err, fault.NoBrowser) {
			return listOf(tabs, err)
		}
	}
	return listOf(copse.ListTabs(ctx, options))
}

func (w *text) status(status copse.Status) {
	w.line("%s  %s", status.Title, status.URL)
	switch {
	case status.Problem != "":
		w.line("%s", status.Problem)
	case status.Engine == "":
		w.line("no game yet")
	case status.Scene == nil:
		w.line("%s %s, no scene yet", status.Engine, status.Version)
	default:
		w.line("%s %s, scene %q", status.Engine, status.Version, *status.Scene)
	}
	if status.Seed != nil {
		w.line("seed %d", *status.Seed)
	}
	w.timing(status.Timing)
	w.when(status.Held, "the game is held; release lets it go on")
	w.when(status.Hidden, "the tab is hidden, so the game runs no frames")
	w.when(status.Breakpoints > 0, "%d breakpoint(s)", status.Breakpoints)
	if status.Paused != nil {
		w.line("%s", PauseText(status.Paused))
	}
}

func (w *text) tab(tab cdpclient.TabInfo) {
	note := tab.Engine
	if tab.Unresponsive {
		note = "(did not answer)"
	}
	w.line("%2d  %s  %s  %s", tab.Number, tab.Title, tab.URL, note)
}

func (w *text) reloaded(out copse.Reloaded) {
	switch {
	case out.Paused != nil:
		w.stop(out.Stop)
	case out.Scene != nil:
		w.line("loaded; the scene is %q", *out.Scene)
	default:
		w.line("loaded")
	}
}

func connectionOps() []*Op {
	return []*Op{
		onHost(Op{Name: "connect", Group: Connection, Summary: "Attach to a tab of a running Chrome, or launch one on a URL", Example: "--match shop", Needs: NeedsNothing},
			(*Host).connectTo, (*text).status),
		onHost(Op{Name: "list_tabs", Group: Connection, Summary: "List the browser's tabs, and which hold a game", ReadOnly: true, Needs: NeedsNothing},
			(*Host).listTabs, each("no tabs", (*text).tab)),
		define(Op{Name: "info", Group: Connection, Summary: "Say which tab, engine and scene this is, and whether the game is stopped", ReadOnly: true, Needs: NeedsTab},
			noInput((*copse.Session).Status), (*text).status),
		define(Op{Name: "reload", Group: Connection, Summary: "Reload the page and wait for its first scene; breakpoints stay", Needs: NeedsTab},
			noInput((*copse.Session).Reload), (*text).reloaded),
		onHost(Op{Name: "close", Group: Connection, Summary: "Resume the game and detach; only a browser that was launched is closed", Needs: NeedsNothing},
			func(h *Host, _ context.Context, _ *copse.Session, _ none) (none, error) {
				h.disconnect()
				return none{}, nil
			},
			func(w *text, _ none) { w.line("closed") }),
	}
}
