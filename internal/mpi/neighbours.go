package mpi

import (
	"bytes"
	"os"
	"regexp"
)

// Neighbours returns this rank's number among those on its machine, and how many of those may run
// on the very cores that it may, itself included.
func (w *World) Neighbours() (index, sharing int, err error) {
	host, _ := os.Hostname()                      // machines without a name count as one
	status, _ := os.ReadFile("/proc/self/status") // and unknown cores as the same cores
	machine := []byte(host + "\n")
	mine := append(machine, regexp.MustCompile(`Cpus_allowed_list:.*`).Find(status)...)
	places, err := w.Gather(mine)
	for rank, theirs := range places {
		if rank < w.rank && bytes.HasPrefix(theirs, machine) {
			index++
		}
		if bytes.Equal(theirs, mine) {
			sharing++
		}
	}
	return index, sharing, err
}
