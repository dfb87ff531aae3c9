package corpus

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"metatrain/episodes"
)

// This file writes dialogues in the shapes beyond a list of messages, spelled as no one product does.

var (
	userFirst = Options{FirstSpeaker: episodes.User}
	names     = Options{UserRoles: []string{"Ann", "+1 555 0100"}, SystemRoles: []string{"Bo's Bakery"}}
)

var shapes = []savedAs{
	{name: "questions", fit: oneExchange, write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"Query": d.Turns[0].Text, "reply": d.Turns[1].Text, "topic": "bread"}
	})},
	{name: "questions-csv", fit: oneExchange, write: rowsOf(';', []string{"No.", "问题", "回答"}, func(d episodes.Dialogue) [][]string {
		return [][]string{{d.ID, d.Turns[0].Text, d.Turns[1].Text}}
	})},
	{name: "questions-tsv", fit: oneExchange, options: Options{QuestionColumn: "Frage", AnswerColumn: "2"},
		write: rowsOf('\t', []string{"Frage", "Antwort"}, func(d episodes.Dialogue) [][]string { return [][]string{texts(d.Turns)} })},
	{name: "labels-csv", fit: oneExchange, write: rowsOf(',', []string{"intent", "utterance"}, func(d episodes.Dialogue) [][]string {
		return [][]string{{d.Turns[1].Text, d.Turns[0].Text}}
	})},
	{name: "history", fit: exchanges, write: jsonLines(func(d episodes.Dialogue) any {
		all := pairs(d)
		return obj{"history": all[:len(all)-1], "prompt": all[len(all)-1][0], "completion": all[len(all)-1][1]}
	})},
	{name: "context", fit: exchanges, write: jsonLines(func(d episodes.Dialogue) any {
		all := texts(d.Turns)
		return obj{"context": all[:len(all)-1], "response": all[len(all)-1]}
	})},
	{name: "exchange-rows", fit: exchanges, write: rowsOf(',', []string{"ticket_id", "turn", "agent_reply", "customer_text"}, func(d episodes.Dialogue) (rows [][]string) {
		for i, pair := range slices.Backward(pairs(d)) {
			rows = append(rows, []string{d.ID, strconv.Itoa(i), pair[1], pair[0]})
		}
		return rows
	})},
	{name: "both-sides", fit: exchanges, write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"log": each(pairs(d), func(pair []string) obj { return obj{"human": pair[0], "assistant": pair[1]} })}
	})},
	{name: "bare-lists", fit: exchanges, options: userFirst, write: func(ds dialogues) []byte {
		return indented(each(ds, func(d episodes.Dialogue) []string { return texts(d.Turns) }))
	}},
	{name: "bare-objects", fit: exchanges, options: userFirst, write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"thread": each(d.Turns, func(t episodes.Turn) obj { return obj{"body": t.Text} })}
	})},
	{name: "bare-rows", fit: exchanges, options: userFirst, write: rowsOf(',', []string{"chat_id", "text"}, func(d episodes.Dialogue) [][]string {
		return each(d.Turns, func(t episodes.Turn) []string { return []string{d.ID, t.Text} })
	})},
	{name: "separators", fit: exchanges, options: userFirst, write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"dialog": strings.Join(texts(d.Turns), " [SEP] ")}
	})},
	{name: "numbered-lines", fit: singleLines(exchanges), write: linesOf("", func(d episodes.Dialogue) (lines []string) {
		for i, pair := range pairs(d) {
			lines = append(lines, fmt.Sprint(i+1, " ", pair[0], "\t", pair[1]))
		}
		return lines
	})},
	{name: "question-lines", fit: singleLines(oneExchange), write: linesOf("\n", func(d episodes.Dialogue) []string {
		return []string{"Question " + d.ID + ": " + d.Turns[0].Text, "Answer: " + d.Turns[1].Text}
	})},
	{name: "speaker-pairs", write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"said": each(d.Turns, func(t episodes.Turn) []string { return []string{nameOf(t, "guest", "agent"), t.Text} })}
	})},
	{name: "speakers-apart", write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"id": d.ID, "turns": obj{"utterance": texts(d.Turns), "role": each(d.Turns, func(t episodes.Turn) string { return nameOf(t, "user", "bot") })}}
	})},
	{name: "labels-in-a-cell", fit: singleLines(nil), options: names, write: rowsOf(',', []string{"summary", "transcript"}, func(d episodes.Dialogue) [][]string {
		return [][]string{{"A call, with a result", templated(d, "%s: %s\n", "Ann", "Bo's Bakery")}}
	})},
	{name: "python-in-a-cell", write: rowsOf(',', []string{"", "chat"}, func(d episodes.Dialogue) [][]string {
		return [][]string{{"0", "[" + strings.Join(each(d.Turns, func(t episodes.Turn) string {
			escaped := strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`).Replace(t.Text)
			return fmt.Sprintf("{'from': '%s', 'value': '%s', 'weight': None}", nameOf(t, "human", "gpt"), escaped)
		}), "\n ") + "]"}}
	})},
	{name: "chatml", fit: exchanges, write: inTemplate("<|im_start|>%s\n%s<|im_end|>\n", "user", "assistant")},
	{name: "headers", fit: exchanges, write: inTemplate("<|start_header_id|>%s<|end_header_id|>\n\n%s<|eot_id|>", "user", "assistant")},
	{name: "inst", fit: exchanges, write: inTemplate("%s %s ", "</s><s>[INST]", "[/INST]")},
	{name: "hashes", fit: exchanges, write: inTemplate("### %s:\n%s\n\n", "Instruction", "Response")},
	{name: "preferred-reply", fit: exchanges, write: jsonLines(func(d episodes.Dialogue) any {
		all := messages(d, "role", "content", "user", "assistant")
		return obj{"input": obj{"messages": all[:len(all)-1]}, "non_preferred_output": []obj{{"role": "assistant", "content": "No."}}, "preferred_output": all[len(all)-1:]}
	})},
	{name: "preferred-dialogue", fit: exchanges, write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"prompt": d.Turns[0].Text, "chosen": messages(d, "role", "content", "user", "assistant"), "rejected": []obj{{"role": "user", "content": "No."}}}
	})},
	{name: "nested-replies", write: jsonLines(func(d episodes.Dialogue) any {
		all := messages(d, "role", "text", "user", "bot")
		for i, m := range all[1:] {
			m["rank"] = 0
			all[i]["replies"] = []obj{m, {"role": m["role"], "text": "No.", "rank": 1}}
		}
		return obj{"root": all[0]}
	})},
	{name: "mapping", write: jsonLines(func(d episodes.Dialogue) any {
		nodes := obj{"0": obj{"parentId": nil}, "x": obj{"parentId": "1", "role": "assistant", "content": "No."}}
		for i, m := range messages(d, "role", "content", "user", "assistant") {
			nodes[strconv.Itoa(i+1)] = obj{"parentId": strconv.Itoa(i), "message": m}
		}
		return obj{"currentId": strconv.Itoa(len(d.Turns)), "messages": nodes}
	})},
	{name: "linked-rows", write: rowsOf(',', []string{"post_id", "reply_to", "author", "body"}, func(d episodes.Dialogue) (rows [][]string) {
		id := func(i int) string { return strings.TrimSuffix(fmt.Sprint(d.ID, "-", i), "-0") }
		for i, t := range slices.Backward(d.Turns) {
			rows = append(rows, []string{id(i), id(i - 1), nameOf(t, "client", "support"), t.Text})
		}
		return rows
	})},
	{name: "newest-row-first", write: rowsOf(',', []string{"session", "Date", "Time", "who", "said"}, func(d episodes.Dialogue) (rows [][]string) {
		for i, t := range slices.Backward(d.Turns) {
			rows = append(rows, []string{d.ID, clock(i).Format("02/01/2006"), clock(i).Format("3:04 PM"), nameOf(t, "caller", "operator"), t.Text})
		}
		return rows
	})},
	{name: "newest-message-first", options: names, write: jsonLines(func(d episodes.Dialogue) any {
		all := messages(d, "author_name", "msg", "Ann", "Bo's Bakery")
		for i, m := range all {
			m["created_at"] = clock(i).Format(time.RFC3339)
		}
		slices.Reverse(all)
		return obj{"messages": append(all, obj{"author_name": "Ann", "photos": []string{"a.jpg"}}, obj{"type": "service", "text": ""})}
	})},
	{name: "events", write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"events": append([]obj{{"event": "slot", "name": "agent", "value": "on"}}, messages(d, "event", "text", "user", "bot")...)}
	})},
	{name: "messenger", options: names, write: linesOf("\n", func(d episodes.Dialogue) []string {
		lines := []string{"31/12/23, 11:00 PM - The chat was locked"}
		for i, t := range d.Turns {
			start := clock(i).Format("02/01/06, 3:04 PM - ") + nameOf(t, "+1 555 0100: ", "Bo's Bakery: ")
			lines = append(lines, start+t.Text, start+"<Media omitted>")
		}
		return lines
	})},
}

func init() {
	for _, shape := range shapes {
		shape.text, shape.bareText = true, true
		formats = append(formats, shape)
	}
}

// clock passes midnight and the new year after the first turn.
func clock(turn int) time.Time { return time.Date(2023, 12, 31, 23, 59+turn, 0, 0, time.UTC) }

func texts(turns []episodes.Turn) []string {
	return each(turns, func(t episodes.Turn) string { return t.Text })
}

func pairs(d episodes.Dialogue) [][]string { return slices.Collect(slices.Chunk(texts(d.Turns), 2)) }

func alternating(first episodes.Speaker, turns []episodes.Turn) []episodes.Turn {
	for i := range turns {
		turns[i].Speaker, first = first, first.Other()
	}
	return turns
}

func botFirst(turns []episodes.Turn) []episodes.Turn { return alternating(episodes.System, turns) }
func exchanges(turns []episodes.Turn) []episodes.Turn {
	return alternating(episodes.User, turns[:len(turns)&^1])
}
func oneExchange(turns []episodes.Turn) []episodes.Turn { return exchanges(turns[:2]) }

func singleLines(fit func([]episodes.Turn) []episodes.Turn) func([]episodes.Turn) []episodes.Turn {
	return func(turns []episodes.Turn) []episodes.Turn {
		for i, t := range turns {
			turns[i].Text = strings.Join(strings.Fields(t.Text), " ")
		}
		if fit == nil {
			return turns
		}
		return fit(turns)
	}
}

func rowsOf(delimiter rune, header []string, rows func(episodes.Dialogue) [][]string) func(dialogues) []byte {
	return func(ds dialogues) []byte {
		return delimited(append([][]string{header}, slices.Concat(each(ds, rows)...)...), delimiter)
	}
}

func linesOf(gap string, lines func(episodes.Dialogue) []string) func(dialogues) []byte {
	return func(ds dialogues) []byte {
		return []byte(strings.Join(each(ds, func(d episodes.Dialogue) string { return strings.Join(lines(d), "\n") + "\n" }), gap))
	}
}

func templated(d episodes.Dialogue, turn, user, system string) string {
	return strings.Join(each(d.Turns, func(t episodes.Turn) string { return fmt.Sprintf(turn, nameOf(t, user, system), t.Text) }), "")
}

func inTemplate(turn, user, system string) func(dialogues) []byte {
	return jsonLines(func(d episodes.Dialogue) any { return obj{"text": templated(d, turn, user, system)} })
}

// growths make a file of some n turns: in many dialogues, or in few long ones.
var growths = map[string]func(f savedAs, n int) []byte{
	"many": func(f savedAs, n int) []byte {
		return f.write(f.expressible(script(slices.Repeat([][]string{{"u:Is it open?", "s:Until six.", "u:Thanks", "s:Bye"}}, n/4)...)))
	},
	"long": func(f savedAs, n int) []byte {
		if f.name == "nested-replies" {
			n = maxNesting / 4
		}
		return f.write(f.expressible(script(slices.Repeat([]string{"u:Is it open?", "s:Until six."}, n/2))))
	},
}

// Memory stands in for time, which a test cannot rely on. BenchmarkGrowth measures that.
func TestTenTimesTheFileAllocatesAboutTenTimesAsMuch(t *testing.T) {
	for _, f := range shapes {
		for name, grow := range growths {
			cost := func(n int) uint64 {
				data := grow(f, n)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				must(readBytes(data, f.options))
				runtime.ReadMemStats(&after)
				return after.TotalAlloc - before.TotalAlloc
			}
			if small, large := cost(40), cost(400); large > 20*small {
				t.Errorf("%s, %s: %d bytes, and then %d", f.name, name, small, large)
			}
		}
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, f := range shapes {
		for name, grow := range growths {
			for _, n := range []int{2_000, 20_000} {
				b.Run(fmt.Sprintf("%s/%s/%d", f.name, name, n), func(b *testing.B) {
					data := grow(f, n)
					for b.Loop() {
						must(readBytes(data, f.options))
					}
				})
			}
		}
	}
}

func TestLinksThatLeadNowhereAreRefused(t *testing.T) {
	ring := []byte("id,parent_id,role,text\n")
	const n = 5000
	for i := range n {
		ring = fmt.Appendf(ring, "%d,%d,user,Hi\n", i, (i+1)%n)
	}
	nested := func(open, shut string) []byte {
		return slices.Concat(bytes.Repeat([]byte(open), n), bytes.Repeat([]byte(shut), n))
	}
	for want, file := range map[string][]byte{
		":2: the replies above message \"0\" name each other in a cycle": ring,
		"in a cycle":                     []byte(`{"current_node": "a", "mapping": {"a": {"parent": "b"}, "b": {"parent": "a"}}}`),
		"two messages have one id":       []byte("post_id,reply_to,role,text\n1,,user,Hi\n1,1,bot,Hello"),
		"nested more than 64 deep":       nested(`{"role": "user", "text": "Hi", "replies": [`, "]}"),
		":3: this row holds no dialogue": slices.Concat([]byte("id,messages\n1,\"[('user', 'Hi')]\"\n2,"), nested("[", "]")),
	} {
		_, err := readBytes(file, Options{})
		expectError(t, err, want)
	}
}
