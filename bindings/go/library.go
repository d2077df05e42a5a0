package relata

// #include <relata.h>
// extern void relataGoLog(void *, relata_log_level, char *);
import "C"

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"unsafe"
)

var logger atomic.Pointer[slog.Logger]

// Version returns the library's version, such as "0.1.0".
func Version() string { return C.GoString(C.relata_library_version()) }

// SetLogger sends the messages of relata and ONNX Runtime to l, or for nil nowhere, which is the
// default. Its handler must not call this package.
func SetLogger(l *slog.Logger) {
	logger.Store(l)
	C.relata_library_set_log(C.relata_log_callback(C.relataGoLog), nil)
}

//export relataGoLog
func relataGoLog(_ unsafe.Pointer, level C.relata_log_level, message *C.char) {
	severity := slog.LevelInfo
	switch level {
	case C.RELATA_LOG_ERROR:
		severity = slog.LevelError
	case C.RELATA_LOG_WARNING:
		severity = slog.LevelWarn
	}
	if l := logger.Load(); l != nil {
		l.Log(context.Background(), severity, C.GoString(message))
	}
}

func checkABI() error {
	if abi := C.relata_library_abi_version(); abi != C.RELATA_ABI_VERSION {
		return &Error{ErrRuntime, fmt.Sprintf("this program was built for relata's ABI %d, but the library %s has ABI %d",
			C.RELATA_ABI_VERSION, Version(), abi)}
	}
	return nil
}
