package cdpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// DialOptions say where the user's Chrome is.
type DialOptions struct {
	// URL is an http, ws or wss address. Without it, Ports and then Profiles are tried.
	URL string
	// Ports default to 9222–9224, on both loopback addresses.
	Ports []string
	// Profiles are folders that may hold a DevToolsActivePort file. They default to the usual ones.
	Profiles []string
	// Notice is told what the user should do while the dial waits.
	Notice func(string)
	Log    *slog.Logger
}

const discoveryTimeout = time.Second

// barePath is the websocket of a Chrome that asks its user to allow each connection.
const barePath = "/devtools/browser"

var loopbacks = []string{"127.0.0.1", "::1"}

// Dial connects to a running Chrome. It opens one websocket only, because
// Chrome may ask its user to allow each.
func Dial(ctx context.Context, options DialOptions) (*Browser, error) {
	address, err := options.endpoint(ctx)
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	const allow = "if Chrome asks whether to allow remote debugging, click Allow"
	if options.Notice != nil {
		defer time.AfterFunc(time.Second, func() { options.Notice("waiting for Chrome: " + allow) }).Stop()
	}
	socket, err := dialSocket(ctx, address)
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, noBrowser(fmt.Sprintf("could not connect to %s: %s; %s", redact.URLs(address), redact.URLs(err.Error()), allow))
	}
	return &Browser{session: newConn(socket, options.Log)}, nil
}

func (o DialOptions) endpoint(ctx context.Context) (string, error) {
	if o.Profiles == nil {
		o.Profiles = usualProfiles()
	}
	if o.URL != "" {
		return o.namedEndpoint(ctx)
	}
	if o.Ports == nil {
		o.Ports = []string{"9222", "9223", "9224"}
	}
	address, bare := o.askPorts(ctx)
	if address == "" {
		address = cmp.Or(o.activePort(ctx, ""), bare)
	}
	if address == "" {
		return "", noBrowser("no Chrome is listening on port " + strings.Join(o.Ports, ", "))
	}
	return address, nil
}

// askPorts returns the first address that a port names. bare is a guess at a port that serves no /json.
func (o DialOptions) askPorts(ctx context.Context) (address, bare string) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	type answer struct{ address, bare string }
	var answers []chan answer
	for _, port := range o.Ports {
		for _, host := range loopbacks {
			answered := make(chan answer, 1)
			answers = append(answers, answered)
			go func() {
				base := &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}
				if named, err := askVersion(ctx, base); errors.Is(err, errNotServed) {
					answered <- answer{bare: socketURL(base, barePath)}
				} else {
					answered <- answer{address: named}
				}
			}()
		}
	}
	for _, answered := range answers {
		got := <-answered
		if got.address != "" {
			return got.address, ""
		}
		bare = cmp.Or(bare, got.bare)
	}
	return "", bare
}

func (o DialOptions) namedEndpoint(ctx context.Context) (string, error) {
	if !strings.Contains(o.URL, "://") {
		o.URL = "http://" + o.URL
	}
	named, err := url.Parse(o.URL)
	if err != nil || named.Host == "" || !strings.Contains(" http https ws wss ", " "+named.Scheme+" ") {
		return "", fault.New(fault.Usage, "%s is no browser address; it looks like http://127.0.0.1:9222 or ws://…", redact.URLs(o.URL))
	}
	if strings.HasPrefix(named.Scheme, "ws") {
		return o.URL, nil
	}
	address, err := askVersion(ctx, named)
	if errors.Is(err, errNoVersion) {
		// Chrome's own remote debugging switch serves the websocket alone.
		if ip := net.ParseIP(named.Hostname()); ip.IsLoopback() || named.Hostname() == "localhost" {
			address = o.activePort(ctx, named.Port())
			if address != "" {
				return address, nil
			}
		}
		return socketURL(named, barePath), nil
	}
	if err != nil {
		return "", noBrowser(fmt.Sprintf("no Chrome answers at %s (%s)", redact.URLs(o.URL), redact.URLs(err.Error())))
	}
	return address, nil
}

var (
	errNoVersion = errors.New("it serves no /json/version")
	errNotServed = fmt.Errorf("%w: not found", errNoVersion)
)

func askVersion(ctx context.Context, base *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return "", errNotServed
	}
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	if err != nil || jsonx.Unmarshal(body, &version) != nil || version.Socket == "" {
		return "", errNoVersion
	}
	given, err := url.Parse(version.Socket)
	if err != nil {
		return "", err
	}
	// Behind a tunnel or in a container, the host that Chrome names is not the one that reaches it.
	return socketURL(base, given.Path), nil
}

func socketURL(base *url.URL, path string) string {
	socket := *base
	socket.Scheme, socket.Path = strings.Replace(base.Scheme, "http", "ws", 1), path
	return socket.String()
}

// activePort finds a live browser through the file that it leaves in its profile.
func (o DialOptions) activePort(ctx context.Context, wantPort string) string {
	for _, profile := range o.Profiles {
		content, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		fields := strings.Fields(string(content))
		if len(fields) != 2 || wantPort != "" && fields[0] != wantPort {
			continue
		}
		for _, host := range loopbacks {
			address := net.JoinHostPort(host, fields[0])
			// The file outlives a Chrome that crashed.
			if probe, err := (&net.Dialer{Timeout: discoveryTimeout}).DialContext(ctx, "tcp", address); err == nil {
				_ = probe.Close()
				return "ws://" + address + fields[1]
			}
		}
	}
	return ""
}

func noBrowser(cause string) error {
	return fault.New(fault.NoBrowser, "%s. Start Chrome for debugging, with a profile of its own that keeps your logins:\n  %s\n"+
		"or switch on chrome://inspect/#remote-debugging, or give the game's URL to launch a browser, or try --demo", cause, LaunchCommand())
}
