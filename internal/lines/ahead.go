package lines

import (
	"bytes"
	"io"
	"sync"
)

const maxAhead = 8 << 20

// Counter reads a bounded way ahead of its own reader, to learn early how many lines there are.
type Counter struct {
	size int64

	mu      sync.Mutex
	changed *sync.Cond
	ahead   bytes.Buffer
	bytes   int64
	lines   int64
	err     error
}

// NewCounter starts reading r, whose size in bytes is 0 if unknown. Its goroutine
// lasts until r has been read to the end, so it suits a command and not a server.
func NewCounter(r io.Reader, separator byte, size int64) *Counter {
	c := &Counter{size: size}
	c.changed = sync.NewCond(&c.mu)
	go c.fill(r, separator)
	return c
}

func (c *Counter) fill(r io.Reader, separator byte) {
	chunk := make([]byte, 64<<10)
	for err := error(nil); err == nil; {
		var n int
		n, err = r.Read(chunk)
		c.mu.Lock()
		c.ahead.Write(chunk[:n])
		c.bytes, c.lines, c.err = c.bytes+int64(n), c.lines+int64(bytes.Count(chunk[:n], []byte{separator})), err
		c.changed.Broadcast()
		for err == nil && c.ahead.Len() >= maxAhead {
			c.changed.Wait()
		}
		c.mu.Unlock()
	}
}

func (c *Counter) Read(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.ahead.Len() == 0 {
		if c.err != nil {
			return 0, c.err
		}
		c.changed.Wait()
	}
	c.changed.Broadcast()
	return c.ahead.Read(p)
}

// Lines returns the number of lines, estimated for a large file, or 0 while it cannot be known.
func (c *Counter) Lines() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return int(c.lines)
	}
	return int(float64(c.lines) * float64(c.size) / float64(max(c.bytes, 1)))
}
