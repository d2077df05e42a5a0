// Terms for a search index, and for its queries.

#ifndef RELATA_SEARCH_HPP
#define RELATA_SEARCH_HPP

#include <variant>

#include "extraction.hpp"

namespace relata {

/// A token for a search index.
struct Term {
    /// To be indexed as it is. It has no white space.
    std::string text;
    /// An index into the extraction's triples.
    size_t triple;
    /// The evidence: from the start of the triple's first mention to the end of its last.
    Span span;
};

/// In a query, stands for any subject, relation or object.
inline constexpr std::nullopt_t any = std::nullopt;

/// In a query, the entity with exactly this id, which the caller or the gazetteer gave it.
struct Id {
    std::string_view text;
};

/// The subject or the object of a query: `any`, a name, or an Id.
using Wanted = std::optional<std::variant<std::string_view, Id>>;

namespace detail {

inline std::vector<Term> index_terms(const Labelled &model, std::string_view text,
                                     const Extraction &found, const Strings &ids) {
    if (ids.count() != 0 && ids.count() != found.entities.size())
        throw Error(RELATA_ERROR_ARGUMENT, "give an id for each entity, or for none");
    std::vector<relata_entity> entities;
    for (const auto &entity : found.entities)
        entities.push_back({narrow(entity.span.start), narrow(entity.span.end),
                            model.type_index(entity.type), entity.score});
    std::vector<relata_triple> triples;
    for (const auto &[subject, relation, object, score] : found.triples)
        triples.push_back(
            {narrow(subject.index), model.relation_index(relation), narrow(object.index), score});
    Options options;
    options.offsets = found.offsets;
    Handle<relata_terms> result(relata_terms_new(), relata_terms_free);
    call(relata_model_index_terms, model.handle.get(), text.data(), text.size(), entities.data(),
         entities.size(), triples.data(), triples.size(), ids.text.data(), ids.text.size(),
         ids.count() ? ids.offsets.data() : nullptr, to_c(options).get(), result.get());

    size_t count = 0;
    const auto *records = relata_terms_records(result.get(), &count);
    const char *texts = relata_terms_text(result.get(), nullptr);
    std::vector<Term> terms;
    for (size_t t = 0; t < count; t++) {
        const auto [text_start, text_size, triple, start, end] = records[t];
        terms.push_back({{texts + text_start, text_size}, triple, {start, end}});
    }
    return terms;
}

inline std::string query_term(const Labelled &model, const Wanted &subject,
                              std::optional<std::string_view> relation, const Wanted &object) {
    uint32_t flags = 0;
    auto text = [&](const Wanted &wanted, uint32_t is_id) {
        if (!wanted) return std::string();
        const auto *id = std::get_if<Id>(&*wanted);
        if (id) flags |= is_id;
        return c_string(id ? id->text : std::get<std::string_view>(*wanted));
    };
    const std::string parts[] = {text(subject, RELATA_SUBJECT_IS_ID),
                                 c_string(relation.value_or("")),
                                 text(object, RELATA_OBJECT_IS_ID)};
    char term[RELATA_TERM_SIZE] = "";
    call(relata_model_query_term, model.handle.get(), subject ? parts[0].c_str() : nullptr,
         relation ? parts[1].c_str() : nullptr, object ? parts[2].c_str() : nullptr, flags,
         &term[0]);
    return term;
}

} // namespace detail
} // namespace relata

#endif
