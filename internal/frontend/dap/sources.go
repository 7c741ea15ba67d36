package dap

import (
	"cmp"
	"context"
	"hash/crc32"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/go-dap"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// files maps between the game's names for files, such as assets/scripts/Shop.ts, and the editor's.
type files struct {
	root string
	// otherRoots holds the folders in which the editor's breakpoints have shown the project to be.
	otherRoots sync.Map
	// references maps a sourceReference to the game's name.
	references sync.Map
	// texts maps a path on disk to its text when the editor last set breakpoints in it.
	texts sync.Map
}

// onDisk is empty if the project has no such file. The name is the game's, so it may not lead out of the project.
func (f *files) onDisk(name string) (found string) {
	try := func(root, _ any) (goOn bool) {
		candidate := filepath.Join(root.(string), name)
		if info, err := os.Stat(candidate); err == nil && info.Mode().IsRegular() {
			found = candidate
		}
		return found == ""
	}
	if filepath.IsLocal(name) && try(f.root, nil) {
		f.otherRoots.Range(try)
	}
	return found
}

// learnRoot notes that a path on disk is the file that the game has this name for.
func (f *files) learnRoot(diskPath, name string) {
	if root, ok := strings.CutSuffix(diskPath, filepath.FromSlash("/"+name)); ok && filepath.IsAbs(root) {
		f.otherRoots.Store(root, nil)
	}
}

// nameOf is what break_at should call a file on disk. A script without a map is found by the end of its URL,
// and a source at the top of the project has no folder to be recognised by.
func (f *files) nameOf(diskPath string) string {
	relative, err := filepath.Rel(f.root, diskPath)
	if err == nil && filepath.IsLocal(relative) && (frames.MayBeScript(diskPath) || relative == filepath.Base(diskPath)) {
		diskPath = relative
	}
	return filepath.ToSlash(diskPath)
}

// reference depends on the name alone, since editors keep breakpoints from one session to the next.
func (f *files) reference(name string) int {
	reference := int(crc32.ChecksumIEEE([]byte(name))%math.MaxInt32) + 1
	f.references.Store(reference, name)
	return reference
}

func (f *files) referredTo(reference int) (string, error) {
	name, known := f.references.Load(reference)
	if !known {
		return "", fault.New(fault.NotFound, "the source %d has not been shown in this session", reference)
	}
	return name.(string), nil
}

func (s *session) sourceOf(name, diskPath string) *dap.Source {
	source := &dap.Source{Name: plain.Line(path.Base(name))}
	if diskPath != "" {
		source.Path = s.theirPath(diskPath)
	} else {
		source.SourceReference, source.Origin = s.files.reference(name), plain.Line(name)
	}
	return source
}

// locate is a place as the editor shows it: in the file on disk, or else in the rows that sourceText serves.
func (s *session) locate(ctx context.Context, place frames.Place) (source *dap.Source, line, column int) {
	if place.File == "" {
		return nil, 0, 0
	}
	diskPath := s.files.onDisk(place.File)
	if diskPath == "" || frames.MayBeScript(place.File) {
		listing, err := s.listingAt(ctx, place)
		switch {
		case err != nil && diskPath == "":
			return nil, 0, 0
		case listing.Pretty && len(listing.Items) > 0:
			text := listing.Items[0].Text
			diskPath, place.Line, place.Col = "", listing.Current, len(text)-len(strings.TrimLeft(text, " \t"))+1
		case diskPath == "":
			place.Line = listing.Current
		}
	}
	return s.sourceOf(place.File, diskPath), s.theirLine(place.Line), s.theirColumn(place.Col)
}

// listingAt is the one row that shows a place.
func (s *session) listingAt(ctx context.Context, place frames.Place) (copse.Listing, error) {
	return ops.Do[copse.Listing](ctx, s.client, "source", ops.Args{"file": place.File, "line": place.Line, "col": place.Col, "count": 1})
}

// placeOfRow is where a row of a served source starts in the real file.
func (s *session) placeOfRow(ctx context.Context, reference, row int) (frames.Place, error) {
	name, err := s.files.referredTo(reference)
	if err != nil {
		return frames.Place{}, err
	}
	listing, err := ops.Do[copse.Listing](ctx, s.client, "source", ops.Args{"file": name, "from": row, "count": 1})
	if err != nil {
		return frames.Place{}, err
	}
	if len(listing.Items) == 0 || row < 1 {
		return frames.Place{}, fault.New(fault.NotFound, "%s has %d rows", name, listing.Total)
	}
	return frames.Place{File: name, Line: listing.Items[0].Line, Col: listing.Items[0].Col}, nil
}

func (s *session) sourceText(ctx context.Context, args dap.SourceArguments) (body dap.SourceResponseBody, err error) {
	if args.Source != nil {
		args.SourceReference = cmp.Or(args.Source.SourceReference, args.SourceReference)
	}
	name, err := s.files.referredTo(args.SourceReference)
	if err != nil {
		return body, err
	}
	listing, err := ops.Do[copse.Listing](ctx, s.client, "source", ops.Args{"file": name, "count": math.MaxInt32})
	var text strings.Builder
	for _, row := range listing.Items {
		// Tabs stay, so that columns are right.
		parts := strings.Split(row.Text, "\t")
		for i, part := range parts {
			parts[i] = plain.Line(part)
		}
		text.WriteString(strings.Join(parts, "\t") + "\n")
	}
	body.Content = text.String()
	if frames.MayBeScript(name) {
		body.MimeType = "text/javascript"
	}
	return body, err
}

func (s *session) loadedSources(ctx context.Context, _ struct{}) (body dap.LoadedSourcesResponseBody, err error) {
	list, err := ops.Do[bridge.List[copse.SourceFile]](ctx, s.client, "sources", nil)
	body.Sources = []dap.Source{}
	for _, file := range list.Items {
		body.Sources = append(body.Sources, *s.sourceOf(file.File, s.files.onDisk(file.File)))
	}
	return body, err
}
