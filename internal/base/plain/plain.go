// Package plain keeps text from the game from controlling a terminal.
package plain

import (
	"fmt"
	"strings"
	"unicode"
)

func isUnsafe(r rune) bool {
	return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029')
}

// Text writes each control character but the line feed as \uXXXX, so JSON stays JSON of the same value.
func Text(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return strings.ToValidUTF8(text, "\ufffd")
	}
	var out strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Text for one line: a tab becomes spaces, and a line feed is written as \n.
func Line(text string) string {
	return Text(strings.ReplaceAll(strings.ReplaceAll(text, "\t", "    "), "\n", `\n`))
}
