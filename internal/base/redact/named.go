package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// lazy compiles a pattern on first use, to keep start-up short.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	userInfo   = lazy(`://((?:[^/?#\s"']|'[^/?#\s",])+)@`)
	webToken   = lazy(`(eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]*)`)
	partHeader = lazy(`(?i)(--[^\s"]+)\r?\n(?:[\w-]+:[^\n]*\n)*?content-disposition:[ +]*form-data;[ +]*name="?([^"\r\n;]*)[^\n]*\n(?:[^\r\n]+\r?\n)*?\r?\n`)
	// valueOwner ends {name: "token", value and token: {value.
	valueOwner = lazy(`([\w-]+)["']?(?:,|:\s*\{)\s*["']?value$`)
	// selectorTail is the Label.string of Token:Label.string.
	selectorTail = lazy(`^(?:cc\.)?[A-Z][A-Za-z]*[a-z](?:\.[\w$]|$)`)
)

// findNamed finds the credentials of one layer by their names and shapes.
func findNamed(text string, style style) (spans []span) {
	if style == verbatim {
		return nil
	}
	spans = slices.Concat(findShape(text, "@", userInfo, "login"), findShape(text, "eyJ", webToken, "token"))
	if !mayHoldName(text) {
		return spans
	}
	spans = append(spans, findParts(text)...)
	s := scanner{text, style}
	for at := 0; at < len(text); at++ {
		var found []span
		switch text[at] {
		case '=':
			found = s.afterEquals(at)
		case ':':
			found = s.afterColon(at)
		case ',':
			found = s.afterComma(at)
		case '>':
			found = s.afterTag(at)
		case ' ':
			found = s.afterSpace(at)
		}
		for _, one := range found {
			if one.from < one.to {
				spans, at = append(spans, one), one.to-1
			}
		}
	}
	return spans
}

func findShape(text, hint string, pattern func() *regexp.Regexp, name string) (spans []span) {
	if strings.Contains(text, hint) {
		for _, match := range pattern().FindAllStringSubmatchIndex(text, -1) {
			spans = append(spans, span{match[2], match[3], name})
		}
	}
	return spans
}

// findParts reads multipart/form-data.
func findParts(text string) (spans []span) {
	if !strings.Contains(text, "form-data") {
		return nil
	}
	for _, match := range partHeader().FindAllStringSubmatchIndex(text, -1) {
		boundary, name, from := text[match[2]:match[3]], text[match[4]:match[5]], match[1]
		if !mayCarryCredential(name) {
			continue
		}
		value, _, _ := strings.Cut(text[from:], "\n"+boundary)
		if value = strings.TrimSuffix(value, "\r"); value != "" {
			spans = append(spans, span{from, from + len(value), name})
		}
	}
	return spans
}

// A scanner reads the name before a separator, and the value after it.
type scanner struct {
	text  string
	style style
}

const (
	quotes = "\"'`"
	// blanks has the space as a form writes it.
	blanks = " +"
)

func isAny(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

type name struct {
	text     string
	end      int
	isQuoted bool
	// lead is the character before it and its quote.
	lead byte
}

func (s scanner) nameBefore(at int) (n name) {
	n.end = len(strings.TrimRight(s.text[:at], blanks))
	quote := byteAt(s.text, n.end-1)
	if n.isQuoted = isAny(quote, quotes); n.isQuoted {
		n.end--
	}
	from := n.end
	for c := byteAt(s.text, from-1); isLetter(c) || isDigit(c) || isAny(c, "_-.[]%$"); c = byteAt(s.text, from-1) {
		from--
	}
	n.text, n.lead = s.text[from:n.end], byteAt(s.text, from-1)
	if n.isQuoted && n.lead == quote {
		n.lead = byteAt(s.text, from-2)
	}
	return n
}

func (s scanner) skipBlanks(at int) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], blanks))
}

// until is the place of the first of the characters, or the end.
func (s scanner) until(from int, ends string) int {
	if at := strings.IndexAny(s.text[from:], ends); at >= 0 {
		return from + at
	}
	return len(s.text)
}

// afterEquals reads ?token=x, token=x, token = "x" and "token" => "x".
func (s scanner) afterEquals(at int) []span {
	n, from := s.nameBefore(at), at+1
	isComparison, leads := byteAt(s.text, from) == '=', "?&#;="
	if s.style == code {
		leads = "?&#"
	}
	switch {
	case !mayCarryCredential(n.text), isComparison && s.style == code:
		return nil
	case n.end == at && isAny(n.lead, leads):
		return []span{{from, s.parameterEnd(from), n.text}}
	case isComparison && s.style != wire:
		return nil
	case byteAt(s.text, from) == '>':
		return s.literals(n, s.skipBlanks(from+1))
	}
	found := s.literals(n, s.skipBlanks(from))
	if len(found) > 0 || s.style < prose {
		return found
	}
	if n.end < at {
		return s.word(n, s.skipBlanks(from))
	}
	value := strings.TrimSuffix(s.text[from:s.parameterEnd(from)], ",")
	if s.style == wire || isCredential(n.text, value) && !isKeyword(value) {
		return []span{{from, from + len(value), n.text}}
	}
	return nil
}

func (s scanner) parameterEnd(from int) int {
	switch s.style {
	case code:
		return s.until(from, "&#\\ \t\r\n"+quotes)
	case wire:
		return s.until(from, "&\\\"\r\n") // a game that joins its form by hand encodes nothing
	default:
		to := s.until(from, "&#\\\" \t\r\n")
		// encodeURIComponent leaves an apostrophe as it is, so only a last one can close a quotation.
		if value, isClosed := strings.CutSuffix(strings.TrimRight(s.text[from:to], closers), "'"); isClosed && strings.Contains(s.text[:from], "'") {
			return from + len(value)
		}
		return to
	}
}

// afterColon reads "token":"x", token: "x" and token: x.
func (s scanner) afterColon(at int) []span {
	n, from := s.nameBefore(at), s.skipBlanks(at+1)
	if n.text == "value" {
		if owner := valueOwner().FindStringSubmatch(s.text[max(n.end-80, 0):n.end]); owner != nil {
			n.text = owner[1]
		}
	}
	if s.style != wire && kindOf(n.text) == ordinaryName || !mayCarryCredential(n.text) {
		return nil
	}
	if isAny(byteAt(s.text, from), quotes+"[") {
		return s.literals(n, from)
	}
	isSelector := n.lead == '/' || from == at+1 && selectorTail().MatchString(s.text[from:s.until(from, " ,;)\"\n")])
	if s.style < prose || isSelector {
		return nil
	}
	return s.word(n, from)
}

// afterComma reads the pairs ["token","x"] and ("token", "x").
func (s scanner) afterComma(at int) []span {
	if !isAny(byteAt(s.text, at-1), quotes) {
		return nil
	}
	n := s.nameBefore(at)
	if !isAny(n.lead, "[(") || kindOf(n.text) == ordinaryName {
		return nil
	}
	if found := s.literals(n, s.skipBlanks(at+1)); len(found) == 1 && byteAt(s.text, found[0].to+1) != ',' {
		return found
	}
	return nil
}

// afterTag reads <token>x</token>.
func (s scanner) afterTag(at int) []span {
	n := s.nameBefore(at)
	if n.lead != '<' || kindOf(n.text) == ordinaryName {
		return nil
	}
	if value, _, isClosed := strings.Cut(s.text[at+1:], "</"+n.text); isClosed && isCredential(n.text, value) {
		return []span{{at + 1, at + 1 + len(value), n.text}}
	}
	return nil
}

// The lengths from which letters mixed with digits, after a name and a space, are no longer taken for a word.
const (
	minBarePassword = 6
	minBareToken    = 12
)

// afterSpace reads Bearer 5f3a… and what console.log("password", x) gives.
func (s scanner) afterSpace(at int) []span {
	if s.style < prose || !isLetter(byteAt(s.text, at-1)) {
		return nil
	}
	n := s.nameBefore(at)
	kind := kindOf(n.text)
	if kind == ordinaryName || n.lead == '/' {
		return nil
	}
	value := strings.TrimRight(s.text[at+1:s.until(at+1, " \t\r\n\\\"")], closers)
	isMixed := strings.ContainsAny(value, "0123456789") && lowerLetters(value) != "" && !strings.ContainsAny(value, ":(")
	if isMixed && (len(value) >= minBareToken || kind == passwordName && len(value) >= minBarePassword) {
		return []span{{at + 1, at + 1 + len(value), n.text}}
	}
	return nil
}

// literals reads a quoted value, or a list of them. One that was cut short runs to the end.
func (s scanner) literals(n name, from int) (spans []span) {
	isList := byteAt(s.text, from) == '['
	for more := true; more; more = isList && byteAt(s.text, from) == ',' {
		if isList {
			from = s.skipBlanks(from + 1)
		}
		quote := byteAt(s.text, from)
		if !isAny(quote, quotes) {
			break
		}
		to := from + 1
		for ; to < len(s.text) && s.text[to] != quote; to++ {
			if s.text[to] == '\\' {
				to++
			}
		}
		to = min(to, len(s.text))
		if s.style == wire && n.isQuoted || isCredential(n.text, s.text[from+1:to]) {
			spans = append(spans, span{from + 1, to, n.text})
		}
		from = to + 1
	}
	return spans
}

// closers end a sentence or a list, and not the value before them.
const closers = ",;.)]}"

// word reads a value that has no quotes.
func (s scanner) word(n name, from int) []span {
	kind, ends := kindOf(n.text), " \t\r\n\\\""
	if n.isQuoted {
		ends += ",}]"
	}
	to := s.until(from, ends)
	value := strings.TrimRight(s.text[from:to], closers)
	goesOn := byteAt(s.text, to) == ' ' && (from+len(value) == to || kind == headerName)
	switch {
	case isKeyword(value), !isCredential(n.text, value):
		return nil
	case kind == tokenName && (len(value) == 1 || goesOn && value == lowerLetters(value) && len(value) < minBareToken):
		return nil // a parser's complaint, or a sentence
	case kind != tokenName && goesOn && !n.isQuoted:
		// Passwords and headers have spaces in them.
		value, _, _ = strings.Cut(s.text[from:s.until(from, "\r\n\\\"}")], ", ")
	}
	return []span{{from, from + len(value), n.text}}
}

// isKeyword reports whether a value without quotes is how JavaScript shows something other than a string.
func isKeyword(value string) bool {
	return slices.Contains([]string{"true", "false", "null", "undefined", "Object", "ƒ"}, value) ||
		strings.HasPrefix(value, "{") || strings.HasPrefix(value, "Array(")
}
