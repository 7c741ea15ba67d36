package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

func outline(declarations []syntax.Declaration) string {
	var parts []string
	for _, d := range declarations {
		text := d.Name
		if d.IsFunction() {
			text += "()"
		}
		if d.Export != "" {
			text += "→" + d.Export
		}
		if d.Members != nil {
			text += "{" + outline(d.Members) + "}"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

func TestDeclarations(t *testing.T) {
	for source, want := range map[string]string{
		"import a, { b } from './x'\nconst c = 1, d = new Map<string, number>()\nlet e: Map<A, B>\nconst { f } = g": "c d e",
		"declare const PIXI: any; interface I { f(): void }\ntype T = { a: 1 }\nexport const enum K { A }":          "K→K",
		"export function f(a: number): void;\nexport function f(a: any): { a: 1 } { return a }\nfunction* g() {}":   "f()→f g()",
		"export const f = async <T>(a: T): Promise<T> => a, g = x => x, n = (1 + 2)\nconst h = function () {}":      "f()→f g()→g n→n h()",
		"class A {}\nconst b = class C {}\nexport { A as B }\nexport default b":                                     "A→B b→default",
		"export default { currency: 'gold' }": "file→default",
		"export default new Bank();":          "file→default",
		"export default async function () {}": "file()→default",
		"@ccclass('A')\nexport default class A<T extends { x: 1 }> extends mix(B) implements I { m() {} }":                                       "A→default{m()}",
		"@ccclass export abstract class A { @property(Label) l: Label = null\n @once go() {}\n abstract no(): void; }":                           "A→A{l go()}",
		"class A { private static i?: A\n static get it(): A { return f(1) }\n onTap = (e) => { g() }\n n = h(2)\n async *all<T>() {} #p() {} }": "A{i it() onTap() n all() #p()}",
	} {
		if diff := cmp.Diff(want, outline(syntax.Parse(source).Declarations("file"))); diff != "" {
			t.Errorf("%s\n%s", source, diff)
		}
	}
}

func TestModulesOfABundle(t *testing.T) {
	for source, want := range map[string]string{
		`System.register("chunks:///_virtual/Cell.ts",["cc"],(function(t){var e;return{setters:[function(t){t("no",1)}],execute:function(){t({A:void 0,f:f});var n=function(){}();t("Cell",n)}}}));`: "[chunks:///_virtual/Cell.ts A→A f→f Cell→Cell]",
		`window.__require=function(){}({Boss:[function(e,t,o){o.default=void 0;var c=1;o.default=c},{}],"a-b":[function(e,t){},{}]},{},[])`:                                                          "[Boss default→default a-b ]",
	} {
		var got []string
		for _, m := range syntax.Parse(source).Modules() {
			got = append(got, m.ID, outline(m.Exports))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s has the modules %v, want %s", source, got, want)
		}
	}
}
