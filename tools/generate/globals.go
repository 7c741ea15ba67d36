package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// unforgeable are the globals that no page can replace or shadow.
var unforgeable = []string{"window", "document", "location", "top", "undefined", "NaN", "Infinity", "arguments"}

// ownVersions are exported by bridge/page/core/builtins.ts, and stand in for the page's.
var ownVersions = map[string]string{"setTimeout": "startTimer", "clearTimeout": "stopTimer", "JSON.stringify": "stringify"}

var staticCall = regexp.MustCompile(`\b(Array|ArrayBuffer|Date|JSON|Math|Number|Object|Reflect|String|Symbol)\.(\w+)\(`)

const globalsModule = "copse:globals"

func globalsIn(name string, code []byte) (globals []string, err error) {
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, global := range tree.Undeclared {
		globals = append(globals, string(global.Data))
	}
	return globals, nil
}

// bundleForPage bundles code that must work in a page which has replaced or shadowed the standard
// globals. A first build shows which of them the code names, and the second binds each to the real one.
func bundleForPage(root string, options api.BuildOptions) (outputs, error) {
	plain, err := bundle(root, options)
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for name, code := range plain {
		globals, err := globalsIn(name, code)
		if err != nil {
			return nil, err
		}
		for _, global := range globals {
			used[global] = true
		}
		for _, call := range staticCall.FindAllSubmatch(code, -1) {
			used[string(call[1])+"."+string(call[2])] = true
		}
	}
	options.Define = maps.Collect(maps.All(options.Define))
	module := "import * as builtins from './bridge/page/core/builtins';\n"
	for i, name := range slices.Sorted(maps.Keys(used)) {
		var value string
		switch owner, member, isStatic := strings.Cut(name, "."); {
		case slices.Contains(unforgeable, name):
			continue
		case ownVersions[name] != "":
			value = "builtins." + ownVersions[name]
		case isStatic:
			value = fmt.Sprintf("/* @__PURE__ */ builtins.staticMethod(%q, %q)", owner, member)
		case unicode.IsUpper(rune(name[0])):
			value = fmt.Sprintf("/* @__PURE__ */ builtins.builtin(%q)", name)
		default: // these may change, as innerWidth does, or be wrapped on purpose, as requestAnimationFrame is
			options.Define[name] = "window." + name
			continue
		}
		module += fmt.Sprintf("const g%d = %s;\nexport { g%d as %q };\n", i, value, i, name)
	}
	options.Inject = []string{globalsModule}
	options.Plugins = []api.Plugin{{Name: "globals", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^" + globalsModule + "$"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: globalsModule, Namespace: "globals"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "globals"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: &module, ResolveDir: root}, nil
		})
	}}}
	return bundle(root, options)
}
