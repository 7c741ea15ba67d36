package ops

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

func init() { declarations = append(declarations, examiningOps) }

type diffArgs struct {
	Before json.RawMessage `json:"before" arg:"BEFORE" complete:"json" help:"a result of snapshot, or its items; on a command line also a file"`
	After  json.RawMessage `json:"after" arg:"AFTER" complete:"json" help:"a later one"`
}

func snapshotItems(data json.RawMessage) ([]bridge.Node, error) {
	var list bridge.List[bridge.Node]
	if jsonx.Unmarshal(data, &list.Items) != nil && (jsonx.Unmarshal(data, &list) != nil || list.Items == nil) {
		return nil, fault.New(fault.Usage, "diff takes two results of snapshot, or their items")
	}
	return list.Items, nil
}

func diff(s *copse.Session, ctx context.Context, in diffArgs) (bridge.Changes, error) {
	before, beforeErr := snapshotItems(in.Before)
	after, afterErr := snapshotItems(in.After)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return bridge.Changes{}, err
	}
	return s.Diff(ctx, before, after)
}

type screenshotArgs struct {
	Ref  string `json:"ref,omitempty" arg:"[REF]" complete:"node" help:"a node; the default is the whole tab"`
	Path string `json:"path,omitempty" path:"file" help:"write the PNG to this .png file, in place of returning it"`
}

func (in screenshotArgs) check() error {
	if in.Path != "" && !strings.EqualFold(filepath.Ext(in.Path), ".png") {
		return fault.New(fault.Usage, "%s does not end in .png, and no other kind of file is written over", in.Path)
	}
	return nil
}

// Picture is a screenshot: a file, or else the PNG itself.
type Picture struct {
	Path     string `json:"path,omitempty"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	MimeType string `json:"mimeType"`
	Data     []byte `json:"data,omitempty"`
}

func screenshot(s *copse.Session, ctx context.Context, in screenshotArgs) (Picture, error) {
	data, err := s.Screenshot(ctx, in.Ref)
	if err != nil {
		return Picture{}, err
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	picture := Picture{in.Path, size.Width, size.Height, "image/png", data}
	if err == nil && in.Path != "" {
		picture.Data, err = nil, os.WriteFile(in.Path, data, 0o644)
	}
	return picture, err
}

type resolveArgs struct {
	Path string `json:"path" arg:"PATH" help:"a node's path in a scene or prefab, as the editor has it"`
}

func examiningOps() []*Op {
	shot := reads("screenshot", "Take a PNG of the tab or of a node", "Canvas/BuyBtn --path buy.png", screenshot, func(w *text, out Picture) {
		w.line("%d×%d  %s", out.Width, out.Height, cmp.Or(out.Path, "(--path FILE.png saves it)"))
	})
	doctor := reads("doctor", "Explain why a game does not run", "", noInput((*copse.Session).Doctor), (*text).diagnosis)
	doctor.Needs = NeedsTab
	return []*Op{
		reads("diff", "Compare two snapshots", "", diff, (*text).changes),
		reads("network", "List the page's requests", "--status failed", (*copse.Session).Requests, (*text).requests),
		shot,
		reads("visual_check", "Say whether a node is really drawn", "Canvas/BuyBtn", onNode((*copse.Session).VisualCheck), func(w *text, out bridge.Visual) {
			w.when(out.Drawn, "%s is drawn", out.Ref)
			w.when(!out.Drawn, "%s is not drawn: %s", out.Ref, out.Why)
		}),
		reads("click_surface", "List the clicks that were wired in the editor (Cocos)", "", noInput((*copse.Session).ClickSurface),
			each("no clicks are wired", func(w *text, click bridge.WiredClick) {
				w.line("%s  → %s:%s.%s", click.Ref, click.Target, click.Component, click.Method)
			})),
		reads("resolve", "Turn an editor's path into the live ref, by matching tails", "Market/Shop/CloseBtn",
			func(s *copse.Session, ctx context.Context, in resolveArgs) (bridge.Match, error) {
				return s.Resolve(ctx, in.Path)
			},
			func(w *text, out bridge.Match) { w.line("%s", out.Ref) }),
		reads("probe", "Say which of the engine's internals resolve", "", noInput((*copse.Session).ProbeInternals), func(w *text, out bridge.Internals) {
			w.line("%s %s", out.Engine, out.Version)
			for _, name := range slices.Sorted(maps.Keys(out.Internals)) {
				w.line("  %-14s %s", name, map[bool]string{true: "ok", false: "missing"}[out.Internals[name]])
			}
		}),
		reads("capabilities", "Say what can be asked of this engine", "", noInput((*copse.Session).Capabilities), asJSON),
		doctor,
	}
}

func (w *text) requests(record copse.Record[cdpclient.Request]) {
	for _, request := range record.Items {
		status := "…"
		if request.Status > 0 {
			status = fmt.Sprint(request.Status)
		}
		w.line("%-4s %-4s %s  %s", status, request.Method, request.URL, request.Failed)
		for i, headers := range []map[string]string{request.RequestHeaders, request.ResponseHeaders} {
			for _, name := range slices.Sorted(maps.Keys(headers)) {
				w.line("    %c %s: %s", "><"[i], name, headers[name])
			}
		}
		w.when(request.Body != "", "    > %s", request.Body)
	}
}

func (w *text) diagnosis(report copse.Diagnosis) {
	w.status(report.Status)
	for _, finding := range report.Findings {
		w.line("- %s", finding)
	}
	w.when(len(report.Findings) == 0, "the game runs, and nothing is amiss")
}
