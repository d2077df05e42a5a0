// Host takes the commands that ../../host.rs describes.
package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"relata"
)

var (
	ctx       = context.Background()
	model     *relata.Model
	texts     []string
	instances []relata.Instance
	kept      []relata.Extraction
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(name, device, runtime, typing string) (info string, err error) {
	if model != nil {
		model.Close()
	}
	settings := []relata.Setting{relata.Device(device)}
	if runtime != "" {
		settings = append(settings, relata.Runtime(runtime))
	}
	if typing == "tagger" {
		settings = append(settings, relata.DefaultTagger())
	} else if typing != "" {
		settings = append(settings, relata.Gazetteer(typing))
	}
	switch name {
	case "extractor":
		model, err = relata.DefaultExtractor(settings...)
	case "scorer":
		model, err = relata.DefaultScorer(settings...)
	default:
		model, err = relata.Open(name, settings...)
	}
	if err != nil {
		return "", err
	}
	return model.Info(), nil
}

func load(path string) {
	texts, instances = nil, nil
	for _, line := range strings.Split(strings.TrimSuffix(string(must(os.ReadFile(path))), "\n"), "\n") {
		row := strings.Split(line, "\t")
		texts = append(texts, row[0])
		if len(row) > 1 {
			instances = append(instances, relata.Instance{
				Text: row[0],
				Head: relata.Mention{Name: row[1], ID: row[2], Type: row[3]},
				Tail: relata.Mention{Name: row[4], ID: row[5], Type: row[6]},
			})
		}
	}
}

func timed[T any](command []string, items []T, job func(batch []T, result float32) float32) string {
	batches := slices.Chunk(items[:must(strconv.Atoi(command[1]))], must(strconv.Atoi(command[2])))
	start, result := time.Now(), float32(0)
	for batch := range batches {
		result = job(batch, result)
	}
	return fmt.Sprintf("%f\t%f", time.Since(start).Seconds(), result)
}

func extract(batch []string, triples float32) float32 {
	for _, found := range must(model.ExtractBatch(ctx, batch)) {
		triples += float32(len(found.Triples))
	}
	return triples
}

func score(batch []relata.Instance, _ float32) float32 {
	bags := must(model.Score(ctx, batch)).Bags
	return bags[len(bags)-1].Evidence[0].Score
}

func facts(batch []string, count float32) float32 {
	documents := make([]relata.RawDocument, len(batch))
	for number, text := range batch {
		documents[number].Text = text
	}
	bags := must(model.Bags())
	defer bags.Close()
	must(bags.AddDocuments(ctx, documents))
	return count + float32(len(must(bags.Rank(ctx))))
}

func terms(batch []relata.Extraction, count float32) float32 {
	for _, found := range batch {
		count += float32(len(must(model.IndexTerms(found))))
	}
	return count
}

func answer(command []string) (string, error) {
	switch command[0] {
	case "open":
		return open(command[1], command[2], command[3], command[4])
	case "extract":
		return timed(command, texts, extract), nil
	case "score":
		return timed(command, instances, score), nil
	case "facts":
		return timed(command, texts, facts), nil
	case "terms":
		return timed(command, kept, terms), nil
	case "keep":
		kept = must(model.ExtractBatch(ctx, texts))
	case "load":
		load(command[1])
	case "transcript":
		printTranscript(command[1] == "utf16")
	case "busy":
		extract(texts, 0)
		go func() {
			for {
				extract(slices.Repeat(texts, 1000), 0)
			}
		}()
		time.Sleep(20 * time.Millisecond)
	}
	return "", nil
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if text, err := answer(strings.Split(lines.Text(), "\t")); err != nil {
			fmt.Printf("error\t%v\n", err)
		} else {
			fmt.Printf("ok\t%s\n", text)
		}
	}
}
