// Package crosswoz turns the benchmark tasks of CrossWOZ (Zhu et al., 2020) into short questions
// for a dialogue model, scores the answers, and joins the tasks into simulated conversations.
//
// A question is a prompt and a form to fill in. The form's options point to values in the context
// or the database, so every answer parses and none invents a value; which option is right is left
// to the model. Prompts are in Chinese, as the corpus's labels are.
package crosswoz

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/episodes"
)

type act = episodes.Act

// Intents.
const (
	general   = "General"
	inform    = "Inform"
	request   = "Request"
	recommend = "Recommend"
	noOffer   = "NoOffer"
	selection = "Select" // asks for a venue near one of the domain in the act's value
)

// Domains.
const (
	attraction = "景点"
	restaurant = "餐馆"
	hotel      = "酒店"
	metro      = "地铁"
	taxi       = "出租"
)

// Slots.
const (
	name         = "名称"
	address      = "地址"
	phone        = "电话"
	rating       = "评分"
	fee          = "门票"
	duration     = "游玩时间"
	cost         = "人均消费"
	dishes       = "推荐菜"
	hours        = "营业时间"
	price        = "价格"
	hotelType    = "酒店类型"
	facilities   = "酒店设施" // in an act, followed by a hyphen and the facility
	nearby       = "周边"   // followed by a domain
	origin       = "出发地"
	destination  = "目的地"
	station      = "附近地铁站" // after origin or destination
	car          = "车型"
	plate        = "车牌"
	sourceDomain = "源领域"
)

// Values.
const (
	yes     = "是"
	no      = "否"
	absent  = "无"
	free    = "免费"
	notFree = "不免费"
	none    = "none"
)

var (
	venues       = []string{attraction, restaurant, hotel}
	domains      = []string{attraction, restaurant, hotel, metro, taxi}
	surroundings = []string{nearby + attraction, nearby + restaurant, nearby + hotel}
	priceSlot    = map[string]string{attraction: fee, restaurant: cost, hotel: price}

	// stateSlots are what the system can search by.
	stateSlots = map[string][]string{
		attraction: append([]string{name, fee, duration, rating}, surroundings...),
		restaurant: append([]string{name, dishes, cost, rating}, surroundings...),
		hotel:      append([]string{name, hotelType, facilities, price, rating}, surroundings...),
		metro:      {origin, destination},
		taxi:       {origin, destination},
	}
	// answerSlots are what the user can ask about, besides a venue's name and a hotel's facilities.
	answerSlots = map[string][]string{
		attraction: append([]string{fee, duration, rating, address, phone}, surroundings...),
		restaurant: append([]string{dishes, cost, rating, hours, address, phone}, surroundings...),
		hotel:      append([]string{hotelType, price, rating, address, phone}, surroundings[:2]...),
		metro:      {origin + station, destination + station},
		taxi:       {car, plate},
	}
	courtesies = map[episodes.Speaker][]string{
		episodes.User:   {"greet", "thank", "bye"},
		episodes.System: {"greet", "welcome", "reqmore", "bye"},
	}
)

// GoalTypes returns the makers' short names for the kinds of goal: a single venue or multiple ones,
// which may constrain each other (C), and may call for transport (T).
func GoalTypes() []string { return []string{"S", "M", "M+T", "CM", "CM+T"} }

func goalType(d episodes.Dialogue) string {
	if i := slices.Index([]string{"单领域", "独立多领域", "独立多领域+交通", "不独立多领域", "不独立多领域+交通"}, d.Kind); i >= 0 {
		return GoalTypes()[i]
	}
	return "other"
}

func isVenue(domain string) bool { return slices.Contains(venues, domain) }

func informing(domain, slot, value string) act {
	return act{Intent: inform, Domain: domain, Slot: slot, Value: value}
}

func requesting(domain, slot string) act { return act{Intent: request, Domain: domain, Slot: slot} }

func recommending(domain, venue string) act {
	return act{Intent: recommend, Domain: domain, Slot: name, Value: venue}
}

func selecting(domain, source string) act {
	return act{Intent: selection, Domain: domain, Slot: sourceDomain, Value: source}
}

// bare returns an act that has no slot: a courtesy, or that nothing was found.
func bare(intent, domain string) act {
	return act{Intent: intent, Domain: domain, Slot: none, Value: none}
}

// mention returns the slot that an act is about and the words that a speaker needs in order to
// make it, if any: its value, or the facility in question.
func mention(a act) (slot, words string) {
	slot, facility, _ := strings.Cut(a.Slot, "-")
	if facility != "" || a.Intent != inform && a.Intent != recommend || a.Value == absent {
		return slot, facility
	}
	return slot, a.Value
}

// gist is an act without its domain and value, as one word of a prompt.
func gist(a act) string {
	slot, _ := mention(a)
	switch {
	case a.Intent == general:
		return a.Domain
	case a.Intent == request:
		return "问" + slot
	case a.Intent == recommend:
		return "荐"
	case a.Intent == noOffer:
		return "没有"
	case a.Intent == selection:
		return "邻" + a.Value
	case a.Value == absent || a.Value == no:
		return absent + slot
	}
	return slot
}

// gists lists the different gists of some acts, sorted.
func gists(acts []act) string {
	var words []string
	for _, a := range acts {
		words = append(words, gist(a))
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// actsOf returns a turn's acts in the order in which its text mentions them. The corpus sorts them,
// which loses which of several offers came first.
func actsOf(t episodes.Turn) []act {
	if t.Notes == nil {
		return nil
	}
	place := func(a act) int {
		_, words := mention(a)
		return strings.Index(t.Text, words)
	}
	return slices.SortedStableFunc(slices.Values(t.Notes.Acts), func(a, b act) int { return place(a) - place(b) })
}

func compareActs(a, b act) int {
	return cmp.Or(cmp.Compare(a.Intent, b.Intent), cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.Value, b.Value))
}

// asSet returns the different acts, sorted.
func asSet(acts []act) []act {
	return slices.Compact(slices.SortedFunc(slices.Values(acts), compareActs))
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

func withIntent(acts []act, intent string) []act {
	return where(acts, func(a act) bool { return a.Intent == intent })
}

// sentence joins words, leaving out empty ones.
func sentence(words ...string) string {
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// when returns the word if the condition holds.
func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}
