package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/model"
)

// pretrainedPresets give their settings to a pretrained model that --model names, by its family.
var pretrainedPresets = map[string]string{model.FamilyLlama: "smollm2"}

// openAgent opens a checkpoint, a folder that transformers saved, or a model on the hub.
func openAgent(cmd *cobra.Command, name string, device model.Device) (*agent.Agent, error) {
	family, err := agent.PretrainedFamily(cmd.Context(), name)
	if err != nil {
		return nil, err
	}
	c, err := configs.Load(cmp.Or(pretrainedPresets[family], "gpt2"))
	if err != nil {
		return nil, err
	}
	// Copying takes meta-training: until then the speakers look alike, and it repeats the last turn.
	c.Model.Copy = false
	return agent.Open(cmd.Context(), name, c.Model, c.Agent(), device, showDownloads(cmd.ErrOrStderr()))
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
