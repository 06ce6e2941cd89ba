package encoder

import (
	"runtime"
	"sync/atomic"
	"time"
)

// working counts the goroutines that are doing arithmetic, in all of the process's models.
var working atomic.Int32

// patience is how long a goroutine spins for work, or for the end of it. A
// step of a short pair takes less time than waking a thread does.
const patience = 100 * time.Microsecond

// tasksPerCore is how finely work is cut, so that a core that starts late or runs slowly just does less of it.
const tasksPerCore = 4

// A crew lends idle cores to one goroutine. That goroutine never waits for a
// helper to turn up, only for a task that one has begun, so it loses little when other processes hold the cores.
type crew struct {
	cores   int32
	current atomic.Pointer[step] // nil when the crew is stood down
}

// A step is a set of tasks that can run in any order.
type step struct {
	run          func(task int)
	tasks        int32
	taken, ended atomic.Int32
	done         chan struct{}
}

// start counts the calling goroutine as working, until it calls the result.
func (c *crew) start() (stop func()) {
	c.cores = int32(runtime.GOMAXPROCS(0))
	working.Add(1)
	return func() {
		c.current.Store(nil)
		working.Add(-1)
	}
}

// split cuts 0..n at multiples of unit into about perCore ranges for each core, and runs them.
func (c *crew) split(n, unit, perCore int, run func(from, to int)) {
	units := (n + unit - 1) / unit
	tasks := min(units, perCore*int(c.cores))
	c.each(tasks, func(task int) { run(task*units/tasks*unit, min((task+1)*units/tasks*unit, n)) })
}

// each runs the tasks and returns when all have ended.
func (c *crew) each(tasks int, run func(task int)) {
	if tasks == 1 {
		run(0)
		return
	}
	s := &step{run: run, tasks: int32(tasks), done: make(chan struct{})}
	c.current.Store(s)
	for range tasks - 1 {
		count := working.Load()
		if count >= c.cores || !working.CompareAndSwap(count, count+1) {
			break
		}
		go c.help(c.cores)
	}
	s.work()
	if !spinUntil(func() bool { return s.ended.Load() == s.tasks }) {
		<-s.done
	}
}

// help works on step after step. It leaves when none comes, or when other batches want the core.
func (c *crew) help(cores int32) {
	defer working.Add(-1)
	for s := c.current.Load(); s != nil && working.Load() <= cores; s = c.current.Load() {
		s.work()
		if !spinUntil(func() bool { return c.current.Load() != s }) {
			return
		}
	}
}

func (s *step) work() {
	for task := s.taken.Add(1); task <= s.tasks; task = s.taken.Add(1) {
		s.run(int(task - 1))
		if s.ended.Add(1) == s.tasks {
			close(s.done)
		}
	}
}

func spinUntil(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}
