// Package crosswoz sets the benchmark tasks of CrossWOZ (Zhu et al., 2020), scores the answers, and joins the
// tasks into simulated conversations.
//
// Acts and states are found by the general means for dialogues that span several domains. This package has what
// the corpus's makers define: the names of its labels, its database and its users' goals.
package crosswoz

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks/internal/multidomain"
)

type (
	act   = episodes.Act
	state = multidomain.State
)

// The corpus's intents, domains, slots and values that the code refers to.
const (
	general   = "General"
	inform    = "Inform"
	request   = "Request"
	recommend = "Recommend"
	noOffer   = "NoOffer"
	selection = "Select" // asks for a venue near one of the domain in the act's value

	attraction = "景点"
	restaurant = "餐馆"
	hotel      = "酒店"
	metro      = "地铁"
	taxi       = "出租"

	name         = "名称"
	phone        = "电话"
	rating       = "评分"
	fee          = "门票"
	facilities   = "酒店设施" // in an act, followed by a hyphen and the facility
	nearby       = "周边"   // followed by a domain
	origin       = "出发地"
	destination  = "目的地"
	station      = "附近地铁站" // after origin or destination
	sourceDomain = "源领域"

	yes    = "是"
	no     = "否"
	absent = "无"
	free   = "免费"
)

var domains = []string{attraction, restaurant, hotel, metro, taxi}

func isVenue(domain string) bool { return slices.Contains(domains[:3], domain) }

// GoalTypes returns the makers' short names for the kinds of goal: a single venue or multiple ones,
// which may constrain each other (C), and may call for transport (T).
func GoalTypes() []string { return []string{"S", "M", "M+T", "CM", "CM+T"} }

func goalType(d episodes.Dialogue) string {
	if i := slices.Index([]string{"单领域", "独立多领域", "独立多领域+交通", "不独立多领域", "不独立多领域+交通"}, d.Kind); i >= 0 {
		return GoalTypes()[i]
	}
	return "other"
}

// checkLabels reports a dialogue that lacks what the tasks need.
func checkLabels(d episodes.Dialogue) error {
	if _, err := newAgenda(d.Goal); err != nil {
		return fmt.Errorf("CrossWOZ's dialogue %.40q: %w", d.ID, err)
	}
	for i, t := range d.Turns {
		if t.Notes == nil || t.Speaker == episodes.System && (i == 0 || t.Notes.State == nil || t.Notes.InitialState == nil) {
			return fmt.Errorf("CrossWOZ's dialogue %.40q: turn %d lacks sys_state, sys_state_init or a turn of the user's before it; use the makers' own files", d.ID, i)
		}
	}
	return nil
}

// stateIn reads a sys_state or sys_state_init, without the results that the wizard selected.
func stateIn(raw []byte) state {
	s := state{}
	for domain, slots := range gjson.ParseBytes(raw).Map() {
		s[domain] = map[string]string{}
		for slot, value := range slots.Map() {
			if value.Str != "" {
				s[domain][slot] = value.Str
			}
		}
	}
	return s
}

// informsOf returns a state as acts.
func informsOf(s state) (acts []act) {
	for _, domain := range domains {
		for _, slot := range slices.Sorted(maps.Keys(s[domain])) {
			acts = append(acts, informing(domain, slot, s[domain][slot]))
		}
	}
	return acts
}

func informing(domain, slot, value string) act {
	return act{Intent: inform, Domain: domain, Slot: slot, Value: value}
}

// lacking is the intent of an act whose value is a facility that a hotel does not have.
const lacking = "Lacking"

// plain returns an act with its facility as the value, where the corpus has that in the slot's name.
func plain(a act) act {
	if slot, facility, found := strings.Cut(a.Slot, "-"); found {
		if a.Value == no {
			a.Intent = lacking
		}
		a.Slot, a.Value = slot, facility
	}
	return a
}

// asInCorpus is the reverse of plain.
func asInCorpus(a act) act {
	if a.Slot != facilities || a.Value == "" || a.Value == absent {
		return a
	}
	a.Slot, a.Value = a.Slot+"-"+a.Value, map[string]string{inform: yes, lacking: no}[a.Intent]
	if a.Intent == lacking {
		a.Intent = inform
	}
	return a
}

// spokenValue returns the words that a speaker needs in order to make an act, if any.
func spokenValue(a act) string {
	if p := plain(a); p != a || (a.Intent == inform || a.Intent == recommend) && a.Value != absent {
		return p.Value
	}
	return ""
}

// actsOf returns each turn's acts in the order in which its text mentions them. The corpus sorts them,
// which loses which of several offers came first.
func actsOf(turns []episodes.Turn) [][]act {
	return list.Map(turns, func(t episodes.Turn) []act {
		return slices.SortedStableFunc(slices.Values(cmp.Or(t.Notes, new(episodes.Notes)).Acts), func(a, b act) int {
			return strings.Index(t.Text, spokenValue(a)) - strings.Index(t.Text, spokenValue(b))
		})
	})
}

// topicOf returns the domain that a turn is about, or "" if it has none. A turn that looks for a
// hotel near a sight names the sight, so what is sought counts before what is stated.
func topicOf(acts []act) string {
	for _, intent := range []string{selection, request, noOffer, recommend, inform} {
		for _, a := range slices.Backward(acts) {
			if a.Intent == intent && slices.Contains(domains, a.Domain) {
				return a.Domain
			}
		}
	}
	return ""
}

// asSet returns the different acts, sorted.
func asSet(acts []act) []act {
	return slices.Compact(slices.SortedFunc(slices.Values(acts), func(a, b act) int {
		return cmp.Or(cmp.Compare(a.Intent, b.Intent), cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.Value, b.Value))
	}))
}

func hasIntent(acts []act, intent string) bool {
	return slices.ContainsFunc(acts, func(a act) bool { return a.Intent == intent })
}
