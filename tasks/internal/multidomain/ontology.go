// Package multidomain finds the acts, with their values, and the state of dialogues that span several domains.
//
// The matcher reads each turn once. Rankers that are fitted to the support set then choose its domain, its acts and
// the changes to the state. They weigh the matcher's reading, the turn's words and a database, if there is
// one. Nothing here names a domain, a slot or an act, or is particular to a language.
package multidomain

import (
	"cmp"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/list"
)

// Database has what the dialogues are about. The zero value is none.
type Database struct {
	Rows map[string][]Row // by domain
	Key  string           // the column that names a row
	// Meets reports whether a row satisfies a value that a state has for one of its columns.
	Meets func(row Row, column, value string) bool
}

// Row has each column's values, written as in an act.
type Row map[string][]string

// slot is one of a domain's.
type slot struct{ domain, name string }

// Ontology has the domains, the slots and the values of a database and a support set.
type Ontology struct {
	db      Database
	domains []string
	slots   map[string][]string // by domain, the key first
	rows    map[[2]string]Row   // by domain and name
	links   map[slot]string     // the domain whose rows a column names
	lists   map[slot]bool       // the columns that have several values in a row

	values   map[string]*value // by their folded words
	prefixes map[string]bool   // of those
	shapes   []*shape
}

// NewOntology takes a support set's values from its spans.
func NewOntology(db Database, support []episodes.Dialogue) *Ontology {
	o := &Ontology{
		db: db, slots: map[string][]string{}, rows: map[[2]string]Row{}, links: map[slot]string{}, lists: map[slot]bool{},
		values: map[string]*value{}, prefixes: map[string]bool{},
	}
	tables := slices.Sorted(maps.Keys(db.Rows))
	for _, domain := range tables {
		for _, row := range db.Rows[domain] {
			for _, name := range row[db.Key] {
				o.rows[[2]string{domain, name}] = row
				o.addValue(name, name, slot{domain, db.Key}, inDatabase)
			}
		}
	}
	for _, domain := range tables {
		o.addColumns(domain)
	}
	for i, d := range support {
		for _, t := range d.Turns {
			for _, s := range notes(t).Spans {
				o.addValue(t.Text[s.Start:s.End], cmp.Or(s.Normal, t.Text[s.Start:s.End]), slot{s.Domain, s.Slot}, i)
			}
			for _, b := range notes(t).Belief {
				o.addSlot(slot{b.Domain, b.Slot})
			}
		}
	}
	o.domains = slices.Sorted(maps.Keys(o.slots))
	return o
}

// addColumns takes a column for a link if most of its values name the rows of one table.
func (o *Ontology) addColumns(domain string) {
	sizes, named := map[string]int{}, map[slot]int{}
	for _, row := range o.db.Rows[domain] {
		for _, column := range slices.Sorted(maps.Keys(row)) {
			s := slot{domain, column}
			o.lists[s] = o.lists[s] || len(row[column]) > 1
			for _, text := range row[column] {
				sizes[column]++
				if v := o.addValue(text, text, s, inDatabase); v != nil && column != o.db.Key {
					for _, table := range v.tables {
						named[slot{table, column}]++
					}
				}
			}
		}
	}
	for link, rows := range named {
		if s := (slot{domain, link.name}); 2*rows > sizes[link.name] {
			o.links[s] = max(o.links[s], link.domain) // the same each time, if two tables have those names
		}
	}
}

func (o *Ontology) addSlot(s slot) {
	if all := o.slots[s.domain]; s.name == o.db.Key && !slices.Contains(all, s.name) {
		o.slots[s.domain] = slices.Insert(all, 0, s.name)
	} else {
		o.slots[s.domain] = list.With(all, s.name)
	}
}

// kind is the name under which a slot shares weights with its like in every domain.
func (o *Ontology) kind(s slot) string {
	switch {
	case s.name == o.db.Key:
		return "key"
	case o.links[s] == s.domain && s.domain != "":
		return "inner link"
	case o.links[s] != "":
		return "link"
	case o.lists[s]:
		return "list"
	}
	return "plain"
}

// group is a coarser kind.
func (o *Ontology) group(s slot) string {
	return cmp.Or(when(s.name == o.db.Key, "key"), when(o.links[s] != "", "link"), "plain")
}

// hasDomain is false of an act such as a greeting.
func (o *Ontology) hasDomain(a episodes.Act) bool { return o.slots[a.Domain] != nil }

// topic returns the domain that some acts are about, or "". A turn that looks for a hotel near a sight names the
// sight, so an act that says no value counts first, and one that names a row last.
func (o *Ontology) topic(acts []episodes.Act) string {
	best := list.Best(list.Where(acts, o.hasDomain), func(a episodes.Act) int { return count(a.Slot != o.db.Key) + 2*count(!o.isValue(a.Value)) })
	if best == nil {
		return ""
	}
	return best[len(best)-1].Domain
}

func notes(t episodes.Turn) *episodes.Notes { return cmp.Or(t.Notes, new(episodes.Notes)) }

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
