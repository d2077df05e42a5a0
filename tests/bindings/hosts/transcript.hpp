// Prints the transcript that ../transcript.rs describes.

#include <array>
#include <cstring>
#include <iostream>

#include <relata.hpp>

inline uint32_t bits(float score) {
    uint32_t word;
    std::memcpy(&word, &score, sizeof word);
    return word;
}

template <class... Fields> void say(const char *record, const Fields &...fields) {
    ((std::cout << record) << ... << fields) << '\n';
}

inline const char *word_for(relata::TypedBy typed_by) {
    return std::array{"caller", "gazetteer", "tagger", "other"}.at(static_cast<size_t>(typed_by));
}

inline std::string or_dash(std::optional<float> score) {
    return score ? std::to_string(bits(*score)) : "-";
}

inline void print_extraction(const relata::Extraction &found) {
    say("document");
    for (const auto &e : found.entities)
        say("entity ", e.text, ' ', e.span.start, ' ', e.span.end, ' ', e.type, ' ',
            word_for(e.typed_by), ' ', bits(e.score));
    for (const auto &t : found.triples)
        say("triple ", t.subject.index, ' ', t.relation, ' ', t.object.index, ' ', bits(t.score));
}

inline void print_fact(const relata::Fact &fact) {
    say("fact ", fact.relation, ' ', bits(fact.score), ' ', or_dash(fact.bag_score), ' ',
        or_dash(fact.triple_score), ' ', fact.sentences);
    for (const auto &[id, name, type, typed_by] : {fact.subject, fact.object})
        say("party ", id, ' ', name, ' ', type, ' ', word_for(typed_by));
    for (const auto &q : fact.evidence) {
        say("quote ", q.document, ' ', q.text, ' ', bits(q.weight), ' ',
            q.instance ? std::to_string(*q.instance) : "-");
        for (const auto &[start, end] : {q.span, q.subject, q.object})
            say("span ", start, ' ', end);
    }
}

inline void print_facts(const relata::Model &scorer, const std::vector<std::string> &texts,
                        const std::vector<relata::Instance> &instances,
                        const relata::Options &options) {
    std::vector<std::string> ids(texts.size());
    std::vector<relata::RawDocument> documents;
    for (size_t d = 0; d < texts.size(); d++) {
        ids[d] = std::to_string(d);
        documents.push_back({ids[d], texts[d]});
    }
    relata::Bags added = scorer.bags(), loaded = scorer.bags();
    added.add_documents(documents, options);
    added.add_instances(instances, 0, options);
    for (const auto &part : added.save_parts(3)) loaded.load(part);
    say("pairs ", loaded.pairs());
    for (const auto &fact : loaded.rank(options)) print_fact(fact);
}

inline void print_transcript(const relata::Model &model, const std::vector<std::string> &texts,
                             const relata::Options &options) {
    const auto all = model.extract_batch(texts, options);
    std::vector<relata::Instance> instances;
    for (size_t d = 0; d < texts.size(); d++) {
        print_extraction(all[d]);
        std::vector<relata::GivenEntity> given;
        std::vector<std::string> ids;
        for (const auto &entity : all[d].entities) {
            given.insert(given.begin(), {entity.span, entity.type});
            ids.push_back(entity.index % 2 ? "" : entity.text);
        }
        print_extraction(model.relate(texts[d], given, options));
        for (const auto &[text, triple, span] : model.index_terms(texts[d], all[d], ids))
            say("term ", text, ' ', triple, ' ', span.start, ' ', span.end);
        for (const auto &[subject, relation, object, score] : all[d].triples) {
            say("query ", model.query_term(subject.text, relation, relata::any), ' ',
                model.query_term(relata::any, relata::any, relata::Id{object.text}));
            instances.push_back(
                {texts[d], {subject.span, subject.type}, {object.text, "", object.text}});
        }
    }
    const auto scorer = relata::Model::default_scorer();
    for (const auto &bag : scorer.score(instances, options).bags) {
        std::string scores;
        for (float score : bag.scores) scores += ' ' + std::to_string(bits(score));
        say("bag ", bag.head, ' ', bag.tail, ' ', bag.sentences, scores);
        say("types ", bag.head_type.name, ' ', word_for(bag.head_type.typed_by), ' ',
            bag.tail_type.name, ' ', word_for(bag.tail_type.typed_by));
        for (const auto &e : bag.evidence)
            say("evidence ", e.relation, ' ', bits(e.score), ' ', e.instance, ' ', bits(e.weight));
    }
    print_facts(scorer, texts, instances, options);
}
