// Load starts a server, tries it with many clients, some of them ill-behaved, stops it with SIGTERM, and
// reports. It fails on a wrong answer, on memory that grows, and on a server that does not exit with 0.
// It reads the server's memory from /proc, and so needs Linux.
//
//	go run ./interop/load metatrain serve --model checkpoints/bot
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

const (
	periods = 6
	// allowedGrowth bounds the last period's peak against the second's. The first fills buffers.
	allowedGrowth = 1.15
)

func main() {
	clients := flag.Int("clients", 64, "clients at once")
	duration := flag.Duration("duration", time.Minute, "how long they go on")
	flag.Parse()
	if flag.NArg() == 0 || *clients < 1 || *duration < time.Second {
		fmt.Fprintln(os.Stderr, "usage: load [-clients N] [-duration D] metatrain serve --model DIR...")
		os.Exit(2)
	}
	if err := withServer(flag.Args(), func(base string, pid int) error { return measure(base, pid, *clients, *duration) }); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

// withServer gives work the base address and the process of a server that a command starts.
func withServer(command []string, work func(base string, pid int) error) error {
	server := exec.Command(command[0], append(command[1:], "--listen", "127.0.0.1:0")...)
	server.Stderr, server.Env = os.Stderr, append(os.Environ(), "METATRAIN_API_KEY=")
	out, err := server.StdoutPipe()
	if err := cmp.Or(err, server.Start()); err != nil {
		return err
	}
	base, _ := bufio.NewReader(out).ReadString('\n') // work says so if it is no address
	return errors.Join(work(base, server.Process.Pid), server.Process.Signal(syscall.SIGTERM), server.Wait())
}

func measure(base string, pid, clients int, duration time.Duration) error {
	t, err := prepare(context.Background(), base, max(clients, 16)) // so that one client and eight ask the same
	if err != nil {
		return err
	}
	fmt.Printf("%d different requests, with %d different answers\n", len(t.probes), len(t.distinct))
	start, memory := time.Now(), make(chan []float64, 1)
	go func() { memory <- watchMemory(pid, duration) }()
	counts, waits, err := t.run(context.Background(), clients, func(int) bool { return time.Since(start) < duration })
	if err != nil || len(waits) == 0 {
		return cmp.Or(err, errors.New("the server turned every request away"))
	}
	took, peaks := time.Since(start).Seconds(), <-memory
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		fmt.Printf("%-13s %6d\n", name, counts[name])
	}
	slices.Sort(waits)
	fmt.Printf("%d replies in %.1f s, each equal to the idle server's: %.1f a second, median %v, 99th percentile %v\n",
		len(waits), took, float64(len(waits))/took, waits[len(waits)/2].Round(time.Millisecond), waits[len(waits)*99/100].Round(time.Millisecond))
	fmt.Printf("peak resident MiB in each of %d periods: %.0f\n", periods, peaks)
	if slices.Contains(peaks, 0) {
		return errors.New("the server's memory could not be read from /proc")
	} else if peaks[periods-1] > allowedGrowth*peaks[1] {
		return errors.New("the server's memory grew")
	}
	return nil
}

// watchMemory returns a process's peak resident MiB in each period, or 0 where it could not tell.
func watchMemory(pid int, duration time.Duration) []float64 {
	peaks := make([]float64, periods)
	for start, passed := time.Now(), time.Duration(0); passed < duration; passed = time.Since(start) {
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
		var size, resident float64 // in pages
		if _, err := fmt.Sscan(string(statm), &size, &resident); err == nil {
			period := passed * periods / duration
			peaks[period] = max(peaks[period], resident*float64(os.Getpagesize())/(1<<20))
		}
		time.Sleep(50 * time.Millisecond)
	}
	return peaks
}
