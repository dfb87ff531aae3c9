package cli

import (
	"io"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/model"
)

// openAgent opens a checkpoint, a folder that transformers saved, or a model on the hub.
func openAgent(cmd *cobra.Command, name string, device model.Device) (*agent.Agent, error) {
	return newRunner(cmd, "", device).Open(cmd.Context(), name)
}

// showDownloads returns an observer that shows the progress of each large file.
func showDownloads(w io.Writer) func(model.Download) {
	const megabyte = 1e6
	var (
		file  string
		bar   *progress
		shown int
	)
	return func(d model.Download) {
		done, total := int(d.Done/megabyte), int(d.Total/megabyte)
		if total < 5 {
			return
		}
		if d.File != file {
			file, bar, shown = d.File, newProgress(w, "downloading "+d.File+", MB", total), -1
		}
		if done != shown {
			bar.update(done, "")
			shown = done
		}
	}
}
