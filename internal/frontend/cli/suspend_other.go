//go:build !unix

package cli

func (a *App) handleJobControl() (stop func()) { return func() {} }
