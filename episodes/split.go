package episodes

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Split is the use that a dialogue may be put to.
type Split string

// The splits. They divide a corpus by domain, so that a held-out domain is new to the model.
const (
	Train      Split = "train"
	Validation Split = "validation"
	Test       Split = "test"
)

// domainSplits lists the domains of each corpus. MetaLWOz is divided as for GRTr (Shalyminov et
// al., 2020). STAR holds out the domains that resemble MetaLWOz's held-out ones, and spaceship.
var domainSplits = map[string]map[Split][]string{
	"metalwoz": {
		Train: {
			"ALARM_SET", "APARTMENT_FINDER", "APPOINTMENT_REMINDER", "AUTO_SORT", "BANK_BOT",
			"CATALOGUE_BOT", "CHECK_STATUS", "CITY_INFO", "CONTACT_MANAGER", "DECIDER_BOT",
			"EVENT_RESERVE", "GAME_RULES", "GEOGRAPHY", "HOME_BOT", "HOW_TO_BASIC",
			"LIBRARY_REQUEST", "LOOK_UP_INFO", "MAKE_RESTAURANT_RESERVATIONS", "MOVIE_LISTINGS",
			"MUSIC_SUGGESTER", "PET_ADVICE", "PHONE_PLAN_BOT", "PLAY_TIMES", "POLICY_BOT",
			"RESTAURANT_PICKER", "SCAM_LOOKUP", "SHOPPING", "SPORTS_INFO", "STORE_DETAILS",
			"UPDATE_CALENDAR", "UPDATE_CONTACT",
		},
		//nolint:misspell // The corpus spells it so.
		Validation: {
			"AGREEMENT_BOT", "GUINESS_CHECK", "INSURANCE", "ORDER_PIZZA", "PROMPT_GENERATOR",
			"TIME_ZONE", "WEATHER_CHECK", "WHAT_IS_IT",
		},
		Test: {
			"BUS_SCHEDULE_BOT", "EDIT_PLAYLIST", "NAME_SUGGESTER", "PHONE_SETTINGS",
			"PRESENT_IDEAS", "QUOTE_OF_THE_DAY_BOT", "SKI_BOT", "WEDDING_PLANNER",
		},
	},
	"metalwoz-test": {
		Test: {"BOOKING_FLIGHT", "HOTEL_RESERVE", "TOURISM", "VACATION_IDEAS"},
	},
	"star": {
		Validation: {"doctor", "weather"},
		Test:       {"hotel", "plane", "spaceship"},
	},
	"sgd": { // whatever the makers' split; a name stands for all its services, such as Banks_1
		Validation: {"Services"},
		Test:       {"Alarm", "Banks", "Events", "Flights_4", "Messaging", "Payment", "Restaurants", "Trains"},
	},
	"demo": {
		Validation: {"bike_repair"},
		Test:       {"plant_care"},
	},
}

// SplitOf returns the built-in split of d, or "" if it belongs to none: a dialogue that spans
// several domains of which one is held out, or one from the training files of CrossWOZ, Banking77 or
// Restaurants-8k, which only ever serve as support. Dialogues from no public corpus are Train, and
// so are those of STAR that one of its own benchmarks, which divide it otherwise, has given the Part
// "train". In a corpus that is not split by domain, the Parts "validation" and "test" are held out.
func SplitOf(d Dialogue) Split {
	switch d.Corpus {
	case "metalwoz-test":
		return Test
	case "crosswoz", "restaurant8k", "banking77":
		return map[string]Split{"val": Validation, "validation": Validation, "test": Test}[d.Part]
	case "sgd":
		if subject, _, _ := strings.Cut(d.Domain, "_"); !strings.Contains(d.Domain, "+") {
			return cmp.Or(splitOfDomain("sgd", d.Domain), splitOfDomain("sgd", subject), Train)
		}
		return ""
	case "star":
		if d.Part == string(Train) {
			return Train
		}
	}
	if _, builtIn := domainSplits[d.Corpus]; !builtIn && d.Corpus != "" && (d.Part == string(Validation) || d.Part == string(Test)) {
		return Split(d.Part)
	}
	for domain := range strings.SplitSeq(d.Domain, "+") {
		if split := cmp.Or(splitOfDomain(d.Corpus, domain), Train); split != Train && domain == d.Domain {
			return split
		} else if split != Train {
			return ""
		}
	}
	return Train
}

// splitOfDomain returns "" for a domain that domainSplits does not list.
func splitOfDomain(corpus, domain string) Split {
	for split, domains := range domainSplits[corpus] {
		if slices.Contains(domains, domain) {
			return split
		}
	}
	return ""
}

// MetaLWOzCorpus returns the corpus that has a MetaLWOz domain of this name: "metalwoz",
// "metalwoz-test" or "". It keeps a held-out dialogue held out in whatever file it turns up.
func MetaLWOzCorpus(domain string) string {
	for _, corpus := range []string{"metalwoz", "metalwoz-test"} {
		if splitOfDomain(corpus, domain) != "" {
			return corpus
		}
	}
	return ""
}

// HasDomain reports whether a list of domains has this one, by name or by a pattern such as Hotels_*.
// No pattern takes in the + that joins the domains of one dialogue.
func HasDomain(list []string, domain string) bool {
	return slices.ContainsFunc(list, func(pattern string) bool {
		matches, _ := path.Match(pattern, domain) // A faulty pattern is only a name.
		return pattern == domain || matches && strings.Count(domain, "+") == strings.Count(pattern, "+")
	})
}

// CheckDomains returns an error that names those of the domains or patterns which no dialogue has.
func CheckDomains(ds []Dialogue, domains []string) error {
	present := map[string]bool{}
	for _, d := range ds {
		present[d.Domain] = true
	}
	all := slices.Collect(maps.Keys(present))
	absent := slices.DeleteFunc(slices.Clone(domains), func(pattern string) bool {
		return slices.ContainsFunc(all, func(domain string) bool { return HasDomain([]string{pattern}, domain) })
	})
	delete(present, "")
	switch known := slices.Sorted(maps.Keys(present)); {
	case len(absent) == 0:
		return nil
	case len(known) == 0:
		return fmt.Errorf("no dialogue is of the domain %.60q, or of any: give each a field or a column named domain", absent)
	default:
		return fmt.Errorf("no dialogue is of the domain %.60q: the %d domains begin with %.60q", absent, len(known), known[:min(20, len(known))])
	}
}
