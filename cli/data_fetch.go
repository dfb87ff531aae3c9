package cli

import (
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/cli/internal/corpora"
	"metatrain/episodes/corpus"
)

func newDataFetchCommand(downloads []corpora.Download) *cobra.Command {
	var f corpora.Fetcher
	cmd := &cobra.Command{
		Use:   "fetch [NAME...]",
		Short: "Download the public corpora from their makers",
		Long: "Download public corpora from their makers, and verify them. A NAME is one of " + strings.Join(corpus.Names(), ", ") +
			";\nwith none, all are fetched. MetaLWOz is licensed for non-commercial research only.",
		Example: `  metatrain data fetch
  metatrain data fetch star --data ~/corpora`,
		ValidArgs: corpus.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			for _, name := range names {
				if !slices.Contains(corpus.Names(), name) {
					return usagef("unknown corpus %q; choose from %s", name, strings.Join(corpus.Names(), ", "))
				}
			}
			if u, err := url.Parse(f.Mirror); f.Mirror != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
				return usagef("--mirror must be an http or https address")
			}
			f.Out, f.Log = cmd.OutOrStdout(), cmd.ErrOrStderr()
			return f.Fetch(cmd.Context(), downloads, names)
		},
	}
	cmd.Flags().StringVar(&f.Dir, "data", "data", "the `folder` to keep the corpora in")
	cmd.Flags().StringVar(&f.Mirror, "mirror", "", "download from a copy of a data folder at this `URL` instead")
	cmd.Flags().BoolVar(&f.Force, "force", false, "replace a file that is there but is not the official one")
	return cmd
}
