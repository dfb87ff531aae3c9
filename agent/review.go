package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"metatrain/episodes"
	"metatrain/retrieval"
)

// Values lists the names, amounts, dates and the like in the support set's replies, and says which are
// taken for customers'. [Agent.Correct] changes a verdict.
func (a *Agent) Values(ctx context.Context) ([]retrieval.Value, error) {
	index, err := a.index(ctx, episodes.System)
	if err != nil {
		return nil, err
	}
	return index.Values(), nil
}

// Withheld lists the support set's statements that are not shown to be general, and so are told to no one.
func (a *Agent) Withheld(ctx context.Context) ([]retrieval.Withheld, error) {
	index, err := a.index(ctx, episodes.System)
	if err != nil {
		return nil, err
	}
	return index.Withheld(), nil
}

// LeaveOut answers a bot's own support dialogues, each from the others. [retrieval.Threshold]
// makes a threshold of the trials.
func (a *Agent) LeaveOut(ctx context.Context) ([]retrieval.Trial, error) {
	index, err := a.asBot().index(ctx, episodes.System)
	if err != nil {
		return nil, err
	}
	return index.LeaveOut(ctx, a.settings.Reply)
}

// Try answers the system's turns of dialogues as a bot, with no threshold, and judges the replies. A dialogue
// without such a turn is a question that is out of scope.
func (a *Agent) Try(ctx context.Context, dialogues []episodes.Dialogue) ([]retrieval.Trial, error) {
	index, err := a.asBot().index(ctx, episodes.System)
	if err != nil {
		return nil, err
	}
	return index.Try(ctx, dialogues, a.settings.Reply)
}

func (a *Agent) asBot() *Agent {
	bot := *a
	bot.settings.Reply = a.settings.Reply.ForBot()
	return &bot
}

// KeepingMarks returns the agent with the owner's marks from the bot in a folder that it is to replace.
func (a *Agent) KeepingMarks(dir string) (*Agent, error) {
	file, err := os.ReadFile(filepath.Join(dir, correctedFile)) // even if the rest is damaged
	if errors.Is(err, fs.ErrNotExist) {
		return a, nil
	} else if err != nil {
		return nil, err
	}
	var made corrections
	if err := json.Unmarshal(file, &made); err != nil {
		return nil, fmt.Errorf("%s holds the owner's marks, and cannot be read: mend it or remove it (%w)", filepath.Join(dir, correctedFile), err)
	}
	marked, own := *a, a.support.Verdicts
	marked.support = &support{dialogues: a.Support(), cachePath: a.support.cachePath}
	marked.support.Verdicts = retrieval.Verdicts{Public: union(own.Public, made.Public), Private: union(own.Private, made.Private), Kept: union(own.Kept, made.Kept)}
	return marked.built(context.Background())
}

// keepWithheld notes what a new agent withholds, so that no later edit, setting or overwrite can release it.
func (a *Agent) keepWithheld(ctx context.Context) error {
	if a.settings.Speaker != episodes.System {
		return nil
	}
	index, err := a.index(ctx, episodes.System)
	if err == nil {
		a.support.Verdicts = index.Keeping(false)
	}
	return err
}
