package corpus

import (
	"cmp"
	"regexp"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// multiWOZID tells the DSTC8 bundle's MultiWOZ lines from a user's own of a domain such as "hotel".
var multiWOZID = regexp.MustCompile(`^(S?SNG|WOZ|P?MUL)\d+$`)

// readMetaLWOz reads a dialogue whose turns are bare texts, which the two sides take in turn.
func (doc *document) readMetaLWOz(v gjson.Result, o object, list gjson.Result, id string) error {
	d, line := describe(o, id), doc.lineOf(v)
	official := o.has("taskid", "botid")
	speaker := cmp.Or(doc.options.FirstSpeaker, episodes.System)
	switch {
	case doc.options.FirstSpeaker != "" || official:
	case o.has("turns"):
		doc.warn(line, "the turns name no speaker, so the first is the system's, as in MetaLWOz; --first-speaker changes that")
	default:
		return doc.errorf(line, "the turns name no speaker; say who opens with --first-speaker user or --first-speaker system")
	}

	if o.name("userid") == "user" && o.name("botid") == "bot" && multiWOZID.MatchString(d.ID) {
		d.Corpus, d.Part = metalwozTest, "multiwoz"
	} else if official {
		d.Corpus = episodes.MetaLWOzCorpus(d.Domain)
	}
	if d.Corpus == metalwozTest && d.Part == "" {
		d.Part = "heldout"
	}

	items := elements(list)
	d.Turns = make([]episodes.Turn, len(items))
	for i, item := range items {
		if item.Type != gjson.String && item.Type != gjson.Number {
			return doc.errorf(doc.lineOf(item), "turn %d is %.40s, not a text like the first; repair it", i+1, item.Raw)
		}
		d.Turns[i] = episodes.Turn{Speaker: speaker, Text: scalar(item)}
		speaker = speaker.Other()
	}
	return doc.add(d, line)
}
