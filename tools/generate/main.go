// Command generate bundles the project's TypeScript. Its output is committed
// and embedded, so that installing the binary needs no Node.
package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// outputs maps a slash-separated path below the project's root to its content.
type outputs map[string][]byte

// A builder makes generated files from the sources below root.
type builder func(root string) (outputs, error)

// builders is filled by the files beside this one.
var builders []builder

func main() {
	root, err := filepath.Abs(".")
	if err != nil {
		log.Fatal(err)
	}
	files, err := buildAll(root)
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}

func buildAll(root string) (outputs, error) {
	all := outputs{}
	for _, build := range builders {
		files, err := build(root)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, files)
	}
	return all, nil
}

// bundle runs esbuild. Paths in options are relative to AbsWorkingDir, which defaults to root.
func bundle(root string, options api.BuildOptions) (outputs, error) {
	if options.AbsWorkingDir == "" {
		options.AbsWorkingDir = root
	}
	options.Bundle = true
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("esbuild: %s", strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	files := outputs{}
	for _, file := range result.OutputFiles {
		name, err := filepath.Rel(root, file.Path)
		if err != nil {
			return nil, err
		}
		files[filepath.ToSlash(name)] = file.Contents
	}
	return files, nil
}
