// Package redact keeps credentials out of what the product prints.
//
// A credential is known by its value (see Secrets), by the name that it stands under, or by its shape.
// Each is looked for through any nesting of percent-encoding, JSON strings and base64.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Mask stands for a hidden value.
const Mask = "***"

// A style says what kind of text this is, and so how readily a name is taken for that of a credential.
type style int

const (
	// verbatim is what was asked for, such as a variable or a source line. Only known secrets are hidden.
	verbatim style = iota
	// label is a name, a caption or an address. The credentials of URLs are hidden too.
	label
	// code is JavaScript, in which only a literal can be a credential.
	code
	// prose is a log line or a message.
	prose
	// wire is part of a request, where even key and code are credentials.
	wire
)

// URLs masks the user information and the secret-looking parameters of every URL in text.
func URLs(text string) string { return finder{style: label}.mask(text) }

// Text masks URLs, and the values that stand under a credential's name in a log line or a message.
func Text(text string) string { return finder{style: prose}.mask(text) }

// Member masks a value if it stands under a credential's name.
func Member(name, value string) string {
	if isCredential(name, value) {
		return Mask
	}
	return value
}

// Header masks the value of a header that carries a credential.
func Header(name, value string) string {
	if mayCarryCredential(name) {
		return Mask
	}
	return Text(value)
}

// Body masks the secret-looking fields of a request's body.
func Body(body string) string { return finder{style: wire}.mask(body) }

// A span is where a credential stands in a text. name is "" for a known secret.
type span struct {
	from, to int
	name     string
}

type finder struct {
	style style
	known known
}

// labelMarks are the characters without which a label holds neither a URL's credential nor an encoding.
const labelMarks = `=@%\`

// find returns the credentials of a text in order, with those that overlap as one.
func (f finder) find(text string) []span {
	var spans []span
	switch {
	case slices.Contains(f.known.short, text):
		return []span{{to: len(text)}}
	case f.style == verbatim && len(f.known.long) == 0, isPicture(text):
		return nil
	case f.style == label && !strings.ContainsAny(text, labelMarks):
		spans = f.known.find(text)
	default:
		spans = f.findNested(text, maxNesting, map[layer]bool{})
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.from <= merged[last].to {
			merged[last].to = max(merged[last].to, next.to)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// isPicture reports whether text is a PNG or an image's URL in base64, in which any short secret turns up by chance.
func isPicture(text string) bool {
	head, _, _ := strings.Cut(text[:min(len(text), 40)], ",")
	return strings.HasPrefix(text, "iVBORw0KGgo") || strings.HasPrefix(head, "data:image/") && strings.HasSuffix(head, ";base64")
}

func (f finder) mask(text string) string {
	return replace(text, f.find(text), func(Credential) string { return Mask })
}

// Credential is one that was found.
type Credential struct {
	// Name is what it stood under, or "" for a known secret.
	Name string
	// Text is as it stood there, encoded or not.
	Text string
	// IsNumber says that it was a number of JSON, whose replacement is a string.
	IsNumber bool
}

func replace(text string, spans []span, with func(Credential) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, found := range spans {
		out.WriteString(text[done:found.from])
		out.WriteString(with(Credential{Name: found.name, Text: text[found.from:found.to]}))
		done = found.to
	}
	return out.String() + text[done:]
}
