package simulate

import "testing"

func TestWilson(t *testing.T) {
	if got := wilson(81, 263); got != "30.8 (25.5 to 36.6)" {
		t.Errorf("got %s", got)
	}
}
