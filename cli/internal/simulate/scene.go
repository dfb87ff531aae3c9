package simulate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"metatrain/episodes"
	"metatrain/tasks/crosswoz"
)

// Side is one party to one conversation. It returns its next turn, whose Speaker is filled in for it, or ErrDone.
type Side func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error)

// ErrDone is how a side says that it has nothing more to say.
var ErrDone = crosswoz.ErrDone

// Scene is a conversation that is yet to be played.
type Scene struct {
	About        episodes.Dialogue // all that is known beforehand, such as a domain or a goal
	User, System Side
	SystemOpens  bool
	Conclude     func(*Conversation) // if set, adds what the turns do not hold
}

// Ending is why a conversation stopped.
type Ending string

// The endings. After the last two a conversation is unfinished.
const (
	Done        Ending = "done"
	TurnLimit   Ending = "turn_limit"
	Interrupted Ending = "interrupted"
	Failed      Ending = "failed"
)

// Conversation is a dialogue that was played. As JSON it is a line that package corpus reads.
type Conversation struct {
	episodes.Dialogue
	Setup  string `json:"setup,omitempty"` // the same in all conversations of one series
	Ending Ending `json:"ending"`
	// Reached says whether a user with a goal from a file got what it wanted, and Missed why not.
	Reached *bool  `json:"reached,omitempty"`
	Missed  string `json:"missed,omitempty"`
}

// Finished reports whether the conversation was played to its end.
func (c Conversation) Finished() bool { return c.Ending == Done || c.Ending == TurnLimit }

// Play lets the sides speak in turn until one is done, or they have said maxTurns between them.
// With an error it returns what was said until then.
func (s Scene) Play(ctx context.Context, maxTurns int) (c Conversation, _ error) {
	if s.Conclude != nil {
		defer s.Conclude(&c)
	}
	c = Conversation{Dialogue: s.About, Ending: TurnLimit}
	c.Turns = nil
	sides, speaker := map[episodes.Speaker]Side{episodes.User: s.User, episodes.System: s.System}, episodes.User
	if s.SystemOpens {
		speaker = episodes.System
	}
	// At the limit the user is still asked, since it may be done just then.
	for ; len(c.Turns) < maxTurns || speaker == episodes.User; speaker = speaker.Other() {
		turn, err := episodes.Turn{}, ctx.Err()
		if err == nil {
			turn, err = sides[speaker](ctx, slices.Clip(c.Turns))
		}
		switch {
		case errors.Is(err, ErrDone):
			c.Ending = Done
			return c, nil
		case err != nil && ctx.Err() != nil:
			c.Ending = Interrupted
			return c, ctx.Err()
		case err != nil:
			c.Ending = Failed
			return c, fmt.Errorf("the %s failed at turn %d: %w", speaker, len(c.Turns)+1, err)
		case len(c.Turns) >= maxTurns:
			return c, nil
		}
		turn.Speaker = speaker
		c.Turns = append(c.Turns, turn)
	}
	return c, nil
}
