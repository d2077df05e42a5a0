// Prints the transcript that ../transcript.rs describes.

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

inline void print_extraction(const relata::Extraction &found) {
    say("document");
    for (const auto &e : found.entities)
        say("entity ", e.text, ' ', e.span.start, ' ', e.span.end, ' ', e.type, ' ', bits(e.score));
    for (const auto &t : found.triples)
        say("triple ", t.subject.index, ' ', t.relation, ' ', t.object.index, ' ', bits(t.score));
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
    for (const auto &bag : relata::Model::default_scorer().score(instances, options).bags) {
        std::string scores;
        for (float score : bag.scores) scores += ' ' + std::to_string(bits(score));
        say("bag ", bag.head, ' ', bag.tail, ' ', bag.sentences, scores);
        for (const auto &e : bag.evidence)
            say("evidence ", e.relation, ' ', bits(e.score), ' ', e.instance, ' ', bits(e.weight));
    }
}
