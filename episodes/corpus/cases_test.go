package corpus

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
)

const header = "dialogue_id,speaker,text\n"

const greeted = `[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]`

var greeting = []string{"u:Hi", "s:Hello"}

// Each of these files is read, and whatever was guessed or left out is reported.
func TestUnusualFiles(t *testing.T) {
	for name, c := range map[string]struct {
		file, warning string
		want          dialogues
	}{
		"bare quotes":       {header + "1,user,a 12\" pizza\n1,bot,\"Dune\" is out\n", "", script([]string{`u:a 12" pizza`, `s:"Dune" is out`})},
		"spaces and quotes": {"sep=,\n" + header + "1, user, \"Hi\" \n1, bot, Hello,\n", "", script(greeting)},
		"full-width":        {header + "１,ｕｓｅｒ,Hi\n1,Bot.,Hello\n", "", script(greeting)},
		"joined files":      {header + "1,user,Hi\n\ufeff" + header + "1,bot,Hello\n", "", script(greeting)},
		"interleaved":       {header + "1,user,Hi\n2,user,Hi\n1,bot,Hello\n2,bot,Hello\n", ":4: a dialogue's rows are not adjacent", script(greeting, greeting)},
		"merged cells":      {header + "1,user,Hi\n,bot,Hello\n", ":3: a row names no dialogue", script(greeting)},
		"a total":           {header + "1,user,Hi\n1,bot,Hello\nTotal 2,,\n", ":4: left out a row", script(greeting)},
		"an empty turn":     {header + "1,user,\n1,bot,Hello\n", ":2: a turn has no text", script([]string{"u:", "s:Hello"})},
		"an instruction":    {header + "1,system,Be brief\n1,user,Hi\n1,assistant,Hello\n", ":2: took a system message for an instruction", script(greeting)},
		"tools": {
			`{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": null, "tool_calls": [{}]},
			{"role": "tool", "content": "7"}, {"role": "assistant", "content": "Hello"}]}`,
			":1: left out a tool call or result that names no tool (2 times)", script(greeting),
		},
		"an image": {
			`[{"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "Hi"}]}, {"role": "assistant", "content": "Hello"}]`,
			"not text", script(greeting),
		},
		"system after user": {`{"messages": [{"role": "user", "content": "Hi"}, {"role": "system", "content": "Hello"}]}`, "--system-role system", script([]string{"u:Hi"})},
		"another list key":  {`{"log": [{"sender": "user", "message": "Hi"}, {"sender": "bot", "message": "Hello"}]}`, "", script(greeting)},
		"wrapped rows": {
			`{"messages": [{"chat_id": 1, "role": "user", "text": "Hi"}, {"chat_id": 1, "role": "bot", "text": "Hello"},
			{"chat_id": 2, "role": "user", "text": "Hi"}, {"chat_id": 2, "role": "bot", "text": "Hello"}]}`, "", script(greeting, greeting),
		},
		"fence and comment": {"```json\n// one\n" + `{"turns": ["Hello", "Hi"], "task_id": 1}` + "\n```\n", ":2: left out a comment", script([]string{"s:Hello", "u:Hi"})},
		"bare texts":        {`{"turns": ["Hello", "Hi"]}`, "--first-speaker", script([]string{"s:Hello", "u:Hi"})},
		"a repeat":          {strings.Repeat(`{"id": 1, "task_id": 1, "turns": ["Hello"]}`+"\n", 2), ":2: left out a repeat", script([]string{"s:Hello"})},
		"a lost character":  {`{"task_id": 1, "turns": ["\ud83d"]}`, "U+FFFD", script([]string{"s:\ufffd"})},
		"decorated labels":  {"2024-05-01 10:02 User: Hi\n2. **Agent (Sam):** Hello\n\n\x1b[32mUser:\x1b[0m Hi\n- Bot: Hello", "", script(greeting, greeting)},
		"headings":          {"Date: May\n\nDialogue 1\nUser: Hi\nBot: Hello\n\n# Returns\nUser: Hi\nBot: Hello", "as a title (3 times)", script(greeting, greeting)},
		"a wrapped line":    {"User: see\nhttps://example.org at 10:30\nBot: Hello", ":2: a line names no speaker", script([]string{"u:see\nhttps://example.org at 10:30", "s:Hello"})},
		"double spacing":    {"User: Hi\n\nBot: Hello\n\n\nUser: Hi\n\nBot: Hello", "only longer gaps", script(greeting, greeting)},
		"commas in a chat":  {"User: text, speaker, id\nBot: Hello", "", script([]string{"u:text, speaker, id", "s:Hello"})},
		"a false label":     {`{"q": "Hi", "a": "No", "label": false} {"q": "Hi", "a": "Hello", "label": true}`, ":1: left out a record whose label is false", script(greeting)},
		"two preferences":   {`{"chosen": {"messages": ` + greeted + `}, "rejected": {"messages": [{"role": "user", "content": "No"}]}}`, "", script(greeting)},
		"a prompt of turns": {`{"prompt": "\n\nHuman: Hi\n\nAssistant:", "chosen": " Hello", "rejected": " No"}`, "", script(greeting)},
		"about a dialogue":  {`{"instruction": "Sum up", "input": "User: a\nBot: b", "output": "User: c\nBot: d"}`, "", script([]string{"u:Sum up\nUser: a\nBot: b", "s:User: c\nBot: d"})},
		"paraphrases":       {`{"intents": [{"tag": "a", "patterns": ["Hi", "Hi"], "responses": ["Hello", "Yo"], "context": [""]}]}`, "only the first was read", script(greeting, greeting)},
		"passages":          {`{"question": "Hi", "context": ["A text."], "answer": "Hello"}`, "--turns-column reads it", script(greeting)},
		"no answer":         {"question,answer\nHi,Hello\nWhy?,\n", ":3: left out a question with no answer", script(greeting)},
		"system first":      {`{"turns": [{"sys_text": "", "usr_text": "Hi"}, {"sys_text": "Hello", "usr_text": ""}]}`, "", script(greeting)},
		"a masked copy":     {`{"masked": [{"role": "user", "text": "<x>"}], "original": ` + greeted + `}`, "a further field", script(greeting)},
		"regenerated":       {`[{"id": 1, "role": "user", "text": "Hi"}, {"id": 2, "parent": 1, "role": "bot", "text": "No"}, {"id": 3, "parent": 1, "role": "bot", "text": "Hello"}]`, "another branch", script(greeting)},
		"quoted replies":    {"chat_id,id,reply_to,role,text\n1,1,,user,Hi\n1,2,1,bot,Hello\n1,3,1,bot,Hello", "", script([]string{"u:Hi", "s:Hello", "s:Hello"})},
		"threads":           {`[{"user": "guest", "text": "Hi", "thread_ts": "1"}, {"user": "guest", "text": "Hi", "thread_ts": "2"}, {"user": "bot", "text": "Hello", "thread_ts": "1"}]`, "", script(greeting, greeting[:1])},
		"midnight":          {"chat_id,time,role,text\n1,23:59,user,Hi\n1,00:01,bot,Hello", "", script(greeting)},
		"day or month":      {"chat_id,date,role,text\n1,02/01/2024,user,Hi\n1,01/02/2024,bot,Hello", "", script(greeting)},
		"two clocks":        {"chat_id,time,role,text\n1,9:02,user,Hi\n1,9:01,bot,Hello\n1,9:03,user,Hi", "--order-column sorts", script([]string{"u:Hi", "s:Hello", "u:Hi"})},
		"times spoken of":   {`[{"role": "user", "text": "Hi", "time": "19:00"}, {"role": "bot", "text": "Hello", "time": "18:00"}, {"role": "user", "text": "Hi"}, {"role": "user", "text": "Hi"}]`, "", script([]string{"u:Hi", "s:Hello", "u:Hi", "u:Hi"})},
		"durations":         {"chat_id,time,role,text\n1,9,user,Hi\n1,2,bot,Hello", "", script(greeting)},
		"escapes":           {`[{"type": "message", "subtype": "group_leave", "user": "guest", "text": "left", "ts": "1"}, {"type": "message", "user": "guest", "text": "&lt;3 <https://example.org|it>", "ts": "2"}]`, "a notice", script([]string{"u:<3 https://example.org"})},
		"escaped bytes":     {`[{"sender_name": "guest", "timestamp_ms": 1, "content": "caf\u00c3\u00a9"}]`, "", script([]string{"u:café"})},
		"styled text":       {`[{"from": "guest", "text": ["H", {"type": "italic", "text": "i"}]}, {"from": "bot", "text": "Hello"}]`, "", script(greeting)},
		"an empty message":  {`[{"role": "user", "content": ""}]`, "a turn has no text", script([]string{"u:"})},
		"a marked notice":   {"[4.5.24, 10:01:02] Bot: \u200eGesperrt\n[4.5.24, 10:01:02] User: Hi\n\nPS: a\n", ":1: left out a notice", script([]string{"u:Hi\n\nPS: a"})},
		"a caption":         {"4/5/24,\u00a010:01 - User: a.jpg (file attached)\nHi\n4/5/24, 10:02 - Bot: Hello", "kept its caption", script(greeting)},
		"serial dates":      {"chat_id,time,role,text\n1,45356.5,bot,Hello\n1,45356.25,user,Hi", "newest first", script(greeting)},
		"no quoting":        {"id\trole\ttext\n1\tuser\t\"a\n1\tbot\tb\"\n", "", script([]string{`u:"a`, `s:b"`})},
		"a last comma":      {"id,role,text,note\n1,user,Hi,a\n1,bot,Hello,b,\n", "", script(greeting)},
		"separated lines":   {"User: Hi Bot: a\nBot: Hello", "", script([]string{"u:Hi Bot: a", "s:Hello"})},
		"ways to ask":       {`{"id": "a", "query": ["Hi", "Hi"], "reply": "Hello"}`, "", script(greeting, greeting)},
		"headings that ask": {"# Help\n\n## Open?\nUntil six.\n\nNote: not Sundays.\n\n## Other\nA list.\n### 送货吗？\n```\nyes\n```\n", "as a title (3 times)",
			script([]string{"u:Open?", "s:Until six.\n\nNote: not Sundays."}, []string{"u:送货吗？", "s:```\nyes\n```"})},
		"marked headings": {"> a comment\n## ? Hi\n- Hi\n\n**Filters:**\n- a = b\n\n```markdown\nHello\n```\n**Prompts:**\n- [x](#1)\n# ? Hi\nHello", "as a title", script(greeting, greeting, greeting)},
		"a script": {"users=Ann,Cy\nbot=Bo\nchannelId=x\n\nAnn: Hi\n\nBo: [Typing]\nbot->Ann:\n[HeroCard\n  title=A]\nHello\n\n[sic]\nCy: [Name]", "a stage direction",
			script([]string{"u:Hi", "s:Hello\n\n[sic]", "u:[Name]"})},
		"named fields": {"id:a\ttext:a\\nb\tlabels:c__PIPE__d|e\tlabel_candidates:f|g\tepisode_done:True\ntext:Hi\teval_labels:Hello\tepisode_done:False\ntext:__SILENCE__\tlabels:Hello", "",
			script([]string{"u:a\nb", "s:c|d"}, []string{"u:Hi", "s:Hello", "s:Hello"})},
		"rows by speaker": {"chat_id,time,role,text\n1,9:00,user,Hi\n1,9:02,user,Bye\n1,9:01,bot,Hello\n2,9:06,user,Hi\n2,9:05,bot,Hello", "sorted by their times",
			script([]string{"u:Hi", "s:Hello", "u:Bye"}, []string{"s:Hello", "u:Hi"})},
	} {
		t.Run(name, func(t *testing.T) {
			var warnings []string
			got, err := readBytes([]byte(c.file), Options{Warn: func(s string) { warnings = append(warnings, s) }})
			expectSaid(t, got, err, c.want)
			if all := strings.Join(warnings, "\n"); !strings.Contains(all, c.warning) || c.warning == "" && all != "" {
				t.Errorf("warned %q, want %q", all, c.warning)
			}
		})
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

// Each of these files is refused with its line and a flag, and that flag then settles it.
func TestAmbiguousFiles(t *testing.T) {
	for name, c := range map[string]struct {
		file, line, flag string
		options          Options
	}{
		"unknown roles":    {header + "1,Patient,Hi\n1,Nurse,Hello", ":2:", "--user-role", Options{UserRoles: []string{"patient"}, SystemRoles: []string{"NURSE"}}},
		"unknown names":    {"Ann: Hi\nBob: Hello\nLog: a\nLog: b", ":1:", "--system-role", Options{UserRoles: []string{"Ann"}, SystemRoles: []string{"Bob"}, SkipRoles: []string{"Log"}}},
		"a third voice":    {"User: Hi\nNote: slow\nBot: Hello", ":2:", "--skip-role", Options{SkipRoles: []string{"note"}}},
		"two systems":      {header + "1,user,Hi\n1,system,joined\n1,agent,Hello", ":3:", "--skip-role system", Options{SkipRoles: []string{"system"}}},
		"two text columns": {"id,role,text,message\n1,user,x,Hi\n1,bot,y,Hello", ":1:", "--text-column", Options{TextColumn: "Message"}},
		"other headers":    {"Title\n\nid;wer;text\n1;user;Hi\n1;bot;Hello", ":3:", "--speaker-column", Options{SpeakerColumn: "wer"}},
		"row ids":          {"id,case,role,text\n8,1,user,Hi\n9,1,bot,Hello", ":1:", "--dialogue-column", Options{DialogueColumn: "case"}},
		"no ids":           {"role,text\nuser,Hi\nbot,Hello\n\n", ":1:", "--dialogue-column none", Options{DialogueColumn: "none"}},
		"no header":        {"1,user,Hi\n1,bot,Hello", ":1:", "--speaker-column", Options{DialogueColumn: "1", SpeakerColumn: "2", TextColumn: "3"}},
		"no speakers":      {`{"dialog": ["Hi", "Hello"]}`, ":1:", "--first-speaker", Options{FirstSpeaker: episodes.User}},
		"other keys":       {"{\"turns\": [\n" + `{"wer": "user", "text": "Hi"}, {"wer": "bot", "text": "Hello"}]}`, ":2:", "--speaker-column", Options{SpeakerColumn: "wer"}},
		"two answers":      {"question,answer,reply\nHi,x,Hello", ":2:", "--answer-column", Options{AnswerColumn: "reply"}},
		"two lists":        {`{"id": 1, "first": [{"role": "user", "text": "x"}], "second": ` + greeted + "}", ":1:", "--turns-column", Options{TurnsColumn: "second"}},
		"other questions":  {`{"frage": "Hi", "antwort": "Hello"}`, ":1:", "--question-column", Options{QuestionColumn: "frage", AnswerColumn: "antwort"}},
		"bare pairs":       {`{"dialog": [["Hi", "Hello"]]}`, ":1:", "--first-speaker", userFirst},
		"separators":       {"Hi __eou__ Hello __eou__\n", ":1:", "--first-speaker", userFirst},
		"names in a cell":  {"id,dialogue\n1,\"#A#: Hi\n#B#: Hello\"", ":2:", "--user-role", Options{UserRoles: []string{"A"}, SystemRoles: []string{"B"}}},
		"marks in a flag":  {`{"dialogue": "#A#: Hi\n#B#: Hello"}`, ":1:", "--user-role", Options{UserRoles: []string{"#A#"}, SystemRoles: []string{"B:"}}},
		"from Excel":       {"id,role,text,x\n1,user,Hi,caf\xe9\n1,bot,Hello", "line 2", "--encoding: windows-1252", Options{Encoding: "windows-1252"}},
		"Russian":          {"id,role,text,x\n1,user,Hi,\xcf\xf0\xe8\xe2\xe5\xf2 \xea\xe0\xea\n1,bot,Hello", "line 2", "--encoding", Options{Encoding: "windows-1251"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readBytes([]byte(c.file), Options{})
			expectError(t, err, "standard input", c.line, c.flag)
			got, err := readBytes([]byte(c.file), c.options)
			expectSaid(t, got, err, script(greeting))
		})
	}
}

func TestFaultyFiles(t *testing.T) {
	const good = `{"task_id": 1, "turns": ["Hello"]}` + "\n"
	archive, packed := zipOf(map[string][]byte{"a": []byte(good)}), gzipOf([]byte(good))
	altered := bytes.Clone(archive)
	altered[40] ^= 0xff
	table := parquetOf(turnRecords(western))
	for _, c := range []struct{ file, want string }{
		{" \n", "the file is empty"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "neither text nor"},
		{"# Is it done?\nNot yet.", "not JSON, a table"},
		{"Dear all,\nhere is some prose.", "not JSON, a table"},
		{`{"name": "settings"}`, ":1: this JSON holds no dialogue"},
		{"[]", "holds no dialogue"},
		{good + `{"id": 2, "tags": []}` + "\n" + good, ":2: this record is not a dialogue"},
		{`{"turns": "Hello"}` + "\n" + good, ":1: this record is not a dialogue"},
		{good + `{"turns": ["Hello"]` + "\n" + good, ":2: the JSON that starts here is cut short"},
		{good + `{"turns": ["Hel`, ":2: the JSON that starts here is cut short"},
		{"[\n" + good + ",\n]", ":3: JSON allows no comma before ]"},
		{"[\n" + good + ",\n{'turns': []}]", ":4: not valid JSON"},
		{good + "oops", ":2: expected a JSON object"},
		{"{\"turns\": [\"Hello\",\nnull], \"task_id\": 1}", ":2: turn 2 is null"},
		{"{\"messages\": [\n{\"role\": \"user\"}]}", `:2: a message of "user" has no "content"`},
		{`{"id": 1, "task_id": 1, "turns": ["a"]}` + "\n" + `{"id": "1", "task_id": 1, "turns": ["b"]}`, `:2: the id "1" already belongs`},
		{header, "a header but no turns"},
		{"question,answer\n", ":1: the table has a header but no turns"},
		{"FAQ\n\ntext;intent\n;\n", ":3: the table has a header but no turns"},
		{header + "1,user,\"a\n1,bot,b\"\n", ":2: a quote that opens here swallows"},
		{"question,answer\n\"a,b\nc,d\"\ne,f", ":2: a quote that opens here swallows"},
		{"id,role,text,domain,task\n1,user,Hi,shop,\n1,bot,Yes,two,shop,", ":3: this row has more delimiters"},
		{"question,answer\nHi,Yes, please", ":2: this row has a field"},
		{`{"input": "in.txt", "output": "out/"}`, "holds no dialogue"},
		{`{"prompt": "Hi", "response_a": "a", "response_b": "b", "category": "c"}`, "--answer-column"},
		{"id,cell\n1,\"[('user', 'cut\"\n2,\"[('user', 'Hi')]\"", ":2: this row holds no dialogue"},
		{`{"q": "a", "a": "b", "tag": "c"}` + "\n" + `{"q": "d", "tag": "e"}`, ":2: some records have an answer and others only a label"},
		{"nlu:\n- intent: a\n- intent: b\n", "YAML is not read"},
		{header + "1,user,Hi\n1,bot,Yes, please", ":3: this row has a field that the header does not name"},
		{"id,role,text,,\n1,user,Hi\n1,bot,Yes, please", ":3: this row has a field"},
		{header + "1,user,\"Hi\n1,bot,\"Hello\"\n", ":2: a quoted text is not closed"},
		{header + "1,user,\"a\nb\"\n1,,Hello", ":4: a turn has no speaker"},
		{"1,user,Hi\n" + header + "1,bot,Hello", ":1: a turn stands above the header"},
		{"User: Hi\nBot: One.\n\nTwo.\nUser: Bye", `:4: "Two." follows an empty line`},
		{header + "1,\x1b[2J,Hi", `who is "\x1b[2J"`},
		{string(archive[:len(archive)-9]), "zip file is damaged"},
		{string(altered), "zip file is damaged"},
		{string(packed[:len(packed)-9]), "gzip file is damaged"},
		{string(table[:len(table)/2]), "Parquet file is damaged"},
		{string(withHalfASheet(workbook(tidyRows(western)))), "workbook is damaged"},
		{string(zipOf(map[string][]byte{"a\x1b.txt": []byte("prose")})), `no dialogues found; no dialogues were read from standard input/a\x1b.txt`},
		{string(zipOf(map[string][]byte{"a": []byte(good), "b": []byte("{")})), "standard input/b:1:"},
	} {
		_, err := readBytes([]byte(c.file), Options{})
		expectError(t, err, c.want)
	}
	if _, err := Read(filepath.Join(t.TempDir(), "absent"), Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func withHalfASheet(book []byte) []byte {
	files := map[string][]byte{}
	for _, f := range must(zip.NewReader(bytes.NewReader(book), int64(len(book)))).File {
		files[f.Name] = must(io.ReadAll(must(f.Open())))
	}
	const sheet = "xl/worksheets/sheet1.xml"
	files[sheet] = files[sheet][:bytes.LastIndex(files[sheet], []byte("<row"))]
	return zipOf(files)
}

// endless repeats a byte for ever.
type endless byte

func (e endless) Read(b []byte) (int, error) {
	return copy(b, bytes.Repeat([]byte{byte(e)}, len(b))), nil
}

func TestLimits(t *testing.T) {
	nested := []byte("User: Hi")
	for range maxArchiveDepth + 1 {
		nested = gzipOf(nested)
	}
	blank := bytes.Repeat([]byte("\n"), 1<<20)
	repeated := make([]struct {
		Text string `parquet:"text,dict"`
	}, 2000)
	for i := range repeated {
		repeated[i].Text = strings.Repeat("a", 1000)
	}
	for _, c := range []struct {
		in   io.Reader
		size int
		want string
	}{
		{endless('a'), 0, "line 1 is longer than 16 MiB"},
		{endless('\n'), 1, "larger than 1 MiB unpacked; split it, or raise the limit with --max-size"},
		{bytes.NewReader(zipOf(map[string][]byte{"a": blank, "b": blank, "c": blank, "d": blank, "e": blank})), 1, "input: the files come to more than 4 MiB unpacked"},
		{bytes.NewReader(parquetOf(repeated)), 1, "larger than 1 MiB"},
		{bytes.NewReader(workbook(slices.Repeat([][]string{{strings.Repeat("a", 30_000)}}, 40))), 1, "larger than 1 MiB"},
		{strings.NewReader(strings.Repeat("{}\n", maxItems+1)), 0, "more than 2000000 records"},
		{bytes.NewReader(nested), 0, "nested more than 4 deep"},
		{strings.NewReader(strings.Repeat("[", 1<<20)), 0, "nested more than 64 deep"},
		{strings.NewReader("[[]" + strings.Repeat(",0", maxItems) + "]"), 0, "items in one list"},
		{strings.NewReader("User: " + strings.Repeat("a", maxTurnBytes+1)), 0, "the limit is 256 KiB"},
		{strings.NewReader(`{"turns": [""` + strings.Repeat(`,""`, maxTurns) + "]}"), 0, "more than 100000 turns"},
	} {
		_, err := Read("-", Options{Stdin: c.in, MaxSize: c.size})
		expectError(t, err, c.want)
	}
}

func TestASupportSetHasOneLimitOverAllItsPaths(t *testing.T) {
	for _, half := range []string{
		`{"turns": [""` + strings.Repeat(`,""`, maxSupportTurns/2-1) + "]}",
		strings.Repeat(`{"turns": ["`+strings.Repeat("a", maxTurnBytes)+`"]}`, maxSupportBytes/maxTurnBytes/2),
	} {
		o := Options{Support: new(SupportSize)}
		must(readBytes([]byte(half), o))
		must(readBytes([]byte(half), o))
		_, err := readBytes([]byte("User: Hi"), o)
		expectError(t, err, "the support set has more than 100000 turns or 16 MiB of text")
	}
}

func TestBombsAreRefusedInLittleMemory(t *testing.T) {
	huge := bytes.Repeat([]byte("\n"), 12<<20)
	for name, data := range map[string][]byte{
		"gzip":     gzipOf(huge),
		"zip":      zipOf(map[string][]byte{"a": huge}),
		"workbook": zipOf(map[string][]byte{"xl/workbook.xml": huge}),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readBytes(data, Options{MaxSize: 10})
		runtime.ReadMemStats(&after)
		expectError(t, err, "larger than 10 MiB")
		if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20 {
			t.Errorf("%s: refusing took %d bytes", name, used)
		}
	}
}

func TestAParquetPageCannotClaimMoreThanItsFile(t *testing.T) {
	data := parquetOf(turnRecords(western))
	// The first page's header opens with its type, then its unpacked size as a varint.
	forged := slices.Concat(data[:7], []byte{0xfe, 0xff, 0xff, 0xff, 0x0f}, data[bytes.IndexByte(data[7:], 0x15)+7:])
	_, err := readBytes(forged, Options{})
	expectError(t, err, "larger than 512 MiB")
}

func TestAnArchiveWritesNothing(t *testing.T) {
	root := t.TempDir()
	dir := writeFiles(filepath.Join(root, "in"), map[string][]byte{"a.zip": zipOf(map[string][]byte{"../out.txt": []byte("User: Hi\nBot: Hello")})})
	t.Chdir(dir)
	got, err := Read("a.zip", Options{})
	expectSaid(t, got, err, script(greeting))
	if len(must(os.ReadDir(root))) != 1 || len(must(os.ReadDir(dir))) != 1 {
		t.Error("a file was written")
	}
}

func TestAFolderOfMixedFiles(t *testing.T) {
	dir := writeFiles(t.TempDir(), map[string][]byte{
		"chat10.txt": []byte("User: ten"), "chat2.txt": []byte("User: two"), "notes.txt": []byte("Just prose."), "run.yaml": []byte("model: small"),
		"june/a.csv": []byte(header + "2,user,june\n2,bot,a"), "may/a.csv": []byte(header + "2,user,may\n2,bot,a\n1,user,one\n1,bot,a"),
		".git/x": []byte("User: hidden"), "~$a.xlsx": []byte("User: lock"), "jobs.csv": []byte("id,log\n" + `1,"['started', 'stopped']"`),
	})
	var got, warnings []string
	for _, d := range must(Read(dir, Options{Warn: func(s string) { warnings = append(warnings, s) }})) {
		got = append(got, d.ID+" "+d.Turns[0].Text)
	}
	if want := []string{"1' two", "2 ten", "june/a.csv:2 june", "may/a.csv:2 may", "1 one"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], "the same id") || !strings.HasSuffix(warnings[1], "run.yaml") {
		t.Errorf("warned %q", warnings)
	}
}

func TestSheets(t *testing.T) {
	book := workbook(tidyRows(western), [][]string{{"User: Hi"}, {"Bot: Hello"}})
	if all := must(readBytes(book, Options{})); len(all) != len(western)+1 {
		t.Errorf("%d dialogues in both sheets", len(all))
	}
	got, err := readBytes(book, Options{Sheet: "sheet2"})
	expectSaid(t, got, err, script(greeting))
	_, err = readBytes(book, Options{Sheet: "May"})
	expectError(t, err, `no sheet "May" among Sheet1, Sheet2`)
}

func TestOrderColumn(t *testing.T) {
	const file = "id,sent,time,role,text\n1,%s,9:02,bot,Hello\n1,%s,9:01,user,Hi\n"
	read := func(column, first, second string) (dialogues, error) {
		return readBytes(fmt.Appendf(nil, file, first, second), Options{OrderColumn: column})
	}
	got, err := read("sent", "13/01/2024", "12/01/2024")
	expectSaid(t, got, err, script(greeting))
	got, err = read("none", "", "")
	expectSaid(t, got, err, script([]string{"s:Hello", "u:Hi"}))
	_, err = read("sent", "01/02/2024", "02/01/2024")
	expectError(t, err, "dates such as 2024-03-31")
	_, err = read("when", "", "")
	expectError(t, err, "no when column")
}

func TestALabelIsATaskAndServesAsAnAnswer(t *testing.T) {
	for file, answer := range map[string]string{"text,category\nHi,greet": "greet", "prompt,intent,reply\nHi,greet,Hello": "Hello"} {
		got, err := readBytes([]byte(file), Options{})
		if expectSaid(t, got, err, script([]string{"u:Hi", "s:" + answer})); got[0].Task != "greet" {
			t.Errorf("the task is %q", got[0].Task)
		}
	}
}

func TestDataSplit(t *testing.T) {
	file := []byte(`{"data_split": "train", "turns": ` + greeted + `} {"data_split": "test", "turns": [{"role": "user", "text": "Later"}]}`)
	got, err := readBytes(file, Options{DataSplit: "train"})
	expectSaid(t, got, err, script(greeting))
	_, err = readBytes(file, Options{DataSplit: "dev"})
	expectError(t, err, "choose test, train")
}

func TestParseLine(t *testing.T) {
	for _, key := range []string{"messages", "prompt"} {
		if d := must(ParseLine([]byte(`{"` + key + `": [{"role": "user", "content": "Hi"}], "response": "Hello", "label": false}`))); len(d.Turns) != 1 {
			t.Errorf("a history beside its true reply: %+v", d)
		}
	}
	d, err := ParseLine([]byte(`{"domain": "shop", "messages": [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Hi"}]}` + "\r\n"))
	want := episodes.Dialogue{Domain: "shop", Instruction: "Be brief", Turns: []episodes.Turn{{Speaker: episodes.User, Text: "Hi"}}}
	if err != nil || !reflect.DeepEqual(d, want) {
		t.Errorf("got %+v, %v", d, err)
	}
	if d, err := ParseLine([]byte(`{"id": "new", "turns": []}`)); err != nil || d.ID != "new" {
		t.Errorf("a dialogue that has not begun: %+v, %v", d, err)
	}
	for line, want := range map[string]string{"": "0 dialogues", "Hi": "expected a JSON object", `{"turns": []} {"turns": []}`: "2 dialogues"} {
		_, err := ParseLine([]byte(line))
		expectError(t, err, want)
	}
}

func TestWriteSendsNoControlSequence(t *testing.T) {
	var b bytes.Buffer
	check(Write(&b, script([]string{"u:\x1b\u009b\x7f\u202e<é>"})))
	if want := `{"id":"1","domain":"","task":"","turns":[{"speaker":"user","text":"\u001b\u009b\u007f\u202e<é>"}]}` + "\n"; b.String() != want {
		t.Errorf("got %s", &b)
	}
}

func TestATranscriptHoldsNoMoreTurnsThanATable(t *testing.T) {
	p := &parser{name: "chats.txt", drafted: maxItems - 1}
	p.readPlain("User: Hi\nBot: Hello")
	expectError(t, p.err, "more than 2000000 turns in one transcript")
}
