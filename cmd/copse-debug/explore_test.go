package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/copse-debug/copse-debug/explore"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

func TestExploreFindsTheDemosBugAndItsScriptAlwaysFails(t *testing.T) {
	folder := t.TempDir()
	shown, _ := onTerminal(t, prepare(t, "explore", "--demo", "--seed", "3", "--for", "2m", "--max-errors", "1", "--viewport", "480x320", "--path", folder))
	matches(t, shown, `(?m)^1\. TypeError: .*'mood'.*\n  at excuse \(assets/scripts/Haggler\.ts:28:\d+\)`, "fails the same way", "run needs the same --viewport 480x320")
	path := filepath.Join(folder, "explore-3-1.json")
	found := Must(script.Load(path))(t)
	matches(t, fmt.Sprint(found.Steps), `^\[press Canvas/ShopBtn( press Canvas/Shop/HaggleBtn){1,3}\]$`)

	for i := range 9 {
		Equal(t, "copying", os.Link(path, filepath.Join(folder, fmt.Sprint(i, ".json"))), nil)
	}
	suite := prints[script.Suite](t, start(t, "run", "--demo", "--viewport", "480x320", "--jobs", "2", folder), 1)
	Equal(t, "the runs", suite.Total, 10)
	for _, report := range suite.Items {
		matches(t, report.Failure(), fmt.Sprintf(`(?s)^step %d .*'mood'.*Haggler\.ts:28`, len(found.Steps)))
	}
}

func TestExploreReturnsWhatItHasWhenInterrupted(t *testing.T) {
	c := start(t, "explore", "--demo", "--seed", "3", "--for", "1h")
	c.awaitNotice(t, "found TypeError")
	Equal(t, "interrupting", c.Process.Signal(os.Interrupt), nil)
	found := prints[explore.Result](t, c, 130)
	Equal(t, "the findings", len(found.Items), 1)
	matches(t, found.Items[0].Error.At, `Haggler\.ts:28`)
}

func TestExploreRefusesWhatItCannotPlay(t *testing.T) {
	fails(t, []string{"explore"}, 2, fault.Usage, "tab of your own")
	fails(t, []string{"explore", "--demo", "--for", "0"}, 2, fault.Usage, "--for")
	fails(t, []string{"explore", "--demo", "--seed", "-1"}, 2, fault.Usage, "no seed")
}
