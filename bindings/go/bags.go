package relata

// #include <relata.h>
import "C"

import (
	"bytes"
	"context"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// A RawDocument is a raw document, after the id that evidence knows it by.
type RawDocument struct {
	ID, Text string
}

// Bags hold what is known of each ordered pair of entities. Their memory follows the number of
// pairs. Goroutines that share them take turns, and they may outlive their model.
type Bags struct {
	// A lock that a context can stop waiting for. Whoever needs two takes the lower serial first.
	turn   chan struct{}
	serial uint64
	handle *C.relata_bags

	model            *sharedHandle
	relations, types labels
}

var lastSerial atomic.Uint64

// Bags starts empty bags, which turn a corpus into ranked facts. It needs a scorer.
func (m *Model) Bags() (b *Bags, err error) {
	err = m.use(func() error {
		var h *C.relata_bags
		if err := call(func(e failure) C.relata_status { return C.relata_bags_new(m.handle, &h, e) }); err != nil {
			return err
		}
		b = &Bags{make(chan struct{}, 1), lastSerial.Add(1), h, m.shared.hold(), m.relations, m.types}
		runtime.SetFinalizer(b, (*Bags).Close)
		return nil
	})
	return b, err
}

// AddDocuments finds the entities of each document, and adds each pair that shares a sentence. A
// sentence that a bag already has counts once, so a call that failed can be repeated. It returns the
// documents that were left out, by index.
func (b *Bags) AddDocuments(ctx context.Context, documents []RawDocument, options ...Option) (map[int]error, error) {
	texts, ids := newBatch(), newBatch()
	for _, document := range documents {
		texts.push(document.Text)
		ids.push(document.ID)
	}
	text, textSize, offsets, count := texts.parts()
	idText, idSize, idOffsets, _ := ids.parts()
	r := C.relata_report_new()
	defer C.relata_report_free(r)
	err := b.run(ctx, options, func(o *C.relata_options, e failure) C.relata_status {
		return C.relata_bags_add_documents(b.handle, text, textSize, offsets, count, idText, idSize, idOffsets, o, r, e)
	})
	if err != nil {
		return nil, err
	}
	return reported(r, nil), nil
}

// AddInstances scores instances as [Model.Score] does, and adds each to its bag, repeated or not.
// Evidence knows instance i by the number firstNumber + i. It returns those that were left out, by
// index. If the call itself fails, some may have been added.
func (b *Bags) AddInstances(ctx context.Context, instances []Instance, firstNumber uint64, options ...Option) (map[int]error, error) {
	var refusedTypes refusals
	r := C.relata_report_new()
	defer C.relata_report_free(r)
	err := b.run(ctx, options, func(o *C.relata_options, e failure) C.relata_status {
		strings, records, refused := instanceRecords(instances, &b.types)
		refusedTypes = refused
		text, textSize, offsets, count := strings.parts()
		return C.relata_bags_add_instances(b.handle, text, textSize, offsets, count,
			first(records), size(records), C.uint64_t(firstNumber), o, r, e)
	})
	if err != nil {
		return nil, err
	}
	return reported(r, refusedTypes), nil
}

func reported(r *C.relata_report, refused refusals) map[int]error {
	return refused.rejected(
		func(n *C.size_t) *C.relata_status { return C.relata_report_statuses(r, n) },
		func(i C.size_t) *C.char { return C.relata_report_message(r, i) },
	)
}

// Merge adds what other holds, as if its input had been added here. It must be other bags of the
// same model, and is not changed.
func (b *Bags) Merge(ctx context.Context, other *Bags) error {
	if other == nil {
		return &Error{ErrArgument, "the bags to merge are nil"}
	}
	merge := func(o *C.relata_options, e failure) C.relata_status {
		return C.relata_bags_merge(b.handle, other.handle, o, e)
	}
	if other == b {
		// There is only one turn to take, and the library refuses the call.
		return b.run(ctx, nil, merge)
	}
	older, newer := b, other
	if newer.serial < older.serial {
		older, newer = newer, older
	}
	return older.use(ctx, func() error { return newer.run(ctx, nil, merge) })
}

// Save returns the bags as bytes, which [Bags.Load] reads in this release and every later one.
func (b *Bags) Save() ([]byte, error) {
	parts, err := b.SaveParts(1)
	if err != nil {
		return nil, err
	}
	return parts[0], nil
}

// SaveParts is [Bags.Save] in so many parts, from 1 to 65536. A pair is in the same part whichever
// bags it is saved from, so machines can each load one part of everyone's bags, and rank it.
func (b *Bags) SaveParts(count int) ([][]byte, error) {
	r := C.relata_saved_new()
	defer C.relata_saved_free(r)
	err := b.use(context.Background(), func() error {
		return call(func(e failure) C.relata_status { return C.relata_bags_save(b.handle, narrow(count), r, e) })
	})
	if err != nil {
		return nil, err
	}
	all := lent(func(n *C.size_t) *byte { return (*byte)(C.relata_saved_bytes(r, n)) })
	offsets := lent(func(n *C.size_t) *C.uint64_t { return C.relata_saved_offsets(r, n) })
	parts := make([][]byte, count)
	for p := range parts {
		parts[p] = bytes.Clone(all[offsets[p]:offsets[p+1]])
	}
	return parts, nil
}

// Load merges saved bags into these. Bytes that are refused change nothing. Any model that has their
// types and relations can load bags of documents; bags of instances need their own model.
func (b *Bags) Load(ctx context.Context, saved []byte) error {
	return b.run(ctx, nil, func(o *C.relata_options, e failure) C.relata_status {
		return C.relata_bags_load(b.handle, unsafe.Pointer(first(saved)), size(saved), o, e)
	})
}

// Pairs returns the number of ordered pairs of entities.
func (b *Bags) Pairs() (count int, err error) {
	err = b.use(context.Background(), func() error {
		count = int(C.relata_bags_pair_count(b.handle))
		return nil
	})
	return count, err
}

// Close waits for its turn, and frees the bags. Later calls return an error that is [ErrClosed]. It
// may be called at any time, and more than once. Its error is always nil.
func (b *Bags) Close() error {
	_ = b.use(context.Background(), func() error {
		C.relata_bags_free(b.handle)
		b.handle = nil
		b.model.release()
		return nil
	})
	return nil
}

// use keeps the bags open, and to job alone, while it runs.
func (b *Bags) use(ctx context.Context, job func() error) error {
	if b.turn == nil {
		return closedBags{}
	}
	// The finalizer would only wait for the turn, but all other finalizers would wait with it.
	defer runtime.KeepAlive(b)
	return holding(ctx, b.turn, func() error {
		if b.handle == nil {
			return closedBags{}
		}
		return job()
	})
}

// run is use, for a call that may run the model's graphs. The turn comes before the place, so that
// those who wait for these bags keep no one else out.
func (b *Bags) run(ctx context.Context, options []Option, job func(*C.relata_options, failure) C.relata_status) error {
	return b.use(ctx, func() error {
		return holding(ctx, places, func() error { return withOptions(ctx, options, job) })
	})
}
