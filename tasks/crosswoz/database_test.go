package crosswoz

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const fixture = "testdata/crosswoz"

func fixtureDatabase(t *testing.T) *database {
	db, err := loadDatabase(fixture)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestLookup(t *testing.T) {
	db := fixtureDatabase(t)
	for _, c := range []struct {
		domain string
		slots  map[string]string
		want   string
	}{
		{attraction, nil, "[白鹭园 青石塔] true"},
		{attraction, map[string]string{fee: free}, "[白鹭园] true"},
		{attraction, map[string]string{fee: "不免费"}, "[青石塔] true"},
		{attraction, map[string]string{fee: "20-40元"}, "[青石塔] true"},
		{attraction, map[string]string{rating: "4分"}, "[白鹭园] true"},
		{attraction, map[string]string{"游玩时间": "2小时"}, "[白鹭园] true"},
		{restaurant, map[string]string{"推荐菜": "锅贴 鱼", nearby + attraction: "白鹭园"}, "[稻香小厨(北店)] true"},
		{restaurant, map[string]string{name: "松果面馆", "人均消费": "500元以上"}, "[松果面馆] true"},
		{hotel, map[string]string{"价格": "200元以下"}, "[海棠客栈] true"},
		{hotel, map[string]string{"价格": "1000元以上", facilities: "健身房"}, "[云杉宾馆] false"},
	} {
		found, exact := db.lookup(c.domain, c.slots)
		var names []string
		for _, e := range found {
			names = append(names, e[name][0])
		}
		if got := fmt.Sprint(names, exact); got != c.want {
			t.Errorf("%s %v: got %s, want %s", c.domain, c.slots, got, c.want)
		}
	}
	ride, _ := db.lookup(metro, map[string]string{origin: "白鹭园", destination: "青石塔"})
	if got := fmt.Sprint(ride[0][origin+station], ride[0][destination+station]); got != "[柳树地铁站A口] []" {
		t.Errorf("the stations are %s", got)
	}
}

func TestDatabaseMayBeZipped(t *testing.T) {
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "database.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	archive := zip.NewWriter(file)
	if err := archive.AddFS(os.DirFS(fixture)); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	if db, err := loadDatabase(dir); err != nil || len(db.rows[hotel]) != 2 {
		t.Error(err)
	}
}

func TestABadDatabaseIsNamedWithTheFix(t *testing.T) {
	dir := t.TempDir()
	expect := func(want string) {
		t.Helper()
		if _, err := loadDatabase(dir); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "data fetch") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	expect("database is not here")
	if err := os.CopyFS(dir, os.DirFS(fixture)); err != nil {
		t.Fatal(err)
	}
	table := filepath.Join(dir, "database", "taxi_db.json")
	for content, want := range map[string]string{
		"": "line 1", "[\n[,": "line 2", "[]": "this is not a list", "{}": "this is not a list", `[["a", 1]]`: "entry 1",
	} {
		if err := os.WriteFile(table, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		expect("taxi_db.json: " + want)
	}
	if err := os.Remove(table); err != nil {
		t.Fatal(err)
	}
	expect("missing")
}

func TestABadGoalIsRefused(t *testing.T) {
	for _, goal := range []string{``, `[]`, `{}`, `[[1, "月球", "名称", ""]]`, `[[1, "出租", "出发地", "id=7"]]`} {
		if _, err := newAgenda([]byte(goal)); err == nil {
			t.Errorf("%s is accepted", goal)
		}
	}
}
