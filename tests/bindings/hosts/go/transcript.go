package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"relata"
)

var bits = math.Float32bits

func printExtraction(found relata.Extraction) {
	fmt.Println("document")
	for _, e := range found.Entities {
		fmt.Println("entity", e.Text, e.Start, e.End, e.Type, e.TypedBy, bits(e.Score))
	}
	for _, t := range found.Triples {
		fmt.Println("triple", t.Subject.Index, t.Relation, t.Object.Index, bits(t.Score))
	}
}

func orDash[T, Shown any](number *T, show func(T) Shown) any {
	if number == nil {
		return "-"
	}
	return show(*number)
}

func printFact(fact relata.Fact) {
	fmt.Println("fact", fact.Relation, bits(fact.Score), orDash(fact.BagScore, bits), orDash(fact.TripleScore, bits), fact.Sentences)
	for _, p := range []relata.Party{fact.Subject, fact.Object} {
		fmt.Println("party", p.ID, p.Name, p.Type, p.TypedBy)
	}
	for _, q := range fact.Evidence {
		fmt.Println("quote", q.Document, q.Text, bits(q.Weight), orDash(q.Instance, func(n uint64) uint64 { return n }))
		for _, span := range []relata.Span{q.Span, q.Subject, q.Object} {
			fmt.Println("span", span.Start, span.End)
		}
	}
}

func printFacts(scorer *relata.Model, instances []relata.Instance, options []relata.Option) {
	var documents []relata.RawDocument
	for line, text := range texts {
		documents = append(documents, relata.RawDocument{ID: strconv.Itoa(line), Text: text})
	}
	added, loaded := must(scorer.Bags()), must(scorer.Bags())
	defer added.Close()
	defer loaded.Close()
	must(added.AddDocuments(ctx, documents, options...))
	must(added.AddInstances(ctx, instances, 0, options...))
	for _, part := range must(added.SaveParts(3)) {
		if err := loaded.Load(ctx, part); err != nil {
			panic(err)
		}
	}
	fmt.Println("pairs", must(loaded.Pairs()))
	for _, fact := range must(loaded.Rank(ctx, options...)) {
		printFact(fact)
	}
}

// printTranscript prints what ../../transcript.rs describes.
func printTranscript(inUTF16 bool) {
	var options []relata.Option
	if inUTF16 {
		options = append(options, relata.UTF16())
	}
	var instances []relata.Instance
	for _, found := range must(model.ExtractBatch(ctx, texts, options...)) {
		printExtraction(found)
		given, ids := []relata.GivenEntity{}, make([]string, len(found.Entities))
		for i, e := range slices.Backward(found.Entities) {
			given = append(given, relata.GivenEntity{Start: e.Start, End: e.End, Type: e.Type})
			if i%2 == 0 {
				ids[i] = e.Text
			}
		}
		printExtraction(must(model.Relate(ctx, found.Text, given, options...)))
		for _, t := range must(model.IndexTerms(found, ids...)) {
			fmt.Println("term", t.Text, t.Triple, t.Start, t.End)
		}
		for _, t := range found.Triples {
			fmt.Println("query", must(model.QueryTerm(relata.Query{Subject: t.Subject.Text, Relation: t.Relation})),
				must(model.QueryTerm(relata.Query{Object: t.Object.Text, ObjectIsID: true})))
			instances = append(instances, relata.Instance{
				Text: found.Text,
				Head: relata.Mention{Start: t.Subject.Start, End: t.Subject.End, Type: t.Subject.Type},
				Tail: relata.Mention{Name: t.Object.Text, ID: t.Object.Text},
			})
		}
	}
	scorer := must(relata.DefaultScorer())
	defer scorer.Close()
	for _, bag := range must(scorer.Score(ctx, instances, options...)).Bags {
		fields := []any{"bag", bag.Head, bag.Tail, bag.Sentences}
		for _, score := range bag.Scores {
			fields = append(fields, bits(score))
		}
		fmt.Println(fields...)
		fmt.Println("types", bag.HeadType.Name, bag.HeadType.TypedBy, bag.TailType.Name, bag.TailType.TypedBy)
		for _, e := range bag.Evidence {
			fmt.Println("evidence", e.Relation, bits(e.Score), e.Instance, bits(e.Weight))
		}
	}
	printFacts(scorer, instances, options)
}
