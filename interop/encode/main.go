// Command encode lets the Python in interop check and time our tokenizer.
//
//	go run ./interop/encode [-train SIZE] TOKENIZER.json < texts.json
//
// It reads a JSON list of texts and prints {"ids": [[...], ...], "seconds": ...}. The time is that
// of encoding them all on GOMAXPROCS threads, from a cold cache. With -train it first learns a
// vocabulary from the texts and writes it to TOKENIZER.json.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"metatrain/internal/tokenizer"
)

func main() {
	size := flag.Int("train", 0, "learn a vocabulary of this size first")
	flag.Parse()
	if err := run(flag.Arg(0), *size); err != nil {
		log.Fatal(err)
	}
}

func run(path string, size int) error {
	if path == "" {
		return errors.New("name a tokenizer.json")
	}
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		return err
	}
	if size > 0 {
		trained, err := tokenizer.Train(slices.Values(texts), size)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, trained.JSON(), 0o666); err != nil {
			return err
		}
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	tok, err := tokenizer.Parse(file)
	if err != nil {
		return err
	}
	start := time.Now()
	ids := encodeAll(tok, texts)
	return json.NewEncoder(os.Stdout).Encode(map[string]any{"seconds": time.Since(start).Seconds(), "ids": ids})
}

func encodeAll(tok *tokenizer.Tokenizer, texts []string) [][]int32 {
	const batch = 256
	ids := make([][]int32, len(texts))
	threads := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for thread := range threads {
		group.Go(func() {
			for first := thread * batch; first < len(texts); first += threads * batch {
				for i := first; i < min(first+batch, len(texts)); i++ {
					ids[i] = tok.Encode(texts[i])
				}
			}
		})
	}
	group.Wait()
	return ids
}
