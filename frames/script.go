package frames

import (
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// Position is a place in a script as V8 counts it, from 0.
type Position = sourcemap.Position

// Script is one script of a document. Its text and its map are loaded on first use.
type Script struct {
	Context *cdpclient.Context
	ID      runtime.ScriptID
	URL     string
	// Path is how users name the script.
	Path string

	order int
	hash  string
	// realURL is where the script came from, whatever its sourceURL comment claims.
	realURL  string
	mapURL   string
	isEngine bool
	// pageFolder is the path of its document's folder.
	pageFolder string
	// sourceOwners has a sourceOwner for each path in the maps of its document.
	sourceOwners *sync.Map
	// start is where an inline script starts in its page.
	start Position
	// remapped is told when a map that had failed has loaded.
	remapped func(*Script)

	syntax    lazy[*syntax.File]
	mapping   atomic.Pointer[mapping]
	mapFailed atomic.Bool
	views     sync.Map
	breaks    sync.Map
	skipping  atomic.Bool
}

var enginePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(EnginePatterns, "|")) })

// newScript names the script from folder, the path of its document's folder, if it lies below that.
func newScript(document *cdpclient.Context, folder string, info debugger.ScriptParsedReply) *Script {
	script := &Script{
		Context: document, ID: info.ScriptID, URL: info.URL, Path: "(script " + string(info.ScriptID) + ")",
		hash: info.Hash, realURL: value(info.EmbedderName), mapURL: value(info.SourceMapURL),
		start: Position{Line: info.StartLine, Col: info.StartColumn}, pageFolder: folder,
	}
	script.mapping.Store(&mapping{})
	// Without a map to tell otherwise, the shared chunk of a Cocos build is the compiler's helpers.
	script.isEngine = enginePattern().MatchString(info.URL) || script.mapURL == "" && strings.Contains(info.URL, "/src/chunks/bundle.") ||
		isMadeFunction(info) || info.ScriptLanguage == "WebAssembly"
	if parsed, err := url.Parse(info.URL); err == nil && info.URL != "" && parsed.Scheme != "data" {
		script.Path = script.fromPage(parsed.Path + parsed.Opaque)
		if script.Path == "" || strings.HasSuffix(script.Path, "/") {
			script.Path += "index.html"
		}
	}
	return script
}

// fromPage is a URL's path as users name it.
func (s *Script) fromPage(urlPath string) string {
	return strings.TrimPrefix(strings.TrimPrefix(urlPath, s.pageFolder), "/")
}

// isMadeFunction recognises a small, unnamed `new Function`, whose last line V8 writes as "})".
// Cocos calls update and builds prefabs through those.
func isMadeFunction(info debugger.ScriptParsedReply) bool {
	return info.URL == "" && value(info.SourceMapURL) == "" && info.EndLine >= 3 && info.EndColumn == len("})") && value(info.Length) < 16<<10
}

// IsProduct reports whether the script is one of our own.
func (s *Script) IsProduct() bool { return strings.HasPrefix(s.URL, ProductURL) }

// IsEngine reports whether the whole script is the engine's or a library's.
func (s *Script) IsEngine() bool { return s.isEngine }

// IsInline reports whether the script is a part of its page's HTML.
func (s *Script) IsInline() bool { return s.start != Position{} }

// Order rises with each script that is loaded. After a hot update, the latest version of a file has the highest.
func (s *Script) Order() int { return s.order }

// MayBeScript reports whether the browser could run a file as it is.
func MayBeScript(name string) bool {
	return !slices.Contains([]string{".ts", ".tsx", ".mts", ".jsx"}, path.Ext(name))
}

// SetSkipping notes whether V8 is told to skip the script's ignored ranges, and reports whether that is news.
func (s *Script) SetSkipping(skip bool) bool {
	return s.HasMap() && !s.isEngine && s.skipping.Swap(skip) != skip
}

// HasMap reports whether the script names a source map. It may still fail to load.
func (s *Script) HasMap() bool { return s.mapURL != "" }

// lazy is loaded once, in the background, so that a caller who gives up spoils nothing for the next.
type lazy[T any] struct {
	once  sync.Once
	done  chan struct{}
	value T
	err   error
	// isDone can be asked before the load has been started.
	isDone atomic.Bool
}

const loadTimeout = 30 * time.Second

func (l *lazy[T]) start(life context.Context, load func(context.Context) (T, error)) {
	l.once.Do(func() {
		l.done = make(chan struct{})
		go func() {
			ctx, cancel := context.WithTimeout(life, loadTimeout)
			defer cancel()
			l.value, l.err = load(ctx)
			l.isDone.Store(true)
			close(l.done)
		}()
	})
}

func (l *lazy[T]) get(ctx, life context.Context, load func(context.Context) (T, error)) (value T, err error) {
	l.start(life, load)
	select {
	case <-l.done:
		return l.value, l.err
	default:
	}
	select {
	case <-l.done:
		return l.value, l.err
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

// Prefetch starts to load the text and the map side by side.
func (s *Script) Prefetch() {
	s.syntax.start(s.Context.Life(), s.loadSyntax)
	if !s.isEngine {
		s.prefetchMap()
	}
}

func (s *Script) prefetchMap() { s.mapping.Load().sourceMap.start(s.Context.Life(), s.loadFirstMap) }

// Syntax is the script's text, tokenised.
func (s *Script) Syntax(ctx context.Context) (*syntax.File, error) {
	return s.syntax.get(ctx, s.Context.Life(), s.loadSyntax)
}

func (s *Script) loadSyntax(ctx context.Context) (*syntax.File, error) {
	var reply debugger.GetScriptSourceReply
	if err := s.Context.Session.Call(ctx, "Debugger.getScriptSource", debugger.NewGetScriptSourceArgs(s.ID), &reply); err != nil {
		return nil, err
	}
	return syntax.Parse(reply.ScriptSource), nil
}

// inText turns V8's position into one in the script's own text, which is what maps and tokens count in.
func (s *Script) inText(at Position) Position {
	if at.Line == s.start.Line {
		at.Col -= s.start.Col
	}
	at.Line -= s.start.Line
	return at
}

// InPage is the reverse: from a position in the script's text to V8's.
func (s *Script) InPage(at Position) Position {
	if at.Line == 0 {
		at.Col += s.start.Col
	}
	at.Line += s.start.Line
	return at
}

// Offset is the byte offset of V8's position in the script's text.
func (s *Script) Offset(file *syntax.File, at Position) int { return file.Offset(s.inText(at)) }

// PositionOf is V8's position of a byte offset.
func (s *Script) PositionOf(file *syntax.File, offset int) Position {
	return s.InPage(file.Position(offset))
}

// Location names a position for the protocol.
func (s *Script) Location(at Position) debugger.Location {
	return debugger.Location{ScriptID: s.ID, LineNumber: at.Line, ColumnNumber: &at.Col}
}

// At is the position of a protocol location.
func At(location debugger.Location) Position {
	return Position{Line: location.LineNumber, Col: value(location.ColumnNumber)}
}

// Break is a place where V8 can stop.
type Break struct {
	At               Position
	IsCall, IsReturn bool
}

// Breaks lists where V8 can stop in a range. With own, the functions nested in the first one are left out.
func (s *Script) Breaks(ctx context.Context, start, end Position, own bool) (breaks []Break, err error) {
	// V8 answers with at most this many at a time.
	const batch = 1000
	for {
		args := debugger.NewGetPossibleBreakpointsArgs(s.Location(start)).SetEnd(s.Location(end)).SetRestrictToFunction(own)
		reply, err := s.Context.Session.Debugger.GetPossibleBreakpoints(ctx, args)
		if err != nil {
			return nil, cdpclient.Explain(ctx, err)
		}
		for _, found := range reply.Locations {
			breaks = append(breaks, Break{Position{Line: found.LineNumber, Col: value(found.ColumnNumber)}, value(found.Type) == "call", value(found.Type) == "return"})
		}
		if len(reply.Locations) < batch || own {
			return breaks, nil
		}
		start = breaks[len(breaks)-1].At
		start.Col++
	}
}

// BreaksIn lists where V8 can stop in a function's own code.
func (s *Script) BreaksIn(ctx context.Context, file *syntax.File, fn *syntax.Func) ([]Break, error) {
	if known, ok := s.breaks.Load(fn); ok {
		return known.([]Break), nil
	}
	breaks, err := s.Breaks(ctx, s.PositionOf(file, fn.Header()), s.PositionOf(file, min(fn.End()+1, len(file.Source))), true)
	if err == nil {
		s.breaks.Store(fn, breaks)
	}
	return breaks, err
}
