package agent

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/retrieval"
	"metatrain/train"
)

// firstDefaults are for checkpoints that are older than these settings. Their other gaps mean zero.
var firstDefaults = Settings{
	Adapt: train.Adaptation{Foreign: train.Foreign{Tokens: 2048, Steps: 20, Rate: 3e-3}, Matcher: train.Tuning{Steps: 20, Rate: 3e-4}},
	Reply: retrieval.Settings{Coverage: 1.5, Threshold: retrieval.Calibrated},
}

// formerStages are the built-in ones that stored settings may name, and that no longer exist.
var formerStages = strings.Fields(`by_state by_words by_distance openings edits fullest doubts results asks_known asks_missing both_ask
	both_change both_ended both_undo goal last_turn last_words other_request other_subject own_act own_turn relevance said_before
	slots_given slots_known stance takes_up topics_met topics_shared unasked`)

// migrated returns the reply settings of a checkpoint's configFile as they are today.
func migrated(s retrieval.Settings, config []byte, support []episodes.Dialogue) retrieval.Settings {
	stored := gjson.GetBytes(config, "settings.reply")
	for _, retriever := range []string{"by_words", "by_distance", "by_meaning", "openings"} {
		if s.Choice != "head" { // which retrieves by distance itself
			s.Precedents = max(s.Precedents, int(stored.Get(retriever).Int()))
		}
	}
	if stored.Get("precedent_weight").Float() >= 400 { // what adapting to a foreign script set, to outvote the samples
		s = withoutSamples(s)
	}
	if stored.Get("improvise").Bool() && !s.ReadsAsTable(support) { // a table never heeded it
		s.Sources = strings.Trim("precedents,samples,"+s.Sources, ",")
	}
	for _, list := range []*string{&s.Sources, &s.Features, &s.Without} {
		entries := strings.Fields(strings.ReplaceAll(*list, ",", " "))
		kept := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return slices.Contains(formerStages, name)
		})
		if len(kept) < len(entries) {
			*list = strings.Join(kept, ",")
		}
	}
	return s
}

// written returns the answers that the owner has added with a question. Before format 4 they were not marked public.
func (s *support) written() (answers []string) {
	for _, d := range s.dialogues {
		if strings.HasPrefix(d.ID, "answer") && len(d.Turns) == 2 && slices.Contains(s.Untuned, d.ID) &&
			!slices.ContainsFunc(slices.Concat(s.Public, s.Private), func(mark string) bool { return same(mark, d.Turns[1].Text) }) {
			answers = append(answers, d.Turns[1].Text)
		}
	}
	return answers
}
