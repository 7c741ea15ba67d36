package dom_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/dom"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestAFaultyCookieFileIsRefusedWithItsCause(t *testing.T) {
	read := func(content string) error {
		path := filepath.Join(t.TempDir(), "state.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return Err(dom.ReadCookies(path))
	}
	for content, cause := range map[string]string{
		`{"cookies":[{"name":"a","value":"1","domain":"x","expires":"1900000000"}]}`: "/cookies/0/expires",
		`[{"name":"a","value":"1","domain":"x"},{"value":"1","domain":"x"}]`:         "cookie 2 lacks",
		`[{"name":"a","value":null,"domain":"x"}]`:                                   "cookie 1 lacks",
		`null`: `no "cookies"`,
	} {
		Refused(t, read(content), fault.Usage, cause)
	}
	Equal(t, "an empty name or value is refused", read(`[{"name":"","value":"1","domain":"x"},{"name":"a","value":"","domain":"x"}]`) != nil, false)
}
