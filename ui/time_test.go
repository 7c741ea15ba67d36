package ui

import (
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/testkit"
)

func TestASeededGameRunsInTheUIUntilItIsHeld(t *testing.T) {
	term := open(t, connect(t, copse.Options{Demo: true, Seed: new(1), BrowserURL: testkit.SharedChrome(t).URL}), 160, 40)
	term.sees("RUNNING  frame", "SaleBtn")
	term.runs(`eval void setTimeout(() => console.log('time has ' + 'passed'), 200)`)
	term.sees("time has passed")
	term.runs("hold")
	term.sees("HELD  frame")
}
