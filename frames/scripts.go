// Package frames is what a pause shows: the page's scripts and their original
// sources, the stack, scopes and values.
package frames

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"sync"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
)

// ProductURL starts the URL of every script that copse-debug itself puts into a page.
const ProductURL = "copse-debug://"

// EnginePatterns match the URLs of scripts that hold no game code. Both Go and V8 read them.
var EnginePatterns = []string{
	"^" + ProductURL,
	`/cocos-js/`, `/cocos2d-js[^/]*\.js`, `/physics(-min)?(\.[0-9a-f]{5})?\.js`, `/assets/internal/index[^/]*\.js`,
	`/src/(system|polyfills)\.bundle[^/]*\.js`,
	// The editors' previews.
	`/scripting/(engine|engine-dist|systemjs|polyfills)/`, `/app/(engine|editor)/`, `/preview-app/`, `/__quick_compile__\.js`,
	`/node_modules/`, `/pixi(\.min)?\.m?js`, `^wasm://`, `\.wasm([?#]|$)`,
}

type scriptKey struct {
	session *cdpclient.Session
	id      runtime.ScriptID
}

// Scripts are the scripts of a tab's present documents. The Debugger domain must be enabled after NewScripts.
type Scripts struct {
	tab *cdpclient.Tab

	mu      sync.Mutex
	scripts map[scriptKey]*Script
	// sourceOwners are shared by the scripts of a document.
	sourceOwners map[*cdpclient.Context]*sync.Map
	// folders has the folder of each frame's document.
	folders map[string]string
	count   int
	// Each call of ours is a script, and so is each evaluation. Only the latest are remembered.
	ownCalls, unnamed []scriptKey
	remapped          func(*Script)
}

// callURL names the functions through which the agent is called.
const callURL = ProductURL + "call"

const (
	maxOwnCalls = 1024
	maxUnnamed  = 64
)

// NewScripts starts to record. remapped is told of a script whose map has loaded after it had failed.
func NewScripts(tab *cdpclient.Tab, remapped func(*Script)) *Scripts {
	s := &Scripts{tab: tab, remapped: remapped, scripts: map[scriptKey]*Script{}, sourceOwners: map[*cdpclient.Context]*sync.Map{}, folders: map[string]string{}}
	tab.On(func(event cdpclient.Event) {
		if event.Method == "Page.frameNavigated" {
			navigated, _ := cdpclient.Params[page.FrameNavigatedReply](event)
			s.noteFrames(page.FrameTree{Frame: navigated.Frame})
		}
		if event.Method != "Debugger.scriptParsed" {
			return
		}
		info, _ := cdpclient.Params[debugger.ScriptParsedReply](event)
		// Every evaluation and condition is a script too. The few that show up in a stack are added by Get.
		switch document := tab.Context(event.Session, info.ExecutionContextID); {
		case document == nil:
		case info.URL == callURL:
			s.noteOwnCall(scriptKey{event.Session, info.ScriptID})
		case info.URL != "" || value(info.SourceMapURL) != "":
			s.mu.Lock()
			defer s.mu.Unlock()
			s.add(document, info)
		}
	})
	return s
}

// Prepare learns where a session's documents are. It goes before Debugger.enable.
func (s *Scripts) Prepare(ctx context.Context, session *cdpclient.Session) error {
	reply, err := session.Page.GetFrameTree(ctx)
	if err == nil {
		s.noteFrames(reply.FrameTree)
	}
	return err
}

func (s *Scripts) noteFrames(tree page.FrameTree) {
	if address, err := url.Parse(tree.Frame.URL); err == nil {
		s.mu.Lock()
		s.folders[string(tree.Frame.ID)], _ = path.Split(address.Path)
		s.mu.Unlock()
	}
	for _, child := range tree.ChildFrames {
		s.noteFrames(child)
	}
}

func (s *Scripts) noteOwnCall(key scriptKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ownCalls = append(s.ownCalls[max(len(s.ownCalls)+1-maxOwnCalls, 0):], key)
}

// add needs the lock to be held.
func (s *Scripts) add(document *cdpclient.Context, info debugger.ScriptParsedReply) *Script {
	key := scriptKey{document.Session, info.ScriptID}
	if known := s.scripts[key]; known != nil && known.Context == document && known.URL == info.URL {
		known.skipping.Store(false) // V8 reports it again when its debugger has been off
		return known
	}
	script := newScript(document, s.folders[document.FrameID], info)
	s.count++
	script.order, script.remapped = s.count, s.remapped
	s.scripts[key] = script
	if s.sourceOwners[document] == nil {
		s.sourceOwners[document] = &sync.Map{}
		context.AfterFunc(document.Life(), func() { s.forget(document) })
	}
	script.sourceOwners = s.sourceOwners[document]
	return script
}

func (s *Scripts) forget(document *cdpclient.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sourceOwners, document)
	for key, script := range s.scripts {
		if script.Context == document {
			delete(s.scripts, key)
		}
	}
}

// Find is a recorded script, or nil.
func (s *Scripts) Find(session *cdpclient.Session, id runtime.ScriptID) *Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scripts[scriptKey{session, id}]
}

// Get is Find, except that a script with neither URL nor map is taken to belong to the given document.
func (s *Scripts) Get(document *cdpclient.Context, id runtime.ScriptID) *Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	key, info := scriptKey{document.Session, id}, debugger.ScriptParsedReply{ScriptID: id}
	if script := s.scripts[key]; script != nil && script.Context.Life().Err() == nil {
		return script
	}
	if slices.Contains(s.ownCalls, key) {
		info.URL = callURL
	}
	if len(s.unnamed) == maxUnnamed {
		if oldest := s.scripts[s.unnamed[0]]; oldest != nil && (oldest.URL == "" && !oldest.HasMap() || oldest.URL == callURL) {
			delete(s.scripts, s.unnamed[0])
		}
		s.unnamed = s.unnamed[1:]
	}
	s.unnamed = append(s.unnamed, key)
	return s.add(document, info)
}

// All lists the scripts of the game and the engine, in the order in which they were loaded.
func (s *Scripts) All() (all []*Script) {
	s.mu.Lock()
	for _, script := range s.scripts {
		if script.Context.Life().Err() == nil && !script.IsProduct() && (script.URL != "" || script.mapURL != "") {
			all = append(all, script)
		}
	}
	s.mu.Unlock()
	slices.SortFunc(all, func(a, b *Script) int { return cmp.Compare(a.order, b.order) })
	return all
}

// ByHash finds a script by the hash of its text, or is nil.
func (s *Scripts) ByHash(document *cdpclient.Context, hash string) *Script {
	return s.find(func(script *Script) bool { return script.hash == hash && script.Context == document })
}

func (s *Scripts) find(match func(*Script) bool) *Script {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, script := range s.scripts {
		if match(script) {
			return script
		}
	}
	return nil
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}
