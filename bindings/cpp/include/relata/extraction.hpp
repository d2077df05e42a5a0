// Extracting triples from text.

#ifndef RELATA_EXTRACTION_HPP
#define RELATA_EXTRACTION_HPP

#include "labels.hpp"
#include "settings.hpp"
#include "types.hpp"

namespace relata {

/// One mention of an entity.
struct Entity {
    /// Its place among its extraction's entities.
    size_t index;
    std::string text;
    Span span;
    std::string type;
    /// From 0 to 1.
    float score;
    TypedBy typed_by = TypedBy::caller;
};

/// A relation between two mentions.
struct Triple {
    Entity subject;
    std::string relation;
    Entity object;
    /// From 0 to 1.
    float score;
};

/// The entities and triples of one text.
struct Extraction {
    /// Every mention: in the order of the text, or in the order given.
    std::vector<Entity> entities{};
    /// Each (subject text, relation, object text) once, at its best-scoring mentions.
    std::vector<Triple> triples{};
    /// The unit of its spans.
    Offsets offsets = Offsets::bytes;
    /// In a batch, why this text has no entities and no triples.
    std::optional<Error> error{};
};

/// An entity that the caller has already found.
struct GivenEntity {
    Span span;
    /// One of the model's types, or empty to have it looked up.
    std::string_view type{};
};

/// A text with the caller's entities, which must not overlap.
struct Document {
    std::string_view text;
    std::vector<GivenEntity> entities;
};

namespace detail {

inline std::vector<Extraction> from_c(const Labelled &model, const relata_extraction *result,
                                      const Strings &texts, Offsets unit,
                                      const Refusals &refusals) {
    const auto *statuses = relata_extraction_statuses(result, nullptr);
    const auto *documents = relata_extraction_documents(result, nullptr);
    const auto *entities = relata_extraction_entities(result, nullptr);
    const auto *bytes = relata_extraction_byte_spans(result, nullptr);
    const auto *typed_by = relata_extraction_typed_by(result, nullptr);
    const auto *triples = relata_extraction_triples(result, nullptr);
    std::vector<Extraction> all(texts.count());
    for (size_t d = 0; d < all.size(); d++) {
        Extraction &found = all[d];
        found.offsets = unit;
        if (statuses[d] != RELATA_OK)
            found.error = failure(refusals, d, statuses[d], relata_extraction_message(result, d));
        for (size_t e = 0; e < documents[d].entity_count; e++) {
            const size_t place = documents[d].first_entity + e;
            const auto [start, end, type, score] = entities[place];
            const relata_span &name = bytes[place];
            std::string text(texts[d].substr(name.start, name.end - name.start));
            const Span span{start, end};
            found.entities.push_back(
                {e, std::move(text), span, model.types[type], score, TypedBy{typed_by[place]}});
        }
        for (size_t t = 0; t < documents[d].triple_count; t++) {
            const auto [subject, relation, object, score] = triples[documents[d].first_triple + t];
            found.triples.push_back({found.entities[subject], model.relations[relation],
                                     found.entities[object], score});
        }
    }
    return all;
}

inline std::vector<Extraction> extract(const Labelled &model, const Strings &texts,
                                       const Options &options) {
    Handle<relata_extraction> result(relata_extraction_new(), relata_extraction_free);
    call(relata_model_extract, model.handle.get(), texts.text.data(), texts.text.size(),
         texts.offsets.data(), texts.count(), to_c(options).get(), result.get());
    return from_c(model, result.get(), texts, options.offsets, {});
}

inline std::vector<Extraction> relate(const Labelled &model, const std::vector<Document> &documents,
                                      const Options &options) {
    Strings texts;
    Refusals refusals;
    std::vector<relata_entity> entities;
    std::vector<uint64_t> entity_offsets{0};
    for (const auto &document : documents) {
        size_t item = texts.push(document.text);
        for (const auto &[span, type] : document.entities)
            entities.push_back(
                {narrow(span.start), narrow(span.end), model.type_index(type, item, refusals), 0});
        entity_offsets.push_back(entities.size());
    }
    Handle<relata_extraction> result(relata_extraction_new(), relata_extraction_free);
    call(relata_model_relate, model.handle.get(), texts.text.data(), texts.text.size(),
         texts.offsets.data(), texts.count(), entities.data(), entities.size(),
         entity_offsets.data(), to_c(options).get(), result.get());
    return from_c(model, result.get(), texts, options.offsets, refusals);
}

inline Extraction only(std::vector<Extraction> batch) {
    if (batch[0].error) throw *batch[0].error;
    return std::move(batch[0]);
}

} // namespace detail
} // namespace relata

#endif
