// Package pagecall gives types to the methods of the agent, the product's code in a page.
// Each is declared once, beside the code that calls it.
package pagecall

import (
	"context"

	"github.com/mafredri/cdp/protocol/runtime"
)

// Agent carries calls into one document.
type Agent interface {
	Read(ctx context.Context, method string, args, result any, objects ...runtime.CallArgument) error
	Await(ctx context.Context, method string, args, result any, objects ...runtime.CallArgument) error
	Object(ctx context.Context, group, method string, args any, objects ...runtime.CallArgument) (runtime.RemoteObject, error)
	Tell(method string)
}

// None is the arguments or the result of a method that has none.
type None = struct{}

// Method is a method whose result crosses as JSON. objects are values of the page's, which JSON cannot carry.
type Method[In, Out any] struct{ name string }

// Declare names a method of the agent's.
func Declare[In, Out any](name string) Method[In, Out] { return Method[In, Out]{name} }

// Name is for a call that does not go through an Agent.
func (m Method[In, Out]) Name() string { return m.name }

// Read calls a method that answers at once. It works while the game is stopped, and sets off no breakpoint.
func (m Method[In, Out]) Read(ctx context.Context, agent Agent, in In, objects ...runtime.CallArgument) (out Out, err error) {
	err = agent.Read(ctx, m.name, in, &out, objects...)
	return out, err
}

// Await calls a method that runs the game's code or waits for it. It gets no answer while the game is stopped.
func (m Method[In, Out]) Await(ctx context.Context, agent Agent, in In, objects ...runtime.CallArgument) (out Out, err error) {
	err = agent.Await(ctx, m.name, in, &out, objects...)
	return out, err
}

// Tell calls a method without arguments, and waits for nothing.
func (m Method[In, Out]) Tell(agent Agent) { agent.Tell(m.name) }

// ObjectMethod is a method whose result stays in the page.
type ObjectMethod[In any] struct{ name string }

// DeclareObject names such a method.
func DeclareObject[In any](name string) ObjectMethod[In] { return ObjectMethod[In]{name} }

// Get calls the method. The page keeps the result until its object group is released.
func (m ObjectMethod[In]) Get(ctx context.Context, agent Agent, group string, in In, objects ...runtime.CallArgument) (runtime.RemoteObject, error) {
	return agent.Object(ctx, group, m.name, in, objects...)
}
