// Package copse drives and debugs a canvas game (Cocos Creator 3 and 2.4, PixiJS 7 and 8) in Chrome.
//
// Connect attaches to a tab or launches a browser. The Session that it returns
// names things by selector, such as Canvas/Mgr:Shop.buy. Every error is a
// *fault.Error with a stable reason, and every wait ends with its context.
package copse

//go:generate go run ./tools/generate
