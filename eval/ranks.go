package eval

import (
	"encoding/json"
	"fmt"
)

// Ranks is a group of processes that run one evaluation together, as under MPI.
type Ranks interface {
	Rank() int // of this process, from 0
	Size() int
	// Gather waits for every process to call it, and returns the data of each, by rank. It fails
	// if one of them has given up.
	Gather(data []byte) ([][]byte, error)
}

// rankMessage is what a rank tells the others: at the start, which evaluation it runs and what the
// journal holds; after each round, its answers.
type rankMessage struct {
	Identity identity
	Answers  []answer
}

// exchange sends this rank's rankMessage, and returns the answers of the other ranks, if there are any.
func exchange(ranks Ranks, own rankMessage) ([]answer, error) {
	if ranks == nil {
		return nil, nil
	}
	data, err := json.Marshal(own)
	if err != nil {
		return nil, err
	}
	all, err := ranks.Gather(data)
	if err != nil {
		return nil, err
	}
	var answers []answer
	for rank, data := range all {
		if rank == ranks.Rank() {
			continue
		}
		var b rankMessage
		if err := json.Unmarshal(data, &b); err != nil {
			return nil, fmt.Errorf("the answers of rank %d: %w", rank, err)
		}
		if changes := own.Identity.Changes(b.Identity, nil); changes != "" {
			return nil, fmt.Errorf("ranks %d and %d run different evaluations (%s): give all the same model, data and flags",
				ranks.Rank(), rank, changes)
		}
		answers = append(answers, b.Answers...)
	}
	return answers, nil
}
