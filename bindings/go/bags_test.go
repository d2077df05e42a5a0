package relata_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"relata"
)

var (
	born   = relata.RawDocument{ID: "born", Text: "Ines Varga was born in Porto."}
	native = relata.RawDocument{ID: "native", Text: "Ines Varga, a native of Porto, works for Sony."}
	fox    = relata.RawDocument{ID: "fox", Text: "🦊 Hello there. Zoë Marsh was born in Tromsø."}
)

func instance(sentence relata.RawDocument, headType, tailType string) relata.Instance {
	return relata.Instance{
		Text: sentence.Text,
		Head: relata.Mention{Name: "Ines Varga", Type: headType},
		Tail: relata.Mention{Name: "Porto", Type: tailType},
	}
}

func bagsOf(t *testing.T, documents ...relata.RawDocument) *relata.Bags {
	t.Helper()
	bags := must(scorer.Bags())
	t.Cleanup(func() { bags.Close() })
	want(t, len(must(bags.AddDocuments(background, documents))), 0)
	return bags
}

func isClose(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }

func wantFacts(t *testing.T, bags *relata.Bags, wanted []relata.Fact) {
	t.Helper()
	got := must(bags.Rank(background))
	if len(got) == 0 || !slices.EqualFunc(got, wanted, func(a, b relata.Fact) bool {
		return a.Subject == b.Subject && a.Relation == b.Relation && a.Object == b.Object &&
			isClose(a.Score, b.Score) && a.Sentences == b.Sentences && len(a.Evidence) == len(b.Evidence)
	}) {
		t.Errorf("got %+v, want %+v", got, wanted)
	}
}

func births(bags *relata.Bags, options ...relata.Option) []relata.Fact {
	return must(bags.Rank(background, append(options, relata.Relations("place of birth"))...))
}

func TestShardsRankAsOnePassHoweverTheyAreJoined(t *testing.T) {
	whole := bagsOf(t, born, native, fox)
	facts, shards := must(whole.Rank(background)), []*relata.Bags{bagsOf(t, born), bagsOf(t, fox, native)}
	for first := range 2 {
		merged, loaded := bagsOf(t), bagsOf(t)
		want(t, errors.Join(merged.Merge(background, shards[first]), merged.Merge(background, shards[1-first])), nil)
		parts := append(must(shards[first].SaveParts(3)), must(shards[1-first].Save()))
		for _, part := range parts {
			want(t, loaded.Load(background, part), nil)
		}
		want(t, []int{len(parts), must(merged.Pairs())}, []int{4, must(whole.Pairs())})
		wantFacts(t, merged, facts)
		wantFacts(t, loaded, facts)
	}
}

func TestARepeatedSentenceCountsOnce(t *testing.T) {
	want(t, births(bagsOf(t, born, native, relata.RawDocument{ID: "copy", Text: born.Text}))[0].Sentences, 2)
}

func TestEvidenceSlicesItsDocument(t *testing.T) {
	bags := bagsOf(t, fox)
	birth := births(bags)[0]
	want(t, birth.Subject, relata.Party{ID: "zoë_marsh", Name: "Zoë Marsh", Type: "PER", TypedBy: relata.TypedByTagger})
	quote, at := birth.Evidence[0], func(span relata.Span) string { return fox.Text[span.Start:span.End] }
	want(t, []string{quote.Document, at(quote.Span), at(quote.Subject), at(quote.Object)},
		[]string{"fox", quote.Text, "Zoë Marsh", "Tromsø"})
	want(t, *birth.BagScore > 0.5 && *birth.TripleScore > 0.5 && quote.Instance == nil, true)
	want(t, births(bags, relata.UTF16())[0].Evidence[0].Subject, relata.Span{Start: 16, End: 25})
}

func TestABadDocumentFailsAlone(t *testing.T) {
	bags := bagsOf(t)
	rejected := must(bags.AddDocuments(background, []relata.RawDocument{
		{ID: "\xff", Text: fox.Text}, born, {ID: "bad", Text: "Ines \xff"}, {},
	}))
	wantError(t, rejected[0], relata.ErrInput, "the id")
	wantError(t, rejected[2], relata.ErrInput, "UTF-8")
	want(t, []int{len(rejected), must(bags.Pairs())}, []int{2, 2})
}

func TestRefusedCallsChangeNothing(t *testing.T) {
	bags, saved := bagsOf(t, born), must(bagsOf(t, fox).Save())
	before := must(bags.Rank(background))
	wantError(t, bags.Load(background, saved[:len(saved)-1]), relata.ErrInput, "damaged")
	saved[len(saved)-20] ^= 1
	wantError(t, bags.Load(background, saved), relata.ErrInput, "damaged")
	wantError(t, bags.Load(background, nil), relata.ErrInput, "not saved bags")
	wantError(t, bags.Merge(background, bags), relata.ErrArgument, "themselves")
	wantError(t, bags.Merge(background, nil), relata.ErrArgument, "nil")
	wantError(t, bags.Merge(background, &relata.Bags{}), relata.ErrClosed, "bags")
	wantError(t, errorOf(bags.SaveParts(0)), relata.ErrArgument, "from 1 to")
	wantError(t, errorOf(bags.SaveParts(-1)), relata.ErrArgument, "from 1 to")
	wantError(t, errorOf(extractor.Bags()), relata.ErrArgument, "CGRE")
	wantFacts(t, bags, before)
}

func TestInstancesRankAsTheyScoreAfterTheirModelIsClosed(t *testing.T) {
	model := must(relata.DefaultScorer())
	bags := must(model.Bags())
	defer bags.Close()
	together(2, func() { model.Close() })
	want(t, errorOf(model.Bags()), relata.ErrClosed)

	instances := []relata.Instance{instance(born, "CHEMIST", "LOC"), instance(born, "PER", "LOC"), instance(native, "PER", "LOC")}
	wantError(t, must(bags.AddInstances(background, instances, 1<<40))[0], relata.ErrInput, `unknown type "CHEMIST"`)
	scored, best := must(scorer.Score(background, instances)).Bags[0].Evidence[0], must(bags.Rank(background))[0]
	want(t, []any{best.Relation, best.Sentences, *best.BagScore}, []any{scored.Relation, 2, best.Score})
	want(t, isClose(best.Score, scored.Score) && best.TripleScore == nil, true)
	want(t, *best.Evidence[0].Instance, 1<<40+uint64(scored.Instance))
}

func TestBagsThatAreCollectedLeaveTheirModelOpen(t *testing.T) {
	for range 10 {
		must(scorer.Bags())
		runtime.GC()
	}
	want(t, len(births(bagsOf(t, born))), 1)
}

func TestTheHardFilterRulesOutABirthInANumber(t *testing.T) {
	for count, filter := range []relata.Option{relata.HardFilter(), {}} {
		bags := bagsOf(t)
		must(bags.AddInstances(background, []relata.Instance{instance(born, "PER", "NUM")}, 0, filter))
		want(t, len(births(bags, filter, relata.Threshold(0))), count)
	}
}

func TestAScoredBagSaysWhereItsTypesCameFrom(t *testing.T) {
	types := func(headType string, settings ...relata.Setting) []string {
		model := must(relata.DefaultScorer(settings...))
		defer model.Close()
		bag := must(model.Score(background, []relata.Instance{instance(born, headType, "")})).Bags[0]
		return []string{bag.HeadType.Name, bag.HeadType.TypedBy.String(), bag.TailType.Name, bag.TailType.TypedBy.String()}
	}
	cities := relata.Gazetteer("../../tests/fixtures/cities.tsv")
	want(t, types("PER"), []string{"PER", "caller", "NONE", "other"})
	want(t, types("", cities, relata.MapType("CITY", "LOC"), relata.DefaultTagger()), []string{"PER", "tagger", "LOC", "gazetteer"})
	want(t, types("", relata.Tagger("../../models/extractor.relata")), []string{"PER", "tagger", "LOC", "tagger"})
	wantError(t, errorOf(relata.DefaultScorer(cities)), relata.ErrInput, "CITY")
	wantError(t, errorOf(relata.DefaultScorer(relata.MapType("CITY\x00", "LOC"))), relata.ErrArgument, "NUL")
}

func TestAContextStopsALongAdditionAndTheWaitForIt(t *testing.T) {
	bags, stopped := bagsOf(t), make(chan error)
	long, stop := context.WithCancel(background)
	defer stop()
	go func() {
		stopped <- errorOf(bags.AddDocuments(long, []relata.RawDocument{{Text: strings.Repeat(curie+" ", 1<<20)}}))
	}()
	// Empty bags rank at once, until the addition has their turn.
	var err error
	for err == nil {
		short, cancel := context.WithTimeout(background, 200*time.Millisecond)
		err = errorOf(bags.Rank(short))
		cancel()
	}
	stop()
	want(t, []error{err, <-stopped}, []error{context.DeadlineExceeded, context.Canceled})
}

func TestGoroutinesShareBagsAndLoseNothing(t *testing.T) {
	bags := bagsOf(t)
	together(100, func() {
		must(bags.AddInstances(background, []relata.Instance{instance(born, "PER", "LOC")}, 0))
		must(bags.Save())
	})
	want(t, births(bags)[0].Sentences, 100)
}

func TestBagsMergeEachOtherWhileTheyAreClosed(t *testing.T) {
	shards := [][]byte{must(bagsOf(t, born).Save()), must(bagsOf(t, fox).Save())}
	for range 20 {
		both := []*relata.Bags{bagsOf(t), bagsOf(t)}
		var started atomic.Int32
		time.AfterFunc(10*time.Millisecond, func() { together(2, func() { both[0].Close() }) })
		together(32, func() {
			side := started.Add(1) % 2
			own, other := both[side], both[1-side]
			var err error
			for err == nil {
				if refusal := own.Merge(background, own); !errors.Is(refusal, relata.ErrClosed) {
					wantError(t, refusal, relata.ErrArgument, "themselves")
				}
				err = errors.Join(own.Load(background, shards[side]), own.Merge(background, other), errorOf(own.Pairs()))
			}
			wantError(t, err, relata.ErrClosed, "the bags are closed")
		})
		wantError(t, errorOf(both[0].Rank(background)), relata.ErrClosed, "bags")
		wantError(t, errorOf(both[0].Save()), relata.ErrClosed, "bags")
		want(t, must(both[1].Pairs()) >= 2, true)
	}
}
