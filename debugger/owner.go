package debugger

import "context"

// An Owner is a client whose breakpoints are to go when it does.
type Owner struct {
	_ byte // pointers to empty structs may be equal
}

type ownerKey struct{}

// Owning returns a context in which new breakpoints are the owner's.
func (o *Owner) Owning(ctx context.Context) context.Context {
	return context.WithValue(ctx, ownerKey{}, o)
}

func ownerIn(ctx context.Context) *Owner {
	owner, _ := ctx.Value(ownerKey{}).(*Owner)
	return owner
}

// Disown removes an owner's breakpoints. They stop nothing from now on, and a busy page is not waited for.
func (d *Debugger) Disown(owner *Owner) {
	if d.remove(func(b *breakpoint) bool { return b.Owner == owner }) > 0 {
		d.applyLater()
	}
}
