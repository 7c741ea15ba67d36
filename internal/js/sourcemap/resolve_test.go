package sourcemap

import "testing"

func TestResolve(t *testing.T) {
	for _, test := range []struct{ source, mapFolder, pageFolder, want string }{
		{"Shop.ts", "/src/screens/", "/", "src/screens/Shop.ts"},
		{"./index.ts", "/game/a/", "/game/", "a/index.ts"},
		{"../index.ts", "/a/out/", "/", "a/index.ts"},
		{"ui/Shop.ts", "/lib/", "/", "lib/ui/Shop.ts"},
		{"ui/Shop.ts", "/game/", "/game/", "ui/Shop.ts"},
		{"index.ts", "/packages/a/src/", "/", "packages/a/src/index.ts"},
		{"main.ts", "/src/", "/src/", "src/main.ts"},
		{"main.ts", "/", "/", "main.ts"},
		{"Shop.ts", "/base/src/", "/base/levels/", "src/Shop.ts"},

		{"assets/Script/Shop.ts", "/assets/main/", "/", "assets/Script/Shop.ts"},
		{"../../src/main.ts", "/static/game/assets/", "/", "src/main.ts"},
		{"../../lib/main.ts", "/cdn/v1/assets/", "/play/", "lib/main.ts"},
		{"../file:/D:/game/assets/Shop.ts", "/assets/main/", "/", "assets/Shop.ts"},
		{"webpack://game/./main.ts", "/js/", "/", "main.ts"},
		{"", "/js/", "/", "(unnamed)"},
	} {
		m := mustParse(t, string(marshal(object{"version": 3, "sources": []string{test.source}, "mappings": ""})))
		m.Resolve(test.mapFolder, test.pageFolder)
		if got := m.Sources[0].Path; got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
