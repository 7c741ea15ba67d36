package sourcemap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxAddedFolders bounds the work on absurdly deep paths.
const maxAddedFolders = 16

// assignPaths gives each source a path of its own, and ignores node_modules.
func assignPaths(sources []Source, resolve func(url string) string) {
	locations := make([]location, len(sources))
	for i := range sources {
		locations[i] = locate(resolve(sources[i].URL))
		sources[i].Path = cmp.Or(locations[i].String(), "(unnamed)")
		if strings.HasPrefix(sources[i].Path, "node_modules/") {
			sources[i].Ignored = true
		}
	}
	for range maxAddedFolders {
		if !lengthenClashingPaths(sources, locations) {
			break
		}
	}
	numberClashingPaths(sources)
}

// lengthenClashingPaths shows one more folder wherever that may tell sources
// apart, and reports whether it changed any.
func lengthenClashingPaths(sources []Source, locations []location) (changed bool) {
	for _, group := range groupByPath(sources) {
		differs := func(i int) bool { return !slices.Equal(locations[i].parts, locations[group[0]].parts) }
		if !slices.ContainsFunc(group[1:], differs) {
			continue
		}
		for _, i := range group {
			if locations[i].root > 0 {
				locations[i].root--
				sources[i].Path, changed = locations[i].String(), true
			}
		}
	}
	return changed
}

// numberClashingPaths leaves the plain path to the shortest URL, since loaders
// name what they derive from a file by adding a query.
func numberClashingPaths(sources []Source) {
	groups := groupByPath(sources)
	for path, group := range groups {
		slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(len(sources[a].URL), len(sources[b].URL)) })
		number := 1
		for _, i := range group[1:] {
			for groups[sources[i].Path] != nil {
				number++
				sources[i].Path = fmt.Sprintf("%s (%d)", path, number)
			}
		}
	}
}

func groupByPath(sources []Source) map[string][]int {
	groups := make(map[string][]int, len(sources))
	for i, source := range sources {
		groups[source.Path] = append(groups[source.Path], i)
	}
	return groups
}
