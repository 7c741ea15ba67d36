package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/copse-debug/copse-debug/internal/base/atomicfile"
)

const byteOrderMark = "\ufeff"

// settings is a client's file, which need not exist yet.
type settings struct {
	path      string
	mark      string
	text      string
	mode      fs.FileMode
	wasStored bool
}

func readSettings(path string) (settings, error) {
	file := settings{path: path}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err != nil {
		return file, err
	}
	if !info.Mode().IsRegular() {
		return file, errors.New("it is not a regular file")
	}
	content, err := os.ReadFile(path)
	file.text, file.mode, file.wasStored = string(content), info.Mode().Perm(), true
	if rest, isMarked := strings.CutPrefix(file.text, byteOrderMark); isMarked {
		file.mark, file.text = byteOrderMark, rest
	}
	return file, err
}

// isReadOnly has to be asked, since a rename replaces a file whatever its mode.
func (file settings) isReadOnly() bool { return file.wasStored && file.mode&0o200 == 0 }

func (file settings) write(newMode fs.FileMode) error {
	if !file.wasStored {
		file.path, file.mode = endOfLinks(file.path), newMode
		if err := os.MkdirAll(filepath.Dir(file.path), 0o700); err != nil {
			return err
		}
	}
	return atomicfile.Write(file.path, []byte(file.mark+file.text), file.mode)
}

// endOfLinks follows links to a file that does not exist yet. A loop would have failed to be read.
func endOfLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return endOfLinks(target)
}
