package sourcemap

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// DisplayPath returns a source's path from the root of its project, such as
// assets/script/Shop.ts, src/main.ts or node_modules/pixi.js/lib/index.mjs.
func DisplayPath(url string) string { return locate(url).String() }

// location is a source's cleaned path, of which parts[root:] is shown.
type location struct {
	parts []string
	root  int
}

func (l location) String() string { return strings.Join(l.parts[l.root:], "/") }

var (
	// lastScheme is greedy because Cocos joins a folder's URL to its file's whole URL.
	lastScheme  = regexp.MustCompile(`^(?:.*/)?([a-zA-Z][a-zA-Z0-9+.-]+):/`)
	driveLetter = regexp.MustCompile(`^/*[a-zA-Z]:/`)
)

func locate(source string) location {
	scheme, rest := stripScheme(strings.ReplaceAll(source, `\`, "/"))
	absolute := scheme == "file" || scheme == "" && strings.HasPrefix(rest, "/")
	if drive := driveLetter.FindString(rest); drive != "" {
		rest, absolute = rest[len(drive):], true
	}
	// Cleaning from a root also drops leading "..".
	parts := strings.Split(path.Clean("/" + rest)[1:], "/")
	folders := parts[:len(parts)-1]
	if root := lastIndex(folders, "node_modules"); root >= 0 {
		return location{parts, root}
	}
	if absolute {
		return location{parts, guessProjectRoot(folders, scheme == "file")}
	}
	return location{parts, 0}
}

// stripScheme splits a URL into its scheme and its path, without host or query.
func stripScheme(source string) (scheme, rest string) {
	if !strings.Contains(source, ":/") {
		return "", source
	}
	match := lastScheme.FindStringSubmatch(source)
	if match == nil {
		return "", source
	}
	scheme, rest = strings.ToLower(match[1]), source[len(match[0])-1:]
	if scheme == "file" {
		return scheme, percentDecode(rest)
	}
	rest, _, _ = strings.Cut(rest, "?")
	hostAndPath, hasHost := strings.CutPrefix(rest, "//")
	if !hasHost {
		return scheme, rest
	}
	host, rest, hasPath := strings.Cut(hostAndPath, "/")
	switch {
	case scheme == "http" || scheme == "https":
		return scheme, percentDecode(rest)
	case !hasPath || isRootFolder(host):
		return scheme, hostAndPath
	case strings.HasPrefix(host, "@"):
		// webpack's host is the package's name, and a scoped one has two parts.
		if _, afterName, ok := strings.Cut(rest, "/"); ok {
			return scheme, afterName
		}
	}
	return scheme, rest
}

func percentDecode(text string) string {
	decoded, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return strings.ReplaceAll(decoded, `\`, "/")
}

func isRootFolder(name string) bool { return name == "assets" || name == "src" }

// codeFolders are common right inside assets or src, and rare as a project's name.
var codeFolders = []string{"assets", "bundle", "bundles", "resources", "script", "scripts", "src"}

// guessProjectRoot finds the project's own assets or src folder in an absolute
// path, where folders above and below it may have those names too.
func guessProjectRoot(folders []string, preferAssets bool) int {
	for i := 1; i < len(folders); i++ {
		if isRootFolder(folders[i-1]) && slices.Contains(codeFolders, strings.ToLower(folders[i])) {
			// Cocos, which writes file URLs, keeps all code in assets.
			if !preferAssets || folders[i-1] == "assets" || !slices.Contains(folders[i+1:], "assets") {
				return i - 1
			}
		}
	}
	assets := lastIndex(folders, "assets")
	if preferAssets && assets >= 0 {
		return assets
	}
	return max(assets, lastIndex(folders, "src"), 0)
}

func lastIndex(folders []string, name string) int {
	for i, folder := range slices.Backward(folders) {
		if folder == name {
			return i
		}
	}
	return -1
}
