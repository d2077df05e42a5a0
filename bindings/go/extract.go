package relata

// #include <relata.h>
import "C"

import (
	"context"
	"slices"
)

// An Entity is one mention of an entity.
type Entity struct {
	Index      int // Its place among its extraction's entities.
	Text       string
	Start, End int // In bytes, or with [UTF16] in code units.
	Type       string
	Score      float32 // From 0 to 1.
	TypedBy    TypedBy
}

// A Triple is a relation between two mentions.
type Triple struct {
	Subject  Entity
	Relation string
	Object   Entity
	Score    float32 // From 0 to 1.
}

// An Extraction holds the entities and triples of one text.
type Extraction struct {
	Text     string
	Entities []Entity // Every mention: in the order of the text, or in the order given.
	Triples  []Triple // Each (subject text, relation, object text) once, at its best-scoring mentions.
	UTF16    bool     // Whether its spans count UTF-16 code units.
	Err      error    // In a batch, why this text has no entities and no triples.
}

// A GivenEntity is an entity that the caller has already found.
type GivenEntity struct {
	Start, End int
	Type       string // One of the model's types, or "" to have it looked up.
}

// A Document is a text with the caller's entities, which must not overlap.
type Document struct {
	Text     string
	Entities []GivenEntity
}

// Extract finds the entities and triples of one text, of any length up to 64 MiB.
func (m *Model) Extract(ctx context.Context, text string, options ...Option) (Extraction, error) {
	return only(m.ExtractBatch(ctx, []string{text}, options...))
}

// ExtractBatch is [Model.Extract] on all workers. A bad text gets its own Err, and the rest go on.
func (m *Model) ExtractBatch(ctx context.Context, texts []string, options ...Option) (all []Extraction, err error) {
	err = m.run(ctx, func() error {
		text, textSize, offsets, count := newBatch(texts...).parts()
		all, err = m.extract(ctx, texts, nil, options, func(o *C.relata_options, r *C.relata_extraction, e failure) C.relata_status {
			return C.relata_model_extract(m.handle, text, textSize, offsets, count, o, r, e)
		})
		return err
	})
	return all, err
}

// Relate relates the caller's entities in place of the model's own. The result keeps their order.
func (m *Model) Relate(ctx context.Context, text string, entities []GivenEntity, options ...Option) (Extraction, error) {
	return only(m.RelateBatch(ctx, []Document{{text, entities}}, options...))
}

// RelateBatch is [Model.Relate] on all workers. A bad document gets its own Err, and the rest go on.
func (m *Model) RelateBatch(ctx context.Context, documents []Document, options ...Option) (all []Extraction, err error) {
	err = m.run(ctx, func() error {
		texts, refused := make([]string, len(documents)), refusals{}
		entities, entityOffsets := []C.relata_entity{}, []C.uint64_t{0}
		for d, document := range documents {
			texts[d] = document.Text
			for _, given := range document.Entities {
				entities = append(entities, C.relata_entity{
					start: narrow(given.Start), end: narrow(given.End), type_index: refused.typeIndex(&m.types, given.Type, d),
				})
			}
			entityOffsets = append(entityOffsets, C.uint64_t(len(entities)))
		}
		text, textSize, offsets, count := newBatch(texts...).parts()
		all, err = m.extract(ctx, texts, refused, options, func(o *C.relata_options, r *C.relata_extraction, e failure) C.relata_status {
			return C.relata_model_relate(m.handle, text, textSize, offsets, count,
				first(entities), size(entities), first(entityOffsets), o, r, e)
		})
		return err
	})
	return all, err
}

func only(all []Extraction, err error) (Extraction, error) {
	if err != nil {
		return Extraction{}, err
	}
	return all[0], all[0].Err
}

func (m *Model) extract(ctx context.Context, texts []string, refused refusals, options []Option,
	job func(*C.relata_options, *C.relata_extraction, failure) C.relata_status) ([]Extraction, error) {
	r := C.relata_extraction_new()
	defer C.relata_extraction_free(r)
	if err := withOptions(ctx, options, func(o *C.relata_options, e failure) C.relata_status { return job(o, r, e) }); err != nil {
		return nil, err
	}
	statuses := lent(func(n *C.size_t) *C.relata_status { return C.relata_extraction_statuses(r, n) })
	documents := lent(func(n *C.size_t) *C.relata_document { return C.relata_extraction_documents(r, n) })
	entities := lent(func(n *C.size_t) *C.relata_entity { return C.relata_extraction_entities(r, n) })
	bytes := lent(func(n *C.size_t) *C.relata_span { return C.relata_extraction_byte_spans(r, n) })
	typedBy := lent(func(n *C.size_t) *C.uint32_t { return C.relata_extraction_typed_by(r, n) })
	triples := lent(func(n *C.size_t) *C.relata_triple { return C.relata_extraction_triples(r, n) })

	isUTF16 := slices.ContainsFunc(options, func(o Option) bool { return o.isUTF16 })
	all := make([]Extraction, len(texts))
	for d, document := range documents {
		found := Extraction{texts[d], make([]Entity, document.entity_count), make([]Triple, document.triple_count), isUTF16, nil}
		if statuses[d] != C.RELATA_OK {
			found.Err = refused.why(d, statuses[d], C.relata_extraction_message(r, C.size_t(d)))
		}
		for i := range found.Entities {
			e, name := entities[document.first_entity:][i], bytes[document.first_entity:][i]
			found.Entities[i] = Entity{
				i, texts[d][name.start:name.end], int(e.start), int(e.end), m.types.names[e.type_index], float32(e.score),
				TypedBy(typedBy[document.first_entity:][i]),
			}
		}
		for i := range found.Triples {
			t := triples[document.first_triple:][i]
			found.Triples[i] = Triple{
				found.Entities[t.subject], m.relations.names[t.relation], found.Entities[t.object], float32(t.score),
			}
		}
		all[d] = found
	}
	return all, nil
}
