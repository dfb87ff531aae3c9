package main

import (
	"fmt"
	"go/format"
)

// family is an inner kernel that exists for each number of rows.
type family struct {
	name  string
	print func(w *writer, rows int)
}

// lowPrecision returns the assembly of a target's products in bfloat16 and in 8 bits, and its declarations.
func lowPrecision(t target) (assembly, declarations string) {
	name, _, _, _ := t.info()
	asm, decl := new(writer), new(writer)
	asm.line(header + "\n" + includes)
	decl.line(header + "\npackage cpu\n")
	families := []family{{"int8Tile", t.int8Tile}}
	switch t := t.(type) {
	case x86:
		if t.lanes == 16 {
			families = append(families, t.floatTiles("narrowTile", 1, false), t.floatTiles("bf16Tile", 4, true), t.floatTiles("bf16NarrowTile", 1, true))
		} else {
			asm.line("")
			t.int8Row(asm)
			decl.line("func int8RowAVX2(t *tile)\n")
		}
	case neon:
		asm.line("")
		t.quantize(asm)
		decl.line("func quantizeNEON(dst, src []float32)\n")
	}
	for _, f := range families {
		all := ""
		for rows := 1; rows <= tileRows; rows++ {
			asm.line("")
			f.print(asm, rows)
			decl.line("func %s%d%s(t *tile)", f.name, rows, name)
			all += fmt.Sprintf("%s%d%s, ", f.name, rows, name)
		}
		decl.line("\nvar %ss%s = [tileRows]func(*tile){%s}\n", f.name, name, all)
	}
	return asm.String(), formatted(decl)
}

func formatted(w *writer) string {
	source, err := format.Source([]byte(w.String()))
	if err != nil {
		panic(err)
	}
	return string(source)
}
