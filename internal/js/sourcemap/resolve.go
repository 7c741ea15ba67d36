package sourcemap

import (
	"path"
	"strings"
)

// Resolve names the sources that are relative to the map. mapFolder and pageFolder are
// URL paths that end in a slash. It must be called before the map is shared.
func (m *Map) Resolve(mapFolder, pageFolder string) {
	assignPaths(m.Sources, func(url string) string {
		if !isBesideMap(url) {
			return url
		}
		resolved := path.Join(mapFolder, url)
		// A name without a folder would not be recognised in a path on disk.
		if below, ok := strings.CutPrefix(resolved, pageFolder); ok && strings.Contains(below, "/") {
			return below
		}
		return resolved
	})
}

// isBesideMap reports whether only the map's own address says where a source is. A build is served from
// any folder, so a path that leaves the build, or starts at the project's root as Cocos's do, is better left alone.
func isBesideMap(url string) bool {
	if url == "" || strings.ContainsAny(url, `:\`) || path.IsAbs(url) {
		return false
	}
	inside := path.Clean("/" + url)[1:]
	first, _, hasFolder := strings.Cut(inside, "/")
	return !hasFolder || inside == path.Clean(url) && !isRootFolder(first) && first != "node_modules"
}
