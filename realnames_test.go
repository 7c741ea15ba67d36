package copse_test

import (
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestRealImportsOfCocos24(t *testing.T) {
	t.Run("the preview's maps have no names", func(t *testing.T) {
		ctx, s := realGame(t, "preview24", 1280, 800)
		Must(s.Node(ctx, "Canvas"))(t)
		Must(s.Debugger.Set(ctx, debugger.Spec{Kind: debugger.KindLine, Target: "Board.ts:48", Options: debugger.Options{If: "y == config.BOARD_HEIGHT - 1"}}))(t)
		Must(s.Reload(ctx))(t)
		pause := Must(s.WaitPause(ctx, 0))(t)
		Equal(t, "the condition's error", pause.ConditionError, "")
		Equal(t, "the last column", Must(pause.Stack().Eval(ctx, 0, "x == config.BOARD_WIDTH - 1"))(t).Preview, "false")
		Equal(t, "the last row", Must(pause.Stack().Eval(ctx, 0, "y + 1 == sizeY"))(t).Preview, "true")
	})
	t.Run("a build's maps have no columns", func(t *testing.T) {
		ctx, s := realGame(t, "voidtear", 1280, 800)
		pause := Must(s.Break(ctx, debugger.Spec{Kind: debugger.KindLine, Target: "SceneManager.ts:34"}, "Canvas/Controls"))(t).Paused
		Equal(t, "a parameter", Must(pause.Stack().Eval(ctx, 0, "(element as cc.Node).active"))(t).Preview, "true")
	})
}
