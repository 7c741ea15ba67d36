package redact

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// JSON masks the credentials in a result or an event. It returns data itself if there are none.
func (s *Secrets) JSON(data json.RawMessage) json.RawMessage {
	return s.Replace(data, func(Credential) string { return Mask })
}

// Replace is JSON with another text for each credential. data must be valid.
func (s *Secrets) Replace(data json.RawMessage, with func(Credential) string) json.RawMessage {
	w := walker{data: data, known: s.snapshot(), with: with}
	w.hasSecrets = len(w.known.long)+len(w.known.short) > 0
	w.hasLabelMarks = hasLabelMarks(data)
	w.value(resultPlace, nil)
	if w.out == nil {
		return data
	}
	return append(w.out, data[w.copied:]...)
}

func hasLabelMarks(data []byte) bool {
	return slices.ContainsFunc([]byte(labelMarks), func(mark byte) bool { return bytes.IndexByte(data, mark) >= 0 })
}

// A walker steps through JSON without decoding it: a decoder would add a tenth to the time of a large snapshot.
type walker struct {
	data []byte
	at   int
	// out stands for data[:copied].
	out    []byte
	copied int

	known                     known
	with                      func(Credential) string
	hasSecrets, hasLabelMarks bool
}

// peek moves to the next value or closing bracket, and returns its first byte.
func (w *walker) peek() byte {
	for ; w.at < len(w.data); w.at++ {
		if c := w.data[w.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
	return 0
}

// value takes one value, and returns what is between the quotes of a string.
func (w *walker) value(p place, name []byte) []byte {
	switch w.peek() {
	case '{':
		w.object(p, name)
	case '[':
		w.list(p, name)
	case '"':
		return w.string(p, name)
	default:
		w.scalar(p, name)
	}
	return nil
}

func (w *walker) object(p place, name []byte) {
	subject := name
	for w.at++; w.peek() == '"'; {
		key := w.string(place{isFixed: p.region != inGameData}, nil)
		p = p.after(key)
		memberName := key
		if p.region != inResult && isOfSubject(key) {
			memberName = subject
		}
		if text := w.value(p.under(name, key), memberName); namesSubject(key) {
			subject = text
		}
	}
	w.at++
}

func (w *walker) list(p place, name []byte) {
	w.at++
	for i := 0; w.peek() != ']' && w.at < len(w.data); i++ {
		if first := w.value(p, name); i == 0 && p.region == inGameData && w.isLastString() && kindOf(string(first)) != ordinaryName {
			name = first // an entry of a Map, or the arguments of setItem
		}
	}
	w.at++
}

func (w *walker) isLastString() bool {
	ahead := walker{data: w.data, at: w.at}
	if ahead.peek() != '"' {
		return false
	}
	ahead.string(place{isFixed: true}, nil)
	return ahead.peek() == ']'
}

func (w *walker) scalar(p place, name []byte) {
	from := w.at
	for w.at++; w.at < len(w.data) && w.data[w.at] > ' ' && !isAny(w.data[w.at], ",]}"); {
		w.at++
	}
	if p.region != inGameData || p.style == verbatim || w.at > len(w.data) || isLetter(w.data[from]) {
		return
	}
	switch number := string(w.data[from:w.at]); {
	case w.known.has(number):
		w.put(from, w.with(Credential{Text: number, IsNumber: true}))
	case isCredential(string(name), number):
		w.put(from, w.with(Credential{string(name), number, true}))
	}
}

func (w *walker) string(p place, name []byte) []byte {
	from := w.at
	for isEscaped := true; isEscaped; {
		length := bytes.IndexByte(w.data[w.at+1:], '"')
		if length < 0 {
			w.at = len(w.data)
			return nil
		}
		w.at, isEscaped = w.at+1+length, false
		for back := w.at - 1; w.data[back] == '\\'; back-- {
			isEscaped = !isEscaped
		}
	}
	w.at++
	raw := w.data[from+1 : w.at-1]
	isPlain := p.style == verbatim || p.style == label && (!w.hasLabelMarks || !hasLabelMarks(raw))
	if p.isFixed || isPlain && !w.hasSecrets {
		return raw
	}
	text := string(raw)
	if strings.Contains(text, `\`) {
		_ = jsonx.Unmarshal(w.data[from:w.at], &text) // data is valid
	}
	if spans := w.credentials(p, string(name), text); len(spans) > 0 {
		w.put(from, replace(text, spans, w.with))
	}
	return raw
}

// reference is a variable of the environment in a step, or one of JavaScript in a template.
var reference = lazy(`\$\{[\w.:]+\}`)

func (w *walker) credentials(p place, name, text string) []span {
	spans := finder{p.style, w.known}.find(text)
	if p.region != inResult && p.style == prose && !w.known.has(text) && isCredential(name, text) {
		spans = []span{{0, len(text), name}}
	}
	if !p.isStep || len(spans) == 0 || w.known.has(text) {
		return spans
	}
	for _, match := range reference().FindAllStringIndex(text, -1) {
		spans = slices.DeleteFunc(spans, func(s span) bool {
			overlaps, isInside := s.from < match[1] && match[0] < s.to, match[0] <= s.from && s.to <= match[1]
			return isInside || overlaps && s.name != ""
		})
	}
	return spans
}

// put writes a string in place of the value that has just been read.
func (w *walker) put(from int, text string) {
	w.out, w.copied = append(append(w.out, w.data[w.copied:from]...), jsonx.Quote(text)...), w.at
}
