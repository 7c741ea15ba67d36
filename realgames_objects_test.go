package copse_test

import (
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestRealXforgeStopsInAButtonsOwnHandler(t *testing.T) {
	_, s := realGame(t, "xforge", 400, 720)
	Equal(t, "the first stop", stopOn(t, s, debugger.KindPress, "text=开始", "text=开始"),
		"PageMain.onClickBegin assets/app-bundle/app-view/page/main/native/PageMain.ts:55")
}
