package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/cli/internal/progress"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/experiment"
	"metatrain/internal/kernel"
	"metatrain/internal/mpi"
	"metatrain/internal/text"
	"metatrain/model"
)

// call is a verb, with the values of the flags that several verbs share.
type call struct {
	*cobra.Command
	model, config string
	assignments   []string // to settings, in the order given
	reading       corpus.Options
	// Runner computes on the device that the flags name, and tells standard error what it does.
	experiment.Runner
}

// newCall gives a verb some groups of shared flags. It takes no arguments, unless it says otherwise.
func newCall(cmd *cobra.Command, groups ...func(*call)) *call {
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}
	c := &call{Command: cmd}
	for _, addFlags := range groups {
		addFlags(c)
	}
	return c
}

// does sets the verb's work, and returns its command.
func (c *call) does(work func(args []string) error) *cobra.Command {
	c.RunE = func(_ *cobra.Command, args []string) (err error) {
		defer kernel.Recover(&err)
		log := c.ErrOrStderr()
		bar := progress.New(log)
		c.Note = func(message string) { fmt.Fprintln(log, progress.Erase(log)+text.OneLine(message)) }
		c.Progress = func(p experiment.Progress) { bar.Update(p.Unit, p.Done, p.Total, p.Detail) }
		c.Download = progress.New(log).Download
		c.reading.Stdin, c.reading.Warn = c.InOrStdin(), func(warning string) { c.Note("warning: " + warning) }
		if err := c.Device.Validate(); err != nil {
			return usageError{err}
		}
		return work(args)
	}
	return c.Command
}

// show prints a line of the verb's result.
func (c *call) show(format string, args ...any) error {
	_, err := fmt.Fprintf(c.OutOrStdout(), format+"\n", args...)
	return err
}

// showPath prints where a verb's work has gone, unless that ended with an error.
func (c *call) showPath(path string, err error) error {
	if err != nil {
		return err
	}
	return c.show("%s", text.OneLine(path))
}

func (c *call) read(paths ...string) ([]episodes.Dialogue, error) {
	return experiment.ReadDialogues(c.Context(), c.reading, paths...)
}

// openModel opens --model under the user's settings.
func (c *call) openModel() (*agent.Agent, error) {
	if c.model == "" {
		return nil, usagef("--model is needed")
	}
	return c.OpenWith(c.Context(), c.model, nil, c.assignments...)
}

// openTaught is openModel for a verb that works on the support set.
func (c *call) openTaught() (*agent.Agent, error) {
	a, err := c.openModel()
	if err == nil && len(a.Support()) == 0 {
		return nil, fmt.Errorf("%s has no support set to %s: adapt it first", c.model, c.Name())
	}
	return a, err
}

func (c *call) loadConfig() (configs.Config, error) {
	if c.config == "" {
		return configs.Config{}, usagef("--config is needed")
	}
	config, err := configs.Load(c.config)
	if err != nil {
		return config, err
	}
	return config, experiment.Set(&config, c.assignments...)
}

// onRanks does a verb's work as one rank of the job that mpirun or srun started, or alone. Among several,
// it takes this rank's GPU or share of the cores, only rank 0 prints, and a failure on any rank ends them all.
func (c *call) onRanks(work func() error) error {
	world, err := mpi.Join()
	if err != nil {
		return err
	}
	if c.Ranks = world; world.Size() == 1 {
		return work()
	}
	if world.Rank() != 0 {
		c.SetOut(io.Discard)
		c.Note, c.Progress, c.Download = func(string) {}, nil, func(model.Download) {}
	}
	index, sharing, err := world.Neighbours()
	if err != nil {
		return world.Leave(err)
	}
	c.Device.GPU, c.Device.Threads = index, cmp.Or(c.Device.Threads, max(1, runtime.GOMAXPROCS(0)/sharing))
	return world.Leave(work())
}

// readKey returns the key in a file if one is named, or else in an environment variable. There is
// no flag for the key itself, since other users can list a process's arguments.
func readKey(file, variable string) (key string, err error) {
	if key = os.Getenv(variable); file != "" {
		if key, err = text.ReadFile(file); err != nil {
			return "", err
		}
	}
	key = strings.TrimSpace(key)
	if file != "" && key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold just a key: one word of ASCII letters, digits and signs", cmp.Or(file, variable))
	}
	return key, nil
}
