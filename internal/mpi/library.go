package mpi

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"time"
	"unsafe"

	"metatrain/internal/dl"
)

// library is Open MPI, or MPICH or one of the MPIs that share its binary interface.
type library struct {
	dl.Library
	calls chan func() // to the one thread that may call MPI

	world, bytes, floats, sum, inPlace uintptr // handles, on which the two interfaces differ
}

func openLibrary(l launcher) (*library, error) {
	// These transports would otherwise take over signals that Go needs.
	for name, value := range map[string]string{
		"UCX_ERROR_SIGNALS": "", "UCX_DEBUG_SIGNO": "0", "IPATH_NO_BACKTRACE": "1", "HFI_NO_BACKTRACE": "1",
	} {
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	lib, err := dl.Open(l.candidates()...)
	if errors.Is(err, dl.ErrUnsupported) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("its MPI library does not load (%w): add the library's folder to LD_LIBRARY_PATH, or set %s to its file", err, libraryVariable)
	}
	m := &library{Library: lib, calls: make(chan func())}
	go func() {
		runtime.LockOSThread()
		for call := range m.calls {
			call()
		}
	}()
	return m, m.findHandles()
}

// call makes a call on MPI's thread.
//
//go:uintptrescapes
func (m *library) call(name string, args ...uintptr) error {
	result := make(chan error)
	m.calls <- func() {
		code, err := m.Call(name, args...)
		if err != nil {
			err = fmt.Errorf("%w: set %s to the library of Open MPI or MPICH", err, libraryVariable)
		} else if int32(code) != 0 {
			err = fmt.Errorf("%s failed with MPI's error %d", name, int32(code))
		}
		result <- err
	}
	return <-result
}

func (m *library) findHandles() error {
	if m.world = m.Address("ompi_mpi_comm_world"); m.world != 0 {
		m.bytes, m.floats, m.sum = m.Address("ompi_mpi_byte"), m.Address("ompi_mpi_float"), m.Address("ompi_mpi_op_sum")
		m.inPlace = 1
		return nil
	}
	version, length := make([]byte, 1<<16), int32(0)
	if err := m.call("MPI_Get_library_version", uintptr(unsafe.Pointer(&version[0])), uintptr(unsafe.Pointer(&length))); err != nil {
		return err
	} else if !regexp.MustCompile(`MPICH|MVAPICH|Intel\(R\) MPI`).MatchString(dl.Text(version)) {
		return fmt.Errorf("%s is neither Open MPI nor MPICH: set %s to one that is", m.Name, libraryVariable)
	}
	m.world, m.bytes, m.floats, m.sum, m.inPlace = 0x44000000, 0x4c00010d, 0x4c00040a, 0x58000003, ^uintptr(0)
	return nil
}

func (m *library) start() (rank, size int, err error) {
	const funneled = 1 // many threads, of which one calls MPI
	var provided, r, n int32
	err = errors.Join(
		m.call("MPI_Init_thread", 0, 0, funneled, uintptr(unsafe.Pointer(&provided))),
		m.call("MPI_Comm_rank", m.world, uintptr(unsafe.Pointer(&r))),
		m.call("MPI_Comm_size", m.world, uintptr(unsafe.Pointer(&n))),
	)
	return int(r), int(n), err
}

// exchange fills all with every rank's announcement. This is where ranks wait for each other, for
// minutes if one is validating, so it sleeps where MPI's blocking calls would hold a core.
func (m *library) exchange(all []announcement, mine announcement) error {
	const size = unsafe.Sizeof(mine)
	var pinned runtime.Pinner // MPI keeps these addresses from one call to the next
	defer pinned.Unpin()
	pinned.Pin(&mine)
	pinned.Pin(&all[0])
	var request uintptr
	var status [8]uint64
	var done int32
	err := m.call("MPI_Iallgather", uintptr(unsafe.Pointer(&mine)), size, m.bytes,
		uintptr(unsafe.Pointer(&all[0])), size, m.bytes, m.world, uintptr(unsafe.Pointer(&request)))
	for started := time.Now(); err == nil && done == 0; {
		if waited := time.Since(started); waited > time.Millisecond {
			time.Sleep(min(waited/50, 5*time.Millisecond))
		}
		err = m.call("MPI_Test", uintptr(unsafe.Pointer(&request)), uintptr(unsafe.Pointer(&done)), uintptr(unsafe.Pointer(&status)))
	}
	return err
}

func (m *library) add(x []float32) (err error) {
	const most = 1 << 26 // MPI counts in 32 bits, and takes scratch memory to match
	for ; len(x) > 0 && err == nil; x = x[min(most, len(x)):] {
		err = m.call("MPI_Allreduce", m.inPlace, uintptr(unsafe.Pointer(&x[0])), uintptr(min(most, len(x))), m.floats, m.sum, m.world)
	}
	return err
}

func (m *library) gather(mine []byte, announcements []announcement) (parts [][]byte, err error) {
	var counts, offsets []int32
	total := int64(0)
	for _, i := range announcements {
		counts, offsets, total = append(counts, int32(i.length)), append(offsets, int32(total)), total+i.length
	}
	if total > math.MaxInt32 {
		return nil, fmt.Errorf("the ranks have %d bytes to gather, and MPI takes at most 2 GiB", total)
	}
	all := make([]byte, total+1) // never empty, so that it has an address
	for i, offset := range offsets {
		parts = append(parts, all[offset:][:counts[i]:counts[i]])
	}
	return parts, m.call("MPI_Allgatherv", uintptr(unsafe.Pointer(unsafe.SliceData(mine))), uintptr(len(mine)), m.bytes,
		uintptr(unsafe.Pointer(&all[0])), uintptr(unsafe.Pointer(&counts[0])), uintptr(unsafe.Pointer(&offsets[0])), m.bytes, m.world)
}
