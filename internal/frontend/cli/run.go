package cli

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/script"
)

type runOptions struct {
	junit          string
	reset, noReset bool
	jobs           int
	shard          script.Shard
}

func (a *App) runCommand() *cobra.Command {
	options := runOptions{jobs: 1}
	command := &cobra.Command{
		Use: "run [URL] FILE|FOLDER", Short: "Run a script, or a folder of scripts as a suite",
		Example: "  copse-debug run http://localhost:7456/ tests/buy.json\n  copse-debug run build/web-mobile tests --jobs 4 --junit report.xml",
		RunE: func(command *cobra.Command, words []string) error {
			if err := clearReport(options.junit); err != nil {
				return err
			}
			if len(words) < 1 || len(words) > 2 || copse.IsURL(words[len(words)-1]) {
				return fault.New(fault.Usage, "run takes one script or one folder of them, after the game's URL if there is one: run [URL] FILE|FOLDER")
			}
			a.target.takeURL(words[:len(words)-1])
			return a.run(command.Context(), ops.Unguard(words[len(words)-1]), options)
		},
	}
	command.SetFlagErrorFunc(func(command *cobra.Command, refusal error) error {
		// The parser has stopped at the wrong flag, which may come before --junit.
		_ = clearReport(cmp.Or(options.junit, junitIn(a.args))) // the refusal is the news
		return command.Parent().FlagErrorFunc()(command, refusal)
	})
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.junit, "junit", "", "write a JUnit report to `FILE`")
	flags.BoolVar(&options.reset, "reset", false, "give each script a fresh game; on your own tab this reloads it")
	flags.BoolVar(&options.noReset, "no-reset", false, "let each script go on where the last one ended")
	flags.Func("jobs", "run `N` scripts at a time, each in a browser context of its own", func(word string) (err error) {
		options.jobs, err = strconv.Atoi(ops.Unguard(word))
		if err != nil || options.jobs < 1 {
			return errors.New("it must be a whole number, from 1")
		}
		return nil
	})
	flags.Func("shard", "run only part `I/N` of the suite, such as 2/3", func(word string) (err error) {
		options.shard, err = script.ParseShard(ops.Unguard(word))
		return err
	})
	return command
}

func (o runOptions) check(game copse.Options, isSuite bool) error {
	switch {
	case o.reset && o.noReset:
		return fault.New(fault.Usage, "give --reset or --no-reset, not both")
	case o.jobs > 1 && !game.Launches():
		return fault.New(fault.Usage, "--jobs opens the game several times, so it needs the game's URL")
	case o.jobs > 1 && (o.noReset || game.Profile != ""):
		return fault.New(fault.Usage, "--jobs gives each script a game and storage of its own, so it goes with neither --no-reset nor --profile")
	case isSuite && !game.Launches() && !o.reset && !o.noReset:
		return fault.New(fault.Usage, "a suite reloads the game before each script, which would lose the state of your tab; allow that with --reset, or give --no-reset")
	}
	return nil
}

// readScripts checks every script before any runs.
func readScripts(path string) (scripts []script.Script, isSuite bool, err error) {
	if info, missing := os.Stat(path); missing != nil || !info.IsDir() {
		one, err := ops.ReadScript(path)
		return []script.Script{one}, false, err
	}
	scripts, err = script.LoadFolder(path)
	for i := 0; err == nil && i < len(scripts); i++ {
		err = scripts[i].Validate(ops.CheckStep)
	}
	return scripts, true, err
}

func (a *App) run(ctx context.Context, path string, options runOptions) error {
	game, err := a.target.options()
	if err != nil {
		return err
	}
	scripts, isSuite, err := readScripts(path)
	if err != nil {
		return err
	}
	if err := options.check(game, isSuite); err != nil {
		return err
	}
	// This finds out now whether the report can be written.
	if err := writeReport(options.junit, nil); err != nil {
		return err
	}
	r := &suiteRun{App: a, runOptions: options, game: game, scripts: options.shard.Of(scripts)}
	suite := script.SuiteOf(r.runAll(ctx)...)
	report, err := suite.JUnit()
	if err == nil {
		err = writeReport(options.junit, report)
	}
	if err != nil {
		return err
	}
	if !isSuite && suite.Total == 1 {
		r.conclude(suite, ops.Result(suite.Items[0], ops.ScriptFailure(suite.Items[0])))
	} else {
		r.conclude(suite, ops.Result(suite, r.failureOf(suite)))
	}
	return nil
}

func junitIn(args []string) (path string) {
	for i, word := range args {
		if value, isJoined := strings.CutPrefix(word, "--junit="); isJoined {
			path = value
		} else if word == "--junit" && i+1 < len(args) {
			path = args[i+1]
		}
	}
	return path
}

// clearReport empties an earlier run's report, which would be taken for this one's. It leaves any other file alone.
func clearReport(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // there is no report
	}
	var root struct{ XMLName xml.Name }
	content, _ := os.ReadFile(path) // what cannot be read is no report
	if xml.Unmarshal(content, &root) == nil && (root.XMLName.Local == "testsuites" || root.XMLName.Local == "testsuite") {
		return writeReport(path, nil)
	}
	return nil
}

func writeReport(path string, content []byte) error {
	if path == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, content, 0o644)
	}
	if err != nil {
		return fault.New(fault.Usage, "--junit: %v", err)
	}
	return nil
}
