package cpu

import (
	"slices"
	"testing"
	"time"
)

// A task that sleeps stands for a thread that has lost its core.
func TestThreadsThatOutwaitTheirPatienceAreWokenInTurn(t *testing.T) {
	d := newDevice(&portable, 4)
	for range 5 {
		var finished turn
		var order []int
		d.each(8, func(_ *worker, task int) {
			finished.await(task)
			time.Sleep(time.Duration(task%3) * patience)
			order = append(order, task)
			finished.Add(1)
		})
		if len(order) != 8 || !slices.IsSorted(order) {
			t.Fatalf("the tasks finished in the order %v", order)
		}
	}
}
