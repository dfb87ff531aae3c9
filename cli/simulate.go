package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/cli/internal/simulate"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/experiment"
	"metatrain/internal/chat"
	"metatrain/internal/limits"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/tasks"
	"metatrain/tasks/crosswoz"
)

// crossWOZTurns is the turn limit of the makers' simulation, in which the user hears 14 replies.
const crossWOZTurns = 28

// simulateCall is a call of the verb simulate.
type simulateCall struct {
	*call
	series                  simulate.Series
	against, keyFile, goals string
	remote                  chat.Options
	request                 tasks.Request // for CrossWOZ's goals
	acts                    bool
}

func newSimulateCommand() *cobra.Command {
	c := &simulateCall{call: newCall(&cobra.Command{
		Use:   "simulate --model DIR [--against DIR|URL]",
		Short: "Play the user in whole conversations with a system",
		Long: `Have an adapted model play the user, in whole conversations with another model or with a server that
speaks OpenAI's chat completions. Each ends when the user is done or at the turn limit, and is written
at once as a line that 'adapt' reads. A server's key is taken from ` + chat.KeyVariable + ` or --key-file.

With --goals FILE each user pursues one of the file's goals (docs/simulation.md), and those that were
reached are counted. With --goals crosswoz both sides are learned from CrossWOZ's dialogues,
and the user has that corpus's goals.`,
		Example: `  metatrain simulate --model checkpoints/customer --against checkpoints/bot -n 100 --out chats.jsonl
  metatrain simulate --model checkpoints/customer --against http://localhost:8080/v1 --against-model bot
  metatrain simulate --against checkpoints/bot --goals goals.yaml --out chats.jsonl
  metatrain simulate --goals crosswoz --support-size 128 -n 500 --out chats.jsonl`,
	}, modelFlags, dataFlag)}
	f := c.Flags()
	f.IntVarP(&c.series.Count, "conversations", "n", 10, "the `number` of conversations")
	f.IntVar(&c.series.MaxTurns, "max-turns", 40, "end a conversation after this `number` of turns, counting both sides")
	f.StringVar(&c.series.Out, "out", "", "the `file` to write, one conversation a line (default: standard output)")
	f.BoolVar(&c.series.Resume, "resume", false, "keep the finished conversations in --out, and play the rest")
	f.BoolVar(&c.series.Overwrite, "overwrite", false, "replace what --out already holds")
	f.StringVar(&c.against, "against", "", "the system: a model's `folder`, or a chat-completions address (default: --model plays both sides)")
	f.StringVar(&c.remote.Model, "against-model", "", "the `name` of the server's model (default: its only one)")
	f.StringVar(&c.series.Instruction, "instruction", "", "a `text` to send the server as the system message")
	f.StringVar(&c.keyFile, "key-file", "", "a `file` that holds the server's key")
	f.DurationVar(&c.remote.Timeout, "timeout", 2*time.Minute, "how long to wait for one answer of the server")
	f.StringVar(&c.goals, "goals", "", fmt.Sprintf("take the users' goals from this `file`, or from crosswoz, for which --max-turns is %d unless given", crossWOZTurns))
	f.BoolVar(&c.acts, "acts", false, "with CrossWOZ's goals, exchange dialogue acts instead of sentences")
	f.StringVar((*string)(&c.request.Split), "split", string(episodes.Test), "with CrossWOZ's goals, `whose` goals: test, or validation to tune on")
	f.IntVar(&c.request.Support, "support-size", 0, "with CrossWOZ's goals, the `number` of dialogues to adapt on (default: all)")
	f.StringVar(&c.request.SupportPart, "support-split", "val", "with CrossWOZ's goals, the `file` that gives the support: val or train")
	c.MarkFlagsMutuallyExclusive("resume", "overwrite")
	return c.does(func([]string) error {
		c.series.Stdout, c.series.Stderr = c.OutOrStdout(), c.ErrOrStderr()
		if err := cmp.Or(c.check(), c.series.CheckOut()); err != nil {
			return err
		} else if c.goals == "crosswoz" {
			return c.playCrossWOZ()
		}
		return c.play()
	})
}

func (c *simulateCall) againstServer() bool { return strings.Contains(c.against, "://") }

func (c *simulateCall) check() (err error) {
	if !c.againstServer() {
		err = c.refuseFlags("is for a server: give --against an address such as http://localhost:8080/v1", "against-model", "instruction", "key-file", "timeout")
	}
	if c.goals == "crosswoz" {
		err = cmp.Or(err, c.refuseFlags("does not go with --goals crosswoz, where --model plays both sides", "against"))
	} else if _, missing := os.Stat(c.goals); c.goals != "" && missing != nil {
		return usagef("--goals takes a file or crosswoz: %w", missing)
	} else {
		err = cmp.Or(err, c.refuseFlags("needs --goals crosswoz", "acts", "data", "split", "support-size", "support-split"))
	}
	switch err := cmp.Or(err, limits.Within("--conversations", c.series.Count, 1, 1<<24), limits.Within("--max-turns", c.series.MaxTurns, 2, 1<<12)); {
	case err != nil:
		return usageError{err}
	case c.remote.Timeout <= 0:
		return usagef("--timeout must be above 0, such as 30s")
	case c.request.Support < 0:
		return usagef("--support-size is %d; it must be 1 or more, or 0 for all", c.request.Support)
	case c.series.Resume && c.series.Out == "":
		return usagef("--resume needs --out")
	}
	return cmp.Or(oneOf("split", c.request.Split, episodes.Test, episodes.Validation), oneOf("support-split", c.request.SupportPart, "val", "train"))
}

// play sets users against the system that --against names. They are the model, or pursue the goals of a
// file and leave to the model what those do not answer.
func (c *simulateCall) play() error {
	a, settings, err := c.optionalModel()
	if err != nil {
		return err
	}
	system, err := c.system(a)
	if err != nil {
		return err
	}
	var users *simulate.Users
	if a != nil && (c.goals == "" || c.against != "") {
		c.noteSpeaker(a, c.model, episodes.User)
		c.series.DependOn(a)
		if users, err = simulate.NewUsers(c.Context(), a, a.Support()); err != nil {
			return err
		}
	}
	if c.series.Seed = settings.Seed; c.goals != "" {
		return c.playGoals(users, system, cmp.Or(settings.Reply.Encoder, matcher.English))
	}
	if c.Announce(a); len(a.Support()) == 0 {
		c.Note("warning: " + c.model + " is not adapted, so it cannot tell when it is done, and every conversation runs to --max-turns")
	}
	_, err = c.series.Play(c.Context(), func(_ int, rng *rand.Rand) simulate.Scene {
		return users.Scene(system(rng).WithTools(nil).Next, !c.againstServer(), rng) // The protocol has no way to ask a server for the first word.
	})
	return err
}

func (c *simulateCall) playGoals(users *simulate.Users, system func(*rand.Rand) tasks.Bot, encoderName string) error {
	goals, err := simulate.ReadGoals(c.goals)
	if err != nil {
		return err
	}
	encoder, err := model.OpenEncoder(c.Context(), encoderName, c.Device, c.Download)
	if err != nil {
		return err
	}
	if c.series.DependOn(goals, encoderName); !c.Flags().Changed("conversations") {
		c.series.Count = len(goals)
	}
	return c.series.PlayGoals(c.Context(), goals, encoder, system, users)
}

// optionalModel returns --model with its settings or, where goals and --against need none, just settings.
func (c *simulateCall) optionalModel() (*agent.Agent, agent.Settings, error) {
	if c.model == "" && c.against != "" && c.goals != "" {
		defaults, err := configs.Load(configs.Default)
		settings := defaults.Agent()
		err = cmp.Or(err, experiment.Set(&settings, c.assignments...))
		return nil, settings, err
	}
	a, err := c.openModel()
	if err != nil {
		return nil, agent.Settings{}, err
	}
	return a, a.Settings(), nil
}

// system returns the bot of each conversation: a server, the model in a folder, or else the user's own.
func (c *simulateCall) system(a *agent.Agent) (_ func(*rand.Rand) tasks.Bot, err error) {
	if c.againstServer() {
		if c.remote.Key, err = readKey(c.keyFile, chat.KeyVariable); err != nil {
			return nil, err
		}
		server, err := chat.New(c.against, c.remote)
		if err != nil {
			return nil, usagef("--against: %w", err)
		}
		c.series.DependOn(c.against, c.remote.Model, c.series.Instruction)
		return func(rng *rand.Rand) tasks.Bot { return tasks.Remote(server, c.series.Instruction, rng) }, server.FindModel(c.Context())
	} else if c.against != "" {
		if a, err = agent.LoadOn(c.against, c.Device); err != nil {
			return nil, fmt.Errorf("--against takes a model's folder, or an address that starts with http:// or https://: %w", err)
		}
	}
	c.noteSpeaker(a, cmp.Or(c.against, c.model), episodes.System)
	c.series.DependOn(a)
	return func(rng *rand.Rand) tasks.Bot { return simulate.Local(a, rng) }, nil
}

func (c *simulateCall) noteSpeaker(a *agent.Agent, dir string, part episodes.Speaker) {
	if learned := a.Settings().Speaker; !learned.Includes(part) {
		c.Note(fmt.Sprintf("note: %s plays the %s, but learned mainly the %s's turns; 'adapt --speaker' chooses", dir, part, learned))
	}
}

// playCrossWOZ fits each part of the pipeline, plays the series, and reports on it.
func (c *simulateCall) playCrossWOZ() (err error) {
	r, s := c.request, &c.series
	if r.Path, err = corpus.Find(c.Data, c.goals); err != nil {
		return err
	}
	if r.Dialogues, err = corpus.LoadFrom(r.Path, c.goals); err != nil {
		return err
	}
	base, err := c.OpenWith(c.Context(), c.model, func(s *agent.Settings) {
		if !c.acts { // only sentences need an encoder
			crosswoz.Tune(s)
		}
	}, c.assignments...)
	if err != nil {
		return err
	}
	if s.Seed = base.Settings().Seed; !c.Flags().Changed("max-turns") {
		s.MaxTurns = crossWOZTurns
	}
	world, err := crosswoz.NewWorld(r, !c.acts, s.Seed)
	if err != nil {
		return err
	}
	s.DependOn(base, c.goals, c.acts, r.Split, r.Support, r.SupportPart)
	if goals := world.Goals(); s.Count > goals { // A goal played twice would narrow the intervals and tell nothing.
		c.Note(fmt.Sprintf("note: the split has only %d goals, and each is played once", goals))
		s.Count = goals
	}
	if err := world.Teach(c.Context(), base, c.Note); err != nil {
		return err
	}
	return s.PlayCrossWOZ(c.Context(), world)
}
