package ops_test

import (
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestTheSnapshotThatIsPassedOnIsTheLibrarys(t *testing.T) {
	s := StandIn.Play(t, Script(`kit.scene('Main', (canvas) => {
		kit.node(canvas, 'Cut', { label: 'half \ud83d' });
		kit.node(canvas, 'Empty', { label: '' }).active = false;
		kit.button(canvas, 'Coded', {}).on('click', () => {});
	})`))
	want := ops.Result(s.Snapshot(Context(t), bridge.SnapshotOptions{IncludeInactive: true, Components: true}))
	got := ops.HostOn(s).Invoke(Context(t), "snapshot", ops.Args{"includeInactive": true, "components": true}.JSON())
	SameJSON(t, "the nodes", got, string(want))
	Equal(t, "half an emoji is replaced", strings.Contains(string(got), "half \ufffd"), true)
	Equal(t, "as text", strings.Contains(ops.Text(Must(ops.Find("snapshot"))(t), got), "Canvas/Coded"), true)
}
