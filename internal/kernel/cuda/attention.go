package cuda

import (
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
type job struct{ lo, hi, from, to, gapLo, gapHi int32 }

// plannedForest is the last forest that attention saw. Every layer sees the same one, both ways.
type plannedForest struct {
	kernel.Forest
	first int

	scratch            scratch
	rows, jobs         pointer
	queryJobs, allJobs int
}

// tile returns the rows in a tile of tiles.cu.
func (d *Device) tile() int { return 32 << flag(d.bf16) }

func (d *Device) plan(a kernel.Attention) *plannedForest {
	p, f := &d.forest, a.Forest
	if p.first == a.First() && slices.Equal(p.Trees, f.Trees) && slices.Equal(p.Sees, f.Sees) && slices.Equal(p.Prev, f.Prev) {
		return p
	}
	p.Forest = kernel.Forest{} // in case what follows fails
	rows := placeRows(f)
	jobs := queryJobs(f, rows, a.First(), d.tile())
	if p.queryJobs = len(jobs); a.First() == 0 {
		jobs = append(jobs, keyJobs(f, rows, d.tile())...)
	}
	host := slices.Concat(bytesOf(rows), bytesOf(jobs))
	p.rows = d.reserve(&p.scratch, len(host))
	p.jobs, p.allJobs = p.rows+pointer(len(bytesOf(rows))), len(jobs)
	d.send(p.rows, host)
	p.first, p.Forest = a.First(), kernel.Forest{Trees: slices.Clone(f.Trees), Sees: slices.Clone(f.Sees), Prev: slices.Clone(f.Prev)}
	return p
}

// placeRows numbers the branch rows depth first. A row comes after the one that it follows.
func placeRows(f *kernel.Forest) []row {
	rows, sizes, next := make([]row, len(f.Sees)), make([]int32, len(f.Sees)), make([]int32, len(f.Sees))
	for _, t := range f.Trees {
		for i := t.End - 1; i >= t.Branches; i-- {
			if sizes[i]++; int(f.Prev[i]) >= t.Branches {
				sizes[f.Prev[i]] += sizes[i]
			}
		}
		roots := int32(0)
		for i := t.Start; i < t.End; i++ {
			if rows[i] = (row{int32(t.Start) + f.Sees[i], -1, -1}); i < t.Branches {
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
// gap, the branch rows from its earliest ancestor on.
func queryJobs(f *kernel.Forest, rows []row, first, tile int) (jobs []job) {
	for _, t := range f.Trees {
		oldest := make([]int32, t.End-t.Branches) // ancestor of each branch row
		for i := range oldest {
			if oldest[i] = int32(t.Branches + i); int(f.Prev[t.Branches+i]) >= t.Branches {
				oldest[i] = oldest[int(f.Prev[t.Branches+i])-t.Branches]
			}
		}
		for lo := max(t.Start, first); lo < t.End; lo += tile {
			hi := min(lo+tile, t.End)
			j := job{lo: int32(lo), hi: int32(hi), from: int32(t.Start)}
			for _, r := range rows[lo:hi] {
				j.to = max(j.to, r.trunkEnd)
			}
			if hi > t.Branches {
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
	if a.Heads.Group() > 1 || a.Past != nil || a.Cache.Rows > 0 {
		panic("cuda: attention with groups or a cache is not written yet")
	}
	p := d.plan(a)
	d.launch("attention", d.tiles(a, p.queryJobs), a.QKV.Buf, a.Out.Buf, a.LogSum, p.rows, p.jobs, a.First(), a.HeadSize())
}

// AttentionGrad implements kernel.Device.
func (d *Device) AttentionGrad(a kernel.Attention, dQKV, dOut kernel.Mat) {
	d.enter()
	defer d.leave()
	p, count := d.plan(a), a.Out.Rows*a.Heads.Query
	means := d.reserve(&d.results, 4*count)
	d.launch("attention_means", warpEach(count), means, a.Out.Buf, dOut.Buf, count, a.HeadSize())
	d.launch("attention_grad", d.tiles(a, p.allJobs), a.QKV.Buf, dQKV.Buf, dOut.Buf, a.LogSum, means, p.rows, p.jobs, p.queryJobs, a.HeadSize())
}
