package cli

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/cli/internal/corpora"
	"metatrain/episodes/corpus"
	"metatrain/internal/text"
)

func newDataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "data",
		Short: "Download, count and inspect dialogues",
		Long: `Download, count and inspect dialogues.

Wherever metatrain takes dialogues, a PATH is a file, a folder, a zip, tar or gzip archive, or -
for standard input. The format is recognised by content:

  transcripts   "User: ..." and "Bot: ..." lines, with an empty line between dialogues
  tables        CSV, TSV, xlsx or Parquet, one turn a row: dialogue_id, speaker, text
  chat JSON     {"messages": [{"role": "user", "content": "..."}]}, or ShareGPT's "conversations"
  exchanges     a row or a record with a question and its answer or label, or a chosen reply
  in one field  a cell or a string of labelled lines, a chat template, or a list that pandas saved
  exports       WhatsApp, Telegram, Slack, Messenger, ChatGPT, Rasa's trackers, trees of replies
  corpora       MetaLWOz; with their labels, STAR, CrossWOZ, Schema-Guided Dialogue, MultiDoGO,
                MultiWOZ, Restaurants-8k and ConvLab-3's unified format
  our own       the lines that 'metatrain data show' prints`,
		Example: `  metatrain data fetch metalwoz star
  metatrain data stats data/star.zip
  metatrain data show chats.xlsx`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("data needs a verb: fetch, stats or show") },
	}
	cmd.AddCommand(newDataFetchCommand(corpora.Official()), newDataStatsCommand(), newDataShowCommand())
	return cmd
}

func newDataShowCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "show PATH",
		Short: "Print dialogues as they were read, one line of JSON each",
		Example: `  metatrain data show chats.csv --user-role Patient --system-role Nurse
  metatrain data show data/star.zip | head -1`,
		Args: cobra.ExactArgs(1),
	}, fileFlags)
	return c.does(func(paths []string) error {
		ds, err := c.read(paths...)
		if err != nil {
			return err
		}
		return corpus.Write(c.OutOrStdout(), ds)
	})
}

func newDataStatsCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "stats PATH...",
		Short: "Count the dialogues, turns, domains and tasks of each path",
		Example: `  metatrain data stats data/metalwoz-v1.zip data/star.zip
  metatrain data stats chats/ --json`,
		Args: cobra.MinimumNArgs(1),
	}, fileFlags)
	asJSON := c.Flags().Bool("json", false, "print one line of JSON for each path")
	return c.does(func(paths []string) error {
		for i, path := range paths {
			ds, err := c.read(path)
			switch {
			case err != nil:
			case *asJSON:
				err = text.WriteJSON(c.OutOrStdout(), corpora.Count(path, ds))
			case i > 0:
				fmt.Fprintln(c.OutOrStdout())
				fallthrough
			default:
				err = corpora.Count(path, ds).WriteTable(c.OutOrStdout())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func newDataFetchCommand(downloads []corpora.Download) *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "fetch [NAME...]",
		Short: "Download the public corpora from their makers",
		Long: "Download public corpora from their makers, and verify them. A NAME is one of " + strings.Join(corpus.Names(), ", ") +
			";\nwith none, all are fetched. MetaLWOz is licensed for non-commercial research only.",
		Example: `  metatrain data fetch
  metatrain data fetch star --data ~/corpora`,
		Args:      cobra.ArbitraryArgs,
		ValidArgs: corpus.Names(),
	}, dataFlag)
	var f corpora.Fetcher
	c.Flags().StringVar(&f.Mirror, "mirror", "", "download from a copy of a data folder at this `URL` instead")
	c.Flags().BoolVar(&f.Force, "force", false, "replace a file that is there but is not the official one")
	return c.does(func(names []string) error {
		for _, name := range names {
			if !slices.Contains(corpus.Names(), name) {
				return usagef("unknown corpus %q; choose from %s", name, strings.Join(corpus.Names(), ", "))
			}
		}
		if u, err := url.Parse(f.Mirror); f.Mirror != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
			return usagef("--mirror must be an http or https address")
		}
		f.Dir, f.Out, f.Log = c.Data, c.OutOrStdout(), c.ErrOrStderr()
		return f.Fetch(c.Context(), downloads, names)
	})
}
