// Load starts a server, tries it with many clients, stops it with SIGTERM, and reports. It fails on a
// wrong answer, on memory that grows, and on a server that does not exit with 0. It reads the
// server's memory from /proc, and so needs Linux.
//
//	go run ./interop/load metatrain serve --model checkpoints/bot
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"metatrain/internal/load"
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
	if err := run(flag.Args(), *clients, *duration); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(command []string, clients int, duration time.Duration) (err error) {
	server := exec.Command(command[0], append(command[1:], "--listen", "127.0.0.1:0")...)
	server.Stderr, server.Env = os.Stderr, append(os.Environ(), "METATRAIN_API_KEY=")
	out, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Process.Signal(syscall.SIGTERM), server.Wait()) }()
	base, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return errors.New("the server printed no address")
	}
	requests := max(clients, 16) // so that one client and eight ask the same
	trial, err := load.Prepare(context.Background(), strings.TrimSpace(base), requests)
	if err != nil {
		return err
	}
	fmt.Printf("%d different requests, with %d different answers\n", requests, trial.Distinct())

	start, memory := time.Now(), make(chan []float64, 1)
	go func() { memory <- watchMemory(server.Process.Pid, duration) }()
	result, err := trial.Run(context.Background(), clients, func(int) bool { return time.Since(start) < duration })
	if err != nil {
		return err
	}
	return report(result, time.Since(start), <-memory)
}

func report(r load.Result, took time.Duration, peaks []float64) error {
	for _, name := range slices.Sorted(maps.Keys(r.Counts)) {
		fmt.Printf("%-13s %6d\n", name, r.Counts[name])
	}
	fmt.Printf("%d replies in %.1f s, each equal to the idle server's: %.1f a second, median %v, 99th percentile %v\n",
		len(r.Latencies), took.Seconds(), float64(len(r.Latencies))/took.Seconds(),
		r.Percentile(0.5).Round(time.Millisecond), r.Percentile(0.99).Round(time.Millisecond))
	fmt.Printf("peak resident MiB in each of %d periods: %.0f\n", periods, peaks)
	switch {
	case len(r.Latencies) == 0:
		return errors.New("the server turned every request away")
	case slices.Contains(peaks, 0):
		return errors.New("the server's memory could not be read from /proc")
	case peaks[periods-1] > allowedGrowth*peaks[1]:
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
