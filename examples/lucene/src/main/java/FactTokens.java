import java.util.List;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import relata.Term;

/** One text's terms as Lucene's tokens, each with the offsets of its evidence. */
final class FactTokens extends TokenStream {
  private final CharTermAttribute text = addAttribute(CharTermAttribute.class);
  private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
  private final List<Term> terms;
  private int next;

  FactTokens(List<Term> terms) {
    this.terms = terms;
  }

  @Override
  public boolean incrementToken() {
    if (next == terms.size()) {
      return false;
    }
    Term term = terms.get(next++);
    clearAttributes();
    text.append(term.text());
    offsets.setOffset(term.start(), term.end());
    return true;
  }

  @Override
  public void reset() {
    next = 0;
  }
}
