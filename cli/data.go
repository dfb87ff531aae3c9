package cli

import (
	"context"

	"github.com/spf13/cobra"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/experiment"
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
  corpora       MetaLWOz, STAR, CrossWOZ, ConvLab-3's unified format, Schema-Guided Dialogue
  our own       the lines that 'metatrain data show' prints`,
		Example: `  metatrain data fetch metalwoz star
  metatrain data stats data/star.zip
  metatrain data show chats.xlsx`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("data needs a verb: fetch, stats or show") },
	}
	cmd.AddCommand(newDataFetchCommand(officialDownloads()), newDataStatsCommand(), newDataShowCommand())
	return cmd
}

func newDataShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show PATH",
		Short: "Print dialogues as they were read, one line of JSON each",
		Example: `  metatrain data show chats.csv --user-role Patient --system-role Nurse
  metatrain data show data/star.zip | head -1`,
		Args: cobra.ExactArgs(1),
	}
	options := addReadFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ds, err := readDialogues(cmd.Context(), args[0], *options)
		if err != nil {
			return err
		}
		return corpus.Write(cmd.OutOrStdout(), ds)
	}
	return cmd
}

// readDialogues is corpus.Read that gives way to Ctrl-C, even while it waits for a terminal.
func readDialogues(ctx context.Context, path string, o corpus.Options) ([]episodes.Dialogue, error) {
	return experiment.ReadDialogues(ctx, o, path)
}
