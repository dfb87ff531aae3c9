package corpus

import "slices"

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
	for _, d := range slices.Concat(mapped(drafts, splitThreads)...) {
		if branches := p.followLinks(d); branches != nil {
			arranged = append(arranged, branches...)
		} else if arranged = append(arranged, d); !p.followNumbers(d) {
			timed = append(timed, d)
		}
	}
	p.followTimes(timed)
	return arranged
}
