package copse_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestOnlyTheDocumentedPackagesAreImportable(t *testing.T) {
	const module = "github.com/copse-debug/copse-debug"
	want := []string{"cdpclient", "selector", "bridge", "debugger", "frames", "ui"}
	manual := string(Must(os.ReadFile("docs/library.md"))(t))
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)`").FindAllStringSubmatch(manual, -1) {
		want = append(want, row[1])
	}
	slices.Sort(want)

	const libraries = `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`
	var got []string
	for name := range strings.FieldsSeq(string(Must(exec.CommandContext(Context(t), "go", "list", "-f", libraries, "./...").Output())(t))) {
		if name == module {
			got = append(got, "copse")
		} else if !slices.Contains(strings.Split(name, "/"), "internal") {
			got = append(got, strings.TrimPrefix(name, module+"/"))
		}
	}
	slices.Sort(got)
	Equal(t, "the packages", got, slices.Compact(want))
}
