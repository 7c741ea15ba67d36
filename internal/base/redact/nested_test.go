package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"net/url"
	"strings"
	"testing"
)

// A format writes named fields with the standard library, and reads one back with it.
type format struct {
	name  string
	write func(fields [][2]string) string
	read  func(text, name string) (string, error)
}

func writeForm(fields [][2]string) string {
	values := url.Values{}
	for _, field := range fields {
		values.Add(field[0], field[1])
	}
	return values.Encode()
}

func readForm(text, name string) (string, error) {
	values, err := url.ParseQuery(text)
	return values.Get(name), err
}

func writeJSON(fields [][2]string, indent string) string {
	object := map[string]string{}
	for _, field := range fields {
		object[field[0]] = field[1]
	}
	data, _ := json.Marshal(object)
	if indent != "" {
		data, _ = json.MarshalIndent(object, "", indent)
	}
	return string(data)
}

func readJSON(text, name string) (string, error) {
	var object map[string]string
	err := json.Unmarshal([]byte(text), &object)
	return object[name], err
}

var formats = []format{
	{"form", writeForm, readForm},
	{
		"address",
		func(fields [][2]string) string { return "https://game.test/play?" + writeForm(fields) },
		func(text, name string) (string, error) { return readForm(text[strings.Index(text, "?")+1:], name) },
	},
	{
		"fragment",
		func(fields [][2]string) string { return "/back#" + strings.ReplaceAll(writeForm(fields), "+", "%20") },
		func(text, name string) (string, error) { return readForm(text[strings.Index(text, "#")+1:], name) },
	},
	{"json", func(fields [][2]string) string { return writeJSON(fields, "") }, readJSON},
	{"indented", func(fields [][2]string) string { return writeJSON(fields, "  ") }, readJSON},
	{
		"multipart",
		func(fields [][2]string) string {
			var body bytes.Buffer
			writer := multipart.NewWriter(&body)
			_ = writer.SetBoundary(fmt.Sprintf("--Boundary%dx", len(fmt.Sprint(fields))))
			for _, field := range fields {
				_ = writer.WriteField(field[0], field[1])
			}
			_ = writer.Close()
			return body.String()
		},
		func(text, name string) (string, error) {
			first, _, _ := strings.Cut(text, "\r\n")
			for reader := multipart.NewReader(strings.NewReader(text), strings.TrimPrefix(first, "--")); ; {
				part, err := reader.NextPart()
				if err != nil {
					return "", err
				}
				if part.FormName() == name {
					value, err := io.ReadAll(part)
					return string(value), err
				}
			}
		},
	},
}

// A nest is a field within fields, each written in some format.
type nest struct {
	text string
	// formats and names lead to the field, the outermost first.
	formats []format
	names   []string
}

func newNest(random *rand.Rand, name, value string) (n nest) {
	n.text = value
	for range 1 + random.IntN(4) {
		f := formats[random.IntN(len(formats))]
		n.text = f.write([][2]string{{"a", "first"}, {name, n.text}, {"zone", "last"}})
		n.formats, n.names = append([]format{f}, n.formats...), append([]string{name}, n.names...)
		name = []string{"next", "data", "payload"}[random.IntN(3)]
	}
	return n
}

// field reads one of the innermost fields out of a masked copy.
func (n nest) field(text, name string) (_ string, err error) {
	for i, f := range n.formats {
		if i == len(n.formats)-1 {
			return f.read(text, name)
		}
		if text, err = f.read(text, n.names[i]); err != nil {
			return "", err
		}
	}
	return "", errors.New("the nest is empty")
}

// secretOf has Qx between any two other characters, so that any part of it that is left shows in any encoding.
func secretOf(random *rand.Rand, others string) string {
	runes, secret := []rune(others), "Qx"
	for range 2 + random.IntN(6) {
		secret += string(runes[random.IntN(len(runes))]) + "Qx"
	}
	return secret
}

const (
	mildCharacters  = "-_.!*~7é马😀/:@<"
	harshCharacters = mildCharacters + ` &=+%#?;,"'\{}[]()` + "\n"
)

func TestANamedCredentialIsMaskedInAnyNesting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"password", "token", "user[password]", "access_token", "apiKey", "X-Auth-Token", "newPassword2"}
	for i := range 4000 {
		isMild, name := i%2 == 0, names[random.IntN(len(names))]
		n := newNest(random, name, secretOf(random, map[bool]string{true: mildCharacters, false: harshCharacters}[isMild]))
		address := "https://game.test/?state=" + url.QueryEscape(n.text)
		for what, masked := range map[string]string{"body": Body(n.text), "log": Text("sent " + n.text), "address": URLs(address)} {
			if strings.Contains(masked, "Qx") {
				t.Fatalf("the %s %q became %q", what, n.text, masked)
			}
		}
		if packed := "?state=" + base64.RawURLEncoding.EncodeToString([]byte(n.text)); URLs(packed) != "?state="+Mask {
			t.Fatalf("%q shows in base64: %s", n.text, URLs(packed))
		}
		if !isMild {
			continue
		}
		for name, want := range map[string]string{"a": "first", name: Mask, "zone": "last"} {
			if got, err := n.field(Body(n.text), name); got != want {
				t.Fatalf("%s of %q is %q (%v)", name, Body(n.text), got, err)
			}
		}
	}
}

func TestAKnownSecretIsMaskedInAnyNesting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		var secrets Secrets
		secret := secretOf(random, harshCharacters)
		secrets.Add(secret)
		n := newNest(random, "word", secret)
		key := []string{"value", "data", "text", "id", "type", "url"}[random.IntN(6)]
		result, _ := json.Marshal(map[string]any{"call": map[string]any{"args": []any{map[string]string{key: n.text}}}, "value": n.text})
		var masked struct{ Value string }
		if err := json.Unmarshal(secrets.JSON(result), &masked); err != nil || bytes.Contains(secrets.JSON(result), []byte("Qx")) {
			t.Fatalf("%s became %s (%v)", result, secrets.JSON(result), err)
		}
		if got, err := n.field(masked.Value, "zone"); got != "last" {
			t.Fatalf("zone of %q is %q (%v)", masked.Value, got, err)
		}
	}
}

func TestANestWithNoCredentialStaysAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		if n := newNest(random, "hero", secretOf(random, strings.ReplaceAll(harshCharacters, "@", ""))); Body(n.text) != n.text {
			t.Fatalf("%q became %q", n.text, Body(n.text))
		}
	}
}

func TestAnyTextGivesValidJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pieces := strings.Split(`token|password|"|'|\|=|:| |,|[|]|(|<|>|%|%3D|%22|\u00|?|&|…|=>|://|@|value|x1y2z3|form-data; name=|`+"\r\n", "|")
	var secrets Secrets
	secrets.Add("x1y2")
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		result, _ := json.Marshal(map[string]any{"text": text.String(), "url": text.String(), "step": map[string]string{"op": "eval", "until": text.String()}})
		Body(text.String())
		if !json.Valid(secrets.JSON(result)) {
			t.Fatalf("%s became %s", result, secrets.JSON(result))
		}
	}
}

func TestAKnownSecretIsMaskedWhereverAPreviewCutsIt(t *testing.T) {
	const secret = `QxQx "&马😀\Qx+QxQx`
	var secrets Secrets
	secrets.Add(secret)
	quoted, _ := json.Marshal(secret)
	for _, whole := range []string{secret, url.QueryEscape(secret), url.QueryEscape(url.QueryEscape(secret)), url.QueryEscape(string(quoted))} {
		first, last := strings.Index(whole, "QxQx")+minInside, strings.LastIndex(whole, "QxQx")
		for at := range whole[first:last] {
			preview, _ := json.Marshal(whole[:first+at] + "…" + whole[first+at:])
			if masked := secrets.JSON(preview); bytes.Contains(masked, []byte("Qx")) {
				t.Errorf("%s became %s", preview, masked)
			}
		}
	}
}
