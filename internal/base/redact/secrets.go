package redact

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Secrets are values to hide wherever they turn up. The zero value has none.
type Secrets struct {
	mu sync.Mutex
	// spellings are the longest first, so that none hides part of another.
	spellings []string
	short     []string
}

// minInside is the length from which a secret is looked for inside other text. A shorter one would match names at random.
const minInside = 4

// previewCuts are the lengths at which the page cuts a string in a preview.
var previewCuts = []int{25, 100}

// Add hides a value from now on: as it is, quoted, in a URL or form, in base64, and cut short.
func (s *Secrets) Add(secret string) {
	if secret == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(secret) < minInside {
		s.short = append(s.short, secret, jsonx.Quote(secret))
		return
	}
	forms := []string{secret}
	for _, cut := range previewCuts {
		if runes := []rune(secret); len(runes) > cut {
			forms = append(forms, string(runes[:cut]))
		}
	}
	// encodeURIComponent leaves more alone than a form does.
	asComponent := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	asForm := strings.NewReplacer("%2A", "*", "~", "%7E")
	spellings := slices.Clone(s.spellings)
	for _, form := range forms {
		quoted, escaped := jsonx.Quote(form), url.QueryEscape(form)
		spellings = append(spellings, form, quoted[1:len(quoted)-1], escaped, asComponent.Replace(escaped), asForm.Replace(escaped), base64.StdEncoding.EncodeToString([]byte(form)))
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s.spellings = slices.Compact(spellings)
}

// Any reports whether there is anything to hide.
func (s *Secrets) Any() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.spellings)+len(s.short) > 0
}

// Text hides the secrets in a text.
func (s *Secrets) Text(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.short, text) {
		return Mask
	}
	for _, spelling := range s.spellings {
		text = strings.ReplaceAll(text, spelling, Mask)
	}
	return text
}

// structural are the keys whose values programs act on, and which a password such as "button" must not spoil.
var structural = []string{"reason", "type", "kind", "op", "action", "role", "level", "id", "handle", "data", "$type"}

// JSON hides the secrets in the strings of a JSON value.
func (s *Secrets) JSON(data json.RawMessage) json.RawMessage {
	if !s.Any() {
		return data
	}
	var out []byte
	decoder, done, key := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)), 0, ""
	for {
		if kind := decoder.PeekKind(); kind != '"' {
			if _, err := decoder.ReadToken(); err != nil {
				return append(out, data[done:]...)
			}
			key = ""
			continue
		}
		raw, _ := decoder.ReadValue() // an error shows in the next token
		var text string
		_ = jsonx.Unmarshal(raw, &text)
		end, depth := int(decoder.InputOffset()), decoder.StackDepth()
		if container, count := decoder.StackIndex(depth); container == '{' && count%2 == 1 {
			key = text
			continue
		}
		// The game's own values, under "value", may use those keys for anything.
		isStructural := slices.Contains(structural, key) && !strings.Contains(string(decoder.StackPointer()), "/value/")
		if masked := s.Text(text); masked != text && !isStructural {
			out, done = append(append(out, data[done:end-len(raw)]...), jsonx.Quote(masked)...), end
		}
		key = ""
	}
}
