package copse

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/mafredri/cdp/protocol/page"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/internal/clock"
	"github.com/copse-debug/copse-debug/internal/dom"
)

// Options choose the game. With neither URL nor Demo, Connect attaches to the user's own Chrome.
type Options struct {
	URL        string `json:"url,omitempty" arg:"[URL]" help:"launch a browser on this address, or on a folder that holds a web build"`
	Demo       bool   `json:"demo,omitzero" help:"launch on the built-in demo game"`
	Attach     bool   `json:"attach,omitzero" help:"use a Chrome that is running; implied without a URL"`
	BrowserURL string `json:"browserURL,omitempty" help:"that Chrome's address: http, ws or wss"`
	Match      string `json:"match,omitempty" help:"choose the tab by part of its URL or title"`
	Pick       int    `json:"pick,omitzero" help:"choose the tab by its number in list_tabs"`
	TabID      string `json:"tabId,omitempty" help:"choose the tab by its id in list_tabs"`
	Engine     string `json:"engine,omitempty" enum:"auto,cocos,pixi" help:"the engine to look for"`
	Headed     bool   `json:"headed,omitzero" help:"show the launched browser"`
	FPS        int    `json:"fps,omitzero" help:"limit a launched game's frame rate"`
	Seed       *int   `json:"seed,omitzero" help:"own a launched game's time and chance: the same seed and operations give the same game"`
	Chrome     string `json:"chrome,omitempty" path:"file" help:"the browser to launch"`
	Profile    string `json:"profile,omitempty" path:"file" help:"a profile folder for it, kept afterwards"`
	Viewport   string `json:"viewport,omitempty" help:"the launched page's size, as WxH"`
	Mobile     bool   `json:"mobile,omitzero" help:"launch as a phone: touch events, its pixel ratio, user agent and, by default, size"`
	Cookies    string `json:"cookies,omitempty" path:"file" help:"load the cookies and local storage that browser_save_cookies saved"`

	// Deferred leaves a launched page blank until Session.Start, so that breakpoints can come before the game.
	Deferred bool `json:"-"`
	// Notice is told what Connect is waiting for.
	Notice func(string) `json:"-"`
	// Log gets a line for each protocol message, without its content.
	Log *slog.Logger `json:"-"`
}

// Launches reports whether the options open a page of their own.
func (o Options) Launches() bool { return o.Demo || o.URL != "" && !o.Attach }

// ChoosesGame reports whether the options say anything of which game is meant.
func (o Options) ChoosesGame() bool {
	return o.URL != "" || o.Demo || o.Attach || o.BrowserURL != "" || o.Match != "" || o.Pick != 0 || o.TabID != ""
}

func (o Options) choice() cdpclient.Choice {
	return cdpclient.Choice{Match: cmp.Or(o.Match, o.URL), Pick: o.Pick, ID: o.TabID}
}

func (o Options) check() error {
	_, _, err := o.viewport()
	switch {
	case o.Engine != "" && !slices.Contains(bridge.EngineChoices(), o.Engine):
		return fault.New(fault.Usage, "%q is not one of the engines %s", o.Engine, strings.Join(bridge.EngineChoices(), ", "))
	case o.Demo && (o.URL != "" || o.Attach):
		return fault.New(fault.Usage, "--demo launches a game of its own, so it goes with neither a URL nor --attach")
	case o.Launches() && (o.Match != "" || o.Pick != 0 || o.TabID != ""):
		return fault.New(fault.Usage, "--match and --pick choose among a running Chrome's tabs, and a URL or --demo opens a new one; give one or the other")
	case !o.Launches() && (o.Headed || o.Mobile || o.FPS != 0 || o.Profile != "" || o.Viewport != ""):
		return fault.New(fault.Usage, "--headed, --mobile, --fps, --profile and --viewport are for a launched browser; give the game's URL too")
	case o.Seed != nil && !o.Launches():
		return fault.New(fault.Usage, "--seed takes over a game's time from its first script, so it cannot be used on a tab of your own; give the game's URL, and it is launched")
	case o.Seed != nil && (*o.Seed < 0 || *o.Seed > clock.MaxSeed):
		return fault.New(fault.Usage, "%d is no seed; it is a whole number from 0 to %d", *o.Seed, clock.MaxSeed)
	case o.FPS < 0 || o.Pick < 0:
		return fault.New(fault.Usage, "--fps and --pick count from 1")
	}
	return err
}

func (o Options) viewport() (width, height int64, err error) {
	size := cmp.Or(o.Viewport, map[bool]string{false: "1280x800", true: "390x844"}[o.Mobile])
	_, _ = fmt.Sscanf(size, "%dx%d", &width, &height) // checked by formatting it again
	if fmt.Sprintf("%dx%d", width, height) != size || min(width, height) < 1 || max(width, height) > 16384 {
		return 0, 0, fault.New(fault.Usage, "%q is no viewport; it looks like 1280x800", o.Viewport)
	}
	return width, height, nil
}

// Connect returns one attach to a tab. The tab need not hold a game yet.
func Connect(ctx context.Context, options Options) (_ *Session, err error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	options.Engine = cmp.Or(options.Engine, bridge.AnyEngine)
	owned := &connection{options: options, secrets: &redact.Secrets{}}
	if options.Cookies != "" {
		owned.cookies, err = dom.ReadCookies(options.Cookies)
		if err != nil {
			return nil, err
		}
	}
	defer func() {
		if err != nil {
			owned.close()
		}
	}()
	if options.Launches() {
		owned.gameURL, owned.stopServer, err = serve(ctx, options)
		if err != nil {
			return nil, err
		}
	}
	owned.browser, err = openBrowser(ctx, options)
	if err != nil {
		return nil, err
	}
	if options.Launches() {
		// In someone else's browser, a context of our own keeps us out of their cookies and goes when we do.
		return owned.open(ctx, !owned.browser.Launched(), options.Deferred)
	}
	tab, err := owned.browser.Choose(ctx, options.choice(), bridge.Probe(options.Engine))
	if err == nil {
		err = owned.cookies.Load(ctx, tab)
	}
	if err != nil {
		return nil, err
	}
	return newSession(owned, tab), nil
}

func openBrowser(ctx context.Context, options Options) (*cdpclient.Browser, error) {
	if !options.Launches() || options.BrowserURL != "" {
		return cdpclient.Dial(ctx, cdpclient.DialOptions{URL: options.BrowserURL, Notice: options.Notice, Log: options.Log})
	}
	return cdpclient.Launch(ctx, cdpclient.LaunchOptions{Chrome: options.Chrome, Headed: options.Headed, Profile: options.Profile, Log: options.Log})
}

// SwitchTab attaches to another tab on the same connection, which Chrome then need not ask its user to allow again.
// The new session takes the browser over, and s should be closed.
func (s *Session) SwitchTab(ctx context.Context, options Options) (*Session, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	next := *s.connection
	next.options.Engine = cmp.Or(options.Engine, next.options.Engine)
	tab, err := next.browser.Choose(ctx, options.choice(), bridge.Probe(next.options.Engine))
	if err != nil {
		return nil, err
	}
	switched := newSession(&next, tab)
	switched.shared.Store(s.shared.Swap(true))
	return switched, nil
}

// ListTabs lists a running Chrome's tabs without choosing one.
func ListTabs(ctx context.Context, options Options) ([]cdpclient.TabInfo, error) {
	browser, err := openBrowser(ctx, Options{BrowserURL: options.BrowserURL, Notice: options.Notice, Log: options.Log})
	if err != nil {
		return nil, err
	}
	defer browser.Close()
	return surveyTabs(ctx, browser, cmp.Or(options.Engine, bridge.AnyEngine))
}

func surveyTabs(ctx context.Context, browser *cdpclient.Browser, engine string) ([]cdpclient.TabInfo, error) {
	tabs, err := browser.Survey(ctx, bridge.Probe(engine))
	for i := range tabs {
		tabs[i] = tabs[i].Masked()
	}
	return tabs, err
}

// A connection is what the sessions on one browser share.
type connection struct {
	options    Options
	browser    *cdpclient.Browser
	gameURL    string
	cookies    dom.Cookies
	secrets    *redact.Secrets
	stopServer func()
}

func (c *connection) close() {
	if c.browser != nil {
		c.browser.Close()
	}
	if c.stopServer != nil {
		c.stopServer()
	}
}

// open makes a tab for the launched game.
func (c *connection) open(ctx context.Context, isolated, deferred bool) (_ *Session, err error) {
	tab, err := c.browser.NewTab(ctx, isolated)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			tab.Detach()
		}
	}()
	if width, height, _ := c.options.viewport(); c.options.Mobile {
		if err := tab.EmulatePhone(ctx, width, height); err != nil {
			return nil, err
		}
	} else if !c.options.Headed || c.options.Viewport != "" {
		metrics := emulation.SetDeviceMetricsOverrideParams{Width: width, Height: height}
		if _, err := cdp.Call(ctx, tab.Session, emulation.SetDeviceMetricsOverride, metrics); err != nil {
			return nil, err
		}
	}
	err = c.cookies.Load(ctx, tab)
	s := newSession(c, tab)
	s.unopened.Store(&c.gameURL)
	if err == nil && c.options.Seed != nil {
		err = s.seed(ctx, c.options)
	} else if err == nil && c.options.FPS > 0 {
		err = tab.Prepare(ctx, func(ctx context.Context, s *cdpclient.Session) error {
			_, err := s.Page.AddScriptToEvaluateOnNewDocument(ctx, page.NewAddScriptToEvaluateOnNewDocumentArgs(bridge.FrameLimiter(c.options.FPS)))
			return err
		})
	}
	if err == nil && !deferred {
		err = s.Start(ctx)
	}
	return s, err
}
