package corpus

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"metatrain/episodes"
)

// This file writes dialogues in every format, with encoders that share no code with the readers.

type (
	dialogues = []episodes.Dialogue
	obj       = map[string]any
)

type savedAs struct {
	name  string
	write func(dialogues) []byte
	text  bool // It can be saved in other encodings and with other line ends.
	// What the format cannot express.
	fit      func([]episodes.Turn) []episodes.Turn
	bareText bool
	options  Options // what it cannot say of itself
}

var formats = []savedAs{
	{name: "own", text: true, write: func(ds dialogues) []byte {
		var b bytes.Buffer
		check(Write(&b, ds))
		return b.Bytes()
	}},
	{name: "metalwoz", text: true, fit: botFirst, write: jsonLines(func(d episodes.Dialogue) any { return metalwozRecord(d) })},
	{name: "metalwoz-parquet", fit: botFirst, write: func(ds dialogues) []byte { return parquetOf(each(ds, metalwozRecord)) }},
	{name: "chat-lines", text: true, write: jsonLines(chatRecord)},
	{name: "chat-list", text: true, write: func(ds dialogues) []byte { return indented(each(ds, chatRecord)) }},
	{name: "chat-wrapped", text: true, write: func(ds dialogues) []byte { return indented(obj{"version": 2, "data": each(ds, chatRecord)}) }},
	{name: "chat-bare", text: true, write: jsonLines(func(d episodes.Dialogue) any { return messages(d, "role", "content", "user", "assistant") })},
	{name: "chat-parts", text: true, write: jsonLines(func(d episodes.Dialogue) any {
		list := messages(d, "role", "content", "user", "assistant")
		for _, m := range list {
			m["content"] = each(strings.Split(m["content"].(string), "\n"), func(s string) obj { return obj{"type": "text", "text": s} })
		}
		return obj{"messages": list}
	})},
	{name: "chat-untidy", text: true, write: jsonLines(func(d episodes.Dialogue) any {
		return obj{"ID": must(strconv.Atoi(d.ID)), "rating": []int{4, 5}, "notes": "ok", " Messages": messages(d, "Role ", "CONTENT", " USER", "Assistant ")}
	})},
	{name: "sharegpt", text: true, write: func(ds dialogues) []byte {
		return indented(each(ds, func(d episodes.Dialogue) obj {
			return obj{"id": d.ID, "conversations": messages(d, "from", "value", "human", "gpt")}
		}))
	}},
	{name: "convlab", write: func(ds dialogues) []byte {
		return zipOf(map[string][]byte{
			"data/ontology.json": []byte(`{"domains": {"bakery": {"slots": {}}}, "intents": {}}`),
			"data/dialogues.json": indented(each(ds, func(d episodes.Dialogue) obj {
				return obj{"dataset": "ours", "data_split": "train", "dialogue_id": d.ID, "domains": []string{"bakery"},
					"goal": obj{"description": ""}, "turns": messages(d, "speaker", "utterance", "user", "system")}
			})),
		})
	}},
	{name: "schema-guided", text: true, write: func(ds dialogues) []byte {
		return indented(each(ds, func(d episodes.Dialogue) obj {
			return obj{"dialogue_id": d.ID, "services": []string{"Bakery_1"}, "turns": messages(d, "speaker", "utterance", "USER", "SYSTEM")}
		}))
	}},
	{name: "star", write: func(ds dialogues) []byte {
		files := map[string][]byte{}
		for _, d := range ds {
			events := messages(d, "Agent", "Text", "User", "Wizard")
			for _, e := range events {
				e["Action"] = "utter"
			}
			files["STAR/dialogues/"+d.ID+".json"] = indented(obj{"DialogueID": must(strconv.Atoi(d.ID)), "CompletionLevel": "Complete", "Events": events})
		}
		return zipOf(files)
	}},
	{name: "crosswoz", text: true, write: func(ds dialogues) []byte {
		return []byte("{" + strings.Join(each(ds, func(d episodes.Dialogue) string {
			return fmt.Sprintf("%q: %s", d.ID, indented(obj{"sys-usr": []int{1, 2}, "goal": []any{}, "messages": messages(d, "role", "content", "usr", "sys")}))
		}), ",") + "}")
	}},
	{name: "turn-lines", text: true, bareText: true, write: func(ds dialogues) []byte {
		return bytes.Join(each(turnRecords(ds), func(r turnRecord) []byte { return must(json.Marshal(r)) }), []byte("\n"))
	}},
	{name: "turn-parquet", bareText: true, write: func(ds dialogues) []byte { return parquetOf(turnRecords(ds)) }},
	{name: "csv", text: true, bareText: true, write: func(ds dialogues) []byte { return delimited(tidyRows(ds), ',') }},
	{name: "tsv", text: true, bareText: true, write: func(ds dialogues) []byte { return delimited(tidyRows(ds), '\t') }},
	{name: "csv-untidy", text: true, bareText: true, write: func(ds dialogues) []byte { return delimited(untidyRows(ds), ';') }},
	{name: "xlsx", bareText: true, write: func(ds dialogues) []byte { return workbook(tidyRows(ds)) }},
	{name: "xlsx-untidy", bareText: true, write: func(ds dialogues) []byte { return workbook([][]string{{"Notes"}, {"by", "month"}}, untidyRows(ds)) }},
	{name: "transcript", text: true, bareText: true, write: transcript("", "User: ", "Bot: ", "\n")},
	{name: "transcript-untidy", text: true, bareText: true, write: transcript("Chats of May\n\n", " CUSTOMER :  ", "[10:02] agent:\t", " \n\n-----\n")},
	{name: "transcript-chinese", text: true, bareText: true, write: transcript("", "用户：", "客服：", "\n")},
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func each[A, B any](items []A, f func(A) B) []B {
	out := make([]B, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func indented(v any) []byte { return must(json.MarshalIndent(v, "", "  ")) }

func jsonLines(record func(episodes.Dialogue) any) func(dialogues) []byte {
	return func(ds dialogues) []byte {
		return bytes.Join(each(ds, func(d episodes.Dialogue) []byte { return must(json.Marshal(record(d))) }), []byte("\n"))
	}
}

func nameOf(t episodes.Turn, user, system string) string {
	if t.Speaker == episodes.User {
		return user
	}
	return system
}

func messages(d episodes.Dialogue, speakerKey, textKey, user, system string) []obj {
	return each(d.Turns, func(t episodes.Turn) obj { return obj{speakerKey: nameOf(t, user, system), textKey: t.Text} })
}

func chatRecord(d episodes.Dialogue) any {
	instruction := obj{"role": "system", "content": "Be brief."}
	return obj{"id": d.ID, "messages": append([]obj{instruction}, messages(d, "role", "content", "user", "assistant")...)}
}

type metalwozRow struct {
	ID     string   `json:"id" parquet:"id"`
	BotID  string   `json:"bot_id" parquet:"bot_id"`
	Domain string   `json:"domain" parquet:"domain"`
	TaskID string   `json:"task_id" parquet:"task_id"`
	Turns  []string `json:"turns" parquet:"turns,list"`
}

func metalwozRecord(d episodes.Dialogue) metalwozRow {
	return metalwozRow{d.ID, "b1", "BAKERY", "t1", each(d.Turns, func(t episodes.Turn) string { return t.Text })}
}

type turnRecord struct {
	Dialogue int64  `json:"conversation_id" parquet:"conversation_id"`
	Speaker  string `json:"speaker" parquet:"speaker"`
	Text     string `json:"text" parquet:"text"`
}

func turnRecords(ds dialogues) (records []turnRecord) {
	for _, d := range ds {
		for _, t := range d.Turns {
			records = append(records, turnRecord{int64(must(strconv.Atoi(d.ID))), string(t.Speaker), t.Text})
		}
	}
	return records
}

func parquetOf[T any](rows []T) []byte {
	var b bytes.Buffer
	check(parquet.Write(&b, rows))
	return b.Bytes()
}

func tidyRows(ds dialogues) [][]string {
	return append([][]string{{"dialogue_id", "speaker", "text"}}, each(turnRecords(ds), func(r turnRecord) []string {
		return []string{fmt.Sprint(r.Dialogue), r.Speaker, r.Text}
	})...)
}

// untidyRows has a title, other names and cases, stray spaces, further columns, empty rows, ids
// only where a dialogue starts, and turns in reverse with their numbers.
func untidyRows(ds dialogues) [][]string {
	rows := [][]string{{"Support chats, May"}, {}, {"ID", " Role", "UTTERANCE ", "Turn", "Conversation", "Rating"}}
	for _, d := range ds {
		id := d.ID + ".0"
		for i, t := range slices.Backward(d.Turns) {
			rows = append(rows, []string{fmt.Sprint(len(rows)), nameOf(t, "Customer ", " AGENT"), t.Text, fmt.Sprint(i), id, "5"})
			id = ""
		}
		rows = append(rows, []string{"", "", ""})
	}
	return rows
}

func delimited(rows [][]string, delimiter rune) []byte {
	var b bytes.Buffer
	w := csv.NewWriter(&b)
	w.Comma = delimiter
	check(w.WriteAll(rows))
	return b.Bytes()
}

func workbook(sheets ...[][]string) []byte {
	book := excelize.NewFile()
	for i, rows := range sheets {
		sheet := fmt.Sprint("Sheet", i+1)
		must(book.NewSheet(sheet))
		for j, cells := range rows {
			check(book.SetSheetRow(sheet, fmt.Sprint("A", j+1), &cells))
		}
	}
	return must(book.WriteToBuffer()).Bytes()
}

func transcript(title, user, system, gap string) func(dialogues) []byte {
	return func(ds dialogues) []byte {
		b := []byte(title)
		for _, d := range ds {
			for _, t := range d.Turns {
				b = fmt.Appendln(b, nameOf(t, user, system)+strings.ReplaceAll(t.Text, "\n", "\n  "))
			}
			b = append(b, gap...)
		}
		return b
	}
}

func zipOf(files map[string][]byte) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(w.Create(name)).Write(files[name]))
	}
	check(w.Close())
	return b.Bytes()
}

func gzipOf(data []byte) []byte {
	var b bytes.Buffer
	w := must(gzip.NewWriterLevel(&b, gzip.BestSpeed))
	must(w.Write(data))
	check(w.Close())
	return b.Bytes()
}

func tarOf(name string, data []byte) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	check(w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}))
	must(w.Write(data))
	check(w.Close())
	return b.Bytes()
}
