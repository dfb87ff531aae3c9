package autodiff_test

import (
	"fmt"
	"log"

	"metatrain/train/autodiff"
)

func ExampleTensor_Backward() {
	x := autodiff.New(1, 3, 1, 2, 3)
	squares := x.Mul(x).Sum()
	if err := squares.Backward(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(squares.Values(), x.Gradient())
	// Output: [14] [2 4 6]
}
