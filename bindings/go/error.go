package relata

// #include <relata.h>
import "C"

import (
	"errors"
	"fmt"
)

// A Status tells what went wrong. Test for one with [errors.Is].
type Status int32

// The statuses of an [Error]. A cancelled call returns its context's error instead.
const (
	ErrArgument Status = C.RELATA_ERROR_ARGUMENT  // The call itself is wrong, or is for the other kind of model.
	ErrInput    Status = C.RELATA_ERROR_INPUT     // A text, span, label or table cannot be used.
	ErrTooLarge Status = C.RELATA_ERROR_TOO_LARGE // A text is over 64 MiB.
	ErrIO       Status = C.RELATA_ERROR_IO        // A file cannot be read.
	ErrModel    Status = C.RELATA_ERROR_MODEL     // The model file is damaged, or of a newer format.
	ErrRuntime  Status = C.RELATA_ERROR_RUNTIME   // No usable ONNX Runtime or relata library was found.
	ErrDevice   Status = C.RELATA_ERROR_DEVICE    // The device that was asked for is not available.
	ErrInternal Status = C.RELATA_ERROR_INTERNAL  // ONNX Runtime or relata failed on a valid call.
)

// ErrClosed is the error of a call on a closed [Model]. That of closed [Bags] wraps it.
var ErrClosed = errors.New("relata: the model is closed")

type closedBags struct{}

func (closedBags) Error() string { return "relata: the bags are closed" }

func (closedBags) Unwrap() error { return ErrClosed }

func (s Status) Error() string { return fmt.Sprintf("relata: status %d", int32(s)) }

// An Error is a failure, with a message that names its cause.
type Error struct {
	Status  Status
	Message string
}

func (e *Error) Error() string { return "relata: " + e.Message }

// Unwrap returns the status.
func (e *Error) Unwrap() error { return e.Status }

// failure is where a C function puts its error.
type failure = **C.relata_error

func call(function func(failure) C.relata_status) error {
	var cause *C.relata_error
	if function(&cause) == C.RELATA_OK {
		return nil
	}
	defer C.relata_error_free(cause)
	return &Error{Status(C.relata_error_status(cause)), C.GoString(C.relata_error_message(cause))}
}
