package copse

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// NetworkFilter picks requests. Grep matches the URL.
type NetworkFilter struct {
	Filter
	Status  json.RawMessage `json:"status,omitzero" help:"only this status, or failed for errors and statuses from 400 on"`
	Type    string          `json:"type,omitempty" help:"only this type, such as xhr, fetch or script"`
	Headers bool            `json:"headers,omitzero" help:"with headers and request bodies"`
}

func hasFailed(request cdpclient.Request) bool { return request.Failed != "" || request.Status >= 400 }

// Requests lists the page's requests, with credentials masked. Those from before the attach have no method or headers.
func (s *Session) Requests(ctx context.Context, filter NetworkFilter) (Record[cdpclient.Request], error) {
	status := strings.Trim(string(filter.Status), `"`)
	s.earlier.once.Do(func() { s.earlier.requests = s.requestsBeforeAttach(ctx) })
	since := func(index int) ([]cdpclient.Request, int) {
		earlier := s.earlier.requests
		recorded, first := s.network.Since(max(index-len(earlier), 0))
		if first > 0 || index >= len(earlier) {
			return recorded, first + len(earlier)
		}
		return append(append([]cdpclient.Request{}, earlier[max(index, 0):]...), recorded...), max(index, 0)
	}
	record, err := pick(filter.Filter, since, func(request cdpclient.Request) string {
		if filter.Type != "" && !strings.EqualFold(filter.Type, request.Type) ||
			status != "" && status != fmt.Sprint(request.Status) && (status != "failed" || !hasFailed(request)) {
			return ""
		}
		return redact.URLs(request.URL)
	})
	for i := range record.Items {
		request := &record.Items[i]
		request.URL, request.Type = redact.URLs(request.URL), strings.ToLower(request.Type)
		if filter.Headers {
			request.RequestHeaders, request.ResponseHeaders, request.Body = maskHeaders(request.RequestHeaders), maskHeaders(request.ResponseHeaders), redact.Body(request.Body)
		} else {
			request.RequestHeaders, request.ResponseHeaders, request.Body = nil, nil, ""
		}
	}
	return record, err
}

func maskHeaders(headers map[string]string) map[string]string {
	masked := maps.Clone(headers)
	for name, value := range headers {
		masked[name] = redact.Header(name, value)
	}
	return masked
}

// clockSlack, in milliseconds, allows for the page's clock and the protocol's being rounded differently.
const clockSlack = 5

const resourceTimings = `performance.getEntries().filter((e) => e.initiatorType).map((e) => ({url: e.name, status: e.responseStatus,
	type: {xmlhttprequest: "xhr", navigation: "document", img: "image"}[e.initiatorType] ?? e.initiatorType, t: Math.floor(performance.timeOrigin + e.startTime)}))`

// requestsBeforeAttach are those that the documents remember: by default their first 250.
func (s *Session) requestsBeforeAttach(ctx context.Context) (earlier []cdpclient.Request) {
	if s.Launched() {
		return nil
	}
	recorded, _ := s.network.Since(0)
	for _, document := range s.Tab.Contexts() {
		var requests []cdpclient.Request
		if reply, err := document.Evaluate(ctx, runtime.NewEvaluateArgs(resourceTimings).SetReturnByValue(true)); err != nil || jsonx.Unmarshal(reply.Value, &requests) != nil {
			continue
		}
		for _, request := range requests {
			if len(recorded) == 0 || request.T < recorded[0].T-clockSlack {
				earlier = append(earlier, request)
			}
		}
	}
	return earlier
}
