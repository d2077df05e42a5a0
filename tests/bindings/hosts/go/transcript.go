package main

import (
	"fmt"
	"math"
	"slices"

	"relata"
)

var bits = math.Float32bits

func printExtraction(found relata.Extraction) {
	fmt.Println("document")
	for _, e := range found.Entities {
		fmt.Println("entity", e.Text, e.Start, e.End, e.Type, bits(e.Score))
	}
	for _, t := range found.Triples {
		fmt.Println("triple", t.Subject.Index, t.Relation, t.Object.Index, bits(t.Score))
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
		for _, e := range bag.Evidence {
			fmt.Println("evidence", e.Relation, bits(e.Score), e.Instance, bits(e.Weight))
		}
	}
}
