package corpus

import (
	"math"
	"slices"
	"strconv"

	"metatrain/internal/list"
)

// position is what a message says of its place among the others.
type position struct {
	number, time string
	follows      bool // It is the second half of an exchange, and stays behind the first.

	thread, id, parent, rank string
	quotes                   bool // It replies to its parent, whose other replies were said as well.
}

func (p *parser) positionOf(o object) position {
	at := position{
		number: o.name(p.keys(orderField, orderField.keys)...),
		time:   o.name(timeField.keys...),
		thread: o.name(threadField.keys...),
		id:     plainID(o.name(ownIDField.keys...)),
		parent: plainID(o.name(parentField.keys...)),
		rank:   o.name("rank"),
	}
	if date := o.name("date"); date != "" && len(at.time) < 12 && clockOnly.MatchString(at.time) {
		at.time = date + " " + at.time
	}
	if at.parent == "" {
		at.parent = plainID(o.name(replyToField.keys...))
		at.quotes = at.parent != ""
	}
	return at
}

// placed gives the messages of one exchange the number and the time of its record.
func (p *parser) placed(messages []message, o object) []message {
	at := p.positionOf(o)
	for i := range messages {
		messages[i].position = position{number: at.number, time: at.time, follows: i > 0}
	}
	return messages
}

// arrange puts the drafts' messages in the order in which they were said: by their links, or else
// their numbers, or else their times. A draft that holds several threads is split.
func (p *parser) arrange(drafts []*draft) (arranged []*draft) {
	var timed []*draft
	for _, d := range list.FlatMap(drafts, splitThreads) {
		if branches := p.followLinks(d); branches != nil {
			arranged = append(arranged, branches...)
		} else if arranged = append(arranged, d); !p.followNumbers(d) {
			timed = append(timed, d)
		}
	}
	p.followTimes(timed)
	return arranged
}

// followNumbers orders rows by their turn numbers if each has its own, or anything by the column that a
// flag names. It reports whether the order is settled.
func (p *parser) followNumbers(d *draft) bool {
	chosen := p.options.OrderColumn
	if chosen == "none" || chosen == "" && (len(d.messages) == 0 || d.messages[0].number == "") {
		return chosen != ""
	}
	numeric, repeats, seen := true, false, map[float64]bool{}
	numbers := list.Map(d.messages, func(m message) float64 {
		n, err := strconv.ParseFloat(m.number, 64)
		numeric, repeats, seen[n] = numeric && err == nil && !math.IsNaN(n), repeats || seen[n] && !m.follows, true
		return n
	})
	switch {
	case !numeric && chosen == "":
		return false
	case !numeric:
		readings := readTimes(list.Map(d.messages, func(m message) string { return m.number }))
		if !agree(readings) {
			p.fail(d.line, "--order-column %s needs a number or a time in every turn, with dates such as 2024-03-31", chosen)
			return false
		}
		numbers = readings[0]
	case chosen != "":
	case repeats:
		if !slices.IsSorted(numbers) && d.rows {
			p.warn(d.line, "the turn numbers repeat within a dialogue, so its turns stay in the order of the rows")
		}
		return false
	case !d.rows: // A list has an order of its own.
		return slices.IsSorted(numbers)
	}
	d.messages = inOrder(d.messages, numbers)
	return true
}
