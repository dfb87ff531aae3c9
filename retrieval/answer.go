package retrieval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/meaning"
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

// lastOf returns a speaker's last turn.
func (r Request) lastOf(speaker episodes.Speaker) string {
	for _, turn := range slices.Backward(r.History) {
		if turn.Speaker == speaker {
			return turn.Text
		}
	}
	return ""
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

// Query is a request on its way through the stages.
type Query struct {
	Request
	Settings Settings
	Rand     *rand.Rand

	ctx   context.Context
	err   error // the first failure, which is returned in place of any reply
	index *Index
	space *meaning.Space
	stock sentences
	told  string         // all that the request's own user, tools and facts have said
	state *dialogueState // nil unless the support set is a bot's dialogues

	ranked     []Proposal // the distinct ones that may be said, the best first
	confidence float64    // in that one
}

// Support returns the support set, which must not be changed.
func (q *Query) Support() []episodes.Dialogue { return q.index.parts.Support }

// Likeness returns the cosine between two texts' meanings, or 0 if the index has no encoder.
func (q *Query) Likeness(a, b string) float64 { return q.space.Likeness(a, b) }

// Proposal is a candidate as its source offers it.
type Proposal struct {
	Candidate
	// Votes is its weight in the agreement that the others are scored by. A sample has 1.
	Votes float64

	number      int               // among a request's proposals
	backsItself bool              // in a consensus
	match       *matcher.Proposal // nil unless the matcher made it
	refined     *refined          // nil unless a generator has worded it from the matcher's drafts
	standsIn    bool              // it is a stock sentence in place of that
}

func (p Proposal) key() string {
	if p.Call != nil {
		return p.Call.Name + string(p.Call.Arguments)
	}
	return p.Text
}

func propose(text, source string, votes float64) Proposal {
	return Proposal{Candidate: Candidate{Text: text, Source: source}, Votes: votes}
}

func standIn(sentence string) Proposal {
	return Proposal{Candidate: Candidate{Text: sentence, Source: Fallback}, standsIn: true}
}

// Answer passes a request through the stages that the settings name: propose, guard, rank.
func (x *Index) Answer(ctx context.Context, r Request, s Settings, rng *rand.Rand) (Reply, error) {
	q := x.choose(ctx, r, s, rng)
	if q.state != nil && len(q.ranked) > 0 {
		q.complete()
	}
	if q.err == nil {
		q.stateFacts()
		if reply := q.conclude(); q.note(q.space.Err()) == nil {
			return reply, nil
		}
	}
	return Reply{}, q.err
}

// note keeps an error unless there has been one, and returns the first.
func (q *Query) note(err error) error {
	q.err = cmp.Or(q.err, err)
	return q.err
}

// choose runs the sources, the guards and the ranker. The guards may leave nothing, and so does a failure.
func (x *Index) choose(ctx context.Context, r Request, s Settings, rng *rand.Rand) *Query {
	q := &Query{Request: r, Settings: s, Rand: rng, ctx: ctx, index: x, space: meaning.New(ctx, x.parts.Encoder), stock: x.language.under(s)}
	if r.Speaker == episodes.System && (s.IsBot() || s.on("values")) && q.note(r.check()) != nil {
		return q
	}
	q.told = " " + text.Key(contentOf(episodes.Dialogue{Turns: usersPart(episodes.Dialogue{Turns: r.History}).Turns, Lookups: r.Lookups})+r.Facts) + " "
	if x.dialogues != nil {
		if q.state = q.track(r.History); q.err != nil {
			return q
		}
	}
	proposals := q.propose()
	switch allowed := q.guard(proposals); {
	case q.note(q.space.Err()) != nil:
	case len(allowed) == 0 && q.MustCall:
		q.err = fmt.Errorf("%w to %s: the support set must show it, and the dialogue must give its arguments and any yes that it waits for", ErrNoCall, cmp.Or(strings.Join(q.Tools, " or "), "any tool"))
	case s.OnlySupport && !x.isBot() && !slices.ContainsFunc(proposals, func(p Proposal) bool { return p.Source == Retrieved }):
		q.err = fmt.Errorf("reply.only_support is set, but the support set has no turn of the %s to reply with: adapt the model first", q.Speaker)
	case len(allowed) > 0:
		q.rank(allowed, proposals)
	}
	return q
}

// propose returns what the sources offer: those that suit the index, and then those of reply.sources.
func (q *Query) propose() (proposals []Proposal) {
	sources := "precedents samples by_meaning "
	if q.index.isBot() {
		sources = "answers by_meaning "
	}
	for name, source := range enabled[Source](q.Settings, names(sources+q.Settings.Sources)) {
		some, err := source(q.ctx, q)
		if q.note(err) != nil {
			return nil
		}
		for _, p := range some {
			if p.Call != nil || strings.TrimSpace(p.Text) != "" {
				p.Source, p.number = cmp.Or(p.Source, name), len(proposals)
				proposals = append(proposals, p)
			}
		}
	}
	return proposals
}

// guard returns the proposals that may be said.
func (q *Query) guard(proposals []Proposal) []Proposal {
	guards := names(q.Settings.Guards)
	if q.Speaker == episodes.System {
		guards = slices.Concat(botGuards, guards)
	}
	allowed := list.Where(proposals, func(p Proposal) bool { return asRequested(q, p) })
	for _, allows := range enabled[Guard](q.Settings, guards) {
		allowed = slices.DeleteFunc(allowed, func(p Proposal) bool { return !allows(q, p) })
	}
	return allowed
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
