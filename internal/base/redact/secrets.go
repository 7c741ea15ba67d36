package redact

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Secrets are values to hide wherever they turn up. The zero value has none.
type Secrets struct {
	mu    sync.Mutex
	known known
}

// known is only ever appended to, so a copy needs no lock.
type known struct {
	// long are looked for inside other text, and short only as a whole text.
	long, short []string
}

// minInside is the length from which a secret is looked for inside other text. A shorter one would match names at random.
const minInside = 4

// Add hides a value from now on, however it is encoded or cut short.
func (s *Secrets) Add(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case secret == "" || s.known.has(secret):
	case len(secret) < minInside:
		s.known.short = append(s.known.short, secret, jsonx.Quote(secret))
	default:
		// Base64 is listed since that of a short secret is too short to be recognised as such.
		s.known.long = append(s.known.long, spaced(secret), spaced(base64.StdEncoding.EncodeToString([]byte(secret))))
	}
}

func (s *Secrets) snapshot() known {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known
}

// spaced makes a space and a form's + for it the same.
func spaced(text string) string { return strings.ReplaceAll(text, "+", " ") }

func (k known) has(text string) bool {
	return slices.Contains(k.short, text) || slices.Contains(k.long, spaced(text))
}

func (k known) find(text string) (spans []span) {
	if len(k.long) == 0 {
		return nil
	}
	text = spaced(text)
	for _, secret := range k.long {
		for at := range indexes(text, secret) {
			spans = append(spans, span{from: at, to: at + len(secret)})
		}
	}
	for at := range indexes(text, ellipsis) {
		for _, secret := range k.long {
			spans = append(spans, findCut(text, at, secret)...)
		}
	}
	return spans
}

const ellipsis = "…"

// maxEscape is the most that a cut can leave of a character that was encoded several times.
const maxEscape = 10

// findCut finds what is left of a secret on either side of the place where a preview leaves text out.
func findCut(text string, at int, secret string) (spans []span) {
	before, after := strings.TrimSuffix(text[:at], `"`), at+len(ellipsis)
	isEscape := func(part string) bool { return strings.Trim(part, `%\u0123456789ABCDEFabcdef`) == "" }
	for torn := 0; torn <= min(maxEscape, len(before)) && isEscape(before[len(before)-torn:]); torn++ {
		for length := minInside; length < len(secret); length++ {
			if strings.HasSuffix(before[:len(before)-torn], secret[:length]) && (torn == 0 || isAny(before[len(before)-torn], `%\`)) {
				spans = append(spans, span{from: len(before) - torn - length, to: len(before)})
			}
		}
	}
	for from := after; from <= min(after+maxEscape, len(text)) && isEscape(text[after:from]); from++ {
		for length := minInside; length < len(secret); length++ {
			if strings.HasPrefix(text[from:], secret[len(secret)-length:]) {
				spans = append(spans, span{from: after, to: from + length})
			}
		}
	}
	return spans
}

func indexes(text, part string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], part)
			if at < 0 || !yield(from+at) {
				return
			}
			from += at + len(part)
		}
	}
}
