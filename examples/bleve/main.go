// Search searches a folder of text by its facts, with Bleve.
//
//	search FOLDER 'Marie Curie | place of birth | ?' '? | employer | Sony'
//
// With no query among its arguments, it reads one from each line of its input.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"
	api "github.com/blevesearch/bleve_index_api"

	"relata"
)

// The field stores a file's text, and indexes relata's terms with the offsets of their evidence.
// So Bleve's own highlighter marks that evidence.
const field = "facts"

// terms is an analyzer that gives one text's terms.
type terms []relata.Term

func (all terms) Analyze([]byte) (tokens analysis.TokenStream) {
	for i, term := range all {
		tokens = append(tokens, &analysis.Token{Term: []byte(term.Text), Start: term.Start, End: term.End, Position: i + 1})
	}
	return tokens
}

type engine struct {
	model *relata.Model
	index bleve.Index
}

func (e engine) indexFolder(folder string) error {
	batch := e.index.NewBatch()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := e.document(path)
		if err != nil {
			log.Printf("skipped %s: %v", path, err)
			return nil
		}
		return batch.IndexAdvanced(file)
	})
	return errors.Join(err, e.index.Batch(batch))
}

func (e engine) document(path string) (*document.Document, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	found, err := e.model.Extract(context.Background(), string(text))
	if err != nil {
		return nil, err
	}
	all, err := e.model.IndexTerms(found)
	options := api.IndexField | api.StoreField | api.IncludeTermVectors
	return document.NewDocument(path).AddField(document.NewTextFieldCustom(field, nil, text, options, terms(all))), err
}

func (e engine) answer(question string) error {
	parts := strings.Split(question, "|")
	if len(parts) != 3 {
		return errors.New("a query is SUBJECT | RELATION | OBJECT, with ? for any")
	}
	for i, part := range parts {
		if parts[i] = strings.TrimSpace(part); parts[i] == "?" {
			parts[i] = ""
		}
	}
	term, err := e.model.QueryTerm(relata.Query{Subject: parts[0], Relation: parts[1], Object: parts[2]})
	if err != nil {
		return err
	}

	lookup := bleve.NewTermQuery(term)
	lookup.SetField(field)
	request := bleve.NewSearchRequest(lookup)
	request.Highlight = bleve.NewHighlightWithStyle("html")
	result, err := e.index.Search(request)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d found\n", question, result.Total)
	for _, hit := range result.Hits {
		fmt.Println(" ", hit.ID)
		for _, fragment := range hit.Fragments[field] {
			fmt.Println("   ", forTerminal(fragment))
		}
	}
	return nil
}

func forTerminal(fragment string) string {
	text := html.UnescapeString(strings.NewReplacer("<mark>", "[[", "</mark>", "]]").Replace(fragment))
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: search FOLDER [QUERY...]")
	}
	model, err := relata.DefaultExtractor()
	if err != nil {
		log.Fatal(err)
	}
	index, err := bleve.NewUsing("", bleve.NewIndexMapping(), scorch.Name, scorch.Name, nil)
	if err != nil {
		log.Fatal(err)
	}
	e, status := engine{model, index}, 0
	if err := e.indexFolder(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	questions := bufio.NewScanner(os.Stdin)
	if len(os.Args) > 2 {
		questions = bufio.NewScanner(strings.NewReader(strings.Join(os.Args[2:], "\n")))
	}
	for questions.Scan() {
		if err := e.answer(questions.Text()); err != nil {
			log.Print(err)
			status = 1
		}
	}
	os.Exit(status)
}
