// Package jsonx is the project's JSON codec: fast, and lenient about the lone
// surrogates that V8 produces when it cuts a string.
package jsonx

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

// Marshal encodes v. A nil slice becomes [].
func Marshal(v any) ([]byte, error) { return json.Marshal(v, lenient) }

// Must encodes a value of a type that is known to encode.
func Must(v any) []byte {
	data, err := Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Unmarshal decodes data into v.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v, lenient) }

// Quote writes text as a string literal of both JSON and JavaScript.
func Quote(text string) string { return string(Must(text)) }

// String is "" for anything but a string.
func String(value []byte) (text string) {
	_ = Unmarshal(value, &text)
	return text
}
