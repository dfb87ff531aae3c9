// Package mpi joins the processes that mpirun or srun started into one job. The library is opened
// at run time and only under a launcher, so a process on its own needs no MPI.
//
// Every rank must make the same calls in the same order. Ranks tell each other of each call before
// they make it, so one that fails or strays ends the job with an error rather than a hang.
package mpi

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// World is the ranks of a job. It is not safe for concurrent use.
type World struct {
	rank, size int
	library    *library // nil when alone
	ended      error    // why the ranks can do no more together
}

// errLeft ends a call that another rank never came to.
var errLeft = errors.New("another rank has stopped")

// joined is set for good by the first job, since MPI cannot be started twice.
var joined atomic.Bool

// Alone returns a world of one rank.
func Alone() *World { return &World{size: 1} }

// Join returns the job that this process is part of, which is Alone without a launcher. Leave
// must follow.
func Join() (*World, error) {
	l := findLauncher()
	if l.size == 1 {
		return Alone(), nil
	}
	w, err := join(l)
	if err != nil {
		return nil, fmt.Errorf("%s started %d ranks, but %w", l.name, l.size, err)
	}
	return w, nil
}

func join(l launcher) (*World, error) {
	library, err := openLibrary(l)
	if err != nil {
		return nil, err
	}
	if joined.Swap(true) {
		return nil, errors.New("a process can be a rank only once: launch each verb on its own")
	}
	w := &World{library: library}
	w.rank, w.size, err = library.start()
	if err == nil && w.size != l.size { // a library that cannot talk to the launcher starts a job of one
		err = errors.Join(fmt.Errorf("%s finds %d, so it is not that launcher's library: set %s to the one that is, or give srun the right --mpi",
			library.Name, w.size, libraryVariable), library.call("MPI_Finalize"))
	}
	return w, err
}

// Rank returns this process's number, counted from 0.
func (w *World) Rank() int { return w.rank }

// Size returns the number of ranks.
func (w *World) Size() int { return w.size }

// announcement is the call that a rank is about to make.
type announcement struct{ call, length int64 }

const (
	summing = iota
	gathering
	leaving
)

// announce returns every rank's announcement, if they go together. All ranks come to the same verdict.
func (w *World) announce(mine announcement) ([]announcement, error) {
	if w.ended != nil {
		return nil, w.ended
	}
	all := make([]announcement, w.size)
	if w.ended = w.library.exchange(all, mine); w.ended == nil {
		w.ended = disagreement(all)
	}
	return all, w.ended
}

func disagreement(all []announcement) (err error) {
	for rank, theirs := range all {
		if theirs.call == leaving {
			return errLeft
		}
		if theirs.call != all[0].call || theirs.call == summing && theirs.length != all[0].length {
			err = fmt.Errorf("ranks 0 and %d are out of step: give all ranks the same binary, arguments and files", rank)
		}
	}
	return err
}

// Sum replaces x with the sum of every rank's x.
func (w *World) Sum(x []float32) error {
	if w.library == nil {
		return nil
	}
	if _, err := w.announce(announcement{summing, int64(len(x))}); err != nil {
		return err
	}
	return w.library.add(x)
}

// Gather returns every rank's bytes, in order, to all of them.
func (w *World) Gather(mine []byte) ([][]byte, error) {
	if w.library == nil {
		return [][]byte{mine}, nil
	}
	announcements, err := w.announce(announcement{gathering, int64(len(mine))})
	if err != nil {
		return nil, err
	}
	return w.library.gather(mine, announcements)
}

// Leave ends the job, given how this rank's work ended. Rank 0 gets the job's failure, whichever
// rank had it, and the others nil: so it is told once, and the launcher, which kills a job at its
// first failing exit, waits until it has been.
func (w *World) Leave(outcome error) error {
	if w.library == nil {
		return outcome
	}
	_, _ = w.announce(announcement{call: leaving}) // frees the ranks that wait in another call
	w.ended = nil                                  // they are all on their way here
	var failure []byte
	if outcome != nil && !errors.Is(outcome, errLeft) {
		failure = []byte(outcome.Error())
	}
	failures, err := w.Gather(failure)
	if err = errors.Join(err, w.library.call("MPI_Finalize")); err != nil || w.rank != 0 {
		return err
	}
	for rank, theirs := range failures {
		if len(failure) == 0 && len(theirs) > 0 {
			return fmt.Errorf("rank %d: %s", rank, theirs)
		}
	}
	return outcome
}
