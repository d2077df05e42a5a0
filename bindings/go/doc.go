// Package relata turns text into (subject, relation, object) facts, inside your own process.
//
// An extractor finds the triples of raw text, and makes index terms of them for a search engine. A
// scorer judges what several sentences say of two entities, and its [Bags] turn a whole corpus into
// ranked facts. Open a [Model] once, and share it between goroutines. Results are plain Go values,
// and outlive their model.
package relata
