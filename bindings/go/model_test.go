package relata_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"reflect"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"relata"
)

const (
	curie         = "Marie Curie was born in Warsaw."
	tinyExtractor = "../../tests/fixtures/format-1/rrc-tiny.relata"
)

var (
	background = context.Background()
	extractor  *relata.Model
	scorer     *relata.Model
	firstLog   strings.Builder
)

func TestMain(m *testing.M) {
	relata.SetLogger(slog.New(slog.NewTextHandler(&firstLog, nil)))
	extractor = must(relata.DefaultExtractor())
	relata.SetLogger(nil)
	scorer = must(relata.DefaultScorer())
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %v with %q", err, kind, words)
	}
}

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("got %+v, want %+v", got, wanted)
	}
}

func together(count int, job func()) {
	var running sync.WaitGroup
	for range count {
		running.Add(1)
		go func() {
			defer running.Done()
			job()
		}()
	}
	running.Wait()
}

func TestALoggerHearsOfTheRuntime(t *testing.T) {
	want(t, strings.Count(firstLog.String(), `level=INFO msg="loaded ONNX Runtime`), 1)
}

func TestAModelOpensFromMemoryAndSaysWhatItIs(t *testing.T) {
	model := must(relata.OpenBytes(must(os.ReadFile(tinyExtractor)), relata.Threads(3)))
	defer model.Close()
	want(t, model.Types(), []string{"PER", "LOC"})
	want(t, len(model.Fingerprint()), 64)
	want(t, strings.Contains(model.Info(), `"threads":3`), true)
}

func TestAFailureToOpenNamesItsCause(t *testing.T) {
	wantError(t, errorOf(relata.Open("no.relata")), relata.ErrIO, "no.relata")
	wantError(t, errorOf(relata.Open(tinyExtractor+"\x00.txt")), relata.ErrArgument, "NUL")
	wantError(t, errorOf(relata.OpenBytes(nil)), relata.ErrModel, "not a relata model")
	wantError(t, errorOf(relata.DefaultScorer(relata.Gazetteer("no.tsv"))), relata.ErrIO, "no.tsv")
	wantError(t, errorOf(relata.DefaultScorer(relata.Threads(-1))), relata.ErrArgument, "threads")
}

func TestOptionsApplyToACall(t *testing.T) {
	found := must(extractor.Extract(background, "🦊 Zoë Marsh founded Kestrel Labs.",
		relata.UTF16(), relata.Threshold(0), relata.Relations("spouse")))
	zoe := found.Entities[0]
	want(t, []any{zoe.Text, zoe.Start, zoe.End, len(found.Triples)}, []any{"Zoë Marsh", 3, 12, 2})
	wantError(t, errorOf(extractor.Extract(background, curie, relata.Relations("wife"))), relata.ErrArgument, `"wife"`)
	wantError(t, errorOf(extractor.Extract(background, "Ines \xff")), relata.ErrInput, "UTF-8")
	want(t, len(must(extractor.ExtractBatch(background, nil))), 0)
}

func TestAContextStopsALongCall(t *testing.T) {
	ctx, cancel := context.WithTimeout(background, 200*time.Millisecond)
	defer cancel()
	start := time.Now()
	want(t, errorOf(extractor.Extract(ctx, strings.Repeat(curie+" ", 1<<20))), context.DeadlineExceeded)
	want(t, time.Since(start) < 10*time.Second, true)
	want(t, errorOf(extractor.Extract(ctx, curie)), context.DeadlineExceeded)
}

func TestABadGivenEntityFailsItsDocumentAlone(t *testing.T) {
	all := must(extractor.RelateBatch(background, []relata.Document{
		{Text: curie, Entities: []relata.GivenEntity{{End: 11, Type: "CHEMIST"}}},
		{Text: curie, Entities: []relata.GivenEntity{{End: 1<<32 + 11}}},
		{Text: curie, Entities: []relata.GivenEntity{{Start: 24, End: 30}, {End: 11, Type: "PER"}}},
	}))
	wantError(t, all[0].Err, relata.ErrInput, `unknown type "CHEMIST"`)
	wantError(t, all[1].Err, relata.ErrInput, "past the end")
	want(t, all[2].Triples[0].Subject.Index, 1)
	want(t, []any{all[2].Entities[0].TypedBy, all[2].Entities[1].TypedBy}, []any{relata.TypedByTagger, relata.TypedByCaller})
}

func TestABadInstanceIsLeftOut(t *testing.T) {
	warsaw := relata.Mention{Name: "Warsaw"}
	scores := must(scorer.Score(background, []relata.Instance{
		{Text: curie, Head: relata.Mention{End: 11, Type: "CHEMIST"}, Tail: warsaw},
		{Text: curie, Head: relata.Mention{End: 11, ID: "Q1"}, Tail: warsaw},
		{Text: curie, Head: relata.Mention{Name: "Ines"}, Tail: warsaw},
	}))
	wantError(t, scores.Rejected[0], relata.ErrInput, "CHEMIST")
	wantError(t, scores.Rejected[2], relata.ErrInput, "Ines")
	want(t, []any{len(scores.Bags), scores.Bags[0].Head, scores.Bags[0].Evidence[0].Instance}, []any{1, "Q1", 1})
	wantError(t, errorOf(extractor.Score(background, nil)), relata.ErrArgument, "CGRE")
}

func TestAQueryFindsItsTerm(t *testing.T) {
	found := must(extractor.Extract(background, curie))
	terms := must(extractor.IndexTerms(found, "Q7186", ""))
	finds := func(query relata.Query) bool {
		text := must(extractor.QueryTerm(query))
		return slices.ContainsFunc(terms, func(term relata.Term) bool { return term.Text == text })
	}
	want(t, finds(relata.Query{Subject: "Q7186", SubjectIsID: true, Object: "warsaw"}), true)
	want(t, finds(relata.Query{Subject: "Q7186"}), false)
	wantError(t, errorOf(extractor.QueryTerm(relata.Query{Relation: "birthplace"})), relata.ErrInput, `"birthplace"`)
	wantError(t, errorOf(extractor.IndexTerms(found, "Q7186")), relata.ErrArgument, "1 ids for 2 entities")
	want(t, len(must(extractor.IndexTerms(relata.Extraction{}))), 0)
}

func TestGoroutinesGetTheSerialResultsOnFewThreads(t *testing.T) {
	serial, before := must(extractor.Extract(background, curie)), pprof.Lookup("threadcreate").Count()
	together(1000, func() { want(t, must(extractor.Extract(background, curie)), serial) })
	if made := pprof.Lookup("threadcreate").Count() - before; made > 16+4*runtime.NumCPU() {
		t.Errorf("%d threads were made", made)
	}
}

func TestClosingAModelInUseGivesResultsOrErrClosed(t *testing.T) {
	for range 20 {
		model := must(relata.Open(tinyExtractor))
		serial := must(model.Extract(background, curie))
		time.AfterFunc(10*time.Millisecond, func() { together(2, func() { model.Close() }) })
		together(32, func() {
			for {
				ctx, cancel := context.WithCancel(background)
				go cancel()
				switch found, err := model.Extract(ctx, curie); err {
				case nil:
					want(t, found, serial)
				case context.Canceled:
				default:
					want(t, err, relata.ErrClosed)
					return
				}
			}
		})
		want(t, errorOf(model.IndexTerms(serial)), relata.ErrClosed)
		want(t, errorOf(model.QueryTerm(relata.Query{Subject: "Ines"})), relata.ErrClosed)
	}
}
