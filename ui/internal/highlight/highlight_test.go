package highlight

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestClasses(t *testing.T) {
	for _, c := range []struct {
		source, token string
		want          Class
	}{
		{"const a = 1", "const", Keyword},
		{"constant", "constant", Plain},
		{"a.default", "a.default", Plain},
		{"let a: Label", "Label", Type},
		{"this.buy(30)", "buy", Function},
		{`a = 'it\'s // no comment'`, `'it\'s // no comment'`, String},
		{`a.split(/['"]/g); return`, "return", Keyword},
		{"a / b / 2", "2", Constant},
		{"/* one\ntwo */ x", "two */", Comment},
		{" * cut off above\n */", " * cut off above", Comment},
		{"end of a template`;\nreturn", "return", Keyword},
	} {
		found := false
		lines := Lines(strings.Split(c.source, "\n"))
		for _, tokens := range lines {
			for _, token := range tokens {
				found = found || token == Token{c.token, c.want}
			}
		}
		if !found {
			t.Errorf("%q: %v has no %q of class %d", c.source, lines, c.token, c.want)
		}
	}
}

func TestKeepsTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("/*\\'\"`[](=a1 \t\r商🙂")))).Draw(t, "lines")
		for i, tokens := range Lines(lines) {
			var text strings.Builder
			for _, token := range tokens {
				text.WriteString(token.Text)
			}
			if text.String() != lines[i] {
				t.Fatalf("%q became %q", lines[i], text.String())
			}
		}
	})
}
