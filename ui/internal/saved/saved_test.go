package saved

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

var shop = Game{"http://localhost:7456", "/", "Shop"}

// store puts a file where every release must look for the shop's.
func store(t *testing.T, content []byte) (path string) {
	folder := t.TempDir()
	t.Setenv("COPSE_STATE_DIR", folder)
	path = filepath.Join(folder, "games", "a29a983f6c90cee7.json")
	Equal(t, "making the folder", os.Mkdir(filepath.Dir(path), 0o700), nil)
	Equal(t, "writing", os.WriteFile(path, content, 0o600), nil)
	return path
}

func TestOpensVersion1(t *testing.T) {
	store(t, Must(os.ReadFile("testdata/version1.json"))(t))
	want := State{Watches: []string{"this.gold"}, Breakpoints: []debugger.Spec{
		{Kind: "call", Target: "Canvas/Mgr:Shop.buy", AllInstances: true, Options: debugger.Options{If: "price > 20", Hit: 2, Once: true, Eval: []string{"this.gold"}}},
		{Kind: "line", Target: "Shop.ts:61", Options: debugger.Options{Log: "gold={after}"}, Disabled: true, Anchor: []string{"}", "this.gold = after;", "item.owned += 1;"}},
		{Kind: "line", Target: `index\.js:3`, URLRegex: true},
	}}
	for range 2 {
		file, state, err := Open(shop)
		Equal(t, "the error", err, nil)
		Equal(t, "the state", state, want)
		Equal(t, "saving", file.Save(state), nil)
	}
}

func TestNeverOverwritesWhatItCannotRead(t *testing.T) {
	for content, keptAs := range map[string]string{
		`{"version": 1, "breakpo`: ".damaged-*", `{"version": 1, "watches": 3}`: ".damaged-*", ``: ".damaged-*", `{"breakpoints": 3, "version": 2}`: "",
	} {
		path := store(t, []byte(content))
		file, _, err := Open(shop)
		Equal(t, "the user is told", err != nil, true)
		Equal(t, "saving", file.Save(State{Watches: []string{"x"}}), nil)
		kept := Must(filepath.Glob(path + keptAs))(t)
		if len(kept) != 1 || string(Must(os.ReadFile(kept[0]))(t)) != content {
			t.Errorf("%q was not kept: %v", content, kept)
		}
	}
}

func TestAGameHasNoQuery(t *testing.T) {
	Equal(t, "titled", GameAt("http://me:pw@localhost:7456/?token=1#a", "Shop", false), shop)
	Equal(t, "untitled", GameAt("http://localhost:7456/?token=1", "localhost:7456/?token=1", false), Game{shop.Origin, "/", ""})
	Equal(t, "a served folder", GameAt("http://127.0.0.1:40001/", "Shop", true), GameAt("http://127.0.0.1:40002/", "Shop", true))
}
