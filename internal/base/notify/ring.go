package notify

import "sync"

// Ring keeps the latest entries of an endless stream, each under a rising index.
type Ring[T any] struct {
	mu      sync.Mutex
	entries []T
	limit   int
	next    int
}

// NewRing keeps at most limit entries.
func NewRing[T any](limit int) *Ring[T] { return &Ring[T]{limit: limit} }

// Add stores an entry.
func (r *Ring[T]) Add(entry T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.entries) < r.limit {
		r.entries = append(r.entries, entry)
	} else {
		r.entries[r.next%r.limit] = entry
	}
	r.next++
}

// Mark is the index that the next entry will get.
func (r *Ring[T]) Mark() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.next
}

// Since returns the kept entries from index on, and the index of the first of them.
func (r *Ring[T]) Since(index int) (entries []T, first int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first = min(max(index, r.next-len(r.entries)), r.next)
	for i := first; i < r.next; i++ {
		entries = append(entries, r.entries[i%r.limit])
	}
	return entries, first
}
