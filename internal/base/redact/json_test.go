package redact

import (
	"strings"
	"testing"
)

// masked turns «x» into the text before masking, and after.
func masked(marked string) (before, after string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		before += part
		after += []string{part, Mask}[i%2]
	}
	return before, after
}

func TestText(t *testing.T) {
	for _, marked := range []string{
		`{token: «abc123», level: 2}`, `login({user: "ann", password: "«a \" b»"})`, `token=«abc», gold=5`, `token:«abc123»`, `pwd = «hush»`,
		`password: «correct horse», user: ann`, `Authorization: «Basic YW5u»`, `Cookie: «a=1; b=2»`, `sent Bearer «5f3a9c01b7e2d4»`, `password «hunter2»`,
		`{"password":«1234»,"tokens":5}`, `{"token":["«a»","«b»"]}`, `[["token","«abc»"]]`, `setItem("token", "«abc»")`, `Map(1) {"token" => "«abc»"}`,
		`[{"name":"password","value":"«abc»"}]`, `{"token":{"value":"«abc»"}}`, `<login><password>«a b»</password></login>`,
		`got «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln»`, `fetch at 'https://a.test/?token=«it's»' failed`, `{"token":"«cut sho»`,
		`/?token=«=abc»`, `?next=https%3A%2F%2F«me%3Ahush»%40a.test`, `{"u":"https:\/\/a.test\/?sig=«a\/b»\u0026n=1"}`,

		`{tokens: 5, token: 3, tokenCount: 1234567, author: Ann, key: ArrowLeft, code: 404}`, `{"key":"ArrowLeft","session":"morning"}`,
		`{token: null, auth: true, secret: Object, password: undefined}`, `SyntaxError: Unexpected token '<'`, `Unexpected token: <`,
		`Canvas/Token:Label.string has no member "x"`, `Token:Label.string`, `Token:Piece`, `no node in Canvas/Password: try another`, `Token clicked`,
		`token: moved to 5`, `if (token == next)`, `tokens=5`, `["token","coin","gem"]`, `at login (auth.js:12:3)`, `the password is wrong`,
	} {
		if before, after := masked(marked); Text(before) != after {
			t.Errorf("%s became %s", before, Text(before))
		}
	}
}

func TestJSON(t *testing.T) {
	var none, typed Secrets
	typed.Add("button")
	typed.Add("Tr0ub4dor&3")
	typed.Add("4711")
	for secrets, cases := range map[*Secrets][]string{
		&none: {
			`{"url":"/?token=«a»","message":"token: «abc»","items":[{"frame":"https://«me:pw»@a.test/"}]}`,
			`{"call":{"args":[{"password":"«a»","tokens":5,"token":3,"auth":{"user":"ann","token":["«b»"]}},["token","«c»"]],"returned":{"jwt":"«d»"}}}`,
			`{"step":{"op":"set","sel":"Canvas/Mgr:Auth.token","value":"«abc»"}}`,
			`{"step":{"op":"set","sel":"Canvas/Password:EditBox.string","value":"«abc»"}}`,
			`{"step":{"op":"browser_act","name":"Password","text":"«abc»"}}`,
			`{"step":{"op":"eval","expr":"go({token: next, password: '«a»'}, '/?token=«b»', '/?token=' + t)"}}`,

			`{"step":{"op":"browser_navigate","env":["T"],"url":"/?token=${T}"}}`,
			`{"step":{"op":"set","sel":"Canvas/Token:Label.string","value":"Gold"}}`,
			`{"items":[{"ref":"Canvas/Token","label":"Password: enter yours"},{"ref":"Token[1]","label":"tokens=5"}]}`,
			`{"ref":"Mgr:Auth.session","value":{"token":"abc","url":"/?token=abc"}}`,
			`{"paused":{"returned":{"preview":"{token: \"abc\"}"},"frames":[{"locals":[{"name":"token","value":"abc","preview":"\"abc\""}]}]}}`,
			`{"items":[{"row":1,"line":1,"text":"fetch('/?token=' + t, {password: 'abc'})"}]}`,
			`{"breakpoint":{"if":"token == 'a'","log":"token={token}","anchor":["password = 'x'"]}}`,
		},
		&typed: {
			`{"role":"button","name":"«button»","value":{"role":"«button»","«button»":1}}`,
			`{"call":{"args":[{"data":"«Tr0ub4dor&3»","id":"«Tr0ub4dor%263»","type":"Basic «YW5uOlRyMHViNGRvciYz»"}]}}`,
			`{"preview":"\"word=«Tr0ub4»\"…","text":"abc…«dor&3»"}`,
			`{"mimeType":"image/png","data":"iVBORw0KGgoAAAbutton4711"}`,
		},
	} {
		for _, marked := range cases {
			if before, after := masked(marked); string(secrets.JSON([]byte(before))) != after {
				t.Errorf("%s became %s", before, secrets.JSON([]byte(before)))
			}
		}
	}
	if got := string(typed.JSON([]byte(`{"value":4711,"call":{"args":[4711,{"password":12}]}}`))); got != `{"value":4711,"call":{"args":["***",{"password":"***"}]}}` {
		t.Errorf("numbers became %s", got)
	}
}
