package editor

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestFindsOnlyBelowTheFolder(t *testing.T) {
	outside := t.TempDir()
	project := filepath.Join(outside, "project")
	for _, name := range []string{"secret.ts", "project/game/assets/Shop.ts", "project/node_modules/x/assets/Shop.ts", "project/-c.ts", "project/a/Twin.ts", "project/b/Twin.ts"} {
		Equal(t, name, os.MkdirAll(filepath.Dir(filepath.Join(outside, name)), 0o700), nil)
		Equal(t, name, os.WriteFile(filepath.Join(outside, name), nil, 0o600), nil)
	}
	Equal(t, "linking", os.Symlink(outside, filepath.Join(project, "link")), nil)
	for source, want := range map[string]string{
		"assets/Shop.ts": "game/assets/Shop.ts", "-c.ts": "-c.ts",
		"../secret.ts": "", "link/secret.ts": "", filepath.Join(outside, "secret.ts"): "", "Twin.ts": "", "game": "", "": "",
	} {
		if want != "" {
			want = filepath.Join(project, want)
		}
		Equal(t, source, Find(project, source), want)
	}
}

func TestACopyIsReadOnlyAndPlainlyNamed(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	file := Must(Copy("../../-$(x) y.ts", "text"))(t)
	Equal(t, "the name", filepath.Base(file), "copy-___x__y.ts")
	Equal(t, "the mode", Must(os.Stat(file))(t).Mode().Perm(), 0o400)
}

func TestCommandKeepsThePathOneWord(t *testing.T) {
	t.Setenv("VISUAL", "")
	for editor, want := range map[string][]string{"vim": {"vim", "+7", "/a b;c.ts"}, "code --wait": {"code", "--wait", "--goto", "/a b;c.ts:7"}} {
		t.Setenv("EDITOR", editor)
		Equal(t, editor, Command(t.Context(), "/a b;c.ts", 7).Args, want)
	}
}
