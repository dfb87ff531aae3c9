package cuda

import (
	"runtime"
	"slices"

	"metatrain/internal/kernel"
)

// row is attention.cu's Row. With it, whether one row sees another takes no walk along a branch:
// a branch row's descendants, itself included, are those whose enter is in its [enter, leave).
type row struct {
	trunkEnd     int32 // the row sees its tree's rows before this one
	enter, leave int32 // both -1 in a trunk
}

// job is attention.cu's Job.
type job struct{ lo, hi, from, to, gapLo, gapHi, tree int32 }

// pastBlock is attention.cu's Past.
type pastBlock struct {
	keysValues pointer
	rows       int64
}

// plannedForest is the last forest that attention saw. Every layer sees the same one, both ways.
type plannedForest struct {
	kernel.Forest
	first int
	// apart is set with a cache or a past. The tiles then leave out the chains, which may wind through
	// any rows, and attention_chains adds them.
	apart bool

	scratch                      scratch
	rows, jobs, prev, branchRows pointer
	queryJobs, allJobs, chains   int
}

// tile returns the rows in a tile of tiles.cu.
func (d *Device) tile() int { return 32 << flag(d.bf16) }

func (d *Device) plan(a kernel.Attention) *plannedForest {
	p, f, apart := &d.forest, a.Forest, a.Cache.Rows > 0 || a.Past != nil
	if p.first == a.First() && p.apart == apart && slices.Equal(p.Trees, f.Trees) && slices.Equal(p.Sees, f.Sees) && slices.Equal(p.Prev, f.Prev) {
		return p
	}
	p.Forest = kernel.Forest{} // in case what follows fails
	var prev, branchRows []int32
	rows := placeRows(f, apart)
	jobs := queryJobs(f, rows, a.First(), d.tile())
	if p.queryJobs = len(jobs); apart {
		prev, branchRows = f.Prev, branchQueries(f, a.First())
	} else {
		jobs = append(jobs, keyJobs(f, rows, d.tile())...)
	}
	host := slices.Concat(bytesOf(rows), bytesOf(jobs), bytesOf(prev), bytesOf(branchRows))
	p.rows = d.reserve(&p.scratch, len(host))
	p.jobs, p.allJobs = p.rows+pointer(len(bytesOf(rows))), len(jobs)
	p.prev = p.jobs + pointer(len(bytesOf(jobs)))
	p.branchRows, p.chains = p.prev+pointer(len(bytesOf(prev))), len(branchRows)
	d.send(p.rows, host)
	p.first, p.apart = a.First(), apart
	p.Forest = kernel.Forest{Trees: slices.Clone(f.Trees), Sees: slices.Clone(f.Sees), Prev: slices.Clone(f.Prev)}
	return p
}

func branchQueries(f *kernel.Forest, first int) (rows []int32) {
	for _, t := range f.Trees {
		for i := max(t.Branches, first); i < t.End; i++ {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// placeRows numbers the branch rows depth first, unless their chains are met apart. A row comes
// after the one that it follows.
func placeRows(f *kernel.Forest, apart bool) []row {
	rows, sizes, next := slices.Repeat([]row{{0, -1, -1}}, len(f.Sees)), make([]int32, len(f.Sees)), make([]int32, len(f.Sees))
	for _, t := range f.Trees {
		for i := t.End - 1; i >= t.Branches; i-- {
			if sizes[i]++; int(f.Prev[i]) >= t.Branches {
				sizes[f.Prev[i]] += sizes[i]
			}
		}
		roots := int32(0)
		for i := t.Start; i < t.End; i++ {
			if rows[i] = (row{int32(t.Start) + f.Sees[i], -1, -1}); i < t.Branches || apart {
				continue
			}
			free := &roots
			if int(f.Prev[i]) >= t.Branches {
				free = &next[f.Prev[i]]
			}
			rows[i].enter, rows[i].leave = *free, *free+sizes[i]
			next[i], *free = *free+1, *free+sizes[i]
		}
	}
	return rows
}

// queryJobs cuts the rows from first on into tiles. Each meets a prefix of its trunk and, after a
// gap, the branch rows from its earliest ancestor on, if those are numbered.
func queryJobs(f *kernel.Forest, rows []row, first, tile int) (jobs []job) {
	for n, t := range f.Trees {
		oldest := make([]int32, t.End-t.Branches) // ancestor of each branch row
		for i := range oldest {
			if oldest[i] = int32(t.Branches + i); int(f.Prev[t.Branches+i]) >= t.Branches {
				oldest[i] = oldest[int(f.Prev[t.Branches+i])-t.Branches]
			}
		}
		for lo := max(t.Start, first); lo < t.End; lo += tile {
			hi := min(lo+tile, t.End)
			j := job{lo: int32(lo), hi: int32(hi), from: int32(t.Start), tree: int32(n)}
			for _, r := range rows[lo:hi] {
				j.to = max(j.to, r.trunkEnd)
			}
			if rows[hi-1].enter >= 0 {
				j.gapLo, j.gapHi, j.to = j.to, slices.Min(oldest[max(lo-t.Branches, 0):hi-t.Branches]), j.hi
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// keyJobs cuts the rows into tiles, each of which meets the run of rows that may see any of it.
func keyJobs(f *kernel.Forest, rows []row, tile int) (jobs []job) {
	for _, t := range f.Trees {
		for lo := t.Start; lo < t.End; lo += tile {
			j := job{lo: int32(lo), hi: int32(min(lo+tile, t.End)), from: int32(lo)}
			j.to = j.hi
			for i := int32(t.Start); i < int32(t.End); i++ {
				// A later branch row sees the tile only if it, or one before it, follows one in the run.
				if rows[i].trunkEnd > j.lo || i >= int32(t.Branches) && f.Prev[i] >= j.lo && f.Prev[i] < j.to {
					j.from, j.to = min(j.from, i), max(j.to, i+1)
				}
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (d *Device) tiles(a kernel.Attention, jobs int) grid {
	const chunk = 64 // columns in a tile
	return grid{[3]int{jobs, a.Heads.Query, ceilDiv(a.HeadSize(), chunk)}, [2]int{2 * d.tile(), 1}}
}

// Seal implements kernel.Device.
func (d *Device) Seal(keysValues kernel.Mat, _ int) kernel.Past {
	past := kernel.Past{Rows: keysValues.Rows, Buf: d.Alloc(len(keysValues.Buf))}
	d.Copy(past.Buf, keysValues.Buf)
	return past
}

// Attention implements kernel.Device.
func (d *Device) Attention(a kernel.Attention) {
	d.enter()
	defer d.leave()
	p, size := d.plan(a), a.HeadSize()
	keys, col := a.Keys()
	if a.QKV.Rows == 0 {
		return
	}
	pasts, starts := d.sendPasts(a.Past)
	d.launch("attention", d.tiles(a, p.queryJobs), a.QKV.Buf, keys.Buf[col:], keys.Cols, a.Out.Buf, a.LogSum,
		p.rows, p.jobs, pasts, starts, a.First(), a.Heads.KeyValue, size)
	chains := warpEach(p.chains)
	chains.blocks[1] = a.Heads.Query
	d.launch("attention_chains", chains, a.QKV.Buf, keys.Buf[col:], keys.Cols, a.Out.Buf, a.LogSum,
		p.branchRows, p.chains, p.prev, a.First(), a.Heads.KeyValue, size)
	runtime.KeepAlive(a.Past)
}

// sendPasts returns all trees' blocks, and where each tree's start among them; or zeros if there are none.
func (d *Device) sendPasts(pasts [][]kernel.Past) (blocks, starts pointer) {
	if pasts == nil {
		return 0, 0
	}
	all, offsets := []pastBlock{}, []int32{0}
	for _, ofTree := range pasts {
		for _, past := range ofTree {
			all = append(all, pastBlock{d.locate(past.Buf), int64(past.Rows)})
		}
		offsets = append(offsets, int32(len(all)))
	}
	host := slices.Concat(bytesOf(all), bytesOf(offsets))
	blocks = d.reserve(&d.indices, len(host))
	d.send(blocks, host)
	return blocks, blocks + pointer(len(bytesOf(all)))
}

// AttentionGrad implements kernel.Device.
func (d *Device) AttentionGrad(a kernel.Attention, dQKV, dOut kernel.Mat) {
	d.enter()
	defer d.leave()
	p, count := d.plan(a), a.Out.Rows*a.Heads.Query
	means := d.reserve(&d.results, 4*count)
	d.launch("attention_means", warpEach(count), means, a.Out.Buf, dOut.Buf, count, a.HeadSize())
	d.launch("attention_grad", d.tiles(a, p.allJobs), a.QKV.Buf, dQKV.Buf, dOut.Buf, a.LogSum, means, p.rows, p.jobs, p.queryJobs, a.Heads.KeyValue, a.HeadSize())
}
