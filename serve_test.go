package copse_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestAServedFolderShowsOnlyTheBuild(t *testing.T) {
	above := t.TempDir()
	folder := filepath.Join(above, ".cache", "web")
	for name, content := range (Files{
		"index.html": "public", "assets/a.b.js": "public", "level/index.html": "public",
		".env": "private", ".git/config": "private", ".git/index.html": "private", "assets/.npmrc": "private", "odd/index.html/private": "", "../outside": "private",
	}) {
		path := filepath.Join(folder, name)
		Equal(t, name, os.MkdirAll(filepath.Dir(path), 0o755), nil)
		Equal(t, name, os.WriteFile(path, []byte(content), 0o600), nil)
	}
	for link, target := range map[string]string{
		"main.js": "assets/a.b.js", "shared": "assets", "env.txt": ".env", "chain": "env.txt", "repo": ".git", "assets/index.html": "../.env", "out": "../outside", ".alias": "index.html",
	} {
		if err := os.Symlink(target, filepath.Join(folder, link)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
	}
	s := Must(copse.Connect(Context(t), copse.Options{URL: folder, BrowserURL: SharedChrome(t).URL}))(t)
	defer s.Close()
	address := Must(s.Status(Context(t)))(t).URL
	get := func(path string) (status int, body string) {
		response, err := http.DefaultClient.Do(Must(http.NewRequestWithContext(Context(t), http.MethodGet, address+path, nil))(t))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode, string(Must(io.ReadAll(response.Body))(t))
	}
	for _, path := range strings.Fields("index.html ?a=.env assets/a.b.js level level/ main.js shared/a.b.js") {
		_, body := get(path)
		Equal(t, path, body, "public")
	}
	for _, path := range strings.Fields(`.env %2eenv .git/config .git%2fconfig .git/ assets/.npmrc assets/../.env assets/%2e%2e/.env assets%5c..%5c.env
		assets assets/ shared/ odd/ env.txt chain repo/config repo/ out .alias`) {
		status, _ := get(path)
		Equal(t, path, status, http.StatusNotFound)
	}
}
