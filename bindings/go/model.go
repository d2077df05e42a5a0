package relata

// #include <relata.h>
import "C"

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Model is an open extractor or scorer. Any number of goroutines may call it at once, over one
// copy of its weights.
type Model struct {
	// Calls hold this for reading, and Close for writing.
	using  sync.RWMutex
	handle *C.relata_model

	shared            *sharedHandle
	relations, types  labels
	fingerprint, info string
}

// A sharedHandle lasts until its model and all of its bags are closed, since labels need it.
type sharedHandle struct {
	handle  *C.relata_model
	holders atomic.Int64
}

func (s *sharedHandle) hold() *sharedHandle {
	s.holders.Add(1)
	return s
}

func (s *sharedHandle) release() {
	if s.holders.Add(-1) == 0 {
		C.relata_model_free(s.handle)
	}
}

// A goroutine in C holds a thread, so the rest wait here. There are more places than CPUs, so that
// a few long texts do not keep short ones out.
var places = make(chan struct{}, 16+2*runtime.NumCPU())

// DefaultExtractor opens the built-in English extractor.
func DefaultExtractor(settings ...Setting) (*Model, error) {
	return open(settings, func(c *C.relata_config, h **C.relata_model, e failure) C.relata_status {
		return C.relata_model_open_default_extractor(c, h, e)
	})
}

// DefaultScorer opens the built-in English scorer.
func DefaultScorer(settings ...Setting) (*Model, error) {
	return open(settings, func(c *C.relata_config, h **C.relata_model, e failure) C.relata_status {
		return C.relata_model_open_default_scorer(c, h, e)
	})
}

// Open opens a .relata file.
func Open(path string, settings ...Setting) (*Model, error) {
	cPath, err := cString(path)
	if err != nil {
		return nil, err
	}
	return open(settings, func(c *C.relata_config, h **C.relata_model, e failure) C.relata_status {
		return C.relata_model_open(cPath, c, h, e)
	})
}

// OpenBytes opens a .relata file that is in memory, as from go:embed. It does not keep file.
func OpenBytes(file []byte, settings ...Setting) (*Model, error) {
	return open(settings, func(c *C.relata_config, h **C.relata_model, e failure) C.relata_status {
		return C.relata_model_open_memory(unsafe.Pointer(first(file)), size(file), c, h, e)
	})
}

func open(settings []Setting, read func(*C.relata_config, **C.relata_model, failure) C.relata_status) (*Model, error) {
	if err := checkABI(); err != nil {
		return nil, err
	}
	config := C.relata_config_new()
	defer C.relata_config_free(config)
	for _, setting := range settings {
		if setting.apply == nil {
			continue
		}
		if err := setting.apply(config); err != nil {
			return nil, err
		}
	}
	var h *C.relata_model
	if err := call(func(e failure) C.relata_status { return read(config, &h, e) }); err != nil {
		return nil, err
	}
	m := &Model{
		handle:      h,
		shared:      (&sharedHandle{handle: h}).hold(),
		relations:   relationsOf(h),
		types:       typesOf(h),
		fingerprint: C.GoString(C.relata_model_fingerprint(h)),
		info:        C.GoString(C.relata_model_info(h)),
	}
	runtime.SetFinalizer(m, (*Model).Close)
	return m, nil
}

// Close waits for the calls that are running, and frees the model once no [Bags] of it are open.
// Later calls return [ErrClosed]. It may be called at any time, and more than once. Its error is
// always nil.
func (m *Model) Close() error {
	m.using.Lock()
	defer m.using.Unlock()
	if m.handle != nil {
		m.handle = nil
		m.shared.release()
	}
	return nil
}

// Relations returns the names of the relations. For a scorer, the first is NA.
func (m *Model) Relations() []string { return slices.Clone(m.relations.names) }

// Types returns the names of the entity types.
func (m *Model) Types() []string { return slices.Clone(m.types.names) }

// Fingerprint changes whenever the model does. An index made with another fingerprint is stale.
func (m *Model) Fingerprint() string { return m.fingerprint }

// Info returns the manifest, with the device, thread count and runtime in use, as a JSON object.
func (m *Model) Info() string { return m.info }

// use keeps the model open while job runs.
func (m *Model) use(job func() error) error {
	m.using.RLock()
	defer m.using.RUnlock()
	if m.handle == nil {
		return ErrClosed
	}
	return job()
}

// run is use, for a job that runs the model's graphs.
func (m *Model) run(ctx context.Context, job func() error) error {
	return holding(ctx, places, func() error { return m.use(job) })
}

// holding runs job once there is room in a semaphore, unless ctx ends first.
func holding(ctx context.Context, semaphore chan struct{}, job func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case semaphore <- struct{}{}:
		defer func() { <-semaphore }()
		return job()
	case <-ctx.Done():
		return ctx.Err()
	}
}
