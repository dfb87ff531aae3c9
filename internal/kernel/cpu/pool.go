package cpu

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"metatrain/internal/kernel"
)

// pool shares the tasks of one kernel among threads. Kernels last microseconds, less than it takes
// to wake a thread, so helpers spin between them, and exit once the work has paused.
type pool struct {
	mu      sync.Mutex // one job at a time
	workers []*worker  // the first is the caller's
	current atomic.Pointer[job]
	failed  chan struct{} // passes from job to job until one closes it
}

type job struct {
	run    func(w *worker, task int)
	shares []share
	done   turn

	fail    sync.Once
	failure error         // of the first task that panicked
	failed  chan struct{} // closed once that is set
}

// share is the tasks that one thread takes first.
type share struct {
	next atomic.Int32
	end  int32
	_    [56]byte // a cache line of its own
}

// each calls run for every task in [0, tasks), and returns when all have finished. Tasks start in order.
// If one panics, on whichever thread, the rest are dropped and the caller panics with a kernel.Failure.
func (p *pool) each(tasks int, run func(w *worker, task int)) { p.inShares(1, tasks, run) }

// eachApart is each for tasks that never wait for one another. A thread starts with the same part of
// every kernel, which the one before has left in its cache, and then helps the others.
func (p *pool) eachApart(tasks int, run func(w *worker, task int)) {
	p.inShares(max(1, min(tasks, len(p.workers))), tasks, run)
}

func (p *pool) inShares(shares, tasks int, run func(w *worker, task int)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failed == nil {
		p.failed = make(chan struct{})
	}
	j := &job{run: run, shares: make([]share, shares), failed: p.failed}
	for i := range j.shares {
		j.shares[i].next.Store(int32(i * tasks / shares))
		j.shares[i].end = int32((i + 1) * tasks / shares)
	}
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
	spin(func() bool { return int(j.done.count.Load()) == tasks || !p.workers[0].fetchAhead() })
	j.done.await(tasks, nil)
	if j.failure != nil {
		p.failed = nil
		panic(kernel.Failure{Err: j.failure})
	}
}

// spans calls run on consecutive pieces of [0, n). The pieces do not depend on the thread count.
func (p *pool) spans(n, size int, run func(w *worker, lo, hi int)) {
	p.eachApart(ceilDiv(n, size), func(w *worker, task int) { run(w, task*size, min(n, (task+1)*size)) })
}

func (p *pool) help(w *worker) {
	defer w.running.Store(false)
	var j, last *job
	hasWork := func() bool {
		if j = p.current.Load(); j == nil || j == last {
			w.fetchAhead()
		}
		return j != nil && j != last
	}
	for ; spin(hasWork); last = j {
		j.work(w)
	}
}

func (j *job) work(w *worker) {
	w.failed, w.held.data = j.failed, nil
	for i := range j.shares {
		s, done := &j.shares[(w.index+i)%len(j.shares)], int32(0)
		for s.next.Load() < s.end {
			if task := s.next.Add(1); task <= s.end {
				j.try(w, int(task-1))
				done++
			}
		}
		if done > 0 {
			j.done.Add(done)
		}
	}
}

// try keeps a task's panic from a helper's goroutine, where it would end the program.
func (j *job) try(w *worker, task int) {
	defer func() {
		if cause := recover(); cause != nil {
			j.fail.Do(func() {
				j.failure = fmt.Errorf("a kernel panicked: %v", cause)
				close(j.failed)
			})
		}
	}()
	select {
	case <-j.failed:
	default:
		j.run(w, task)
	}
}

// patience is how long a thread spins before it sleeps. On a busy machine the thread that it waits for
// may have lost its core for milliseconds, and spinning that long would spend our share of the other.
const patience = 100 * time.Microsecond

// spin reports whether ready came true within patience.
func spin(ready func() bool) bool {
	if ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < patience; {
		for range 256 {
			if ready() {
				return true
			}
		}
	}
	return ready()
}

// turn counts the tasks that have finished with a part of a result, so that sums keep their order.
type turn struct {
	count atomic.Int32
	bell  atomic.Pointer[chan struct{}] // set while someone sleeps, and closed to wake them
}

// Add counts n more tasks.
func (t *turn) Add(n int32) {
	t.count.Add(n)
	if t.bell.Load() == nil {
		return
	}
	if bell := t.bell.Swap(nil); bell != nil {
		close(*bell)
	}
}

// await returns once n tasks have been counted. If the job fails first, they never will be, and it
// ends the waiting task with a panic.
func (t *turn) await(n int, failed <-chan struct{}) {
	ready := func() bool { return int(t.count.Load()) >= n }
	for !spin(ready) {
		t.bell.CompareAndSwap(nil, new(make(chan struct{})))
		if bell := t.bell.Load(); bell != nil && !ready() {
			select {
			case <-*bell:
			case <-failed:
				panic("an earlier task failed")
			}
		}
	}
}

// worker is one thread's instructions and scratch memory.
type worker struct {
	*instructions
	precision
	index   int
	running atomic.Bool
	failed  <-chan struct{} // its job's
	args    tile
	edge    [tileRows * maxTileWidth]float32
	chain   []int
	pair    rowPair
	visible []int // how many keys each row of a block sees
	found   []mass
	buffers [scratchSlots]buffer

	left, sums buffer    // of products in low precision
	held       strip     // in left, for the present job
	ahead      []float32 // the weights that the thread expects to read next
}

// fetchAhead brings a few more of those into the cache, and reports whether there were any. Products
// with few rows wait for memory, so an idle thread calls it.
func (w *worker) fetchAhead() bool {
	n := min(len(w.ahead), 32*lineFloats)
	if n > 0 {
		w.prefetch(w.ahead[:n])
		w.ahead = w.ahead[n:]
	}
	return n > 0
}

// scratch returns n floats of unknown content, valid until the slot is asked for again.
func (w *worker) scratch(slot, n int) []float32 { return w.buffers[slot].floats(n) }

type buffer []float32

func (b *buffer) floats(n int) []float32 {
	if len(*b) < n {
		*b = allocate(n + n/4)
	}
	return (*b)[:n]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }
