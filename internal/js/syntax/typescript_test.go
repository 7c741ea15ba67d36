package syntax

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEraseTypes(t *testing.T) {
	for source, want := range map[string]string{
		"a as B<C<D>>[] | null":               "a",
		"(<Foo>a).b! / 2":                     "(a).b/2",
		"a! != b!.c![0]":                      "a!=b.c[0]",
		"a as unknown as B && c":              "a&&c",
		"get<A, B>(x as const)":               "get(x)",
		"a as B ? c : d":                      "a?c:d",
		"(a?: B, { c }: D = {}): a is E => a": "(a,{c}={})=>a",
		"let a: B = 1, c: (d: E) => void":     "leta=1,c",
		"type A = { b: 1 }; interface C<T> extends D {} declare const e: F; g":               ";g",
		"import type A from 'a'; import { type B, c as d } from 'b'":                         "importimport{,casd}from'b'",
		"class A<T> extends B<T> implements C { private d?: E; f!: G; h<U>(i: U): void {} }": "classAextendsB{d;f;h(i){}}",
	} {
		if got := strings.ReplaceAll(EraseTypes(source), " ", ""); got != want {
			t.Errorf("%s became %s, want %s", source, got, want)
		}
	}
	for _, source := range []string{
		"a < b && c > (d)", "a < b ? c : d > (e)", "a ? (b) : c => d", "!a != !b", "({ as: 1, type: a ? b : c, case: 2 })", "x.as.type < y", "`${a < b}: ${c}`",
		"switch (a) { case f(): { b } default: c }", "loop: for (let a = b ? c : d; a < e; a++) if (a) !f()", "let a = { b: c }; const d = e ? f : g",
	} {
		if got := EraseTypes(source); got != source {
			t.Errorf("the JavaScript %s became %s", source, got)
		}
	}
}

func TestBrokenCodeIsSurvived(t *testing.T) {
	words := strings.Fields("a b #c . ?. ( ) { } [ ] < > >> ! ? : ; , = => ++ ... * 1 'd' `${ }` as let const var function class enum import export default from type " +
		"interface declare for of if else do try catch this new async extends")
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 14).Draw(t, "words"), rapid.SampledFrom([]string{" ", "\n"}).Draw(t, "space"))
		if erased := EraseTypes(source); len(erased) != len(source) {
			t.Fatalf("%q became %q, which moves offsets", source, erased)
		}
		file := Parse(source)
		NewNames(file, nil, nil).At(file.FuncAt(len(source)/2), len(source)/2, nil).Translate(source)
	})
}
