package relata

// The library is looked for beside the program first, and then where it was when the program was
// built. `make install` rewrites these folders for the installed module.

// #cgo CFLAGS: -I${SRCDIR}/../../include
// #cgo LDFLAGS: -L${SRCDIR}/../../target/release -lrelata
// #cgo linux LDFLAGS: -Wl,-rpath,$ORIGIN
// #cgo darwin LDFLAGS: -Wl,-rpath,@executable_path
// #cgo !windows LDFLAGS: -Wl,-rpath,${SRCDIR}/../../target/release
import "C"
