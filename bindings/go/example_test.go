package relata_test

import (
	"context"
	"fmt"
	"log"

	"relata"
)

func Example() {
	model, err := relata.DefaultExtractor()
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	found, err := model.Extract(context.Background(), "Marie Curie was born in Warsaw.")
	if err != nil {
		log.Fatal(err)
	}
	for _, triple := range found.Triples {
		fmt.Println(triple.Subject.Text, "|", triple.Relation, "|", triple.Object.Text)
	}
	// Output: Marie Curie | place of birth | Warsaw
}

func ExampleModel_ExtractBatch() {
	model, err := relata.DefaultExtractor()
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	texts := []string{"Ines was born in Porto and works for Sony.", "Not UTF-8: \xff"}
	all, err := model.ExtractBatch(context.Background(), texts, relata.Relations("employer"))
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range all {
		fmt.Println(len(found.Triples), found.Err)
	}
	// Output:
	// 1 <nil>
	// 0 relata: the text is not UTF-8: see byte 11
}

func ExampleModel_IndexTerms() {
	model, err := relata.DefaultExtractor()
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	found, err := model.Extract(context.Background(), "We hear that Tariq Osei works for Sony.")
	if err != nil {
		log.Fatal(err)
	}
	terms, err := model.IndexTerms(found)
	if err != nil {
		log.Fatal(err)
	}
	query, err := model.QueryTerm(relata.Query{Relation: "employer", Object: "SONY"})
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range terms {
		if term.Text == query {
			fmt.Println(found.Text[term.Start:term.End])
		}
	}
	// Output: Tariq Osei works for Sony
}

func ExampleBags() {
	model, err := relata.DefaultScorer()
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	bags, err := model.Bags()
	if err != nil {
		log.Fatal(err)
	}
	defer bags.Close()

	rejected, err := bags.AddDocuments(context.Background(), []relata.RawDocument{
		{ID: "curie.txt", Text: "Marie Curie won two prizes. Curie was born in Warsaw."},
	})
	if err != nil || len(rejected) > 0 {
		log.Fatal(err, rejected)
	}
	facts, err := bags.Rank(context.Background(), relata.Relations("place of birth"))
	if err != nil {
		log.Fatal(err)
	}
	for _, fact := range facts {
		fmt.Println(fact.Subject.Name, "|", fact.Relation, "|", fact.Object.Name, "|", fact.Evidence[0].Text)
	}
	// Output: Marie Curie | place of birth | Warsaw | Curie was born in Warsaw.
}

func ExampleModel_Score() {
	model, err := relata.DefaultScorer()
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	ines, porto := relata.Mention{Name: "Ines Varga", Type: "PER"}, relata.Mention{Name: "Porto", Type: "LOC"}
	scores, err := model.Score(context.Background(), []relata.Instance{
		{Text: "Ines Varga was born in Porto.", Head: ines, Tail: porto},
		{Text: "Ines Varga spoke in Porto on Monday.", Head: ines, Tail: porto},
	})
	if err != nil {
		log.Fatal(err)
	}
	bag := scores.Bags[0]
	fmt.Println(bag.Head, "|", bag.Evidence[0].Relation, "|", bag.Tail)
	// Output: ines_varga | place of birth | porto
}
