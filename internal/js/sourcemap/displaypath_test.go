package sourcemap

import (
	"slices"
	"testing"
)

func TestDisplayPath(t *testing.T) {
	for _, test := range []struct{ url, want string }{
		{"../file:/D:/game/assets/script/file:/D:/game/assets/script/Shop.ts", "assets/script/Shop.ts"},
		{"../../file:/C:/game/assets/Scripts/shop.ts", "assets/Scripts/shop.ts"},
		{"file:///Users/a/My%20Game/assets/Shop.ts", "assets/Shop.ts"},
		{"assets/Script/Shop.ts", "assets/Script/Shop.ts"},
		{"file:///game/assets/%E5%95%86%20a/Shop.ts", "assets/商 a/Shop.ts"},
		{"file:///game/assets/100%/Shop.ts", "assets/100%/Shop.ts"},
		{"file:///D:%5Cgame%5Cassets%5CShop.ts", "assets/Shop.ts"},
		{"assets/a%20b.ts", "assets/a%20b.ts"},
		{`D:\game\assets\script\Shop.ts`, "assets/script/Shop.ts"},
		{`..\file:\D:\game\assets\Shop.ts`, "assets/Shop.ts"},

		{"file:///home/a/src/game/assets/Shop.ts", "assets/Shop.ts"},
		{"file:///home/a/src/scripts/game/assets/Shop.ts", "assets/Shop.ts"},
		{"file:///D:/assets/game/assets/ui/Shop.ts", "assets/ui/Shop.ts"},
		{"file:///game/assets/src/Shop.ts", "assets/src/Shop.ts"},
		{"file:///game/assets/lobby/src/Shop.ts", "assets/lobby/src/Shop.ts"},
		{"file:///game/assets/Scripts/assets/Loader.ts", "assets/Scripts/assets/Loader.ts"},
		{"/home/a/src/game/src/x.ts", "src/x.ts"},
		{"/home/a/assets/game/src/x.ts", "src/x.ts"},
		{"/home/a/game/src/assets/load.ts", "src/assets/load.ts"},

		{"webpack:///./src/x.ts", "src/x.ts"},
		{"webpack:///src/x.ts", "src/x.ts"},
		{"webpack://src/x.ts", "src/x.ts"},
		{"webpack://game/./src/x.ts?a1b2", "src/x.ts"},
		{"webpack://@studio/game/./src/x.ts", "src/x.ts"},
		{"webpack://game/webpack/bootstrap", "webpack/bootstrap"},
		{"http://localhost:5173/src/my%20x.ts?t=1", "src/my x.ts"},
		{"../../src/x.ts", "src/x.ts"},
		{"../node_modules/pixi.js/lib/a.mjs", "node_modules/pixi.js/lib/a.mjs"},
		{"../node_modules/.pnpm/ui@2/node_modules/ui/src/a.ts", "node_modules/ui/src/a.ts"},

		{"../cce:/internal/cce:/internal/helpers.js", "internal/helpers.js"},
		{"../packages/ui/src/x.ts", "packages/ui/src/x.ts"},
		{"./a//b/../c.js", "a/c.js"},
		{"C:/lib/x.js", "lib/x.js"},
		{"..", ""},
		{"", ""},
	} {
		if got := DisplayPath(test.url); got != test.want {
			t.Errorf("DisplayPath(%q) = %q, want %q", test.url, got, test.want)
		}
	}
}

func TestPathsAreUnique(t *testing.T) {
	for _, test := range []struct{ urls, want []string }{
		{
			[]string{"file:///p/a/assets/S.ts", "file:///p/b/assets/S.ts", "file:///p/a/assets/T.ts"},
			[]string{"a/assets/S.ts", "b/assets/S.ts", "assets/T.ts"},
		},
		{
			[]string{"../node_modules/b/i.js", "../node_modules/a/node_modules/b/i.js"},
			[]string{"node_modules/b/i.js", "a/node_modules/b/i.js"},
		},
		{[]string{"webpack:///./x.ts?1", "webpack:///./x.ts"}, []string{"x.ts (2)", "x.ts"}},
		{[]string{"x", "../x", "x (2)"}, []string{"x", "x (3)", "x (2)"}},
		{[]string{"", ""}, []string{"(unnamed)", "(unnamed) (2)"}},
	} {
		var got []string
		for _, source := range mustParse(t, string(marshal(object{"version": 3, "sources": test.urls, "mappings": ""}))).Sources {
			got = append(got, source.Path)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("paths of %q are %q, want %q", test.urls, got, test.want)
		}
	}
}
