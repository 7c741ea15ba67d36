package plain

import (
	"encoding/json"
	"testing"
)

func TestTextAndLine(t *testing.T) {
	for _, c := range []struct{ in, text, line string }{
		{"商店 😀 [red]", "商店 😀 [red]", "商店 😀 [red]"},
		{"a\nb\tc", "a\nb\\u0009c", `a\nb    c`},
		{"\x1b[2J\a\r", `\u001b[2J\u0007\u000d`, `\u001b[2J\u0007\u000d`},
		{"\u009b\x7f", `\u009b\u007f`, `\u009b\u007f`},
		{"\u202e\u2028", `\u202e\u2028`, `\u202e\u2028`},
		{"a\x9bb", "a\ufffdb", "a\ufffdb"},
		{"\x9b\x00", "\ufffd\\u0000", "\ufffd\\u0000"},
	} {
		if got := Text(c.in); got != c.text {
			t.Errorf("Text(%q) = %q, want %q", c.in, got, c.text)
		}
		if got := Line(c.in); got != c.line {
			t.Errorf("Line(%q) = %q, want %q", c.in, got, c.line)
		}
	}
}

func TestJSONKeepsItsValue(t *testing.T) {
	const value = "a\u009b\u202e\x7f"
	var got string
	if err := json.Unmarshal([]byte(Text(`"`+value+`"`)), &got); err != nil || got != value {
		t.Errorf("got %q, %v", got, err)
	}
}
