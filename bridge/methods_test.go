package bridge_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// declaredMethods reads the project's pagecall.Declare and pagecall.DeclareObject calls.
func declaredMethods(t *testing.T) map[string][]string {
	declaration := regexp.MustCompile(`(?s)pagecall\.(Declare|DeclareObject)\[[^"]*?\]\("(\w+)"\)`)
	declared := map[string][]string{}
	err := filepath.WalkDir(Root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			for _, match := range declaration.FindAllStringSubmatch(string(Must(os.ReadFile(path))(t)), -1) {
				declared[match[1]] = append(declared[match[1]], match[2])
			}
		}
		return err
	})
	Equal(t, "reading the sources", err, nil)
	return declared
}

func TestGoAndThePageHaveTheSameMethods(t *testing.T) {
	ctx, s := Context(t), Demo(t).Connect(t)
	Must(s.Patch(ctx, "Math.random", bridge.Hooks{Replace: "() => 0"}))(t) // which makes the agent a global
	declared := declaredMethods(t)
	for kind, table := range map[string]string{"Declare": "methods", "DeclareObject": "objects"} {
		var inPage []string
		Equal(t, "the page's list", json.Unmarshal([]byte(Eval(t, s, "[..."+s.Game.Name+"."+table+".keys()].sort()")), &inPage), nil)
		Equal(t, table, slices.Compact(slices.Sorted(slices.Values(declared[kind]))), inPage)
	}

	agent := Must(s.Game.Find(ctx))(t)
	for _, name := range []string{"snapshoot", "toString", "constructor", "__proto__"} {
		Refused(t, agent.Read(ctx, name, nil, nil), fault.Failed, "no method", name)
		Refused(t, agent.Await(ctx, name, nil, nil), fault.Failed, "no method", name)
		Refused(t, Err(agent.Object(ctx, "test", name, nil)), fault.Failed, "no method", name)
	}
}

func TestTheEngineOptionOffersTheRegistrysEngines(t *testing.T) {
	field, _ := reflect.TypeFor[copse.Options]().FieldByName("Engine")
	Equal(t, "the option's values", strings.Split(field.Tag.Get("enum"), ","), bridge.EngineChoices())
	Refused(t, Err(copse.Connect(Context(t), copse.Options{Engine: "unity"})), fault.Usage, bridge.EngineChoices()...)
}
