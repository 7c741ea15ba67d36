package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A shell block, and the text block that shows its output if one follows.
var example = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")

func TestManualsCommandsPrintWhatItShows(t *testing.T) {
	for _, page := range []string{"README.md", "docs/getting-started.md"} {
		t.Run(page, func(t *testing.T) {
			folder := t.TempDir()
			env := append(os.Environ(), "NO_COLOR=1", "COPSE_ATTACH=manual", "COPSE_BROWSER_URL="+vacantURL(t),
				"PATH="+filepath.Dir(Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
			t.Cleanup(func() { _ = prepare(t, "detach", "--name", "manual").Run() }) // the page detaches too, unless it failed
			ran := 0
			for _, blocks := range example.FindAllStringSubmatch(string(Must(os.ReadFile(filepath.Join(Root(), page)))(t)), -1) {
				commands := strings.ReplaceAll(blocks[1], "bin/copse-debug", "copse-debug")
				if !strings.HasPrefix(commands, "copse-debug ") {
					continue
				}
				ran++
				shell := exec.CommandContext(Context(t), "sh", "-ec", commands)
				shell.Dir, shell.Env = folder, env
				shown, err := onTerminal(t, shell)
				if err != nil || !strings.Contains(shown, blocks[2]) {
					t.Fatalf("%s ended with %v, and printed\n%s\nThe page shows\n%s", commands, err, shown, blocks[2])
				}
			}
			if ran == 0 {
				t.Error("found no commands")
			}
		})
	}
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]+))?\)`)
	punctuation := regexp.MustCompile(`[^\w\n# -]`)
	for _, page := range append(Must(filepath.Glob(filepath.Join(Root(), "docs", "*.md")))(t), filepath.Join(Root(), "README.md")) {
		for _, found := range link.FindAllStringSubmatch(string(Must(os.ReadFile(page))(t)), -1) {
			target := filepath.Join(filepath.Dir(page), found[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if found[2] != "" {
				slugs := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(Must(os.ReadFile(target))(t))), ""), " ", "-")
				if !strings.Contains(slugs, "#-"+found[2]+"\n") {
					t.Errorf("%s: %s has no heading %s", page, found[1], found[2])
				}
			}
		}
	}
}
