package copse

import (
	"context"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/internal/demo"
)

// IsURL reports whether text is the address of a page, and not a folder or a selector.
func IsURL(text string) bool {
	for _, scheme := range []string{"http://", "https://", "file://", "about:", "data:"} {
		if strings.HasPrefix(strings.ToLower(text), scheme) {
			return true
		}
	}
	return false
}

// serve returns the game's address. The demo and a folder are served on loopback until stop is called.
func serve(ctx context.Context, options Options) (address string, stop func(), err error) {
	if IsURL(options.URL) {
		return options.URL, nil, nil
	}
	files, release := demo.Files(), func() error { return nil }
	if !options.Demo {
		folder, err := openBuildFolder(strings.TrimSuffix(options.URL, string(filepath.Separator)+"index.html"))
		if err != nil {
			return "", nil, fault.New(fault.Usage, "%s is neither an address that starts with http:// or https:// nor a folder", redact.URLs(options.URL))
		}
		files, release = folder, folder.root.Close
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if _, missing := fs.Stat(files, "index.html"); err == nil && missing != nil {
		_ = listener.Close()
		err = fault.New(fault.Usage, "%s has no index.html; give the folder of a web build, such as build/web-mobile", options.URL)
	}
	if err != nil {
		_ = release()
		return "", nil, err
	}
	host := listener.Addr().String()
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != host {
			http.NotFound(w, r) // a web page that points a name of its own at this port gets nothing
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		http.FileServerFS(files).ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return "http://" + host + "/", func() { _, _ = server.Close(), release() }, nil
}

// A buildFolder is the part of a folder that is a web build. It has no dot-files, whatever link
// leads to them, and no folder without an index.html, which a file server would list.
type buildFolder struct {
	// root keeps links from leading out of the folder.
	root *os.Root
}

func openBuildFolder(name string) (buildFolder, error) {
	name, err := filepath.Abs(name)
	if err == nil {
		name, err = filepath.EvalSymlinks(name)
	}
	if err != nil {
		return buildFolder{}, err
	}
	root, err := os.OpenRoot(name)
	return buildFolder{root}, err
}

// Open implements fs.FS.
func (f buildFolder) Open(name string) (fs.File, error) {
	target, mode, isVisible := f.resolve(name)
	if isVisible && mode.IsDir() {
		_, mode, isVisible = f.resolve(path.Join(name, "index.html"))
	}
	if !isVisible || !mode.IsRegular() {
		return nil, fs.ErrNotExist
	}
	return f.root.Open(target)
}

// resolve follows links, and on Windows spells out a short name such as ENV~1.
func (f buildFolder) resolve(name string) (target string, mode fs.FileMode, isVisible bool) {
	target, err := filepath.Localize(name)
	if err != nil || isHidden(name) {
		return "", 0, false
	}
	target, err = filepath.EvalSymlinks(filepath.Join(f.root.Name(), target))
	if err == nil {
		target, err = filepath.Rel(f.root.Name(), target)
	}
	if err != nil || isHidden(filepath.ToSlash(target)) {
		return "", 0, false
	}
	info, err := f.root.Stat(target)
	if err != nil {
		return "", 0, false
	}
	return target, info.Mode(), true
}

func isHidden(name string) bool {
	return name != "." && slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.HasPrefix(part, ".") })
}
