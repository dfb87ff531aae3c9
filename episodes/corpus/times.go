package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"metatrain/internal/list"
)

// followTimes sorts dialogues by their times where the file's order cannot be that of the talk: it
// runs newest first, or the sides take turns more often by the times than by the file. Otherwise two
// clocks may disagree, and the file's own order is the better witness.
func (p *parser) followTimes(drafts []*draft) {
	sorted, ways := make([][]message, len(drafts)), make([]direction, len(drafts))
	gain, count := 0, [jumbled + 1]int{}
	for i, d := range drafts {
		if sorted[i], ways[i] = byTime(d.messages); sorted[i] != nil {
			gain += changesOfSpeaker(sorted[i]) - changesOfSpeaker(d.messages)
		}
		count[ways[i]]++
	}
	shuffled := count[jumbled] > 0 && gain > 0
	newestFirst := !shuffled && count[backwards] > count[forwards]
	for i, d := range drafts {
		switch way := ways[i]; {
		case newestFirst && (way == backwards || way == level):
			countdown := make([]float64, len(d.messages))
			for j := 1; j < len(countdown); j++ {
				if countdown[j] = countdown[j-1]; !d.messages[j].follows {
					countdown[j]--
				}
			}
			d.messages = inOrder(d.messages, countdown)
			p.warn(d.line, "the times run newest first, so the turns were turned round; --order-column none keeps them as they are")
		case way&backwards == 0:
		case shuffled && sorted[i] != nil:
			d.messages = sorted[i]
			p.warn(d.line, "the turns were sorted by their times; --order-column none keeps them as they are")
		default:
			p.warn(d.line, "the times are out of order, and the turns were left as they are; --order-column sorts them")
		}
	}
}

func changesOfSpeaker(messages []message) (n int) {
	for i := 1; i < len(messages); i++ {
		if messages[i].speaker != messages[i-1].speaker {
			n++
		}
	}
	return n
}

type direction int

const (
	level direction = iota // all at one time, or at no known time
	forwards
	backwards
	jumbled
)

// byTime returns which way the messages' times run, and the messages sorted by them if that is certain.
func byTime(messages []message) (sorted []message, seen direction) {
	var stamps []string
	for _, m := range messages {
		if m.time != "" {
			stamps = append(stamps, m.time)
		} else if m.leftOut == "" && !m.follows && m.text != "" {
			return nil, level // A time that only some turns have may be one that they speak of.
		}
	}
	if len(stamps) < 2 {
		return nil, level
	}
	readings := readTimes(stamps)
	for _, times := range readings {
		way := level
		for i, t := range times[1:] {
			switch step := t - times[i]; {
			case step > 0, step < -6*3600 && clockOnly.MatchString(stamps[0]): // past noon or midnight
				way |= forwards
			case step < 0:
				way |= backwards
			}
		}
		if way == forwards {
			return nil, forwards // No reading of a doubtful date overrules the file.
		}
		seen |= way
	}
	if !agree(readings) || len(stamps) < len(messages) {
		return nil, seen
	}
	return inOrder(messages, readings[0]), seen
}

// agree reports whether there is a reading of some times, and every other gives the same order.
func agree(readings [][]float64) bool {
	return len(readings) > 0 && slices.Equal(ascending(readings[0]), ascending(readings[len(readings)-1]))
}

var (
	clockOnly = regexp.MustCompile(`^\d\d?:\d\d`)
	// dateMarks makes one spelling of the many: "2024-03-05T09:10" and "2024/03/05, 09:10" are alike.
	dateMarks = strings.NewReplacer("-", " ", "/", " ", ".", " ", ",", " ", "年", " ", "月", " ", "日", " ")
	// stampParts are a date, a clock, a half of the day, and what follows, such as a zone.
	stampParts = regexp.MustCompile(`(?i)^(.*?)[T ]?(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)[\s\p{Zs}]*([ap]m)?\s*(.*)$`)
	// dateLayouts has the days first, then the months.
	dateLayouts = [2][]string{{"2 1 2006", "2 1 06"}, {"1 2 2006", "1 2 06"}}
	plainDates  = []string{"", "2006 1 2", "Jan 2 2006", "2 Jan 2006", "January 2 2006", "2 January 2006", "Mon Jan 2", "Mon 2 Jan 2006"}
)

// readTimes returns each way to read all the stamps as seconds: none, one, or two where a date may
// have its day or its month first.
func readTimes(stamps []string) (readings [][]float64) {
	for _, layouts := range dateLayouts {
		times, doubtful := make([]float64, 0, len(stamps)), false
		for _, stamp := range stamps {
			t, ok := readTime(stamp, plainDates)
			if !ok {
				if t, ok = readTime(stamp, layouts); !ok {
					break
				}
				doubtful = true
			}
			times = append(times, t)
		}
		if len(times) == len(stamps) {
			if readings = append(readings, times); !doubtful {
				break
			}
		}
	}
	return readings
}

func readTime(stamp string, dates []string) (seconds float64, ok bool) {
	if n, err := strconv.ParseFloat(stamp, 64); err == nil {
		// A count since 1970 in any unit, or a spreadsheet's days since 1900. Others may be durations.
		return n, n > 1e8 || n > 36_500 && n < 73_000 && strings.Contains(stamp, ".")
	}
	for _, layout := range []string{time.RFC3339, time.RubyDate, time.RFC1123Z, "2006-01-02 15:04:05Z07:00", time.DateTime} {
		if t, err := time.Parse(layout, stamp); err == nil {
			return float64(t.UnixMicro()) / 1e6, true
		}
	}
	date, clock, layout := stamp, "", ""
	if m := stampParts.FindStringSubmatch(head(stamp, 64)); m != nil {
		date, clock, layout = m[1], m[2]+strings.ToUpper(m[3]), "15:04:05"[:min(8, 2+3*strings.Count(m[2], ":"))]
		if m[3] != "" {
			layout = "3" + layout[2:] + "PM"
		}
	}
	date = strings.Join(strings.Fields(dateMarks.Replace(date)), " ")
	for _, dateLayout := range dates {
		if t, err := time.Parse(dateLayout+"|"+layout, date+"|"+clock); err == nil && stamp != "" {
			return float64(t.UnixMicro()) / 1e6, true
		}
	}
	return 0, false
}

// inOrder sorts messages by their numbers. The halves of an exchange share one, and stay together.
func inOrder(messages []message, numbers []float64) []message {
	return list.Map(ascending(numbers), func(i int) message { return messages[i] })
}

// ascending returns the indices that sort the numbers, with equal ones in the order they came.
func ascending(numbers []float64) []int {
	order := make([]int, len(numbers))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	return order
}
