package redact

import (
	"net/url"
	"slices"
	"strings"
	"sync"
)

// These end a name, which is taken in lower case and with its letters only: accessToken is a credential, and tokenCount is not.
var (
	passwordEndings = []string{"password", "passwd", "pwd", "passphrase", "passcode"}
	headerEndings   = []string{"authorization", "cookie"}
	tokenEndings    = []string{
		"token", "secret", "jwt", "auth", "bearer", "credential", "credentials", "signature", "ticket", "sessionid", "sessid",
		"apikey", "accesskey", "secretkey", "privatekey", "sessionkey", "authkey", "authcode",
	}
	// neutralEndings may follow those, as in password_confirmation and Password:EditBox.string.
	neutralEndings = []string{"string", "str", "text", "value", "box", "edit", "input", "field", "confirmation", "confirm", "again", "hash"}
)

// In a request, a name counts if it has one of requestParts anywhere, or ends in one of requestWords.
var (
	requestParts = []string{"token", "secret", "passwd", "password", "pwd", "apikey", "accesskey", "signature", "credential", "session", "ticket", "jwt", "auth", "cookie"}
	requestWords = []string{"key", "sig", "sign", "code", "sid", "pass", "pin", "otp"}
)

// nameStarts has the first three letters of all those, by their place in the alphabet.
var nameStarts = sync.OnceValue(func() *[1 << 15]bool {
	var starts [1 << 15]bool
	for _, word := range slices.Concat(passwordEndings, headerEndings, tokenEndings, requestParts, requestWords) {
		starts[withLetter(withLetter(withLetter(0, word[0]), word[1]), word[2])] = true
	}
	return &starts
})

func withLetter(start int, letter byte) int { return (start<<5 | int(letter&31)) & (1<<15 - 1) }

// mayHoldName is a quick test, which most lines of a log fail.
func mayHoldName(text string) bool {
	starts, start := nameStarts(), 0
	for _, c := range []byte(text) {
		if isLetter(c) {
			start = withLetter(start, c)
		}
		if starts[start] || c == '%' {
			return true
		}
	}
	return false
}

type nameKind int

const (
	ordinaryName nameKind = iota
	tokenName
	headerName
	passwordName
)

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func unescaped(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

func lowerLetters(name string) string {
	letters := make([]byte, 0, 64)
	for _, c := range []byte(unescaped(name)) {
		if isLetter(c) {
			letters = append(letters, c|0x20)
		}
	}
	return string(letters)
}

func endingOf(letters string, endings []string) string {
	for _, ending := range endings {
		if strings.HasSuffix(letters, ending) {
			return ending
		}
	}
	return ""
}

func kindOf(name string) nameKind {
	letters := lowerLetters(name)
	for ending := endingOf(letters, neutralEndings); ending != ""; ending = endingOf(letters, neutralEndings) {
		letters = strings.TrimSuffix(letters, ending)
	}
	switch {
	case endingOf(letters, passwordEndings) != "":
		return passwordName
	case endingOf(letters, headerEndings) != "":
		return headerName
	case endingOf(letters, tokenEndings) != "":
		return tokenName
	}
	return ordinaryName
}

// mayCarryCredential is the wide test, for the names of a request's parameters, headers and fields.
func mayCarryCredential(name string) bool {
	letters, whole := lowerLetters(name), strings.TrimRight(unescaped(name), "[]")
	last := strings.ToLower(whole[strings.LastIndexByte(whole, '[')+1:])
	return slices.Contains(requestWords, last) || kindOf(name) != ordinaryName ||
		slices.ContainsFunc(requestParts, func(part string) bool { return strings.Contains(letters, part) })
}

// maxCountDigits tells a game's count of tokens from a token made of digits.
const maxCountDigits = 5

// isCredential is the narrow test, for a game's own data and text.
func isCredential(name, value string) bool {
	isCount := len(value) <= maxCountDigits && strings.Trim(value, "-.0123456789") == ""
	kind := kindOf(name)
	return value != "" && (kind == passwordName || kind != ordinaryName && !isCount)
}
