// Package editor opens a source in the user's editor.
//
// A source's path comes from the game, and so is not trusted: it only ever picks a file below the
// working folder, and the editor is given an absolute path, with no shell in between.
package editor

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// maxVisited keeps a search that starts in a home folder short.
const maxVisited = 100_000

// Find returns the absolute path of the one file below a folder whose path ends in source, or "".
func Find(folder, source string) string {
	source = strings.TrimPrefix(path.Clean(source), "/")
	folder, err := filepath.Abs(folder)
	if err != nil || !filepath.IsLocal(source) {
		return ""
	}
	root, err := os.OpenRoot(folder) // it follows no link that leads out
	if err != nil {
		return ""
	}
	defer root.Close()
	if info, err := root.Stat(source); err == nil && info.Mode().IsRegular() {
		return filepath.Join(folder, source)
	}
	var found []string
	visited := 0
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		visited++
		switch {
		case visited > maxVisited:
			return fs.SkipAll
		case err != nil, name != "." && entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(name, "/"+source):
			found = append(found, name)
		}
		return nil
	})
	if len(found) != 1 {
		return ""
	}
	return filepath.Join(folder, found[0])
}

// Copy writes a read-only copy into a new temporary folder, which the caller removes.
func Copy(source, text string) (file string, err error) {
	folder, err := os.MkdirTemp("", "copse-source-")
	if err != nil {
		return "", err
	}
	name := regexp.MustCompile(`[^\w.]`).ReplaceAllString(path.Base(source), "_")
	file, err = filepath.Abs(filepath.Join(folder, "copy-"+name[max(len(name)-100, 0):]))
	if err != nil {
		return "", err
	}
	return file, os.WriteFile(file, []byte(text), 0o400)
}

// Command runs $VISUAL or $EDITOR on a line of a file, whose path is absolute.
func Command(ctx context.Context, file string, line int) *exec.Cmd {
	usual := "vi"
	if runtime.GOOS == "windows" {
		usual = "notepad"
	}
	words, _ := ops.SplitLine(cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), usual))
	switch place := fmt.Sprintf("%s:%d", file, line); strings.TrimSuffix(filepath.Base(words[0]), filepath.Ext(words[0])) {
	case "code", "code-insiders", "codium", "cursor":
		words = append(words, "--goto", place)
	case "subl", "zed", "hx":
		words = append(words, place)
	case "notepad":
		words = append(words, file)
	default:
		words = append(words, fmt.Sprint("+", line), file)
	}
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command
}
