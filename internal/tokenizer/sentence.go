package tokenizer

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Sentence is the tokenizer of an encoder of the BERT family: WordPiece or Unigram, between the two
// tokens that frame a text. It only encodes, and is safe for concurrent use.
type Sentence struct {
	pieces
	size        int
	first, last int32
}

// pieces is a way to spell a text.
type pieces interface {
	// words normalises a text and cuts it. No token spans two words. It cuts only as far as it is
	// asked to, since Encode reads just the start of a long text.
	words(text string) iter.Seq[string]
	appendWord(ids []int32, word string) []int32
}

// ParseSentence reads an encoder's tokenizer.json. Its special tokens are ordinary text when typed.
func ParseSentence(data []byte) (*Sentence, error) { return parse(data, (*file).sentence) }

func (f *file) sentence() (s *Sentence, err error) {
	s = new(Sentence)
	switch m := f.Model; {
	case m.Type == "WordPiece" || m.Type == "" && m.Longest > 0: // BERT's own file is older than the field
		s.pieces, err = newWordPiece(f)
	case m.Type == "Unigram" || m.Type == "" && m.UnknownID != nil:
		s.pieces, err = newUnigram(f)
	default:
		err = errors.New("its model is neither WordPiece nor Unigram")
	}
	if err != nil {
		return nil, err
	}
	for _, id := range f.vocab {
		if s.size = max(s.size, int(id)+1); id < 0 {
			return nil, errors.New("it has a negative id")
		}
	}
	// A template names the frame's two tokens in one way, and BERT's own post_processor in another.
	processor, _ := json.Marshal(f.PostProcessor) // it came from JSON
	frame := gjson.GetBytes(processor, "[single.0.SpecialToken.id,single.2.SpecialToken.id,cls.0,sep.0,single.3]").Array()
	if len(frame) != 2 || !f.has(frame[0].Str) || !f.has(frame[1].Str) {
		return nil, errors.New("its post_processor does not put a text between two of its tokens, such as [CLS] and [SEP]")
	}
	s.first, s.last = f.vocab[frame[0].Str], f.vocab[frame[1].Str]
	for _, added := range f.AddedTokens {
		if !added.Special {
			return nil, notSpecial(added.Content)
		}
		delete(f.vocab, added.Content) // which s.pieces shares
	}
	return s, nil
}

// Size returns the number of ids.
func (s *Sentence) Size() int { return s.size }

// Encode returns the ids of the start of a text, at most limit with the two that frame them. Bytes
// that are not UTF-8 count as U+FFFD.
func (s *Sentence) Encode(content string, limit int) []int32 {
	ids := []int32{s.first}
	for word := range s.words(strings.ToValidUTF8(content, "\uFFFD")) {
		if ids = s.appendWord(ids, word); len(ids) >= limit-1 {
			ids = ids[:limit-1]
			break
		}
	}
	return append(ids, s.last)
}
