package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
)

// target holds the flags that choose the game. They are the parameters of connect.
type target struct {
	args ops.Args
	// common holds --timeout.
	common ops.Args
	// name is that of the shared attach, if one was asked for.
	name string
}

func (t *target) addFlags(flags *pflag.FlagSet) {
	t.args, t.common = ops.Args{}, ops.Args{}
	connect, _ := ops.Find("connect") // it is in the table
	for _, param := range connect.Params() {
		param.AddFlag(flags, t.args)
	}
	ops.TimeoutParam.AddFlag(flags, t.common)
	flags.StringVar(&t.name, "name", os.Getenv("COPSE_ATTACH"), "use the shared attach of this `NAME`; also COPSE_ATTACH")
	flags.StringVar(&t.name, "attach-name", t.name, "the same `NAME`, for operations that have a --name of their own")
}

// takeURL makes the first word the game's URL or folder.
func (t *target) takeURL(words []string) {
	if len(words) > 0 {
		t.args["url"] = words[0]
	}
}

func (t *target) options() (options copse.Options, err error) {
	if err := jsonx.Unmarshal(t.args.JSON(), &options); err != nil {
		return options, err
	}
	if options.URL != "" && !options.Attach && !copse.IsURL(options.URL) {
		if _, missing := os.Stat(options.URL); missing == nil {
			options.URL, err = filepath.Abs(options.URL)
		}
	}
	return options, err
}

// timeout is --timeout, if it was given.
func (t *target) timeout() (timeout ops.Duration, given bool) {
	word, given := t.common[ops.TimeoutKey].(string)
	if !given || timeout.UnmarshalJSON([]byte(word)) != nil {
		return ops.Duration(ops.DefaultTimeout), false
	}
	return timeout, true
}

// bound applies --timeout to what is no operation.
func (t *target) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if timeout, _ := t.timeout(); timeout > 0 {
		return context.WithTimeout(ctx, timeout.Std())
	}
	return context.WithCancel(ctx)
}

// connectOptions are the flags, with the browser that the environment names.
func (a *App) connectOptions() (copse.Options, error) {
	options, err := a.target.options()
	if options.BrowserURL == "" && !options.Launches() {
		options.BrowserURL = os.Getenv("COPSE_BROWSER_URL")
	}
	return options, err
}

// host is a connection of this process's own.
func (a *App) host(role ops.Role) (*ops.Host, error) {
	options, err := a.connectOptions()
	if err != nil {
		return nil, err
	}
	options.Log = a.out.logger()
	host := ops.NewHost(options)
	a.sessions.add(host.Session)
	timeout, _ := a.target.timeout()
	host.Timeout, host.Stays = timeout.Std(), role.Stays
	return host.Join(role), nil
}

// usesShared reports whether the flags leave the choice of game to a shared attach.
func (t *target) usesShared() bool {
	return len(t.args) == 0
}

// open returns the client for a command that comes and goes. shared says that the attach outlives this process.
func (a *App) open(ctx context.Context) (client ops.Client, shared bool, err error) {
	return a.openAs(ctx, ops.Role{}, a.target.usesShared())
}

func (a *App) openAs(ctx context.Context, role ops.Role, mayShare bool) (client ops.Client, shared bool, err error) {
	if mayShare {
		holder, err := a.dial(ctx, role)
		if !errors.Is(err, share.ErrNotRunning) {
			return holder, true, err
		}
	}
	// On a connection of its own, a command's breakpoints always go with it.
	role.Owns = role.Owns || !role.Stays
	host, err := a.host(role)
	return host, false, err
}

// openStaying returns the client for a front end that a person or an agent debugs through.
func (a *App) openStaying(ownsBreakpoints bool) (ops.Client, error) {
	role := ops.Role{Stays: true, Owns: ownsBreakpoints}
	host, err := a.host(role)
	if err != nil {
		return nil, err
	}
	if !a.target.usesShared() {
		return host, nil
	}
	host.Launches = true
	return share.Prefer(host, func(ctx context.Context) (*share.Client, error) { return a.dial(ctx, role) }), nil
}
