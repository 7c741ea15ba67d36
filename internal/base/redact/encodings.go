package redact

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxNesting is how many encodings within each other are undone.
const maxNesting = 8

// A layer is a text with some encodings undone. Undoing them in another order often gives the same one.
type layer struct {
	text string
	left int
}

// findNested looks at the text as it is, and again with each encoding undone, since only
// the layer in which a value was written shows where it ends.
func (f finder) findNested(text string, left int, seen map[layer]bool) []span {
	spans := append(f.known.find(text), findNamed(text, f.style)...)
	if left == 0 {
		return spans
	}
	if f.style == label {
		f.style = prose // what a URL carries is data, and no caption
	}
	for _, escape := range escapes {
		plain, origins := escape.undo(text)
		if origins == nil || seen[layer{plain, left}] {
			continue
		}
		seen[layer{plain, left}] = true
		for _, found := range f.findNested(plain, left-1, seen) {
			spans = append(spans, span{origins[found.from], origins[found.to], found.name})
		}
	}
	for _, alphabet := range alphabets {
		for from, to := alphabet.nextRun(text, 0); from < to; from, to = alphabet.nextRun(text, to) {
			plain := alphabet.decodeText(text[from:to])
			if plain == "" {
				continue
			}
			if inside := f.findNested(plain, left-1, map[layer]bool{}); len(inside) > 0 {
				spans = append(spans, span{from, to, inside[0].name})
			}
		}
	}
	return spans
}

// An escape is an encoding that replaces single characters.
type escape struct {
	lead byte
	// read decodes the sequence at the start of text. Its width is 0 if there is none.
	read func(text string) (plain string, width int)
}

var escapes = []escape{{'%', readPercent}, {'\\', readBackslash}}

// undo also returns where in text each byte of plain, and its end, came from: nil if nothing was encoded.
func (e escape) undo(text string) (plain string, origins []int) {
	if strings.IndexByte(text, e.lead) < 0 {
		return text, nil
	}
	out, origins := make([]byte, 0, len(text)), make([]int, 0, len(text)+1)
	for at := 0; at < len(text); {
		part, width := "", 0
		if text[at] == e.lead {
			part, width = e.read(text[at:])
		}
		if width == 0 {
			part, width = text[at:at+1], 1
		}
		for i := range len(part) {
			out, origins = append(out, part[i]), append(origins, at)
		}
		at += width
	}
	if len(out) == len(text) {
		return text, nil
	}
	return string(out), append(origins, len(text))
}

func readPercent(text string) (string, int) {
	if plain, _ := hex.DecodeString(text[1:min(len(text), 3)]); len(plain) == 1 {
		return string(plain), 3
	}
	return "", 0
}

func readBackslash(text string) (string, int) {
	if unit, ok := readCodeUnit(text); ok {
		if low, ok := readCodeUnit(text[6:]); ok && utf16.IsSurrogate(unit) {
			return string(utf16.DecodeRune(unit, low)), 12
		}
		return string(unit), 6
	}
	const written, meant = `"'\/bfnrt`, "\"'\\/\b\f\n\r\t"
	if at := strings.IndexByte(written, byteAt(text, 1)); at >= 0 {
		return meant[at : at+1], 2
	}
	return "", 0
}

func readCodeUnit(text string) (rune, bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

// byteAt is 0 outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

// An alphabet is a kind of base64, with the two characters that it has besides letters and digits.
type alphabet struct {
	encoding *base64.Encoding
	a, b     byte
}

var alphabets = []alphabet{{base64.RawStdEncoding, '+', '/'}, {base64.RawURLEncoding, '-', '_'}}

// minBase64 is the shortest run worth decoding.
const minBase64 = 12

// nextRun finds the next stretch that may be base64, with its padding. It is empty if there is none.
func (a alphabet) nextRun(text string, start int) (from, to int) {
	from = start
	for to = start; to <= len(text); to++ {
		if c := byteAt(text, to); isLetter(c) || isDigit(c) || c == a.a || c == a.b {
			continue
		}
		if to-from >= minBase64 {
			return from, len(text) - len(strings.TrimLeft(text[to:], "="))
		}
		from = to + 1
	}
	return 0, 0
}

// decodeText is "" for a run that does not stand for text.
func (a alphabet) decodeText(run string) string {
	plain, _ := a.encoding.DecodeString(strings.TrimRight(run, "=")) // one that was cut short still gives its start
	for at, r := range string(plain) {
		if r == utf8.RuneError && at < len(plain)-utf8.UTFMax || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return ""
		}
	}
	return string(plain)
}
