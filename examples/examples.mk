# Builds the search engine examples, for their `run` scripts.

ENGINES := $(RELEASE)/engines

.PHONY: bleve lucene tantivy

bleve: runtime
	$(GO) -C examples/bleve build -o $(ENGINES)/bleve

# As a user's project would, it takes relata from the local Maven repository.
$(ENGINES)/lucene/search.jar: $(JAR) examples/lucene/pom.xml $(wildcard examples/lucene/src/main/java/*)
	$(MAVEN) install:install-file -Dfile=$(JAR) -DpomFile=bindings/java/pom.xml
	rm -rf $(@D)
	$(MAVEN) --file examples/lucene -Dsearch.build=$(@D) package

lucene: $(ENGINES)/lucene/search.jar

tantivy:
	$(CARGO) build --release --locked --package relata-tantivy
