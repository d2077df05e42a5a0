// Scoring bags of sentences.

#ifndef RELATA_SCORES_HPP
#define RELATA_SCORES_HPP

#include <variant>

#include "labels.hpp"
#include "settings.hpp"
#include "types.hpp"

namespace relata {

/// An entity in an instance.
struct Mention {
    /// A name to find in the sentence, or its span.
    std::variant<std::string_view, Span> place;
    /// One of the model's types, or empty to have it looked up.
    std::string_view type{};
    /// Instances with the same two ids form a bag. If it is empty, the name is the id.
    std::string_view id{};
};

/// A sentence that names two entities.
struct Instance {
    std::string_view text;
    Mention head, tail;
};

/// A sentence that carried a relation's score.
struct Evidence {
    std::string relation;
    /// The bag's score for that relation.
    float score;
    /// An index into the call's instances.
    size_t instance;
    /// The instance's share of the bag's attention for that relation.
    float weight;
};

/// What the sentences about one ordered pair of entities say.
struct Bag {
    /// The ids of the subject and the object.
    std::string head, tail;
    size_t sentences;
    /// One for each of the model's relations. They do not sum to 1.
    std::vector<float> scores;
    /// For the best relation other than NA, then any others above the threshold: up to three
    /// sentences each, the heaviest first.
    std::vector<Evidence> evidence;
    /// The types in the sentence that its best relation weighs most.
    EntityType head_type{}, tail_type{};
};

struct Scores {
    /// In the order that they first appear.
    std::vector<Bag> bags;
    /// The instances that were left out, by index.
    std::map<size_t, Error> rejected;
};

namespace detail {

inline Scores from_c(const Labelled &model, const relata_scores *result, const Refusals &refusals) {
    Scores scores;
    scores.rejected = rejected(result, relata_scores_statuses, relata_scores_message, refusals);

    size_t count = 0;
    const auto *bags = relata_scores_bags(result, &count);
    const auto *evidence = relata_scores_evidence(result, nullptr);
    const auto *types = relata_scores_types(result, nullptr);
    const char *ids = relata_scores_ids(result, nullptr);
    scores.bags.resize(count);
    for (size_t b = 0; b < count; b++) {
        const float *values = relata_scores_values(result, nullptr) + b * model.relations.size();
        Bag &bag = scores.bags[b];
        bag.head.assign(ids + bags[b].head_start, ids + bags[b].head_end);
        bag.tail.assign(ids + bags[b].tail_start, ids + bags[b].tail_end);
        bag.head_type = from_c(model, types[2 * b]);
        bag.tail_type = from_c(model, types[2 * b + 1]);
        bag.sentences = bags[b].sentences;
        bag.scores.assign(values, values + model.relations.size());
        for (size_t e = 0; e < bags[b].evidence_count; e++) {
            const auto [instance, relation, weight] = evidence[bags[b].first_evidence + e];
            bag.evidence.push_back({model.relations[relation], values[relation], instance, weight});
        }
    }
    return scores;
}

/// Instances as the library takes them.
struct Instances {
    Strings strings;
    std::vector<relata_instance> records;
    Refusals refusals;
};

inline Instances to_c(const Labelled &model, const std::vector<Instance> &instances) {
    Strings strings;
    std::vector<relata_instance> records;
    Refusals refusals;
    auto record = [&](const Mention &mention) {
        const auto *name = std::get_if<std::string_view>(&mention.place);
        Span span = name ? Span{} : std::get<Span>(mention.place);
        return relata_mention{mention.id.empty() ? none : strings.push(mention.id),
                              name ? strings.push(*name) : none, narrow(span.start),
                              narrow(span.end),
                              model.type_index(mention.type, records.size(), refusals)};
    };
    for (const auto &[text, head, tail] : instances)
        records.push_back({strings.push(text), record(head), record(tail)});
    return {std::move(strings), std::move(records), std::move(refusals)};
}

inline Scores score(const Labelled &model, const std::vector<Instance> &instances,
                    const Options &options) {
    const auto [strings, records, refusals] = to_c(model, instances);
    Handle<relata_scores> result(relata_scores_new(), relata_scores_free);
    call(relata_model_score, model.handle.get(), strings.text.data(), strings.text.size(),
         strings.offsets.data(), strings.count(), records.data(), records.size(),
         to_c(options).get(), result.get());
    return from_c(model, result.get(), refusals);
}

} // namespace detail
} // namespace relata

#endif
