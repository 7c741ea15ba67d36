package cdpclient_test

import (
	"testing"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

// evaluate awaits an expression in the tab's top document, and describes its value.
func evaluate(t *testing.T, tab *cdpclient.Tab, expression string) string {
	t.Helper()
	args := runtime.NewEvaluateArgs(expression).SetAwaitPromise(true)
	return cdpclient.Describe(Must(tab.Top().Evaluate(Context(t), args))(t))
}

// awaitLoad waits for the page and all of its frames.
func awaitLoad(t *testing.T, tab *cdpclient.Tab) {
	t.Helper()
	evaluate(t, tab, `document.readyState == "complete" || new Promise(done => addEventListener("load", done))`)
}

func navigate(t *testing.T, tab *cdpclient.Tab, address string) {
	t.Helper()
	if err := tab.Navigate(Context(t), address); err != nil {
		t.Fatal(err)
	}
	awaitLoad(t, tab)
}
