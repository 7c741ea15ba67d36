package cdpclient

import (
	"context"

	"github.com/mafredri/cdp/protocol/page"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// Navigate opens a URL, and returns when the tab has the new document.
func (t *Tab) Navigate(ctx context.Context, address string) error {
	return t.changeDocument(ctx, func() (bool, error) {
		reply, err := t.Page.Navigate(ctx, page.NewNavigateArgs(address))
		if err != nil {
			return false, Explain(ctx, err)
		}
		if reply.ErrorText != nil && *reply.ErrorText != "" {
			return false, fault.New(fault.NoTab, "could not open %s: %s; check the address and its server", redact.URLs(address), *reply.ErrorText)
		}
		return reply.LoaderID != nil, nil // a jump to an anchor has no loader
	})
}

// Reload loads the page again, past the cache so that a rebuild shows.
func (t *Tab) Reload(ctx context.Context) error {
	if fault.Is(t.Blocked(), fault.Crashed) {
		// After Page.reload in a crashed tab, V8 passes every breakpoint.
		info, err := t.Info(ctx)
		if err != nil {
			return err
		}
		return t.Navigate(ctx, info.URL)
	}
	return t.changeDocument(ctx, func() (bool, error) {
		return true, Explain(ctx, t.Page.Reload(ctx, page.NewReloadArgs().SetIgnoreCache(true)))
	})
}

func (t *Tab) changeDocument(ctx context.Context, start func() (newDocument bool, err error)) error {
	old := t.Top()
	if newDocument, err := start(); err != nil || !newDocument {
		return err
	}
	for {
		changed := t.Changed()
		if now := t.Top(); now != nil && now != old {
			return nil
		}
		select {
		case <-changed:
		case <-t.life.Done():
			return context.Cause(t.life)
		case <-ctx.Done():
			return fault.OnTimeout(ctx, fault.New(fault.Timeout, "the page did not load in time; check its server, and whether it asks to confirm leaving"))
		}
	}
}
