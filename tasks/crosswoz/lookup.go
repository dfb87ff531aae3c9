package crosswoz

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"metatrain/internal/list"
)

// meets reports whether a venue satisfies a value of the state, as the makers' query does.
func meets(venue row, slot, value string) bool {
	if low, high, numeric := bounds(slot, value); numeric && len(venue[slot]) == 1 {
		x, _ := amount(venue[slot][0])
		return low <= x && x <= high
	}
	items := []string{value}
	if slot == facilities || slot == "推荐菜" {
		items = strings.Fields(value)
	}
	return !slices.ContainsFunc(items, func(item string) bool { // people type only a part of a name
		return !slices.ContainsFunc(venue[slot], func(own string) bool { return strings.Contains(own, item) })
	})
}

// bounds reads a price or a rating, such as 50-100元 or 4分以上. A rating is always a lower bound.
func bounds(slot, value string) (low, high float64, numeric bool) {
	low, rest := amount(value)
	switch upper, ranged := strings.CutPrefix(rest, "-"); {
	case value == "不"+free:
		return 1, math.Inf(1), true
	case math.IsNaN(low) || slot != rating && value != free && !strings.Contains(rest, "元"):
		return 0, 0, false
	case slot == rating || strings.Contains(rest, "以上"):
		return low, math.Inf(1), true
	case strings.Contains(rest, "以下"):
		return 0, low, true
	case ranged:
		high, _ = amount(upper)
		return low, high, true
	}
	return low, low, true
}

// amount returns the number that a value starts with, or NaN, and what follows it.
func amount(value string) (float64, string) {
	if value == free {
		return 0, ""
	}
	rest := strings.TrimLeft(value, "0123456789.")
	x, err := strconv.ParseFloat(value[:len(value)-len(rest)], 64)
	if err != nil {
		return math.NaN(), value
	}
	return x, rest
}

// lookup returns the rows that a domain's slots describe, of which there is one at least. A known name overrides the
// other slots. Where nothing meets them all, exact is false and the venues that meet the most are
// returned, since the corpus's wizards then offer the nearest thing.
func (db *database) lookup(domain string, slots map[string]string) (found []row, exact bool) {
	switch venue, named := db.byName[domain][slots[name]]; {
	case domain == taxi:
		return db.rows[taxi][:1], true
	case domain == metro:
		return []row{{origin + station: db.byName[metro][slots[origin]][metro], destination + station: db.byName[metro][slots[destination]][metro]}}, true
	case named:
		return []row{venue}, true
	}
	constrained := slices.Collect(maps.Keys(slots))
	met := func(venue row) int {
		return list.Count(constrained, func(slot string) bool { return meets(venue, slot, slots[slot]) })
	}
	found = list.Best(db.rows[domain], met)
	return found, met(found[0]) == len(slots)
}
