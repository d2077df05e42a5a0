package relata

// #include <relata.h>
import "C"

import (
	"fmt"
	"strings"
	"unsafe"
)

// first is the address of a slice's elements, for the length of a C call.
func first[T any](elements []T) *T { return unsafe.SliceData(elements) }

func size[T any](elements []T) C.size_t { return C.size_t(len(elements)) }

// narrow keeps a number that is out of range so, where a conversion might wrap it into range.
func narrow(number int) C.uint32_t { return C.uint32_t(min(uint64(number), C.RELATA_NONE)) }

// cString refuses a NUL, at which C would cut the text short.
func cString(text string) (*C.char, error) {
	if strings.ContainsRune(text, 0) {
		return nil, &Error{ErrArgument, fmt.Sprintf("%q holds a NUL", text)}
	}
	return (*C.char)(unsafe.Pointer(first(append([]byte(text), 0)))), nil
}

func callWith(text string, function func(*C.char, failure) C.relata_status) error {
	cText, err := cString(text)
	if err != nil {
		return err
	}
	return call(func(e failure) C.relata_status { return function(cText, e) })
}

// A batch holds strings as the library takes them: one buffer, and the offsets that cut it.
type batch struct {
	text    []byte
	offsets []C.uint64_t
}

func newBatch(texts ...string) *batch {
	b := &batch{offsets: make([]C.uint64_t, 1, len(texts)+1)}
	for _, text := range texts {
		b.push(text)
	}
	return b
}

func (b *batch) push(text string) C.uint32_t {
	b.text = append(b.text, text...)
	b.offsets = append(b.offsets, C.uint64_t(len(b.text)))
	return narrow(len(b.offsets) - 2)
}

func (b *batch) parts() (text *C.char, textSize C.size_t, offsets *C.uint64_t, count C.size_t) {
	return (*C.char)(unsafe.Pointer(first(b.text))), size(b.text), first(b.offsets), size(b.offsets) - 1
}

// lent is an array that a result owns, and lasts as long as that does.
func lent[T any](get func(count *C.size_t) *T) []T {
	var count C.size_t
	elements := get(&count)
	return unsafe.Slice(elements, count)
}

func goString(text []C.char) string {
	return string(unsafe.Slice((*byte)(unsafe.Pointer(first(text))), len(text)))
}
