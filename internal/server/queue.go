package server

import "sync"

// DefaultQueue is how many requests may be running or waiting at once.
const DefaultQueue = 128

// A request past either of these is long.
const (
	shortBody      = 4 << 10
	shortQuestions = 8
)

// queue bounds the requests in hand. Long ones get a quarter of the places at
// most, so that there is room for short ones behind any number of them.
// The order of work is the model's business.
type queue struct {
	places int

	mu        sync.Mutex
	all, long int
}

func (c call) isLong() bool { return c.size > shortBody || len(c.request.Questions) > shortQuestions }

// enter reports whether there was a place. If so, the caller must leave.
func (q *queue) enter(long bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.all >= q.places || long && q.long >= max(q.places/4, 1) {
		return false
	}
	q.all++
	if long {
		q.long++
	}
	return true
}

func (q *queue) leave(long bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.all--
	if long {
		q.long--
	}
}

func (q *queue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.all
}
