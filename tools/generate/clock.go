package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

func init() { builders = append(builders, buildClock) }

// buildClock binds each global type that the bundle names to the browser's own. It runs before any
// script of the page's, so it has only to read them. One that a worker lacks is undefined there.
func buildClock(root string) (outputs, error) {
	const name = "internal/clock/bundle.js"
	options := pageOptions()
	options.EntryPoints, options.Outfile = []string{"internal/clock/page/main.ts"}, name
	files, err := bundle(root, options)
	if err != nil {
		return nil, err
	}
	globals, err := globalsIn(name, files[name])
	types := slices.DeleteFunc(globals, func(global string) bool {
		return !unicode.IsUpper(rune(global[0])) || slices.Contains(unforgeable, global)
	})
	slices.Sort(types)
	return outputs{name: fmt.Appendf(nil, "const{%s}=globalThis;%s", strings.Join(types, ","), files[name])}, err
}
