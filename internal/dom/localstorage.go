package dom

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// originStorage is one origin's local storage, as Playwright writes it.
type originStorage struct {
	Origin string `json:"origin"`
	Items  []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"localStorage"`
}

// A sandboxed frame has no storage, and throws when asked for it.
const (
	readItems  = `(() => { try { return Object.keys(localStorage).map((name) => ({name, value: localStorage.getItem(name)})) } catch { return [] } })()`
	writeItems = `if (self.origin === %s) for (const {name, value} of %s) localStorage.setItem(name, value)`
)

// readLocalStorage reads that of the tab's present documents.
func readLocalStorage(ctx context.Context, tab *cdpclient.Tab, wanted func(host string) bool) ([]originStorage, error) {
	all := []originStorage{}
	for _, document := range tab.Contexts() {
		address, err := url.Parse(document.Origin)
		if err != nil || address.Host == "" || !wanted(address.Hostname()) || slices.ContainsFunc(all, func(s originStorage) bool { return s.Origin == document.Origin }) {
			continue
		}
		storage := originStorage{Origin: document.Origin}
		reply, err := document.Evaluate(ctx, runtime.NewEvaluateArgs(readItems).SetReturnByValue(true))
		if err == nil {
			err = jsonx.Unmarshal(reply.Value, &storage.Items)
		}
		if err != nil && !fault.Is(err, fault.Interrupted) {
			return nil, err
		}
		if len(storage.Items) > 0 {
			all = append(all, storage)
		}
	}
	return all, nil
}

// load writes the items once, so that a reload keeps what the game has stored since: now if the
// origin has a document, and else before the first script of its first. That finds a frame's partition too.
func (o originStorage) load(ctx context.Context, tab *cdpclient.Tab) error {
	if len(o.Items) == 0 {
		return nil
	}
	source := fmt.Sprintf(writeItems, jsonx.Must(o.Origin), jsonx.Must(o.Items))
	for _, document := range tab.Contexts() {
		if document.Origin == o.Origin {
			_, err := document.Evaluate(ctx, runtime.NewEvaluateArgs(source))
			return err
		}
	}
	unwritten, written := context.WithCancel(tab.Life())
	context.AfterFunc(unwritten, tab.On(func(event cdpclient.Event) {
		if event.Method != "Runtime.executionContextCreated" {
			return
		}
		if created, _ := cdpclient.Params[runtime.ExecutionContextCreatedReply](event); created.Context.Origin == o.Origin {
			written()
		}
	}))
	return tab.Prepare(ctx, func(ctx context.Context, s *cdpclient.Session) error {
		if unwritten.Err() != nil {
			return nil //nolint:nilerr // there is nothing left to write
		}
		added, err := s.Page.AddScriptToEvaluateOnNewDocument(ctx, page.NewAddScriptToEvaluateOnNewDocumentArgs(source))
		if err == nil {
			context.AfterFunc(unwritten, func() {
				s.Post("Page.removeScriptToEvaluateOnNewDocument", page.NewRemoveScriptToEvaluateOnNewDocumentArgs(added.Identifier))
			})
		}
		return err
	})
}
