package study

import (
	"strings"
	"testing"

	"metatrain/eval"
)

func TestFormatsKeepNamesAsText(t *testing.T) {
	scores := func(value float64) eval.Scores {
		return eval.Scores{"bleu4": {Value: value, Low: value - 1, High: value + 1}}
	}
	cs := Comparisons{{TestSet: eval.TestSet{Name: "- 5% set", Targets: 9, Episodes: 3}, Systems: []System{
		{Name: "@base", Runs: []string{"a"}, Standing: eval.Standing{Overall: scores(5)}},
		{
			Name: "=a|<b>_\\x&\n;-1", Runs: []string{"b", "c"}, TrainingTokens: 2.5e6,
			Standing: eval.Standing{Overall: scores(3), Spread: map[string]float64{"bleu4": 0.5}, Difference: scores(-2)},
		},
	}}}
	for format, parts := range map[string][]string{
		"markdown": {`\- 5% set, 9 targets`, `| =a\|\<b\>\_\\x\&\\x0a;-1 | 2    | 2.50M           | 3.00 ± 0.50 (2.00, 4.00) |`, "| -2.00 (-3.00, -1.00) |"},
		"latex": {
			`5\% set`, `\begin{tabular}{lrrr}`, `=a\textbar{}\textless{}b\textgreater{}\_\textbackslash{}x\&`,
			`3.00 $\pm$ 0.50`, `$-$2.00`, `\scriptsize ($-$3.00, $-$1.00) \\`,
		},
		"csv":  {",'- 5% set,'@base,1,,,bleu4,5,4,6,,'@base,,,,0,,,\n", `,'=a|<b>_\x&\x0a;'-1,2,2500000,,bleu4,3,2,4,0.5,'@base,-2,-3,-1`},
		"json": {`"training_tokens": 2500000`, `"difference": {`},
	} {
		var out strings.Builder
		if err := cs.Write(&out, format); err != nil {
			t.Fatal(err)
		}
		for _, part := range parts {
			if !strings.Contains(out.String(), part) {
				t.Errorf("the %s lacks %s:\n%s", format, part, &out)
			}
		}
	}
}

func TestTheCaptionSaysWhatWasResampled(t *testing.T) {
	domains := func(a, b string) map[string]eval.TestDomain {
		return map[string]eval.TestDomain{"a": {Resampled: a}, "b": {Resampled: b}}
	}
	for want, set := range map[string]eval.TestSet{
		"dialogues":            {Episodes: 4, ByDialogue: true, Domains: domains("dialogues", "dialogues")},
		"dialogues or targets": {Episodes: 2, Domains: domains("targets", "dialogues")},
		"episodes":             {Episodes: 2, Pooled: true, Domains: domains("dialogues", "dialogues")},
	} {
		var latex strings.Builder
		err := Comparisons{{TestSet: set, Systems: []System{{Name: "one", Standing: eval.Standing{Overall: eval.Scores{"bleu4": {}}}}}}}.Write(&latex, "latex")
		if err != nil || !strings.Contains(latex.String(), "interval over "+want+".") {
			t.Errorf("want %s in %s (%v)", want, &latex, err)
		}
	}
}
