package tokenizer

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	sugarme "github.com/sugarme/tokenizer"
)

// ParsePretrained reads the tokenizer.json of a model of the GPT-2 family, and appends the marks
// that it lacks; known is the number of ids before those. The file's special tokens keep their ids
// but, like the marks, are ordinary text when typed.
func ParsePretrained(data []byte) (t *Tokenizer, known int, err error) {
	f, err := readBPE(data)
	if err != nil {
		return nil, 0, err
	}
	return f.withMarks()
}

// ParsePlain reads the tokenizer.json of a model of the Llama family, and adds no marks. The file's
// added tokens keep their ids, but are ordinary text when typed.
func ParsePlain(data []byte) (*Tokenizer, error) {
	f, err := readBPE(data)
	if err != nil {
		return nil, err
	}
	t, err := f.tokenizer(true)
	if err != nil {
		return nil, err
	}
	t.json = t.marshal(true)
	return t, nil
}

// ParseVocabulary is ParsePretrained for the older pair of files, vocab.json and merges.txt.
func ParseVocabulary(vocabJSON, mergesText []byte) (t *Tokenizer, known int, err error) {
	f := &bpeFile{Config: sugarme.Config{PreTokenizer: byteLevel(true)}}
	if err := json.Unmarshal(vocabJSON, &f.Model.Vocab); err != nil || f.Model.Vocab == nil {
		return nil, 0, unusable(cmp.Or(err, errors.New("it has no BPE vocab")))
	}
	for line := range strings.Lines(string(mergesText)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "#version") {
			f.Model.Merges = append(f.Model.Merges, cutMerge(line))
		}
	}
	return f.withMarks()
}

func (f *bpeFile) withMarks() (t *Tokenizer, known int, err error) {
	vocab := f.Model.Vocab
	for _, added := range f.AddedTokens {
		if !added.Special {
			return nil, 0, unusable(notSpecial(added.Content))
		}
		vocab[spell(added.Content)] = int32(added.Id)
	}
	known = len(vocab)
	if !f.has(markNames[0]) || !f.has(markNames[1]) || !f.has(markNames[2]) {
		for _, name := range []string{endOfTurn, markNames[1], markNames[2]} {
			if !f.has(name) {
				vocab[name] = int32(len(vocab))
			}
		}
	}
	if t, err = f.tokenizer(false); err != nil {
		return nil, 0, err
	}
	t.json = t.marshal(false)
	return t, known, nil
}

// Digest returns a SHA-256 of what decides a text's ids, whichever files that came from: the marks, the
// scheme, the bytes of each token, and the merges in order. Saved models depend on it, so it must never change.
func (t *Tokenizer) Digest() string {
	sum := sha256.New()
	fmt.Fprintln(sum, t.End(), t.User(), t.System())
	if t.scheme != (scheme{}) || t.whole != nil {
		fmt.Fprintln(sum, t.nfc, t.pattern, t.whole != nil)
	}
	for _, token := range t.tokens {
		fmt.Fprintf(sum, "%x\n", token)
	}
	byRank := func(a, b pair) int { return cmp.Compare(t.merges[a].rank, t.merges[b].rank) }
	for _, p := range slices.SortedFunc(maps.Keys(t.merges), byRank) {
		fmt.Fprintln(sum, p.left(), p.right())
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// ChatJSON returns a tokenizer.json in which the marks are special tokens, so that Hugging Face
// finds them in the text that a chat template writes. ParsePretrained reads it.
func (t *Tokenizer) ChatJSON() []byte { return t.marshal(true) }
