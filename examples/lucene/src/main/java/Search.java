import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.search.uhighlight.DefaultPassageFormatter;
import org.apache.lucene.search.uhighlight.UnifiedHighlighter;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import relata.Model;
import relata.Query;
import relata.RelataException;

/**
 * Searches a folder of text by its facts, with Lucene.
 *
 * <pre>java -jar search.jar FOLDER 'Marie Curie | place of birth | ?' '? | employer | Sony'</pre>
 *
 * <p>With no query among its arguments, it reads one from each line of its input.
 */
public final class Search {
  // The field stores a file's text, and indexes relata's terms with the offsets of their evidence.
  // So Lucene's own highlighter marks that evidence.
  private static final String FACTS = "facts";
  private static final String PATH = "path";
  private static final int HITS = 10;
  private static final int PASSAGES = 3;
  private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

  private final Model model;
  private final IndexSearcher searcher;
  private final UnifiedHighlighter highlighter;

  private Search(Model model, Path folder) throws IOException {
    this.model = model;
    searcher = new IndexSearcher(DirectoryReader.open(index(folder)));
    highlighter =
        UnifiedHighlighter.builder(searcher, new StandardAnalyzer())
            .withMaxLength(Integer.MAX_VALUE - 1)
            .withFormatter(new DefaultPassageFormatter("[[", "]]", " … ", false))
            .build();
  }

  private Directory index(Path folder) throws IOException {
    var withOffsets = new FieldType();
    withOffsets.setIndexOptions(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS_AND_OFFSETS);
    var directory = new ByteBuffersDirectory();
    try (var writer = new IndexWriter(directory, new IndexWriterConfig());
        Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        try {
          String text = Files.readString(file);
          var facts =
              new Field(FACTS, new FactTokens(model.indexTerms(model.extract(text))), withOffsets);
          writer.addDocument(
              List.of(facts, new StoredField(FACTS, text), new StoredField(PATH, file.toString())));
        } catch (IOException | RelataException e) {
          System.err.println("skipped " + file + ": " + e);
        }
      }
    }
    return directory;
  }

  private void answer(String question) throws IOException {
    String[] parts =
        Stream.of(question.split("\\|", -1))
            .map(String::strip)
            .map(part -> part.equals("?") ? null : part)
            .toArray(String[]::new);
    if (parts.length != 3) {
      throw new IllegalArgumentException("a query is SUBJECT | RELATION | OBJECT, with ? for any");
    }
    var lookup =
        new TermQuery(new Term(FACTS, model.queryTerm(new Query(parts[0], parts[1], parts[2]))));
    TopDocs hits = searcher.search(lookup, HITS);
    String[] passages = highlighter.highlight(FACTS, lookup, hits, PASSAGES);
    OUT.println(question + ": " + searcher.count(lookup) + " found");
    for (int hit = 0; hit < passages.length; hit++) {
      OUT.println("  " + searcher.storedFields().document(hits.scoreDocs[hit].doc).get(PATH));
      // A terminal would act on control characters.
      OUT.println("    " + passages[hit].replaceAll("[\\s\\p{Cc}]+", " ").strip());
    }
  }

  /** Indexes the folder, and answers each query. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length == 0 || !Files.exists(Path.of(arguments[0]))) {
      System.err.println("usage: search FOLDER [QUERY...], with a folder that exists");
      System.exit(1);
    }
    int status = 0;
    try (Model model = Model.defaultExtractor()) {
      var search = new Search(model, Path.of(arguments[0]));
      Stream<String> questions =
          arguments.length > 1
              ? Arrays.stream(arguments).skip(1)
              : new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines();
      for (String question : (Iterable<String>) questions::iterator) {
        try {
          search.answer(question);
        } catch (IllegalArgumentException | RelataException e) {
          System.err.println(e.getMessage());
          status = 1;
        }
      }
    }
    System.exit(status);
  }
}
