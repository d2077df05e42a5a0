package relata

// #include <relata.h>
import "C"

import (
	"context"
	"errors"
)

// A Setting is a choice that is made when a model is opened.
type Setting struct {
	apply func(*C.relata_config) error
}

// Device names where the model runs: "cpu" (the default), "cuda[:N]", "tensorrt[:N]", "webgpu",
// "coreml", "directml" or "auto". Only "auto" falls back to another device.
func Device(name string) Setting {
	return Setting{func(c *C.relata_config) error {
		return callWith(name, func(name *C.char, e failure) C.relata_status { return C.relata_config_set_device(c, name, e) })
	}}
}

// Threads sets the number of worker threads. 0, the default, means the CPUs that the process may use.
func Threads(count int) Setting {
	return Setting{func(c *C.relata_config) error {
		return call(func(e failure) C.relata_status { return C.relata_config_set_threads(c, narrow(count), e) })
	}}
}

// Runtime names ONNX Runtime's shared library. A process loads one runtime: the first that works.
func Runtime(path string) Setting {
	return Setting{func(c *C.relata_config) error {
		return callWith(path, func(path *C.char, e failure) C.relata_status { return C.relata_config_set_runtime(c, path, e) })
	}}
}

// Gazetteer names a TSV or CSV table of names, types and ids.
func Gazetteer(path string) Setting {
	return Setting{func(c *C.relata_config) error {
		return callWith(path, func(path *C.char, e failure) C.relata_status { return C.relata_config_set_gazetteer(c, path, e) })
	}}
}

// Tagger names the model file of an extractor or a tagger, for a scorer. It types the entities that
// neither the caller nor the gazetteer does, and finds those of the documents that are added to bags.
func Tagger(path string) Setting {
	return Setting{func(c *C.relata_config) error {
		return callWith(path, func(path *C.char, e failure) C.relata_status { return C.relata_config_set_tagger(c, path, e) })
	}}
}

// DefaultTagger makes the built-in extractor the [Tagger]. It opens when it is first needed.
func DefaultTagger() Setting {
	return Setting{func(c *C.relata_config) error {
		return call(func(e failure) C.relata_status { return C.relata_config_set_default_tagger(c, e) })
	}}
}

// MapType takes label, of the gazetteer or the tagger, to mean the model's type typeName.
func MapType(label, typeName string) Setting {
	return Setting{func(c *C.relata_config) error {
		cLabel, err := cString(label)
		if err != nil {
			return err
		}
		return callWith(typeName, func(name *C.char, e failure) C.relata_status { return C.relata_config_map_type(c, cLabel, name, e) })
	}}
}

// An Option is a choice that is made for one call.
type Option struct {
	apply   func(*C.relata_options) error
	isUTF16 bool
}

// Threshold reports what scores above least, from 0 to 1, in place of the model's own threshold.
func Threshold(least float32) Option {
	return Option{apply: func(o *C.relata_options) error {
		return call(func(e failure) C.relata_status { return C.relata_options_set_threshold(o, C.float(least), e) })
	}}
}

// Relations reports only these relations. One that the model lacks fails the call.
func Relations(names ...string) Option {
	return Option{apply: func(o *C.relata_options) error {
		add := func(name *C.char, e failure) C.relata_status { return C.relata_options_add_relation(o, name, e) }
		for _, name := range names {
			if err := callWith(name, add); err != nil {
				return err
			}
		}
		return nil
	}}
}

// UTF16 makes spans, given and returned, count UTF-16 code units as a browser does, and not bytes.
func UTF16() Option {
	return Option{isUTF16: true, apply: func(o *C.relata_options) error {
		return call(func(e failure) C.relata_status { return C.relata_options_set_offsets(o, C.RELATA_OFFSETS_UTF16, e) })
	}}
}

// HardFilter has a scorer rule a relation out for a pair of types that its constraints do not list.
// Bags filter instances as they are added, so give it to that call as well as to the ranking.
func HardFilter() Option {
	return Option{apply: func(o *C.relata_options) error {
		return call(func(e failure) C.relata_status { return C.relata_options_set_hard_filter(o, 1, e) })
	}}
}

// withOptions calls job with options that ctx can cancel.
func withOptions(ctx context.Context, options []Option, job func(*C.relata_options, failure) C.relata_status) error {
	o := C.relata_options_new()
	defer C.relata_options_free(o)
	for _, option := range options {
		if option.apply == nil {
			continue
		}
		if err := option.apply(o); err != nil {
			return err
		}
	}
	if ctx.Done() != nil {
		token, triggered := C.relata_cancel_new(), make(chan struct{})
		C.relata_options_set_cancel(o, token, nil)
		stop := context.AfterFunc(ctx, func() {
			C.relata_cancel_trigger(token)
			close(triggered)
		})
		defer func() {
			if !stop() {
				<-triggered
			}
			C.relata_cancel_free(token)
		}()
	}
	err := call(func(e failure) C.relata_status { return job(o, e) })
	if errors.Is(err, Status(C.RELATA_ERROR_CANCELLED)) {
		return ctx.Err()
	}
	return err
}
