package retrieval

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// Request asks for a speaker's next turn. All but the first two fields need [Settings.ForBot].
type Request struct {
	History []episodes.Turn
	Speaker episodes.Speaker
	// Lookups are the dialogue's calls so far, with their results. The reply words those whose Before
	// is the length of the history. No result, or one that cannot be read, is a look-up that failed.
	Lookups []episodes.Lookup
	// Facts are sentences that the reply may state to anyone. A system prompt does not belong here.
	Facts string
	// Tools name those that the reply may call, and MustCall has it call one.
	Tools    []string
	MustCall bool
	// Schemas are the JSON schemas of those tools' parameters, by name. Every call is valid against its tool's.
	Schemas map[string]json.RawMessage
}

// Errors that a request itself causes. They are returned wrapped.
var (
	ErrNoCall    = errors.New("no call can be made")
	ErrBadResult = errors.New("a tool's result is malformed")
	// ErrTooLong is for a turn, a dialogue or facts past the limit, which the message gives.
	ErrTooLong = matcher.ErrTooLong
)

// The limits of a bot's request, in bytes. A turn's is [matcher.LongestTurn].
const (
	longestDialogue = 256 << 10
	longestFacts    = 64 << 10
	mostSteps       = 2000 // turns and look-ups
)

func (r Request) check() error {
	if steps := len(r.History) + len(r.Lookups); steps > mostSteps {
		return fmt.Errorf("%w: the dialogue has %d turns and calls, and the limit is %d", ErrTooLong, steps, mostSteps)
	}
	size := 0
	for i, turn := range r.History {
		if size += len(turn.Text) + 1; len(turn.Text) > matcher.LongestTurn {
			return fmt.Errorf("%w: turn %d has %d bytes, and the limit is %d", ErrTooLong, i+1, len(turn.Text), matcher.LongestTurn)
		}
	}
	if size > longestDialogue {
		return fmt.Errorf("%w: the dialogue has %d bytes, and the limit is %d", ErrTooLong, size, longestDialogue)
	} else if len(r.Facts) > longestFacts {
		return fmt.Errorf("%w: the facts have %d bytes, and the limit is %d", ErrTooLong, len(r.Facts), longestFacts)
	}
	for i, l := range r.Lookups {
		switch _, err := tools.Fields(l.Result); {
		case l.API == "":
			return fmt.Errorf("%w: look-up %d names no tool", ErrBadResult, i+1)
		case l.Before < 0 || l.Before > len(r.History):
			return fmt.Errorf("%w: that of %s comes before turn %d, but the dialogue has %d", ErrBadResult, l.API, l.Before, len(r.History))
		case errors.Is(err, tools.ErrTooLarge):
			return fmt.Errorf("%w: that of %s: %w", ErrBadResult, l.API, err)
		}
	}
	return nil
}

// question returns the user's last turn.
func (r Request) question() string { return r.lastOf(episodes.User) }

func (r Request) lastOf(speaker episodes.Speaker) string {
	for _, turn := range slices.Backward(r.History) {
		if turn.Speaker == speaker {
			return turn.Text
		}
	}
	return ""
}

// ownWords returns all that the request's own user, tools and facts have said.
func (r Request) ownWords() string {
	return " " + text.Key(contentOf(usersPart(episodes.Dialogue{Turns: r.History}))+contentOf(episodes.Dialogue{Lookups: r.Lookups})+r.Facts) + " "
}

// Reply is a speaker's next turn, or a call that must come before it.
type Reply struct {
	Speaker      episodes.Speaker
	Text, Source string // those of the first candidate, as are the next two
	From         *Citation
	Call         *Call       // in place of a text: run it, and ask again with its result among the Lookups
	Candidates   []Candidate // distinct, this reply first; all have passed the guards
	// Confidence runs from 0 to 1. From a bot, it is the chance that the best reply is better than the fallback, also
	// where that is said in its place. Otherwise it is that reply's agreement with the voters, as a share of its agreement with itself.
	Confidence float64
	// Handover says that a person should take over: the user has asked for one, or the bot has failed twice in a row.
	Handover bool
	// State has the values that a bot holds to be in force, by slot, and Spans those in the user's last turn.
	State map[string]string
	Spans []episodes.Span
}

// Where a reply can come from. A registered source's candidates bear its name.
const (
	Generated = "generated"
	Retrieved = "retrieved" // word for word from the support set
	Edited    = "edited"    // a support reply with this dialogue's values
	Called    = "call"      // no words, but a call to a tool
	Stated    = "facts"     // a sentence of the request's facts
	Fallback  = "fallback"  // one of the settings' own sentences
)

// Candidate is a reply that was considered.
type Candidate struct {
	Text   string    `json:"text"`
	Source string    `json:"source"`
	Score  float64   `json:"score"`          // its agreement with the others, or the next-utterance head's logit
	From   *Citation `json:"from,omitempty"` // the support turn that it was made from
	Call   *Call     `json:"call,omitempty"` // in place of a text
}

// Citation names a turn of the support set.
type Citation struct {
	Dialogue string `json:"dialogue"`
	Turn     int    `json:"turn"` // counted from 0; of a call, the turn that came after it
}

// Call asks the application to run a tool.
type Call struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"` // an object
}
