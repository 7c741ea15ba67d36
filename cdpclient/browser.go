package cdpclient

import (
	"context"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/target"

	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// Browser is one connection to a Chrome.
type Browser struct {
	session *Session
	process *process
}

// TabInfo describes a tab.
type TabInfo struct {
	// Number counts from 1, and is what --pick takes.
	Number  int    `json:"n"`
	ID      string `json:"id"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Engine  string `json:"engine,omitempty"`
	Visible bool   `json:"visible,omitzero"`
	// Unresponsive tabs are frozen, discarded or showing a dialog.
	Unresponsive bool `json:"unresponsive,omitzero"`

	// isSlow is set for a tab that is alive, but has not told in time whether it holds a game.
	isSlow bool
}

// Masked hides the credentials in the tab's URL. An untitled page's title is its URL.
func (t TabInfo) Masked() TabInfo {
	t.URL, t.Title = redact.URLs(t.URL), redact.URLs(t.Title)
	return t
}

// Launched reports whether the browser is our own.
func (b *Browser) Launched() bool { return b.process != nil }

// Session is the session of the browser itself.
func (b *Browser) Session() *Session { return b.session }

// Tabs lists the pages, in an order that does not change when the user switches between them.
func (b *Browser) Tabs(ctx context.Context) ([]TabInfo, error) {
	reply, err := b.session.Target.GetTargets(ctx, nil)
	if err != nil {
		return nil, Explain(ctx, err)
	}
	var tabs []TabInfo
	for _, info := range reply.TargetInfos {
		if info.Type == "page" && info.Subtype == nil && !strings.HasPrefix(info.URL, "devtools://") {
			tabs = append(tabs, TabInfo{ID: string(info.TargetID), URL: info.URL, Title: info.Title})
		}
	}
	slices.SortFunc(tabs, func(a, b TabInfo) int { return strings.Compare(a.ID, b.ID) })
	for i := range tabs {
		tabs[i].Number = i + 1
	}
	return tabs, nil
}

// NewTab opens a blank tab. An isolated one has cookies and storage of its own,
// and goes when it is detached or the connection ends.
func (b *Browser) NewTab(ctx context.Context, isolated bool) (*Tab, error) {
	args := target.NewCreateTargetArgs("about:blank")
	if isolated {
		created, err := b.session.Target.CreateBrowserContext(ctx, target.NewCreateBrowserContextArgs().SetDisposeOnDetach(true))
		if err != nil {
			return nil, Explain(ctx, err)
		}
		args.SetBrowserContextID(created.BrowserContextID)
	}
	created, err := b.session.Target.CreateTarget(ctx, args)
	if err != nil {
		return nil, Explain(ctx, err)
	}
	tab, err := b.Attach(ctx, string(created.TargetID))
	if err == nil && isolated {
		tab.ownContext = string(*args.BrowserContextID)
	}
	return tab, err
}

// Close ends the connection. It ends the browser only if we launched it.
func (b *Browser) Close() {
	if b.process != nil {
		b.session.Post("Browser.close", nil)
	}
	_ = b.session.conn.transport.Close() // the reader may have closed it already
	<-b.session.life.Done()
	if b.process != nil {
		b.process.stop()
	}
}
