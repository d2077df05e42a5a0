package relata

// #include <relata.h>
import "C"

import (
	"context"
	"fmt"
	"unsafe"
)

// A Term is a token for a search index.
type Term struct {
	Text       string // To be indexed as it is. It has no white space.
	Triple     int    // An index into the extraction's triples.
	Start, End int    // The evidence: from the start of the triple's first mention to the end of its last.
}

// A Query asks for triples. A field that is "" stands for any, but one of them is needed.
type Query struct {
	Subject, Relation, Object string
	// These make Subject or Object an exact id, which the caller or the gazetteer gave, not a name.
	SubjectIsID, ObjectIsID bool
}

// IndexTerms returns the terms to index a text under, in the order that their evidence starts.
// found is what this model extracted, less any triples that you took out. If there are ids, they
// are the caller's for each of its entities, with "" for none.
func (m *Model) IndexTerms(found Extraction, ids ...string) (terms []Term, err error) {
	if len(ids) != 0 && len(ids) != len(found.Entities) {
		return nil, &Error{ErrArgument, fmt.Sprintf("there are %d ids for %d entities", len(ids), len(found.Entities))}
	}
	err = m.use(func() error {
		entities, triples, err := m.records(found)
		if err != nil {
			return err
		}
		idText, idSize, idOffsets, _ := newBatch(ids...).parts()
		if len(ids) == 0 {
			idOffsets = nil
		}
		var options []Option
		if found.UTF16 {
			options = append(options, UTF16())
		}
		r := C.relata_terms_new()
		defer C.relata_terms_free(r)
		err = withOptions(context.Background(), options, func(o *C.relata_options, e failure) C.relata_status {
			text := (*C.char)(unsafe.Pointer(unsafe.StringData(found.Text)))
			return C.relata_model_index_terms(m.handle, text, C.size_t(len(found.Text)), first(entities), size(entities),
				first(triples), size(triples), idText, idSize, idOffsets, o, r, e)
		})
		texts := goString(lent(func(n *C.size_t) *C.char { return C.relata_terms_text(r, n) }))
		for _, t := range lent(func(n *C.size_t) *C.relata_term { return C.relata_terms_records(r, n) }) {
			terms = append(terms, Term{texts[t.text_start:][:t.text_size], int(t.triple), int(t.start), int(t.end)})
		}
		return err
	})
	return terms, err
}

func (m *Model) records(found Extraction) (entities []C.relata_entity, triples []C.relata_triple, err error) {
	for _, e := range found.Entities {
		kind, err := m.types.index(e.Type)
		if err != nil {
			return nil, nil, err
		}
		entities = append(entities, C.relata_entity{narrow(e.Start), narrow(e.End), kind, C.float(e.Score)})
	}
	for _, t := range found.Triples {
		relation, err := m.relations.index(t.Relation)
		if err != nil {
			return nil, nil, err
		}
		triples = append(triples, C.relata_triple{narrow(t.Subject.Index), relation, narrow(t.Object.Index), C.float(t.Score)})
	}
	return entities, triples, nil
}

// QueryTerm returns the one term that finds such triples. A relation that the model lacks is an error.
func (m *Model) QueryTerm(query Query) (term string, err error) {
	var parts [3]*C.char
	for i, text := range []string{query.Subject, query.Relation, query.Object} {
		if text == "" {
			continue
		}
		if parts[i], err = cString(text); err != nil {
			return "", err
		}
	}
	var flags C.uint32_t
	if query.SubjectIsID {
		flags |= C.RELATA_SUBJECT_IS_ID
	}
	if query.ObjectIsID {
		flags |= C.RELATA_OBJECT_IS_ID
	}
	text := make([]C.char, C.RELATA_TERM_SIZE)
	err = m.use(func() error {
		return call(func(e failure) C.relata_status {
			return C.relata_model_query_term(m.handle, parts[0], parts[1], parts[2], flags, first(text), e)
		})
	})
	return C.GoString(first(text)), err
}
