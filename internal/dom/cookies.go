package dom

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/atomicfile"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/script"
)

// CookieFormat is the version of the cookie file.
const CookieFormat = 1

// cookieFile is also a Playwright storage state.
type cookieFile struct {
	Version int      `json:"version"`
	Cookies []cookie `json:"cookies"`
}

type cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, and -1 for a session cookie.
	Expires      float64         `json:"expires,omitzero"`
	HTTPOnly     bool            `json:"httpOnly"`
	Secure       bool            `json:"secure"`
	SameSite     string          `json:"sameSite,omitempty"`
	PartitionKey json.RawMessage `json:"partitionKey,omitzero"`
}

// Saved says what went into a cookie file, without the values.
type Saved struct {
	Path    string   `json:"path"`
	Cookies int      `json:"cookies"`
	Domains []string `json:"domains"`
}

func siteOf(host string) string {
	host = strings.TrimPrefix(host, ".")
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return host
}

// SaveCookies writes the cookies of the page's site and of the origins given, or with all those of every site.
func (p *Page) SaveCookies(ctx context.Context, path string, all bool, origins ...string) (Saved, error) {
	if _, err := readCookies(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Saved{}, fault.New(fault.Usage, "%s exists and is no cookie file, so it is not written over; choose another path", path)
	}
	info, err := p.tab.Info(ctx)
	if err != nil {
		return Saved{}, err
	}
	var sites []string
	for _, address := range append(origins, info.URL) {
		if parsed, err := url.Parse(address); err == nil {
			sites = append(sites, siteOf(parsed.Hostname()))
		}
	}
	// Asked of the tab, this has the cookies of the tab's own browser context.
	file := cookieFile{Version: CookieFormat}
	if err := p.tab.Call(ctx, "Network.getAllCookies", nil, &file); err != nil {
		return Saved{}, err
	}
	file.Cookies = slices.DeleteFunc(file.Cookies, func(c cookie) bool { return !all && !slices.Contains(sites, siteOf(c.Domain)) })
	saved := Saved{Path: path, Cookies: len(file.Cookies)}
	for _, each := range file.Cookies {
		saved.Domains = append(saved.Domains, each.Domain)
	}
	saved.Domains = slices.Compact(slices.Sorted(slices.Values(saved.Domains)))
	return saved, atomicfile.Write(path, append(jsonx.Must(file), '\n'), 0o600)
}

// Cookies are the content of a cookie file.
type Cookies struct{ list []cookie }

// ReadCookies reads what SaveCookies wrote, or Playwright's storage state or list of cookies.
func ReadCookies(path string) (Cookies, error) {
	list, err := readCookies(path)
	if err != nil {
		return Cookies{}, fault.New(fault.Usage, "--cookies: %v", err)
	}
	return Cookies{list}, nil
}

func readCookies(path string) ([]cookie, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, err = script.ReadJSON(path, content)
	}
	if err != nil {
		return nil, err
	}
	var file cookieFile
	if jsonx.Unmarshal(content, &file.Cookies) != nil && (jsonx.Unmarshal(content, &file) != nil || file.Cookies == nil) ||
		slices.ContainsFunc(file.Cookies, func(c cookie) bool { return c.Domain == "" }) {
		return nil, fmt.Errorf("%s is no cookie file; browser_save_cookies writes one", path)
	}
	if file.Version > CookieFormat {
		return nil, fmt.Errorf("%s has the format %d, from a later release of copse-debug", path, file.Version)
	}
	return file.Cookies, nil
}

// Load gives the cookies to a tab's browser context.
func (c Cookies) Load(ctx context.Context, tab *cdpclient.Tab) error {
	if len(c.list) == 0 {
		return nil
	}
	list := slices.Clone(c.list)
	for i := range list {
		list[i].Expires = max(list[i].Expires, 0)
	}
	return tab.Call(ctx, network.CommandSetCookies, map[string]any{"cookies": list}, nil)
}
