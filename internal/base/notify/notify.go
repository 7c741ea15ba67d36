// Package notify has the ways in which goroutines tell each other of news, and wait for each other.
package notify

import "sync"

// Change wakes everyone who waits for some state to change. The zero value is ready.
type Change struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next is closed at the next Signal. Take it before reading the state, so that no change is missed.
func (c *Change) Next() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next == nil {
		c.next = make(chan struct{})
	}
	return c.next
}

// Signal wakes all who hold a channel from Next.
func (c *Change) Signal() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next != nil {
		close(c.next)
		c.next = nil
	}
}

// Listeners are callbacks that run on the emitter's goroutine, so they must not block.
type Listeners[T any] struct {
	mu   sync.Mutex
	list []*func(T)
}

// Add registers listen until remove is called.
func (l *Listeners[T]) Add(listen func(T)) (remove func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.list = append(l.list[:len(l.list):len(l.list)], &listen)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		var kept []*func(T)
		for _, other := range l.list {
			if other != &listen {
				kept = append(kept, other)
			}
		}
		l.list = kept
	}
}

// Emit calls the listeners in the order in which they were added.
func (l *Listeners[T]) Emit(value T) {
	l.mu.Lock()
	list := l.list
	l.mu.Unlock()
	for _, listen := range list {
		(*listen)(value)
	}
}
