package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

//go:generate go test -run TestReferenceIsFresh -update-reference
var updateReference = flag.Bool("update-reference", false, "write docs/reference.md")

const referencePath = "../../../docs/reference.md"

const referenceHead = `# Command reference

<!-- Made from the commands themselves by "go generate ./internal/frontend/cli". -->

An operation has the same name in the shell, at the terminal UI's prompt, over MCP and in scripts. It prints
text on a terminal, and JSON anywhere else.

| exit status | meaning |
|---|---|
| %d | done |
| %d | the operation or script failed |
| %d | the command line or script is wrong in itself |
| %d | no browser, tab or game was found |
| %d | interrupted |

## Flags of every command

`

func flagsOf(flags *pflag.FlagSet) string {
	if !flags.HasAvailableFlags() {
		return ""
	}
	return "\n" + flags.FlagUsages()
}

func reference() string {
	root := (&App{}).rootCommand()
	var page strings.Builder
	fmt.Fprintf(&page, referenceHead, exitDone, exitFailed, exitUsage, exitNoGame, exitInterrupted)
	fmt.Fprintf(&page, "```text%s```\n", flagsOf(root.PersistentFlags()))
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n## %s\n", group.ID)
		for _, command := range root.Commands() {
			if command.GroupID != group.ID || command.Hidden {
				continue
			}
			about := command.Long
			if about == "" {
				about = command.Short + "."
			}
			fmt.Fprintf(&page, "\n### %s\n\n```text\ncopse-debug %s\n\n%s\n%s", command.Name(), command.Use, strings.ReplaceAll(about, "\n\n  ", "\n  "), flagsOf(command.Flags()))
			if command.Example != "" {
				fmt.Fprintf(&page, "\nExample:\n%s\n", command.Example)
			}
			page.WriteString("```\n")
		}
	}
	return page.String()
}

func TestReferenceIsFresh(t *testing.T) {
	fresh := reference()
	if *updateReference {
		if err := os.WriteFile(referencePath, []byte(fresh), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if published, _ := os.ReadFile(referencePath); string(published) != fresh {
		t.Error("docs/reference.md is stale; run go generate ./internal/frontend/cli")
	}
}
