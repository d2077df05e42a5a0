# Builds the search engine and Spark examples, for their `run` scripts.

ENGINES := $(RELEASE)/engines
# As a user's project would, the Java examples take relata from the local Maven repository.
INSTALL_JAR := $(MAVEN) install:install-file -Dfile=$(JAR) -DpomFile=bindings/java/pom.xml

.PHONY: bleve lucene spark tantivy test-spark

bleve: runtime
	$(GO) -C examples/bleve build -o $(ENGINES)/bleve

$(ENGINES)/lucene/search.jar: $(JAR) examples/lucene/pom.xml $(wildcard examples/lucene/src/main/java/*)
	$(INSTALL_JAR)
	rm -rf $(@D)
	$(MAVEN) --file examples/lucene -Dsearch.build=$(@D) package

lucene: $(ENGINES)/lucene/search.jar

$(ENGINES)/spark/facts.jar: $(JAR) examples/spark/pom.xml $(wildcard examples/spark/src/main/java/*)
	$(INSTALL_JAR)
	rm -rf $(@D)
	$(MAVEN) --file examples/spark -Dfacts.build=$(@D) package

spark: $(ENGINES)/spark/facts.jar

test-spark: runtime spark
	tests/package/spark

tantivy:
	$(CARGO) build --release --locked --package relata-tantivy
