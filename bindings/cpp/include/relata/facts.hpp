// What ranking bags gives.

#ifndef RELATA_FACTS_HPP
#define RELATA_FACTS_HPP

#include "labels.hpp"
#include "settings.hpp"
#include "types.hpp"

namespace relata {

/// The subject or the object of a fact.
struct Party {
    /// The caller's or the gazetteer's, or else one made of its name.
    std::string id;
    /// Its usual name in the document of the best evidence. For an instance, its id.
    std::string name;
    /// Its type in the best evidence.
    std::string type;
    TypedBy typed_by;
};

/// A passage that carried a fact. Its spans are into its document, in the unit of the call.
struct Quote {
    /// The id of its document.
    std::string document;
    /// As the document has it.
    std::string text;
    /// Where the text is, and where it names the subject and the object.
    Span span, subject, object;
    /// Its share of the bag's attention for the relation.
    float weight;
    /// If it is an instance, its number. Then its strings and spans are empty.
    std::optional<uint64_t> instance;
};

/// What a whole corpus says of two entities.
struct Fact {
    Party subject;
    std::string relation;
    Party object;
    /// From 0 to 1: the two scores below, together.
    float score;
    /// The scorer's, if any sentence names both entities.
    std::optional<float> bag_score;
    /// If the extractor found this triple, its best score, times those of the two mentions.
    std::optional<float> triple_score;
    /// The distinct sentences that name both entities, and at least 1.
    uint64_t sentences;
    /// One to three passages, the best first.
    std::vector<Quote> evidence;
};

namespace detail {

inline std::vector<Fact> from_c(const Labelled &model, const relata_facts *result) {
    const char *text = relata_facts_text(result, nullptr);
    auto string = [&](relata_string s) { return std::string(text + s.start, s.size); };
    auto span = [](relata_span s) { return Span{s.start, s.end}; };
    auto score = [](float value) { return value < 0 ? std::nullopt : std::optional(value); };
    auto party = [&](const relata_party &p) {
        auto [type, typed_by] = from_c(model, p.entity_type);
        return Party{string(p.id), string(p.name), std::move(type), typed_by};
    };

    size_t count = 0;
    const auto *records = relata_facts_records(result, &count);
    const auto *quotes = relata_facts_quotes(result, nullptr);
    std::vector<Fact> facts;
    facts.reserve(count);
    for (size_t f = 0; f < count; f++) {
        const relata_fact &fact = records[f];
        std::vector<Quote> evidence;
        for (size_t q = 0; q < fact.quote_count; q++) {
            const relata_quote &quote = quotes[fact.first_quote + q];
            evidence.push_back({string(quote.document), string(quote.text), span(quote.span),
                                span(quote.subject), span(quote.object), quote.weight,
                                quote.is_instance ? std::optional(quote.instance) : std::nullopt});
        }
        facts.push_back({party(fact.subject), model.relations[fact.relation], party(fact.object),
                         fact.score, score(fact.bag_score), score(fact.triple_score),
                         fact.sentences, std::move(evidence)});
    }
    return facts;
}

} // namespace detail
} // namespace relata

#endif
