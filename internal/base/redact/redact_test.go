package redact

import "testing"

func TestURLs(t *testing.T) {
	for in, want := range map[string]string{
		"https://me:p@ss@game.test/a":                   "https://***@game.test/a",
		"wss://game.test/?apiKey=1&level=2&sig=3":       "wss://game.test/?apiKey=***&level=2&sig=***",
		"https://game.test/#access_token=1&state=2":     "https://game.test/#access_token=***&state=2",
		"https://game.test/a;JSESSIONID=1":              "https://game.test/a;JSESSIONID=***",
		`GET "http://a.test/?token=1" and /b?pwd=2 too`: `GET "http://a.test/?token=***" and /b?pwd=*** too`,
	} {
		if got := URLs(in); got != want {
			t.Errorf("URLs(%q) = %q, want %q", in, got, want)
		}
	}
	for _, harmless := range []string{"https://game.test/@me?monkey=1&design=2", "https://game.test?to=me@mail.test", "token=1", "https://game.test/?token="} {
		if got := URLs(harmless); got != harmless {
			t.Errorf("URLs(%q) = %q", harmless, got)
		}
	}
}

func TestHeader(t *testing.T) {
	for _, c := range [][3]string{
		{"Authorization", "Bearer 1", Mask},
		{"set-cookie", "a=1", Mask},
		{"X-Api-Key", "1", Mask},
		{"Referer", "https://game.test/?ticket=1", "https://game.test/?ticket=***"},
		{"Content-Type", "text/html; charset=utf-8", "text/html; charset=utf-8"},
	} {
		if got := Header(c[0], c[1]); got != c[2] {
			t.Errorf("Header(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
