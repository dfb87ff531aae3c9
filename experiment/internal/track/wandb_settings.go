package track

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/ini.v1"
)

// wandbSettings returns what W&B's own client would go by. Its commands (wandb offline, disabled,
// init, login --host) write to the user's settings file or the working folder's, and a variable
// wins over both. A file that cannot be read is an error, since it may forbid the upload.
func wandbSettings() (map[string]string, error) {
	home, _ := os.UserHomeDir() // without one there is no such file
	folders := []string{cmp.Or(os.Getenv("WANDB_CONFIG_DIR"), "~/.config/wandb"), "wandb", ".wandb"}
	if root := os.Getenv("WANDB_DIR"); root != "" {
		folders = append(folders, filepath.Join(root, "wandb"), filepath.Join(root, ".wandb"))
	}
	settings := map[string]string{}
	for _, folder := range folders {
		if rest, ok := strings.CutPrefix(filepath.ToSlash(folder), "~/"); ok {
			folder = filepath.Join(home, rest)
		}
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			continue
		}
		path := filepath.Join(folder, "settings")
		file, err := ini.LoadSources(ini.LoadOptions{Loose: true, InsensitiveKeys: true, IgnoreInlineComment: true}, path)
		if err != nil { // which quotes the line, and that may hold a key
			return nil, fmt.Errorf("%s is not a readable settings file of Weights & Biases: mend or delete it", path)
		}
		maps.Copy(settings, file.Section("default").KeysHash())
	}
	for _, key := range []string{"mode", "base_url", "entity", "project"} {
		settings[key] = cmp.Or(os.Getenv("WANDB_"+strings.ToUpper(key)), settings[key])
	}
	return settings, nil
}

// wandbSends reports whether a mode lets a run be sent, as it happens or by sync.
func wandbSends(mode string, live bool) (bool, error) {
	switch mode {
	case "", "online", "run", "shared":
		return true, nil
	case "offline", "dryrun":
		return !live, nil
	case "disabled":
		return false, nil
	}
	return false, fmt.Errorf("WANDB_MODE, or the mode in W&B's settings file, is %.20q, but must be online, offline or disabled", mode)
}
