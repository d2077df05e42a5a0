//! Words and names in raw text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_properties::UnicodeEmoji;
use unicode_segmentation::UnicodeSegmentation;

/// A word or name as CGRE's vocabularies hold it: composed, in lower case, joined with `_`.
pub fn word_form(name: &str) -> Cow<'_, str> {
    let changes = |c: char| c.is_whitespace() || c.is_uppercase() || c == '’';
    if !name.contains(changes) && is_nfc(name) {
        return Cow::Borrowed(name);
    }
    let joined = name.split_whitespace().collect::<Vec<_>>().join("_");
    Cow::Owned(joined.to_lowercase().replace('’', "'").nfc().collect())
}

/// Appends the words of raw text in their [`word_form`], with punctuation and `'s` split off.
pub(crate) fn push_words<'a>(text: &'a str, words: &mut Vec<Cow<'a, str>>) {
    let mut rest = text.trim_start_matches('\u{feff}');
    // What follows a name that ends just before its possessive.
    if let Some(after) = POSSESSIVES.iter().find_map(|possessive| rest.strip_prefix(possessive))
        && !after.starts_with(char::is_alphanumeric)
    {
        words.push(Cow::Borrowed(POSSESSIVES[0]));
        rest = after;
    }
    for word in rest.split_whitespace().flat_map(str::split_word_bounds) {
        match POSSESSIVES.iter().find_map(|possessive| word.strip_suffix(possessive)) {
            Some(owner) => words.extend([word_form(owner), Cow::Borrowed(POSSESSIVES[0])]),
            None => words.push(word_form(word)),
        }
    }
}

const POSSESSIVES: [&str; 4] = ["'s", "’s", "'S", "’S"];

/// The first place outside `taken` where `name` stands as whole words. A match as written wins
/// over one that differs in case, Unicode form, or spaces against underscores.
pub fn find_name(text: &str, name: &str, taken: &Range<usize>) -> Option<Range<usize>> {
    let is_edge = |at: usize| {
        let (before, after) = (text[..at].chars().next_back(), text[at..].chars().next());
        !(before.is_some_and(joins_words) && after.is_some_and(joins_words))
    };
    let is_usable = |span: &Range<usize>| {
        is_edge(span.start)
            && is_edge(span.end)
            && (span.end <= taken.start || taken.end <= span.start)
    };
    let name = Some(name.trim()).filter(|name| !name.is_empty())?;
    let as_written = text.match_indices(name).map(|(at, _)| at..at + name.len()).find(is_usable);
    as_written.or_else(|| {
        let wanted: String = loose_letters(name).map(|(_, letter)| letter).collect();
        // `text` in the same form, with the source of each of its bytes.
        let (mut loose, mut sources) = (String::new(), Vec::new());
        for (source, letter) in loose_letters(text) {
            loose.push(letter);
            sources.resize(loose.len(), source as u32);
        }
        let end_of = |last: usize| text.ceil_char_boundary(sources[last] as usize + 1);
        (loose.match_indices(&wanted).filter(|_| !wanted.is_empty()))
            .map(|(at, _)| sources[at] as usize..end_of(at + wanted.len() - 1))
            .find(is_usable)
    })
}

/// The letters of `text`, decomposed and in lower case, without its spaces and underscores.
fn loose_letters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let letters = text.char_indices().filter(|&(_, c)| !c.is_whitespace() && c != '_');
    letters.flat_map(|(at, c)| c.to_lowercase().nfd().map(move |letter| (at, letter)))
}

/// The end of the word that starts at byte `at`, or of the one character there that is in no word.
#[inline]
pub(crate) fn word_end(text: &str, at: usize) -> usize {
    let rest = &text[at..];
    let plain = rest.bytes().take_while(u8::is_ascii_alphanumeric).count().max(1);
    if rest.as_bytes().get(plain).is_some_and(u8::is_ascii) {
        return at + plain;
    }
    let mut characters = rest.chars();
    let is_letter = |c| c != '_' && joins_words(c);
    let goes_on =
        if characters.next().is_some_and(is_letter) { is_letter } else { is_combining_mark };
    text.len() - characters.as_str().trim_start_matches(goes_on).len()
}

/// Whether it is an English word that is no name, unless it is in capitals as "US" and "WHO" are.
pub(crate) fn is_function_word(word: &str) -> bool {
    let mut lower = [0; LONGEST_FUNCTION_WORD];
    let Some(lower) = lower.get_mut(..word.len()) else { return false };
    lower.copy_from_slice(word.as_bytes());
    lower.first_mut().map(u8::make_ascii_lowercase);
    FUNCTION_WORDS.contains(&*lower)
}

const LONGEST_FUNCTION_WORD: usize = 9;
static FUNCTION_WORDS: LazyLock<HashSet<&[u8]>> = LazyLock::new(|| {
    "a about after all also although an and any are as at be because been before being between \
     both but by did do during each even finally for from had has have he her here him his how \
     however i if in into is it its later me meanwhile more most my no not now of on once one \
     only or other our out over she since so some soon still such than that the their them then \
     there these they this those thus to today under up us was we were what when where which \
     while who why with yet you your"
        .split(' ')
        .map(str::as_bytes)
        .collect()
});

/// Scripts from Thai on are mostly written without spaces, so a name may end anywhere in them.
fn joins_words(c: char) -> bool {
    let is_spaced = matches!(c, ..'\u{e00}' | '\u{10a0}'..'\u{2e80}' | 'ﬀ'..='ｚ' | '𝐀'..='𝟿');
    matches!(c, '_' | '\u{ad}' | '\u{2060}')
        || is_combining_mark(c)
        || (c.is_alphanumeric() && is_spaced)
}

/// Fits a span of tokens to the name in it: accents that the tokenizer dropped come back, and
/// emoji at either end go. The result is empty if nothing else was there.
pub(crate) fn trim_name(text: &str, span: Range<usize>) -> Range<usize> {
    const JOINERS: [char; 2] = ['\u{200d}', '\u{fe0f}'];
    // Digits, `#` and `©` count as emoji in Unicode, and lie below the arrows.
    let is_trimmed =
        |c: char| c.is_whitespace() || JOINERS.contains(&c) || (c >= '←' && c.is_emoji_char());
    let after = &text[span.end..];
    let end = span.end + after.len() - after.trim_start_matches(is_combining_mark).len();
    let name = text[span.start..end].trim_start_matches(is_trimmed);
    let start = end - name.len();
    start..start + name.trim_end_matches(is_trimmed).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_text_becomes_vocabulary_words() {
        let mut words = Vec::new();
        push_words("’s friend Zoe\u{308} (b. 1,990) won't\r\nsee Porto's port!", &mut words);
        assert_eq!(words.join(" "), "'s friend zoë ( b . 1,990 ) won't see porto 's port !");
        assert_eq!(word_form("New\n York"), "new_york");
    }

    #[test]
    fn a_name_is_found_as_whole_words() {
        let find = |text, name| find_name(text, name, &(0..0));
        assert_eq!(find("Portobello, then Porto.", "Porto"), Some(17..22));
        assert_eq!(find("PORTO or Porto", "Porto"), Some(9..14));
        assert_eq!(find("Ask Zoe\u{308}\n Marsh!", "zoë_marsh"), Some(4..16));
        assert_eq!(find("他住在北京市", "北京"), Some(9..15));
        assert_eq!(find("Portobello", "Porto"), None);
        assert_eq!(find("Porto", " _ "), None);
        assert_eq!(find_name("Lyon Foods is in Lyon", "Lyon", &(0..10)), Some(17..21));
    }

    #[test]
    fn a_name_keeps_its_accents_and_loses_its_emoji() {
        let trimmed = |text: &'static str, span| &text[trim_name(text, span)];
        assert_eq!(trimmed("Jose\u{301} left", 0..4), "Jose\u{301}");
        assert_eq!(trimmed("🦊 Zoë❤️", 0..12), "Zoë");
        assert_eq!(trimmed("🇵🇹", 0..8), "");
        assert_eq!(trimmed("Apollo 11", 0..9), "Apollo 11");
    }
}
