package main

import (
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"metatrain/internal/tokenizer"
)

func readTokenizer(path string) (*tokenizer.Tokenizer, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return tokenizer.Parse(file)
}

// learn saves to Path a vocabulary of Count tokens from the Texts.
func learn(r request, _ answer) error {
	t, err := tokenizer.Train(slices.Values(r.Texts), r.Count)
	if err != nil {
		return err
	}
	return os.WriteFile(r.Path, t.JSON(), 0o666)
}

// ids reports those of each of the Texts, under the tokenizer.json at Path.
func ids(r request, a answer) error {
	t, err := readTokenizer(r.Path)
	if err != nil {
		return err
	}
	all := make([][]int32, len(r.Texts))
	for i, text := range r.Texts {
		all[i] = t.Encode(text)
	}
	a["ids"] = all
	return nil
}

// tokenise encodes the gathered texts with the tokenizer.json at Path, from a cold cache.
func (d *driver) tokenise(r request, a answer) error {
	t, err := readTokenizer(r.Path)
	if err != nil {
		return err
	}
	const share = 256 // texts that a thread takes at once
	var next, checksum atomic.Int64
	var group sync.WaitGroup
	started := time.Now()
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			var sum int64
			for first := 0; first < len(d.texts); {
				first = min(int(next.Add(share))-share, len(d.texts))
				for _, text := range d.texts[first:min(first+share, len(d.texts))] {
					for i, id := range t.Encode(text) {
						sum += int64(i+1) * int64(id)
					}
				}
			}
			checksum.Add(sum)
		})
	}
	group.Wait()
	a["seconds"], a["checksum"] = time.Since(started).Seconds(), checksum.Load()
	return nil
}
