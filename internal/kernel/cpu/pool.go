package cpu

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// pool shares the tasks of one kernel among threads. Kernels last microseconds, less than it takes
// to wake a thread, so helpers spin between them, and exit once the work has paused.
type pool struct {
	mu      sync.Mutex // one job at a time
	workers []*worker  // the first is the caller's
	current atomic.Pointer[job]
}

type job struct {
	run        func(w *worker, task int)
	tasks      int64
	next, done atomic.Int64
}

const helperPatience = time.Millisecond

// each calls run for every task in [0, tasks), and returns when all have finished.
func (p *pool) each(tasks int, run func(w *worker, task int)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	j := &job{run: run, tasks: int64(tasks)}
	if tasks > 1 {
		p.current.Store(j)
		defer p.current.Store(nil)
		for _, w := range p.workers[1:min(tasks, len(p.workers))] {
			if w.running.CompareAndSwap(false, true) {
				go p.help(w)
			}
		}
	}
	j.work(p.workers[0])
	for spins := 1; j.done.Load() < j.tasks; spins++ {
		yieldSometimes(spins)
	}
}

// spans calls run on consecutive pieces of [0, n). The pieces do not depend on the thread count.
func (p *pool) spans(n, size int, run func(w *worker, lo, hi int)) {
	p.each(ceilDiv(n, size), func(w *worker, task int) { run(w, task*size, min(n, (task+1)*size)) })
}

func (p *pool) help(w *worker) {
	defer w.running.Store(false)
	lastBusy := time.Now()
	for spins := 1; ; spins++ {
		if j := p.current.Load(); j != nil && j.next.Load() < j.tasks {
			j.work(w)
			lastBusy = time.Now()
		}
		if yieldSometimes(spins) && time.Since(lastBusy) > helperPatience {
			return
		}
	}
}

func (j *job) work(w *worker) {
	for task := j.next.Add(1); task <= j.tasks; task = j.next.Add(1) {
		j.run(w, int(task-1))
		j.done.Add(1)
	}
}

// yieldSometimes keeps a spinning goroutine from starving others that share its thread.
func yieldSometimes(spins int) bool {
	if spins%4096 != 0 {
		return false
	}
	runtime.Gosched()
	return true
}

// worker is one thread's instructions and scratch memory.
type worker struct {
	*instructions
	index   int
	running atomic.Bool
	args    tile
	edge    [tileRows * maxTileWidth]float32
	chain   []int
	buffers [8][]float32
}

// scratch returns n floats of unknown content, valid until the slot is asked for again.
func (w *worker) scratch(slot, n int) []float32 {
	if len(w.buffers[slot]) < n {
		w.buffers[slot] = allocate(n + n/4)
	}
	return w.buffers[slot][:n]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }
