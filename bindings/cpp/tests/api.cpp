// The C++ binding, used well and badly. Run from the root of the repository.

#include <atomic>
#include <fstream>
#include <future>
#include <sstream>
#include <thread>

#include "check.hpp"

namespace {

using namespace std::literals;
using relata::Model, relata::Span, relata::any;

constexpr auto curie = "Marie Curie was born in Warsaw."sv;
constexpr auto tiny_scorer = "tests/fixtures/format-1/pcnn-gat.relata";

// This comes first, since the runtime is loaded once.
void a_log_hears_of_the_runtime_even_if_it_throws() {
    std::atomic<int> heard = 0;
    relata::set_log([&](relata_log_level, std::string_view message) {
        heard += has(message, "loaded ONNX Runtime");
        throw std::runtime_error("from the log");
    });
    Model::open(tiny_scorer);
    relata::set_log(nullptr);
    CHECK(heard == 1 && has(relata::version(), "."));
}

void a_model_opens_from_memory_and_says_what_it_is() {
    std::ostringstream bytes;
    bytes << std::ifstream(tiny_scorer, std::ios::binary).rdbuf();
    relata::Config config;
    config.threads = 3;
    Model model = Model::from_bytes(bytes.str(), config);
    CHECK(has(model.info(), "\"threads\":3") && model.fingerprint().size() == 64);
    CHECK(model.relations()[0] == "NA" && model.types().size() == 6);
    THROWS(RELATA_ERROR_IO, "no.relata", Model::open("no.relata"));
    THROWS(RELATA_ERROR_ARGUMENT, "NUL", Model::open(tiny_scorer + "\0.txt"s));
    config.gazetteer = "no.tsv";
    THROWS(RELATA_ERROR_IO, "no.tsv", Model::default_scorer(config));
}

void results_outlive_their_text_and_their_model() {
    auto found = Model::default_extractor().extract("🦊 Zoë Marsh founded Kestrel Labs."s);
    CHECK(found.entities[0].text == "Zoë Marsh" && found.entities[0].type == "PER");
    CHECK(found.entities[0].span.start == 5 && found.entities[0].span.end == 15);
}

void a_bad_text_throws_alone_and_fails_alone_in_a_batch(const Model &model) {
    THROWS(RELATA_ERROR_INPUT, "UTF-8", model.extract("Ines \xff\xfe"));
    auto all = model.extract_batch({"Ines \xff\xfe", "", curie});
    CHECK(all[0].error && !all[1].error && all[1].entities.empty());
    CHECK(all[2].triples.at(0).relation == "place of birth");
    CHECK(model.extract_batch(std::vector<std::string>{}).empty());
}

void options_apply_to_a_call(const Model &model) {
    relata::Options options;
    options.threshold = 0;
    options.relations = {"spouse"};
    CHECK(model.extract(curie, options).triples.size() == 2);
    options.relations = {"wife"};
    THROWS(RELATA_ERROR_ARGUMENT, "\"wife\"", model.extract(curie, options));
}

void another_thread_cancels_a_long_call(const Model &model) {
    relata::Options options;
    options.cancel.emplace();
    std::vector texts(1'000'000, curie);
    auto call = std::async(std::launch::async, [&] { model.extract_batch(texts, options); });
    std::this_thread::sleep_for(200ms);
    options.cancel->trigger();
    THROWS(RELATA_ERROR_CANCELLED, "cancelled", call.get());
}

void given_entities_are_related_and_a_bad_one_is_named(const Model &model) {
    CHECK(model.relate(curie, {{{24, 30}}, {{0, 11}, "PER"}}).triples.at(0).subject.index == 1);
    THROWS(RELATA_ERROR_INPUT, "past the end", model.relate(curie, {{{0, (1ULL << 32) + 11}}}));
    auto all = model.relate_batch({{curie, {{{0, 11}, "CHEMIST"}}}, {curie, {{{0, 11}}}}});
    CHECK(has(all[0].error.value().what(), "unknown type \"CHEMIST\"") && !all[1].error);
}

void an_entity_says_where_its_type_came_from(const Model &model) {
    auto all = model.relate_batch({{curie, {{{24, 30}}}}, {curie, {{{0, 11}, "PER"}}}});
    CHECK(all[0].entities.at(0).typed_by == relata::TypedBy::tagger);
    CHECK(all[1].entities.at(0).typed_by == relata::TypedBy::caller);
}

void a_bad_instance_is_left_out() {
    auto scores = Model::default_scorer().score({{curie, {"Marie Curie", "CHEMIST"}, {"Warsaw"}},
                                                 {curie, {Span{0, 11}, "PER", "Q1"}, {"Warsaw"}},
                                                 {curie, {"Marie Curie"}, {"Oslo"}}});
    CHECK(scores.rejected.size() == 2 && has(scores.rejected.at(0).what(), "CHEMIST"));
    const relata::Bag &bag = scores.bags.at(0);
    CHECK(bag.head == "Q1" && bag.tail == "warsaw" && bag.evidence.at(0).instance == 1);
}

void a_query_finds_its_term(const Model &model) {
    auto found = model.extract(curie);
    auto terms = model.index_terms(curie, found, {"Q7186", ""});
    auto finds = [&](const std::string &query) {
        return std::any_of(terms.begin(), terms.end(), [&](auto &t) { return t.text == query; });
    };
    CHECK(finds(model.query_term("MARIE CURIE"s, "place of birth", any)));
    CHECK(finds(model.query_term(relata::Id{"Q7186"}, any, "Warsaw")));
    CHECK(!finds(model.query_term(any, any, relata::Id{"Q7186"})));
    THROWS(RELATA_ERROR_INPUT, "\"birthplace\"", model.query_term(any, "birthplace", any));
    THROWS(RELATA_ERROR_INPUT, "blank", model.query_term("", "employer", any));
    THROWS(RELATA_ERROR_ARGUMENT, "each entity", model.index_terms(curie, found, {"Q7186"}));
    found.triples.clear();
    CHECK(model.index_terms(curie, found).empty());
}

void copies_on_eight_threads_outlive_the_original() {
    std::optional model = Model::default_extractor();
    float alone = model->extract(curie).triples.at(0).score;
    std::vector<std::future<float>> scores;
    for (int thread = 0; thread < 8; thread++)
        scores.push_back(std::async(std::launch::async, [copy = *model] {
            return copy.extract_batch(std::vector(20, curie)).back().triples.at(0).score;
        }));
    model.reset();
    for (auto &score : scores) CHECK(score.get() == alone);
}

} // namespace

int main() {
    a_log_hears_of_the_runtime_even_if_it_throws();
    a_model_opens_from_memory_and_says_what_it_is();
    results_outlive_their_text_and_their_model();
    const Model model = Model::default_extractor();
    a_bad_text_throws_alone_and_fails_alone_in_a_batch(model);
    options_apply_to_a_call(model);
    another_thread_cancels_a_long_call(model);
    given_entities_are_related_and_a_bad_one_is_named(model);
    an_entity_says_where_its_type_came_from(model);
    a_bad_instance_is_left_out();
    a_query_finds_its_term(model);
    copies_on_eight_threads_outlive_the_original();
}
