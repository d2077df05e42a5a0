package relata

// #include <relata.h>
import "C"

import (
	"context"
	"slices"
	"unsafe"
)

// A Mention is an entity in an instance.
type Mention struct {
	Name       string // To be found in the sentence. If it is "", Start and End give the place.
	Start, End int
	Type       string // One of the model's types, or "" to have it looked up.
	ID         string // Instances with the same two ids form a bag. If it is "", the name is the id.
}

// An Instance is a sentence that names two entities.
type Instance struct {
	Text       string
	Head, Tail Mention
}

// Evidence is a sentence that carried a relation's score.
type Evidence struct {
	Relation string
	Score    float32 // The bag's score for that relation.
	Instance int     // An index into the call's instances.
	Weight   float32 // The instance's share of the bag's attention for that relation.
}

// A Bag holds what the sentences about one ordered pair of entities say.
type Bag struct {
	Head, Tail string // The ids of the subject and the object.
	Sentences  int
	Scores     []float32 // One for each of [Model.Relations]. They do not sum to 1.
	// For the best relation other than NA, then any others above the threshold: up to three
	// sentences each, the heaviest first.
	Evidence []Evidence
	// The types in the sentence that its best relation weighs most.
	HeadType, TailType EntityType
}

// Scores are the result of [Model.Score].
type Scores struct {
	Bags     []Bag         // In the order that they first appear.
	Rejected map[int]error // The instances that were left out, by index.
}

// Score groups instances by their pair of entity ids, and scores each bag. It needs a scorer.
func (m *Model) Score(ctx context.Context, instances []Instance, options ...Option) (scores Scores, err error) {
	err = m.run(ctx, func() error {
		strings, records, refused := instanceRecords(instances, &m.types)
		text, textSize, offsets, count := strings.parts()
		r := C.relata_scores_new()
		defer C.relata_scores_free(r)
		err := withOptions(ctx, options, func(o *C.relata_options, e failure) C.relata_status {
			return C.relata_model_score(m.handle, text, textSize, offsets, count, first(records), size(records), o, r, e)
		})
		if err == nil {
			scores = Scores{m.scoredBags(r), refused.rejected(
				func(n *C.size_t) *C.relata_status { return C.relata_scores_statuses(r, n) },
				func(i C.size_t) *C.char { return C.relata_scores_message(r, i) },
			)}
		}
		return err
	})
	return scores, err
}

func instanceRecords(instances []Instance, types *labels) (*batch, []C.relata_instance, refusals) {
	strings, refused := newBatch(), refusals{}
	optional := func(text string) C.uint32_t {
		if text == "" {
			return C.RELATA_NONE
		}
		return strings.push(text)
	}
	mention := func(item int, e *Mention) C.relata_mention {
		return C.relata_mention{
			id: optional(e.ID), name: optional(e.Name), start: narrow(e.Start), end: narrow(e.End),
			type_index: refused.typeIndex(types, e.Type, item),
		}
	}
	records := make([]C.relata_instance, len(instances))
	for i, instance := range instances {
		records[i] = C.relata_instance{
			sentence: strings.push(instance.Text), head: mention(i, &instance.Head), tail: mention(i, &instance.Tail),
		}
	}
	return strings, records, refused
}

func (m *Model) scoredBags(r *C.relata_scores) []Bag {
	records := lent(func(n *C.size_t) *C.relata_bag { return C.relata_scores_bags(r, n) })
	ids := lent(func(n *C.size_t) *C.char { return C.relata_scores_ids(r, n) })
	types := lent(func(n *C.size_t) *C.relata_entity_type { return C.relata_scores_types(r, n) })
	values := lent(func(n *C.size_t) *float32 { return (*float32)(unsafe.Pointer(C.relata_scores_values(r, n))) })
	evidence := lent(func(n *C.size_t) *C.relata_evidence { return C.relata_scores_evidence(r, n) })

	bags, relations := make([]Bag, len(records)), m.relations.names
	for b, record := range records {
		bag := Bag{
			Head:      goString(ids[record.head_start:record.head_end]),
			Tail:      goString(ids[record.tail_start:record.tail_end]),
			Sentences: int(record.sentences),
			Scores:    slices.Clone(values[b*len(relations):][:len(relations)]),
			Evidence:  make([]Evidence, record.evidence_count),
			HeadType:  m.types.entityType(types[2*b]),
			TailType:  m.types.entityType(types[2*b+1]),
		}
		for i := range bag.Evidence {
			e := evidence[record.first_evidence:][i]
			bag.Evidence[i] = Evidence{relations[e.relation], bag.Scores[e.relation], int(e.instance), float32(e.weight)}
		}
		bags[b] = bag
	}
	return bags
}
