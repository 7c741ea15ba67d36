//go:build unix

package cdpclient_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func fakeChrome(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "chrome")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// ownTempDir is short, because Chrome makes a socket in it.
func ownTempDir(t *testing.T) (profiles func() []string) {
	folder := Must(os.MkdirTemp("", "t"))(t)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	t.Setenv("TMPDIR", folder)
	return func() []string { return Must(filepath.Glob(filepath.Join(folder, "copse-debug-profile-*")))(t) }
}

func TestLaunchFailures(t *testing.T) {
	ctx, inUse, profiles := Context(t), SharedChrome(t).Profile, ownTempDir(t)
	launch := func(ctx context.Context, chrome string) error {
		return Err(cdpclient.Launch(ctx, cdpclient.LaunchOptions{Chrome: chrome}))
	}
	Refused(t, launch(ctx, filepath.Join(t.TempDir(), "absent")), fault.NoBrowser, "absent", "--chrome")
	Refused(t, launch(ctx, fakeChrome(t, "echo 'no display' >&2; exit 1")), fault.NoBrowser, "did not start", ": no display")
	Refused(t, Err(cdpclient.Launch(ctx, cdpclient.LaunchOptions{Profile: inUse})), fault.NoBrowser, "profile in use")

	silent := fakeChrome(t, "exec cat <&3 >/dev/null")
	brief, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	Refused(t, launch(brief, silent), fault.NoBrowser, "--timeout")
	canceled, cancel := context.WithCancel(ctx)
	cancel()
	Refused(t, launch(canceled, silent), fault.Canceled)
	Equal(t, "profiles left behind", profiles(), nil)
}

func TestAMessagePastTheLimitIsRefusedOnThePipe(t *testing.T) {
	const awaitRequest = "dd bs=4096 count=1 <&3 >/dev/null\n"
	endless := fakeChrome(t, awaitRequest+`printf '{"id":1,"result":{}}\0' >&4`+"\n"+awaitRequest+"exec yes >&4")
	browser := Must(cdpclient.Launch(Context(t), cdpclient.LaunchOptions{Chrome: endless}))(t)
	defer browser.Close()
	Refused(t, Err(browser.Tabs(Context(t))), fault.TooLarge, "256 MB")
}

func TestLaunchRemovesItsProfile(t *testing.T) {
	profiles := ownTempDir(t)
	browser := Must(cdpclient.Launch(Context(t), cdpclient.LaunchOptions{}))(t)
	Equal(t, "profiles while it runs", len(profiles()), 1)
	tab := Must(browser.NewTab(Context(t), false))(t)
	gone := Serve(t, nil, nil)
	gone.Close()
	Refused(t, tab.Navigate(Context(t), gone.URL), fault.NoTab, "ERR_CONNECTION_REFUSED", "check the address")
	browser.Close()
	Equal(t, "profiles left behind", profiles(), nil)
}

func TestFindChrome(t *testing.T) {
	t.Setenv("COPSE_CHROME", "/opt/named")
	Equal(t, "COPSE_CHROME", Must(cdpclient.FindChrome())(t), "/opt/named")

	t.Setenv("COPSE_CHROME", "")
	t.Setenv("PATH", t.TempDir())
	if path, err := cdpclient.FindChrome(); filepath.Ext(filepath.Dir(filepath.Dir(filepath.Dir(path)))) != ".app" {
		Refused(t, err, fault.NoBrowser, "install one", "--chrome")
	}
}
