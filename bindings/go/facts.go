package relata

// #include <relata.h>
import "C"

import "context"

// A Party is the subject or the object of a fact.
type Party struct {
	ID      string // The caller's or the gazetteer's, or else one made of its name.
	Name    string // Its usual name in the document of the best evidence. For an instance, its id.
	Type    string // Its type in the best evidence.
	TypedBy TypedBy
}

// A Span is a part of a document, in bytes, or with [UTF16] in code units.
type Span struct {
	Start, End int
}

// A Quote is a passage that carried a fact.
type Quote struct {
	Document              string  // The id of its document.
	Text                  string  // As the document has it.
	Span, Subject, Object Span    // Where the text is, and where it names the two entities.
	Weight                float32 // Its share of the bag's attention for the relation.
	Instance              *uint64 // If it is an instance, its number. Then its strings and spans are empty.
}

// A Fact is what a whole corpus says of two entities.
type Fact struct {
	Subject     Party
	Relation    string
	Object      Party
	Score       float32  // From 0 to 1: the two scores below, together.
	BagScore    *float32 // The scorer's, or nil if no sentence names both entities.
	TripleScore *float32 // The extractor's best, times those of the two mentions, or nil if it did not find this triple.
	Sentences   int      // The distinct sentences that name both entities, and at least 1.
	Evidence    []Quote  // One to three passages, the best first.
}

// Rank returns the facts that score above the threshold, the best first. It scores the documents'
// sentences each time. More can be added afterwards.
func (b *Bags) Rank(ctx context.Context, options ...Option) ([]Fact, error) {
	r := C.relata_facts_new()
	defer C.relata_facts_free(r)
	err := b.run(ctx, options, func(o *C.relata_options, e failure) C.relata_status {
		return C.relata_bags_rank(b.handle, o, r, e)
	})
	if err != nil {
		return nil, err
	}
	return b.facts(r), nil
}

func (b *Bags) facts(r *C.relata_facts) []Fact {
	records := lent(func(n *C.size_t) *C.relata_fact { return C.relata_facts_records(r, n) })
	quotes := lent(func(n *C.size_t) *C.relata_quote { return C.relata_facts_quotes(r, n) })
	texts := goString(lent(func(n *C.size_t) *C.char { return C.relata_facts_text(r, n) }))

	text := func(s C.relata_string) string { return texts[s.start:][:s.size] }
	span := func(s C.relata_span) Span { return Span{int(s.start), int(s.end)} }
	party := func(p C.relata_party) Party {
		kind := b.types.entityType(p.entity_type)
		return Party{text(p.id), text(p.name), kind.Name, kind.TypedBy}
	}
	facts := make([]Fact, len(records))
	for f, record := range records {
		evidence := make([]Quote, record.quote_count)
		for i := range evidence {
			q := quotes[record.first_quote:][i]
			evidence[i] = Quote{
				text(q.document), text(q.text), span(q.span), span(q.subject), span(q.object), float32(q.weight),
				onlyIf(q.is_instance != 0, uint64(q.instance)),
			}
		}
		facts[f] = Fact{
			party(record.subject), b.relations.names[record.relation], party(record.object), float32(record.score),
			onlyIf(record.bag_score >= 0, float32(record.bag_score)),
			onlyIf(record.triple_score >= 0, float32(record.triple_score)),
			int(record.sentences), evidence,
		}
	}
	return facts
}

func onlyIf[T any](isThere bool, value T) *T {
	if !isThere {
		return nil
	}
	return &value
}
