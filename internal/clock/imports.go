package clock

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// An importGate holds back the modules that a game imports. One runs when it arrives, and no code in a page can see it coming.
type importGate struct {
	report  func(what string)
	changed notify.Change

	mu sync.Mutex
	// loading are the scripts on their way, oldest first.
	loading []*scriptRequest
	// probed are the modules that a document is checking with links of its own. One that has failed is asked for again then.
	probed []string
}

type scriptRequest struct {
	id, url, frameID string
	session          *cdpclient.Session
	state            requestState
	// isDependency is set for a module that another one names.
	isDependency bool
	// interception is set while Chrome waits for us to let it go.
	interception string
}

type requestState int

const (
	// unannounced is a request that Chrome has paused before the page has said who made it.
	unannounced requestState = iota
	passing
	held
	// queued is held, and known to its document.
	queued
	released
	// arrived was released, and its document is yet to be told.
	arrived
)

func newImportGate(report func(string)) *importGate { return &importGate{report: report} }

func (g *importGate) enable(s *cdpclient.Session) {
	// What comes from the cache is not paused.
	s.Post("Network.setCacheDisabled", map[string]bool{"cacheDisabled": true})
	s.Post("Fetch.enable", map[string]any{"patterns": []map[string]string{{"resourceType": "Script"}}})
}

// requestEvent has the fields that matter, of all the events that do.
type requestEvent struct {
	RequestID string `json:"requestId"`
	NetworkID string `json:"networkId"`
	FrameID   string `json:"frameId"`
	Type      string `json:"type"`
	Request   struct {
		URL string `json:"url"`
	} `json:"request"`
	Frame struct {
		ID string `json:"id"`
	} `json:"frame"`
	Initiator struct {
		Type  string `json:"type"`
		URL   string `json:"url"`
		Stack struct {
			CallFrames []struct {
				URL string `json:"url"`
			} `json:"callFrames"`
		} `json:"stack"`
	} `json:"initiator"`
}

func (g *importGate) handle(event cdpclient.Event) {
	var handle func(*cdpclient.Session, requestEvent)
	switch event.Method {
	case "Network.requestWillBeSent":
		handle = g.announced
	case "Fetch.requestPaused":
		handle = g.paused
	case "Network.loadingFinished", "Network.loadingFailed":
		handle = g.ended
	case "Page.frameNavigated":
		handle = g.navigated
	default:
		return
	}
	news, _ := cdpclient.Params[requestEvent](event)
	g.mu.Lock()
	defer g.mu.Unlock()
	handle(event.Session, news)
}

func (g *importGate) find(id string) *scriptRequest {
	if at := slices.IndexFunc(g.loading, func(r *scriptRequest) bool { return r.id == id }); at >= 0 {
		return g.loading[at]
	}
	return nil
}

func (g *importGate) forget(request *scriptRequest) {
	g.loading = slices.DeleteFunc(g.loading, func(r *scriptRequest) bool { return r == request })
}

func (g *importGate) announced(s *cdpclient.Session, news requestEvent) {
	request := g.find(news.RequestID)
	if news.Type != "Script" || request != nil && request.state != unannounced {
		return // or it is being redirected
	}
	g.forget(request)
	if request == nil {
		request = &scriptRequest{id: news.RequestID, session: s}
	}
	g.loading = append(g.loading, request)
	request.url, request.frameID = news.Request.URL, news.FrameID
	callers := news.Initiator.Stack.CallFrames
	// A link from a script names no caller. An import of its module would make no request of its own.
	isLink := news.Initiator.URL == "about:client"
	isImport := isLink && !slices.Contains(g.probed, request.url) || len(callers) > 0 && !strings.HasPrefix(callers[0].URL, scriptURL)
	request.isDependency = !isLink && len(callers) == 0 && news.Initiator.Type == "script"
	switch {
	case !isImport:
		request.let(passing)
	case strings.HasPrefix(request.url, "blob:") || strings.HasPrefix(request.url, "data:"):
		g.report("the import of a module that the game has made")
		request.let(passing)
	default:
		request.state = held
	}
}

func (g *importGate) paused(s *cdpclient.Session, news requestEvent) {
	request := g.find(news.NetworkID)
	if request != nil {
		request.interception = news.RequestID
		if request.state != held && request.state != queued {
			request.let(request.state)
		}
		return
	}
	request = &scriptRequest{id: news.NetworkID, session: s, interception: news.RequestID}
	if request.id == "" {
		request.let(passing) // a worker's
		return
	}
	g.loading = append(g.loading, request)
	// When the page has answered this, it has announced all its requests. One that is still unknown is not its own.
	go func() {
		_ = s.Call(s.Life(), "Runtime.getIsolateId", nil, nil)
		g.mu.Lock()
		defer g.mu.Unlock()
		if request.state == unannounced {
			request.let(passing)
			g.forget(request)
		}
	}()
}

func (r *scriptRequest) let(state requestState) {
	r.state = state
	if r.interception != "" {
		go r.session.Post("Fetch.continueRequest", map[string]string{"requestId": r.interception})
	}
	r.interception = ""
}

func (g *importGate) ended(_ *cdpclient.Session, news requestEvent) {
	switch request := g.find(news.RequestID); {
	case request == nil:
	case request.state == released || request.isDependency:
		request.state = arrived
	default:
		g.forget(request)
	}
	g.changed.Signal()
}

// navigated forgets the requests of a document that has gone, which may never be said to have ended.
func (g *importGate) navigated(_ *cdpclient.Session, news requestEvent) {
	g.loading = slices.DeleteFunc(g.loading, func(r *scriptRequest) bool { return r.frameID == news.Frame.ID })
}

// take returns the imports that a frame has begun since it last asked.
func (g *importGate) take(frameID string) (ids []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.loading = slices.DeleteFunc(g.loading, func(r *scriptRequest) bool {
		return r.state == arrived && r.frameID == frameID || r.session.Life().Err() != nil
	})
	for _, request := range g.loading {
		if request.frameID == frameID && request.state == held {
			request.state, ids = queued, append(ids, request.id)
		}
	}
	return ids
}

// importPatience is how long a module may take to come.
const importPatience = 20 * time.Second

// release lets an import go, waits until it and the modules that it needs so far have come, and returns their URLs.
func (g *importGate) release(document *cdpclient.Context, id string) (urls []string) {
	ctx, cancel := context.WithTimeout(document.Life(), importPatience)
	defer cancel()
	g.mu.Lock()
	defer g.mu.Unlock()
	if request := g.find(id); request != nil && request.state == queued {
		request.let(released)
	}
	isComing := func(r *scriptRequest) bool {
		return r.frameID == document.FrameID && (r.state == released || r.state == passing && r.isDependency)
	}
	for slices.ContainsFunc(g.loading, isComing) && ctx.Err() == nil {
		changed := g.changed.Next()
		g.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		g.mu.Lock()
	}
	g.loading = slices.DeleteFunc(g.loading, func(r *scriptRequest) bool {
		if isComing(r) && document.Life().Err() == nil {
			g.report("the module " + r.url + ", which took too long to wait for")
		}
		hasCome := r.frameID == document.FrameID && r.state == arrived
		if hasCome {
			urls = append(urls, r.url)
		}
		return hasCome || isComing(r)
	})
	g.probed = urls
	return urls
}
