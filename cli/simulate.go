package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/cli/internal/simulate"
	"metatrain/episodes"
	"metatrain/internal/chat"
	"metatrain/tasks"
)

// simulateJob is a call of the verb simulate.
type simulateJob struct {
	user             *agentFlags
	against, keyFile string
	instruction      string
	remote           chat.Options
	series           series
	goals            goalFlags
}

func newSimulateCommand() *cobra.Command {
	j := new(simulateJob)
	cmd := &cobra.Command{
		Use:   "simulate --model DIR [--against DIR|URL]",
		Short: "Play the user in whole conversations with a system",
		Long: `Have an adapted model play the user, in whole conversations with another model or with a server that
speaks OpenAI's chat completions. Each ends when the user is done or at the turn limit, and is written
at once as a line that 'adapt' reads. A server's key is taken from ` + chat.KeyVariable + ` or --key-file.

With --goals FILE each user pursues one of the file's goals (docs/simulation.md), and those that were
reached are counted. With --goals crosswoz the model is adapted to CrossWOZ, and plays both
sides under that corpus's goals.`,
		Example: `  metatrain simulate --model checkpoints/customer --against checkpoints/bot -n 100 --out chats.jsonl
  metatrain simulate --model checkpoints/customer --against http://localhost:8080/v1 --against-model bot
  metatrain simulate --against checkpoints/bot --goals goals.yaml --out chats.jsonl
  metatrain simulate --model checkpoints/small --goals crosswoz --support-size 128 -n 500 --out chats.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return j.run(cmd) },
	}
	j.user = addAgentFlags(cmd)
	j.series.register(cmd)
	j.goals.register(cmd)
	f := cmd.Flags()
	f.StringVar(&j.against, "against", "", "the system: a model's `folder`, or a chat-completions address (default: --model plays both sides)")
	f.StringVar(&j.remote.Model, "against-model", "", "the `name` of the server's model (default: its only one)")
	f.StringVar(&j.instruction, "instruction", "", "a `text` to send the server as the system message")
	f.StringVar(&j.keyFile, "key-file", "", "a `file` that holds the server's key")
	f.DurationVar(&j.remote.Timeout, "timeout", 2*time.Minute, "how long to wait for one answer of the server")
	return cmd
}

func (j *simulateJob) againstServer() bool { return strings.Contains(j.against, "://") }

func (j *simulateJob) check(cmd *cobra.Command) error {
	for _, flag := range []string{"against-model", "instruction", "key-file", "timeout"} {
		if cmd.Flags().Changed(flag) && !j.againstServer() {
			return usagef("--%s is for a server: give --against an address such as http://localhost:8080/v1", flag)
		}
	}
	if j.remote.Timeout <= 0 {
		return usagef("--timeout must be above 0, such as 30s")
	}
	return cmp.Or(j.goals.check(cmd), j.series.check(cmd))
}

func (j *simulateJob) run(cmd *cobra.Command) error {
	if err := j.check(cmd); err != nil {
		return err
	}
	if j.goals.source == "crosswoz" {
		return j.pursueGoals(cmd)
	} else if j.goals.source != "" {
		return j.pursueOwnGoals(cmd)
	}
	user, err := j.user.load()
	if err != nil {
		return err
	}
	j.user.announce()
	setUp, err := j.setUp(cmd, user)
	if err != nil {
		return err
	}
	_, err = j.series.Play(cmd.Context(), user.Settings().Seed, setUp)
	return err
}

// setUp sets the model, as a user with no given goal, against the system that --against names.
func (j *simulateJob) setUp(cmd *cobra.Command, user *agent.Agent) (simulate.SetUp, error) {
	warnOfSpeaker(cmd, user, j.user.model, episodes.User)
	if len(user.Support()) == 0 {
		notifier(cmd)("warning: " + j.user.model + " is not adapted, so it cannot tell when it is done, and every conversation runs to --max-turns")
	}
	if err := j.series.DependOn(user); err != nil {
		return nil, err
	}
	system, err := j.system(cmd, user)
	if err != nil {
		return nil, err
	}
	users, err := simulate.NewUsers(cmd.Context(), user)
	return func(_ int, rng *rand.Rand) (simulate.Scene, error) {
		// The protocol has no way to ask a server for the first word.
		scene := users.Scene(system(rng).WithTools(nil).Next, !j.againstServer(), rng)
		scene.About.Instruction = j.instruction
		return scene, nil
	}, err
}

func (j *simulateJob) system(cmd *cobra.Command, user *agent.Agent) (_ func(*rand.Rand) tasks.Bot, err error) {
	if j.againstServer() {
		if j.remote.Key, err = readKey(j.keyFile, chat.KeyVariable); err != nil {
			return nil, err
		}
		server, err := chat.New(j.against, j.remote)
		if err != nil {
			return nil, usagef("--against: %w", err)
		}
		bot := func(rng *rand.Rand) tasks.Bot { return tasks.Remote(server, j.instruction, rng) }
		return bot, cmp.Or(server.FindModel(cmd.Context()), j.series.DependOn(nil, j.against, j.remote.Model, j.instruction))
	}
	system := user
	if j.against != "" {
		if system, err = agent.LoadOn(j.against, j.user.device); err != nil {
			return nil, fmt.Errorf("--against takes a model's folder, or an address that starts with http:// or https://: %w", err)
		}
	}
	warnOfSpeaker(cmd, system, cmp.Or(j.against, j.user.model), episodes.System)
	return func(rng *rand.Rand) tasks.Bot { return simulate.Local(system, rng) }, j.series.DependOn(system)
}

func warnOfSpeaker(cmd *cobra.Command, a *agent.Agent, dir string, part episodes.Speaker) {
	if learned := a.Settings().Speaker; !learned.Includes(part) {
		notifier(cmd)(fmt.Sprintf("note: %s plays the %s, but learned mainly the %s's turns; 'adapt --speaker' chooses", dir, part, learned))
	}
}
