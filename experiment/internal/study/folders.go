package study

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
)

// folderName makes a name one folder on any system.
func folderName(name string) string {
	const longest = 200 // bytes; file systems allow 255
	safe := strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-+.=", r) {
			return r
		}
		return '_'
	}, name), ".")
	if safe == "" || len(safe) > longest {
		return fmt.Sprintf("%.40s_%.4x", safe, sha256.Sum256([]byte(name)))
	}
	return safe
}

// apart returns an error if two folders are one, as they may be where case does not count.
func apart(folders []string) error {
	taken := map[string]bool{}
	for _, folder := range folders {
		if taken[strings.ToLower(folder)] {
			return fmt.Errorf("two entries would share the folder %s: remove the repeated name, value or seed", folder)
		}
		taken[strings.ToLower(folder)] = true
	}
	return nil
}
