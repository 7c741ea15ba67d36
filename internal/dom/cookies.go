package dom

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	jsonv2 "github.com/go-json-experiment/json"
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
	Version int             `json:"version"`
	Cookies []cookie        `json:"cookies"`
	Origins []originStorage `json:"origins"`
}

type cookie struct {
	Name   *string `json:"name"`
	Value  *string `json:"value"`
	Domain string  `json:"domain"`
	Path   string  `json:"path"`
	// Expires is in seconds since 1970, and -1 for a session cookie.
	Expires  float64 `json:"expires,omitzero"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is a partitionKey, or in Playwright's form its site alone, with the rest in CrossSite.
	PartitionKey json.RawMessage `json:"partitionKey,omitzero"`
	CrossSite    *bool           `json:"_crHasCrossSiteAncestor,omitzero"`
}

type partitionKey struct {
	Site      string `json:"topLevelSite"`
	CrossSite bool   `json:"hasCrossSiteAncestor"`
}

func (c cookie) forChrome() cookie {
	if site := jsonx.String(c.PartitionKey); site != "" {
		c.PartitionKey = jsonx.Must(partitionKey{site, c.CrossSite == nil || *c.CrossSite})
	} else if string(c.PartitionKey) == `""` {
		c.PartitionKey = nil
	}
	c.Expires, c.CrossSite = max(c.Expires, 0), nil
	return c
}

func (c cookie) forFile() cookie {
	var key partitionKey
	if jsonx.Unmarshal(c.PartitionKey, &key) == nil && key.Site != "" {
		c.PartitionKey, c.CrossSite = jsonx.Must(key.Site), &key.CrossSite
	}
	return c
}

// Saved says what went into a cookie file, without the values.
type Saved struct {
	Path    string   `json:"path"`
	Cookies int      `json:"cookies"`
	Domains []string `json:"domains"`
	// Origins are those whose local storage was saved.
	Origins []string `json:"origins,omitempty"`
}

func siteOf(host string) string {
	host = strings.TrimPrefix(host, ".")
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return host
}

// SaveCookies writes the cookies and local storage of the page's site and of the origins given, or with all those of every site.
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
	file.Origins, err = readLocalStorage(ctx, p.tab, func(host string) bool { return all || slices.Contains(sites, siteOf(host)) })
	if err != nil {
		return Saved{}, err
	}
	for _, each := range file.Origins {
		saved.Origins = append(saved.Origins, each.Origin)
	}
	for i, each := range file.Cookies {
		file.Cookies[i] = each.forFile()
		saved.Domains = append(saved.Domains, each.Domain)
	}
	saved.Domains = slices.Compact(slices.Sorted(slices.Values(saved.Domains)))
	return saved, atomicfile.Write(path, append(jsonx.Must(file), '\n'), 0o600)
}

// Cookies are the content of a cookie file.
type Cookies struct{ file cookieFile }

// ReadCookies reads what SaveCookies wrote, or Playwright's storage state or list of cookies.
func ReadCookies(path string) (Cookies, error) {
	file, err := readCookies(path)
	if err != nil {
		return Cookies{}, fault.New(fault.Usage, "--cookies: %v", err)
	}
	return Cookies{file}, nil
}

func readCookies(path string) (file cookieFile, err error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, err = script.ReadJSON(path, content)
	}
	if err != nil {
		return file, err
	}
	if problem := file.decode(content); problem != "" {
		return file, fmt.Errorf("%s is no cookie file: %s; browser_save_cookies writes one", path, problem)
	}
	if file.Version > CookieFormat {
		return file, fmt.Errorf("%s has the format %d, from a later release of copse-debug", path, file.Version)
	}
	return file, nil
}

// decode says what is wrong, if anything is. It quotes no value, since those are secrets.
func (file *cookieFile) decode(content []byte) (problem string) {
	var into any = file
	if content[0] == '[' {
		into = &file.Cookies
	}
	var wrong *jsonv2.SemanticError
	if errors.As(jsonx.Unmarshal(content, into), &wrong) && wrong.JSONPointer != "" {
		return fmt.Sprintf("the value at %q is of the wrong type", wrong.JSONPointer)
	}
	if file.Cookies == nil {
		return `it has no "cookies"`
	}
	for i, each := range file.Cookies {
		// A name or a value may be empty, but one that is missing would load as another cookie.
		if each.Name == nil || each.Value == nil || each.Domain == "" {
			return fmt.Sprintf("cookie %d lacks its name, value or domain", i+1)
		}
	}
	return ""
}

// Load gives the cookies to a tab's browser context, and the local storage to its documents.
func (c Cookies) Load(ctx context.Context, tab *cdpclient.Tab) error {
	for _, storage := range c.file.Origins {
		if err := storage.load(ctx, tab); err != nil {
			return err
		}
	}
	var list []cookie
	for _, each := range c.file.Cookies {
		list = append(list, each.forChrome())
	}
	if len(list) == 0 {
		return nil
	}
	return tab.Call(ctx, network.CommandSetCookies, map[string]any{"cookies": list}, nil)
}
