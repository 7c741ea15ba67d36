package cdpclient_test

import (
	"encoding/binary"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestAMessagePastTheLimitIsRefusedUnread(t *testing.T) {
	site := Serve(t, nil, nil)
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		ws, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
		if err != nil {
			return false
		}
		defer ws.Close()
		for _, _, err = ws.ReadMessage(); err == nil; _, _, err = ws.ReadMessage() {
			// The header of a text frame, whose content never comes.
			_, _ = ws.NetConn().Write(binary.BigEndian.AppendUint64([]byte{0x81, 127}, cdpclient.MaxMessageSize+1))
		}
		return false
	})
	browser, err := cdpclient.Dial(Context(t), cdpclient.DialOptions{URL: strings.Replace(site.URL, "http", "ws", 1) + "/devtools/browser/x"})
	if err == nil {
		defer browser.Close()
		err = Err(browser.Tabs(Context(t)))
	}
	Refused(t, err, fault.TooLarge, "256 MB")
}

func TestAResourcePastItsLimitIsRefused(t *testing.T) {
	const limit = 1 << 20
	site := Serve(t, nil, Files{"index.html": "", "at.map": strings.Repeat("x", limit), "past.map": strings.Repeat("x", limit+1)})
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/unsized.map" {
			_, _ = w.Write(make([]byte, limit+1))
		}
		return r.URL.Path != "/unsized.map"
	})
	tab := SharedChrome(t).Open(t, site.URL+"/")
	document := tab.Top()
	Equal(t, "at the limit", len(Must(document.Load(Context(t), site.URL+"/at.map", limit))(t)), limit)
	for _, name := range []string{"/past.map", "/unsized.map"} {
		Refused(t, Err(document.Load(Context(t), site.URL+name, limit)), fault.TooLarge, "1 MB")
	}
}

func TestTheConsoleKeepsItsLatestLines(t *testing.T) {
	tab := blankTab(t, SharedChrome(t))
	evaluate(t, tab.Tab, `for (let i = 0; i < `+strconv.Itoa(cdpclient.MaxConsoleEntries+10)+`; i++) console.log(i)`)
	entries, first := tab.Console.Since(0)
	Equal(t, "the lines kept, and those dropped", []int{len(entries), first}, []int{cdpclient.MaxConsoleEntries, 10})
	Equal(t, "the oldest", entries[0].Text, "10")
}
