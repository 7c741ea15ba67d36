package frames

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tdewolff/parse/v2/js"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// MaxMapSize bounds a source map, and a source that a map names.
const MaxMapSize = 200 << 20

// gameMap is the script's source map, or nil. It leaves the engine's maps alone: they are huge, and often named but missing.
func (s *Script) gameMap(ctx context.Context) *sourcemap.Map {
	loaded, _ := s.mapOrProblem(ctx) // without it, positions are the script's own, and MapProblem says why
	return loaded
}

// MapProblem says why the map that a script of the game's names did not load.
func (s *Script) MapProblem(ctx context.Context) error {
	_, err := s.mapOrProblem(ctx)
	return err
}

func (s *Script) mapOrProblem(ctx context.Context) (*sourcemap.Map, error) {
	if s.isEngine || s.mapURL == "" {
		return nil, nil
	}
	return s.mapping.Load().sourceMap.get(ctx, s.Context.Life(), s.loadFirstMap)
}

// LoadedSources is Sources without the maps that have yet to load.
func (s *Scripts) LoadedSources(ctx context.Context) (sources []Source) {
	for _, script := range s.All() {
		isLoaded := script.mapping.Load().sourceMap.isDone.Load()
		if isLoaded {
			sources = append(sources, script.Originals(ctx)...)
		}
		// A dev server gives a script the name of its source.
		if script.URL != "" && (isLoaded || !script.HasMap() || script.isEngine) {
			sources = append(sources, script.Itself())
		}
	}
	return sources
}

// mapping is what depends on a script's map. It is replaced as a whole when a map that had failed loads.
type mapping struct {
	sourceMap lazy[*sourcemap.Map]
	names     lazy[*syntax.Names]
	// readings and merged are remembered by callPlace, since each step asks again about most of the stack.
	readings, merged sync.Map
}

// remember works out an answer once. One for which the time ran out may lack something, and is not kept.
func remember[T any](ctx context.Context, answers *sync.Map, key callPlace, work func() T) T {
	if known, ok := answers.Load(key); ok {
		return known.(T)
	}
	answer := work()
	if ctx.Err() == nil {
		answers.Store(key, answer)
	}
	return answer
}

// mapRetries are the waits before each further try, as for a dev server that was rebuilding.
var mapRetries = []time.Duration{2 * time.Second, 10 * time.Second, time.Minute}

func (s *Script) loadFirstMap(ctx context.Context) (*sourcemap.Map, error) {
	loaded, err := s.loadMap(ctx)
	if err != nil && !fault.Is(err, fault.TooLarge, fault.Unsupported) && !strings.HasPrefix(s.mapURL, "data:") {
		s.mapFailed.Store(true)
		s.retryMapAfter(mapRetries)
	}
	return loaded, err
}

func (s *Script) retryMapAfter(waits []time.Duration) {
	if len(waits) > 0 && s.mapFailed.Load() && s.Context.Life().Err() == nil {
		time.AfterFunc(waits[0], func() {
			s.retryMap()
			s.retryMapAfter(waits[1:])
		})
	}
}

// retryMap tries again to load a map that has failed. Until it succeeds, the failure stands.
func (s *Script) retryMap() {
	if !s.mapFailed.CompareAndSwap(true, false) {
		return
	}
	ctx, cancel := context.WithTimeout(s.Context.Life(), loadTimeout)
	defer cancel()
	loaded, err := s.loadMap(ctx)
	if err != nil {
		s.mapFailed.Store(true)
		return
	}
	fresh := &mapping{}
	_, _ = fresh.sourceMap.get(ctx, ctx, func(context.Context) (*sourcemap.Map, error) { return loaded, nil })
	s.mapping.Store(fresh)
	s.skipping.Store(false)
	s.remapped(s)
}

// retryWait bounds the wait for maps that have failed before. One that takes longer still arrives.
const retryWait = 2 * time.Second

// RetryMaps tries again to load the maps that have failed.
func (s *Scripts) RetryMaps(ctx context.Context) {
	var retrying sync.WaitGroup
	for _, script := range s.All() {
		if script.mapFailed.Load() {
			retrying.Go(script.retryMap)
		}
	}
	ctx, done := context.WithTimeout(ctx, retryWait)
	go func() {
		retrying.Wait()
		done()
	}()
	<-ctx.Done()
}

func (s *Script) loadMap(ctx context.Context) (*sourcemap.Map, error) {
	if s.mapURL == "" {
		return nil, nil
	}
	data, err := s.fetch(ctx, s.mapURL)
	var parsed *sourcemap.Map
	if err == nil {
		parsed, err = sourcemap.Parse(data)
	}
	if err != nil {
		return nil, fault.New(fault.From(err).Reason, "the source map of %s did not load: %s", s.Path, redact.URLs(err.Error()))
	}
	if folder, ok := s.mapFolder(); ok {
		parsed.Resolve(folder, cmp.Or(s.pageFolder, "/"))
		s.keepApart(parsed, folder)
	}
	for i, source := range parsed.Sources {
		parsed.Sources[i].Ignored = source.Ignored || engineSource().MatchString(source.URL)
	}
	return parsed, nil
}

// A sourceOwner is the first source of a document's to have a path.
type sourceOwner struct {
	address string
	in      *sourcemap.Map
	index   int
}

// keepApart names a source by its whole address if another map has given its path to another file,
// as two packages' maps do that both say ../src/index.ts.
func (s *Script) keepApart(m *sourcemap.Map, mapFolder string) {
	for i, source := range m.Sources {
		if source.Ignored || source.URL == "" || strings.Contains(source.URL, ":") || path.IsAbs(source.URL) {
			continue
		}
		address := path.Join(mapFolder, source.URL)
		first, _ := s.sourceOwners.LoadOrStore(source.Path, sourceOwner{address, m, i})
		owner := first.(sourceOwner)
		if owner.address == address {
			continue
		}
		ours, _ := m.Content(i)
		if theirs, _ := owner.in.Content(owner.index); ours != theirs {
			m.Sources[i].Path = s.fromPage(address)
		}
	}
}

// engineSource matches the compilers' helpers, and the scripts that Cocos Creator adds to a project's.
var engineSource = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`BabelHelpers|regenerator-runtime|tslib|cce:/internal/|/engine/editor/assets/|/editor/assets/default_renderpipeline/`)
})

// mapFolder is the path that the map's sources are relative to. An inline map is where its script is.
func (s *Script) mapFolder() (folder string, ok bool) {
	address, err := url.Parse(s.URL)
	if err == nil && !strings.HasPrefix(s.mapURL, "data:") {
		address, err = address.Parse(s.mapURL)
	}
	if err != nil || address.Path == "" {
		return "", false
	}
	folder, _ = path.Split(address.Path)
	return folder, true
}

// fetch loads what the script refers to, each reference relative to the one before.
// The page is not trusted: only a data URL, or the host of the script or its document, is read.
func (s *Script) fetch(ctx context.Context, references ...string) ([]byte, error) {
	if last := references[len(references)-1]; strings.HasPrefix(last, "data:") {
		return decodeDataURL(last)
	}
	target, _ := url.Parse(s.Context.Origin)
	if target == nil {
		target = &url.URL{}
	}
	hosts := []string{target.Host}
	if real, err := url.Parse(s.realURL); err == nil {
		hosts = append(hosts, real.Host)
	}
	for _, reference := range append([]string{s.URL}, references...) {
		if strings.HasPrefix(reference, "data:") {
			continue
		}
		var err error
		target, err = target.Parse(reference)
		if err != nil {
			return nil, err
		}
	}
	if target.Scheme != "http" && target.Scheme != "https" || target.Host != hosts[0] && target.Host != hosts[len(hosts)-1] {
		return nil, fault.New(fault.Unsupported, "%s is not on the server of the script or of the page; serve it beside the script", target)
	}
	data, err := s.Context.Load(ctx, target.String(), MaxMapSize)
	if err != nil {
		return nil, fault.New(fault.From(err).Reason, "%s: %v", target, err)
	}
	return data, nil
}

func decodeDataURL(address string) ([]byte, error) {
	header, payload, ok := strings.Cut(address, ",")
	switch {
	case !ok:
		return nil, errors.New("its data URL has no content")
	case len(payload) > MaxMapSize:
		return nil, fault.New(fault.TooLarge, "it is larger than %d MB", MaxMapSize>>20)
	case strings.HasSuffix(header, ";base64"):
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
	}
	text, err := url.PathUnescape(payload)
	return []byte(text), err
}

// originalText is a source of the map: the copy in it, else the file that it names.
func (s *Script) originalText(ctx context.Context, m *sourcemap.Map, source int) (string, error) {
	if text, ok := m.Content(source); ok {
		return text, nil
	}
	data, err := s.fetch(ctx, s.mapURL, m.Sources[source].URL)
	if err != nil {
		return "", fmt.Errorf("its map has no copy of %s, and the file did not load: %w", m.Sources[source].Path, err)
	}
	return string(data), nil
}

func (s *Script) originalNames(ctx context.Context, file *syntax.File) func(offset int) string {
	m := s.gameMap(ctx)
	if m == nil {
		return nil
	}
	return func(offset int) string {
		at := file.Position(offset)
		found, ok := m.Original(at)
		if !ok || found.Generated != at || !js.AsIdentifierName([]byte(found.Name)) {
			return ""
		}
		return found.Name
	}
}

// Place is a position as users see it, counted from 1.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	Col  int    `json:"col,omitzero"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Origin is where the code at a position comes from.
type Origin struct {
	Place
	// Source indexes the map's sources, and is -1 where the place is in the script itself.
	Source int
	// Skipped is set for the engine's and libraries' code.
	Skipped bool
	// Unmapped is set for code that a script with a map has no source for.
	Unmapped bool
}

// FirstToRun is syntax.File.FirstToRun for V8's positions.
func (s *Script) FirstToRun(ctx context.Context, at Position) Position {
	file, err := s.Syntax(ctx)
	if err != nil {
		return at
	}
	return s.PositionOf(file, file.FirstToRun(s.Offset(file, at)))
}

// Locate maps the code that runs next from a position to its original source, where there is one.
func (s *Script) Locate(ctx context.Context, at Position) Origin {
	if s.gameMap(ctx) != nil {
		if origin := s.LocateExactly(ctx, s.FirstToRun(ctx, at)); !origin.Unmapped {
			return origin
		}
	}
	return s.LocateExactly(ctx, at)
}

// LocateExactly maps the position itself.
func (s *Script) LocateExactly(ctx context.Context, at Position) Origin {
	origin := Origin{Place: Place{s.Path, at.Line + 1, at.Col + 1}, Source: -1, Skipped: s.isEngine}
	if s.URL == "" && s.mapURL == "" {
		// Cocos compiles its update loops with Function().
		file, err := s.Syntax(ctx)
		origin.Skipped = err != nil || strings.HasPrefix(file.Source, "(function anonymous(")
	}
	m := s.gameMap(ctx)
	if m == nil {
		return origin
	}
	if len(m.Sources) == 0 {
		// The preview's chunks without a source only import the others.
		origin.Skipped = strings.Contains(s.URL, "/scripting/x/chunks/")
		return origin
	}
	mapping, ok := m.Original(s.inText(at))
	if !ok {
		origin.Unmapped, origin.Skipped = true, len(m.Sources) == 1 && m.Sources[0].Ignored
		return origin
	}
	source := m.Sources[mapping.Source]
	return Origin{Place: Place{source.Path, mapping.Original.Line + 1, mapping.Original.Col + 1}, Source: mapping.Source, Skipped: source.Ignored}
}

// IgnoredRanges are the parts of a script with game code that are the engine's or a library's.
func (s *Script) IgnoredRanges(ctx context.Context) (ranges []sourcemap.Range) {
	if m := s.gameMap(ctx); m != nil {
		for _, r := range m.IgnoredRanges() {
			ranges = append(ranges, sourcemap.Range{Start: s.InPage(r.Start), End: s.InPage(r.End)})
		}
	}
	return ranges
}
