package copse_test

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestStartKeepsItsTimeoutBehindAnotherStart(t *testing.T) {
	site, asked := Serve(t, nil, nil), make(chan struct{})
	tell := sync.OnceFunc(func() { close(asked) })
	site.SetGate(func(_ http.ResponseWriter, r *http.Request) bool {
		tell()
		<-r.Context().Done()
		return false
	})
	s := Must(copse.Connect(Context(t), copse.Options{URL: site.URL, BrowserURL: SharedChrome(t).URL, Deferred: true}))(t)
	defer s.Close()
	go func() { _ = s.Start(Context(t)) }()
	<-asked
	ctx, cancel := context.WithTimeout(Context(t), 10*time.Millisecond)
	defer cancel()
	Equal(t, "it timed out", fault.Is(s.Start(ctx), fault.Timeout), true)
}
