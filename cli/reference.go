package cli

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"metatrain/configs"
	"metatrain/internal/settings"
)

func newReferenceCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:     "reference",
		Short:   "List every verb, flag, preset and setting",
		Example: "  metatrain reference > docs/reference.md",
	})
	return c.does(func([]string) error {
		page, shared := new(strings.Builder), map[string][]string{}
		for name, group := range map[string]func(*call){"device": deviceFlags, "files": fileFlags, "settings": settingFlags} {
			shared[name] = flagNames(newCall(new(cobra.Command), group).Flags())
		}
		page.WriteString("# Reference\n\n`metatrain reference` writes this page. `metatrain VERB --help` explains each flag, and `metatrain config`\n" +
			"[each setting](../configs/small.yaml).\n\n## Verbs\n\n")
		writeVerbs(page, c.Root(), shared)
		page.WriteString("\nThe shared flags:\n\n")
		for _, name := range slices.Sorted(maps.Keys(shared)) {
			fmt.Fprintf(page, "- *%s*: `%s`\n", name, strings.Join(shared[name], " "))
		}
		if err := cmp.Or(writePresets(page), writeSettings(page)); err != nil {
			return err
		}
		return c.show("%s", strings.TrimSpace(page.String()))
	})
}

// writeVerbs names a group of shared flags in place of its flags.
func writeVerbs(page *strings.Builder, parent *cobra.Command, shared map[string][]string) {
	for _, cmd := range parent.Commands() {
		switch {
		case !cmd.IsAvailableCommand() || cmd.Name() == "completion":
		case cmd.HasSubCommands():
			writeVerbs(page, cmd, shared)
		default:
			own, groups := flagNames(cmd.LocalFlags()), ""
			for _, group := range slices.Sorted(maps.Keys(shared)) {
				names := shared[group]
				rest := slices.DeleteFunc(slices.Clone(own), func(name string) bool { return slices.Contains(names, name) })
				if len(rest)+len(names) == len(own) {
					own, groups = rest, groups+" *"+group+"*"
				}
			}
			fmt.Fprintf(page, "- **%s**: %s.", strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" "), cmd.Short)
			if len(own) > 0 {
				fmt.Fprintf(page, " `%s`", strings.Join(own, " "))
			}
			page.WriteString(groups + "\n")
		}
	}
}

func flagNames(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && flag.Name != "help" {
			names = append(names, "--"+flag.Name)
		}
	})
	return names
}

// writePresets gives each preset the first sentence of its file, which follows the command that runs it.
func writePresets(page *strings.Builder) error {
	page.WriteString("\n## Presets\n\n")
	for _, name := range configs.Presets() {
		source, err := configs.Source(name)
		if err != nil {
			return err
		}
		header, _, _ := strings.Cut(string(source), "\n\n")
		_, about, _ := strings.Cut(header, "\n#\n# ")
		sentence, _, _ := strings.Cut(strings.ReplaceAll(about, "\n#", "")+" ", ". ")
		fmt.Fprintf(page, "- [`%s`](../configs/%[1]s.yaml): %s.\n", name, sentence)
	}
	return nil
}

func writeSettings(page *strings.Builder) error {
	config, err := configs.Load(configs.Default)
	if err != nil {
		return err
	}
	var sections []string
	listed := map[string][]string{}
	settings.Walk(config, func(key string, value reflect.Value) {
		section, inner, _ := strings.Cut(key, ".")
		if listed[section] == nil {
			sections = append(sections, section)
		}
		assignment := inner + "=" + strings.Replace(fmt.Sprint(value), "map[]", "{}", 1)
		listed[section] = append(listed[section], strings.TrimPrefix(assignment, "="))
	})
	page.WriteString("\n## Settings and their defaults\n\n")
	for _, section := range sections {
		fmt.Fprintf(page, "- **%s**: `%s`\n", section, strings.Join(listed[section], " "))
	}
	return nil
}
