package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sugarme "github.com/sugarme/tokenizer"
	"github.com/tidwall/gjson"

	"metatrain/internal/text"
)

// file is tokenizer.json. sugarme's own loader takes several times the time and memory, and passes
// over a merge that it cannot resolve.
type file struct {
	sugarme.Config
	Model struct {
		Type         string
		Prefix       string      `json:"continuing_subword_prefix"`
		Merges       []mergeText // this and the next three are BPE's
		IgnoreMerges bool        `json:"ignore_merges"`
		Dropout      float64
		Suffix       string `json:"end_of_word_suffix"`
		Unknown      string `json:"unk_token"` // this and the next are WordPiece's
		Longest      int    `json:"max_input_chars_per_word"`
		UnknownID    *int32 `json:"unk_id"` // this and the next are Unigram's
		ByteFallback bool   `json:"byte_fallback"`
	} `json:"model"`
	entries gjson.Result     // the model's vocab: an object of ids, or Unigram's list of pieces and scores
	vocab   map[string]int32 // the ids of those
}

// mergeText is the two parts of a merge, which files hold as "a b" or as ["a", "b"].
type mergeText [2]string

func (m *mergeText) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[2]string)(m))
	}
	m[0], m[1], _ = strings.Cut(gjson.ParseBytes(data).Str, " ")
	return nil
}

// parse reads a file and has build make a tokenizer of it.
func parse[T any](data []byte, build func(*file) (*T, error)) (t *T, err error) {
	// The vocab is nearly all of the file, and encoding/json would take half a second over Unigram's.
	f := &file{entries: gjson.GetBytes(data, "model.vocab"), vocab: map[string]int32{}}
	if at := f.entries.Index; at > 0 {
		data = slices.Concat(data[:at], []byte("null"), data[at+len(f.entries.Raw):])
	}
	if err = json.Unmarshal(data, f); err == nil && f.entries.Type != gjson.Null && !f.entries.IsArray() {
		err = json.Unmarshal([]byte(f.entries.Raw), &f.vocab)
	}
	if err != nil {
		err = fmt.Errorf("it is malformed: %w", err)
	} else if t, err = build(f); err == nil {
		return t, nil
	}
	return nil, fmt.Errorf("not a usable tokenizer: %w", err)
}

// Parse reads a file that JSON returned. It refuses one that Encode would not treat as Hugging Face
// does. The vocabulary is plain if it adds tokens, or has neither speaker's mark.
func Parse(data []byte) (*Tokenizer, error) {
	return parse(data, func(f *file) (*Tokenizer, error) {
		t, err := f.bpe(len(f.AddedTokens) > 0 || !f.has(markNames[1]) && !f.has(markNames[2]))
		if err != nil {
			return nil, err
		} else if f.Truncation != nil || f.Padding != nil || f.PostProcessor != nil && f.PostProcessor["type"] != "ByteLevel" {
			return nil, errors.New("truncation, padding and a post_processor that adds tokens are not supported")
		}
		t.json = slices.Clone(data)
		return t, nil
	})
}

// ParsePlain reads the tokenizer.json of a model of the Llama family, and adds no marks. The file's
// added tokens keep their ids, but are ordinary text when typed.
func ParsePlain(data []byte) (*Tokenizer, error) {
	return parse(data, func(f *file) (*Tokenizer, error) { return f.bpe(true) })
}

// ParsePretrained reads the tokenizer.json of a model of the GPT-2 family, and appends the marks
// that it lacks; known is the number of ids before those. The file's special tokens keep their ids
// but, like the marks, are ordinary text when typed.
func ParsePretrained(data []byte) (t *Tokenizer, known int, err error) {
	t, err = parse(data, func(f *file) (*Tokenizer, error) {
		for _, added := range f.AddedTokens {
			if !added.Special {
				return nil, notSpecial(added.Content)
			}
			f.vocab[spell(added.Content)] = int32(added.Id)
		}
		known = len(f.vocab)
		whole := f.has(markNames[0]) && f.has(markNames[1]) && f.has(markNames[2])
		for _, name := range []string{endOfTurn, markNames[1], markNames[2]} {
			if !whole && !f.has(name) {
				f.vocab[name] = int32(len(f.vocab))
			}
		}
		return f.bpe(false)
	})
	return t, known, err
}

// ParseVocabulary is ParsePretrained for the older pair of files, vocab.json and merges.txt.
func ParseVocabulary(vocab, merges []byte) (t *Tokenizer, known int, err error) {
	lines := strings.FieldsFunc(string(merges), func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "#version") })
	data, err := text.JSON(sugarme.Config{PreTokenizer: byteLevel(true), Model: step{"vocab": json.RawMessage(vocab), "merges": lines}})
	if err != nil { // the vocab is not JSON
		return nil, 0, fmt.Errorf("not a usable tokenizer: it is malformed: %w", errors.Unwrap(err))
	}
	return ParsePretrained(data)
}

func (f *file) has(name string) bool {
	_, ok := f.vocab[name]
	return ok
}

func notSpecial(name string) error {
	return fmt.Errorf("it adds the token %.40q, and only special ones may be added", name)
}

func (f *file) bpe(plain bool) (t *Tokenizer, err error) {
	switch m := f.Model; {
	case m.Type != "BPE" && m.Type != "": // GPT-2's own file is older than the field
		return nil, errors.New("its model is not BPE")
	case !f.entries.IsObject():
		return nil, errors.New("it has no BPE vocab")
	case m.Dropout != 0 || m.Prefix != "" || m.Suffix != "":
		return nil, errors.New("the options dropout, continuing_subword_prefix and end_of_word_suffix are not supported")
	}
	t = &Tokenizer{specials: map[int32]string{}, marks: [...]int32{none, none, none}}
	setSpecials := t.setMarks
	if plain {
		setSpecials = t.setAdded
	}
	t.scheme, err = readScheme(f.Normalizer, f.PreTokenizer)
	if err := cmp.Or(err, setSpecials(f), t.setVocabulary(f.vocab)); err != nil {
		return nil, err
	} else if err := t.setMerges(f.Model.Merges, f.vocab); err != nil {
		return nil, err
	}
	if f.Model.IgnoreMerges {
		t.whole = make(map[string]int32, len(t.tokens))
		for id, token := range t.tokens {
			t.whole[token] = int32(id) // no word is empty, as the special tokens are
		}
	} else if !plain {
		t.findSpecials()
	}
	return t, nil
}

// setAdded makes the added tokens special, and any marks. Qwen2.5 does not call <tool_call> so, but
// a user should no more be able to type it.
func (t *Tokenizer) setAdded(f *file) error {
	for _, added := range f.AddedTokens {
		name := added.Content
		if name == "" || !added.Special && (name[0] != '<' || name[len(name)-1] != '>') {
			return notSpecial(name)
		}
		f.vocab[name], t.specials[int32(added.Id)] = int32(added.Id), name
	}
	for _, name := range markNames {
		if id, ok := f.vocab[name]; ok {
			t.specials[id] = name
		}
	}
	return nil
}

func (t *Tokenizer) setMarks(f *file) error {
	names := markNames
	if f.has(endOfTurn) {
		names[0] = endOfTurn
	}
	for i, name := range names {
		if !f.has(name) {
			return fmt.Errorf("it lacks the mark %s", name)
		}
		t.marks[i], t.specials[f.vocab[name]] = f.vocab[name], name
	}
	return nil
}

func (t *Tokenizer) setVocabulary(vocab map[string]int32) error {
	t.tokens = make([]string, len(vocab))
	taken := make([]bool, len(vocab))
	for name, id := range vocab {
		if id < 0 || int(id) >= len(vocab) || taken[id] {
			return fmt.Errorf("its ids do not run from 0 to %d, each once", len(vocab)-1)
		}
		if taken[id] = true; t.Special(id) {
			continue
		}
		token, ok := unspell(name)
		if !ok {
			return fmt.Errorf("the token %.40q is not spelled in byte-level characters", name)
		}
		t.tokens[id] = token
	}
	for b, r := range alphabet {
		id, ok := vocab[string(r)]
		if !ok || t.Special(id) {
			if id = none; !t.Plain() {
				return fmt.Errorf("it has no token for the byte %#02x", b)
			}
		}
		t.bytes[b] = id
	}
	return nil
}

func (t *Tokenizer) setMerges(merges []mergeText, vocab map[string]int32) error {
	t.merges = make(map[pair]merge, len(merges))
	for rank, m := range merges {
		var ids [3]int32
		for i, name := range [...]string{m[0], m[1], m[0] + m[1]} {
			var ok bool
			if ids[i], ok = vocab[name]; !ok || t.tokens[ids[i]] == "" {
				return fmt.Errorf("merge %d names a token that is not in the vocab, or is special", rank+1)
			}
		}
		if t.merges[pairOf(ids[0], ids[1])] = (merge{int32(rank), ids[2]}); len(t.merges) <= rank {
			return fmt.Errorf("merge %d is repeated", rank+1)
		}
	}
	return nil
}

// findSpecials sets apart the entries that no merge builds or uses, such as GPT-2's <|endoftext|>.
func (t *Tokenizer) findSpecials() {
	merged := make([]bool, len(t.tokens))
	for p, m := range t.merges {
		merged[p.left()], merged[p.right()], merged[m.id] = true, true, true
	}
	for id, token := range t.tokens {
		if len(token) > 1 && !merged[id] {
			t.specials[int32(id)], t.tokens[id] = token, ""
		}
	}
}

// alphabet is how tokenizer.json spells bytes: a visible Latin-1 character stands for
// itself, and the other bytes take the code points from U+0100 on. byteOf is its inverse.
var alphabet, byteOf = func() (runes [256]rune, inverse map[rune]byte) {
	inverse = map[rune]byte{}
	spare := rune(256)
	for b := range rune(256) {
		runes[b] = b
		if b <= ' ' || 0x7f <= b && b <= 0xa0 || b == 0xad {
			runes[b] = spare
			spare++
		}
		inverse[runes[b]] = byte(b)
	}
	return runes, inverse
}()

func spell(token string) string {
	var name strings.Builder
	for i := range len(token) {
		name.WriteRune(alphabet[token[i]])
	}
	return name.String()
}

func unspell(name string) (token string, ok bool) {
	raw := make([]byte, 0, len(name))
	for _, r := range name {
		if raw = append(raw, byteOf[r]); alphabet[byteOf[r]] != r {
			return "", false
		}
	}
	return string(raw), name != ""
}
