package cli

import (
	"cmp"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/cli/internal/serve"
	"metatrain/experiment"
	"metatrain/internal/limits"
	"metatrain/internal/output"
)

const serveKeyVariable = "METATRAIN_API_KEY"

// serveCall is a call of the verb serve.
type serveCall struct {
	*call
	models          []string
	listen, keyFile string
	maxBodyKiB      int
	options         serve.Options
}

func newServeCommand() *cobra.Command {
	c := &serveCall{call: newCall(&cobra.Command{
		Use:   "serve --model DIR... [--listen ADDR]",
		Short: "Answer OpenAI's routes with adapted models",
		Long: `Serve models under /v1/chat/completions, /v1/responses and /v1/completions, each named after its folder, and
print the base address. After a correction in a folder, the old model answers until the new one is ready.

With a key in ` + serveKeyVariable + ` or --key-file, clients must send it; without one the
server listens on loopback only. Ctrl-C or SIGTERM lets it finish its requests.

An adapted model holds its support dialogues, and may repeat names and numbers from them to any client.`,
		Example: `  metatrain serve --model checkpoints/bakery
  metatrain serve --model checkpoints/bakery hotel=checkpoints/hotel-v2 --set reply.only_support=true
  metatrain serve --model checkpoints/bakery --listen :8080 --key-file key.txt`,
		Args: cobra.ArbitraryArgs,
	}, settingFlags, deviceFlags)}
	f := c.Flags()
	f.StringArrayVar(&c.models, "model", nil, "a model's `folder`, or NAME=FOLDER; more may follow it (repeatable)")
	f.StringVar(&c.listen, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 takes a free one")
	f.StringVar(&c.keyFile, "key-file", "", "a `file` that holds the key that clients must send")
	f.BoolVar(&c.options.AnyHost, "no-key", false, "without a key, answer anyone who can reach the address, under any host name")
	f.IntVar(&c.maxBodyKiB, "max-body", 1024, "the limit on a request's body, in `KiB`")
	f.DurationVar(&c.options.Timeout, "timeout", 2*time.Minute, "the limit on each of receiving a request, its wait in the queue, and the work on it")
	f.IntVar(&c.options.Parallel, "parallel", 8, "the `number` of requests that are worked on at once, in one batch")
	f.IntVar(&c.options.Queue, "queue", 128, "the `number` of requests that may wait for their turn")
	return c.does(c.run)
}

func (c *serveCall) run(moreModels []string) error {
	if err := c.completeOptions(); err != nil {
		return err
	}
	address, err := c.address()
	names, dirs, misnamed := nameModels(append(c.models, moreModels...))
	if err := cmp.Or(err, misnamed); err != nil {
		return err
	}
	models, err := serve.Load(c.Context(), names, dirs, c.Device, func(s *agent.Settings) error { return experiment.Set(s, c.assignments...) })
	if err != nil {
		return err
	}
	c.Announce(models[names[0]].Agent())
	server := serve.New(models, c.options)
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w: choose another --listen", err)
	}
	if !address.IP.IsLoopback() {
		c.options.Log.Print("warning: other machines can reach this server, and it speaks plain HTTP; put a proxy with TLS before it")
	}
	fmt.Fprintf(c.OutOrStdout(), "http://%s/v1\n", listener.Addr())
	return server.Serve(c.Context(), listener)
}

func (c *serveCall) completeOptions() (err error) {
	o := &c.options
	if err := cmp.Or(limits.Within("--max-body", c.maxBodyKiB, 1, 1<<20), limits.Within("--queue", o.Queue, 0, 1<<20),
		limits.Within("--parallel", o.Parallel, 1, 1<<10)); err != nil {
		return usageError{err}
	}
	if o.Timeout <= 0 || o.Timeout > 24*time.Hour {
		return usagef("--timeout is %v, but must be above 0 and at most 24h", o.Timeout)
	}
	o.MaxBody, o.Log = int64(c.maxBodyKiB)<<10, log.New(c.ErrOrStderr(), "", 0)
	if o.Key, err = readKey(c.keyFile, serveKeyVariable); o.Key != "" && o.AnyHost {
		return usagef("--no-key contradicts the key in %s: drop one of them", cmp.Or(c.keyFile, serveKeyVariable))
	}
	return err
}

// address resolves --listen just once, so that the address which is checked is the one listened on.
func (c *serveCall) address() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", c.listen)
	if err != nil {
		return nil, usagef("--listen takes an address such as 127.0.0.1:8080: %w", err)
	}
	if !address.IP.IsLoopback() && c.options.Key == "" && !c.options.AnyHost {
		return nil, usagef("other machines can reach %q: put a key in %s or --key-file, or pass --no-key", c.listen, serveKeyVariable)
	}
	return address, nil
}

// nameModels splits each NAME=FOLDER, and names a bare folder after its last element.
func nameModels(models []string) (names, dirs []string, _ error) {
	if len(models) == 0 {
		return nil, nil, usagef("--model is needed")
	}
	for _, given := range models {
		name, dir, named := strings.Cut(given, "=")
		if _, err := os.Stat(given); err == nil || !named { // a folder's own name may hold a "="
			name, dir = filepath.Base(output.Absolute(given)), given
		}
		switch {
		case name == "" || dir == "":
			return nil, nil, usagef("--model is %q, but must be FOLDER or NAME=FOLDER", given)
		case slices.Contains(names, name):
			return nil, nil, usagef("two models would be called %q: name one, as in --model other=%s", name, dir)
		}
		names, dirs = append(names, name), append(dirs, dir)
	}
	return names, dirs, nil
}
