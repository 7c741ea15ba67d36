package cdpclient

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/network"

	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// MaxRequests is how many requests are kept.
const MaxRequests = 5000

const (
	maxPostData = 16 << 10
	maxURL      = 2000
)

// Request is one request of the page's. Nothing in it is masked.
type Request struct {
	URL    string `json:"url"`
	Method string `json:"method,omitempty"`
	Type   string `json:"type"`
	// Status is 0 until there is a response.
	Status int64  `json:"status,omitzero"`
	Failed string `json:"failed,omitempty"`
	// T is when it started, in milliseconds since 1970.
	T               int64             `json:"t"`
	RequestHeaders  map[string]string `json:"requestHeaders,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitempty"`
	Body            string            `json:"body,omitempty"`
}

// Network records a tab's requests.
type Network struct {
	mu       sync.Mutex
	requests *notify.Ring[*Request]
	open     map[string]*Request
}

// RecordNetwork records from now on, and waits for nothing.
func (t *Tab) RecordNetwork() *Network {
	n := &Network{requests: notify.NewRing[*Request](MaxRequests), open: map[string]*Request{}}
	t.On(n.record)
	_ = t.Prepare(t.life, func(_ context.Context, s *Session) error {
		// Response bodies are not wanted, so Chrome need keep none.
		s.Post(network.CommandEnable, map[string]int{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": maxPostData})
		return nil
	})
	return n
}

// networkEvent has the few fields that are kept, of all the events that matter.
type networkEvent struct {
	RequestID string  `json:"requestId"`
	Type      string  `json:"type"`
	URL       string  `json:"url"`
	WallTime  float64 `json:"wallTime"`
	ErrorText string  `json:"errorText"`
	Request   struct {
		URL      string            `json:"url"`
		Method   string            `json:"method"`
		PostData string            `json:"postData"`
		Headers  map[string]string `json:"headers"`
	} `json:"request"`
	Response         networkResponse `json:"response"`
	RedirectResponse networkResponse `json:"redirectResponse"`
}

type networkResponse struct {
	Status  int64             `json:"status"`
	Headers map[string]string `json:"headers"`
}

func (n *Network) record(event Event) {
	switch event.Method {
	case "Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFailed", "Network.loadingFinished":
	default:
		return
	}
	news, _ := Params[networkEvent](event)
	n.mu.Lock()
	defer n.mu.Unlock()
	request := n.open[news.RequestID]
	if request == nil {
		request = &Request{}
	}
	switch event.Method {
	case "Network.requestWillBeSent":
		request.Status, request.ResponseHeaders = news.RedirectResponse.Status, news.RedirectResponse.Headers
		sent := news.Request
		if len(sent.URL) > maxURL {
			sent.URL = sent.URL[:maxURL] + "…"
		}
		request = &Request{URL: sent.URL, Method: sent.Method, Type: news.Type, T: int64(news.WallTime * 1000), RequestHeaders: sent.Headers, Body: sent.PostData}
		if len(n.open) >= MaxRequests {
			clear(n.open) // requests of documents that are gone never end
		}
		n.open[news.RequestID] = request
		n.requests.Add(request)
	case "Network.responseReceived":
		request.Status, request.ResponseHeaders = news.Response.Status, news.Response.Headers
	default:
		request.Failed = news.ErrorText
		delete(n.open, news.RequestID)
	}
}

// Since returns the kept requests from an index on, and the index of the first.
func (n *Network) Since(index int) (requests []Request, first int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	kept, first := n.requests.Since(index)
	for _, request := range kept {
		requests = append(requests, *request)
	}
	return requests, first
}

// Mark is the index that the next request will get.
func (n *Network) Mark() int { return n.requests.Mark() }

// Awaited counts the documents, scripts and data that have been asked for since a mark, and have not arrived.
func (n *Network) Awaited(mark int) (count int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	requests, _ := n.requests.Since(mark)
	for _, request := range requests {
		if request.Status == 0 && request.Failed == "" && slices.Contains([]string{"Document", "Script", "XHR", "Fetch"}, request.Type) {
			count++
		}
	}
	return count
}
