// Bags and entities' types in the C++ binding. Run from the root of the repository.

#include <cmath>

#include "check.hpp"

namespace {

using relata::Bags, relata::Fact, relata::Model, relata::TypedBy;
using Facts = std::vector<Fact>;

constexpr relata::RawDocument born{"born", "Ines Varga was born in Porto."};
constexpr relata::RawDocument native{"native", "Ines Varga, a native of Porto, works for Sony."};
constexpr relata::RawDocument fox{"fox", "🦊 Hello there. Zoë Marsh was born in Tromsø."};

bool is_close(float a, float b) { return std::abs(a - b) < 1e-5f; }

bool are_alike(const Facts &got, const Facts &wanted) {
    auto is_alike = [](const Fact &a, const Fact &b) {
        return a.subject.id == b.subject.id && a.relation == b.relation &&
               a.object.id == b.object.id && is_close(a.score, b.score) &&
               a.sentences == b.sentences && a.evidence.size() == b.evidence.size();
    };
    return !got.empty() &&
           std::equal(got.begin(), got.end(), wanted.begin(), wanted.end(), is_alike);
}

std::optional<Fact> birth_of(const Facts &facts, std::string_view id) {
    auto birth = std::find_if(facts.begin(), facts.end(), [&](const Fact &fact) {
        return fact.subject.id == id && fact.relation == "place of birth";
    });
    return birth == facts.end() ? std::nullopt : std::optional(*birth);
}

Bags bags_of(const Model &model, const std::vector<relata::RawDocument> &documents) {
    Bags bags = model.bags();
    CHECK(bags.add_documents(documents).empty());
    return bags;
}

void shards_rank_as_one_pass_however_they_are_joined(const Model &model) {
    Bags whole = bags_of(model, {born, native, fox});
    const Bags shards[] = {bags_of(model, {born}), bags_of(model, {fox, native})};
    for (size_t first : {0U, 1U}) {
        Bags merged = model.bags(), loaded = model.bags();
        merged.merge(shards[first]);
        merged.merge(shards[1 - first]);
        loaded.load(shards[first].save());
        const auto parts = shards[1 - first].save_parts(3);
        for (const auto &part : parts) loaded.load(part);
        CHECK(parts.size() == 3 && merged.pairs() == whole.pairs());
        CHECK(are_alike(merged.rank(), whole.rank()) && are_alike(loaded.rank(), whole.rank()));
    }
}

void a_repeated_sentence_counts_once(const Model &model) {
    Bags bags = bags_of(model, {born, native, {"copy", born.text}});
    CHECK(birth_of(bags.rank(), "ines_varga").value().sentences == 2);
}

void evidence_slices_its_document(const Model &model) {
    Bags bags = bags_of(model, {fox});
    const Fact birth = birth_of(bags.rank(), "zoë_marsh").value();
    CHECK(birth.subject.name == "Zoë Marsh" && birth.subject.type == "PER");
    CHECK(birth.object.typed_by == TypedBy::tagger && birth.bag_score && birth.triple_score);
    const relata::Quote &quote = birth.evidence.at(0);
    auto at = [](relata::Span span) { return fox.text.substr(span.start, span.end - span.start); };
    CHECK(quote.document == "fox" && !quote.instance && at(quote.span) == quote.text);
    CHECK(at(quote.subject) == "Zoë Marsh" && at(quote.object) == "Tromsø");
    relata::Options options;
    options.offsets = relata::Offsets::utf16;
    CHECK(birth_of(bags.rank(options), "zoë_marsh").value().evidence.at(0).subject.start == 16);
}

void a_bad_document_fails_alone(const Model &model) {
    Bags bags = model.bags();
    auto rejected = bags.add_documents({{"\xff", fox.text}, born, {"bad", "Ines \xff"}, {}});
    CHECK(rejected.size() == 2 && has(rejected.at(0).what(), "the id"));
    CHECK(rejected.at(2).status() == RELATA_ERROR_INPUT && bags.pairs() == 2);
    CHECK(bags.add_documents({}).empty() && model.bags().rank().empty());
}

void refused_calls_change_nothing(const Model &model) {
    Bags bags = bags_of(model, {born});
    const Facts before = bags.rank();
    std::string saved = bags_of(model, {fox}).save();
    THROWS(RELATA_ERROR_INPUT, "damaged", bags.load(saved.substr(0, saved.size() - 1)));
    saved[saved.size() - 20] ^= 1;
    THROWS(RELATA_ERROR_INPUT, "damaged", bags.load(saved));
    THROWS(RELATA_ERROR_INPUT, "not saved bags", bags.load({}));
    THROWS(RELATA_ERROR_ARGUMENT, "themselves", bags.merge(bags));
    THROWS(RELATA_ERROR_ARGUMENT, "from 1 to", bags.save_parts(0));
    THROWS(RELATA_ERROR_ARGUMENT, "from 1 to", bags.save_parts((1ULL << 32) + 1));
    relata::Options options;
    options.cancel.emplace().trigger();
    THROWS(RELATA_ERROR_CANCELLED, "cancelled", bags.add_documents({fox}, options));
    THROWS(RELATA_ERROR_CANCELLED, "cancelled", bags.merge(bags_of(model, {fox}), options));
    CHECK(are_alike(bags.rank(), before));
}

void instances_rank_as_they_score_after_their_model_is_gone(const Model &model) {
    const relata::Mention ines{"Ines Varga", "PER"}, porto{"Porto", "LOC"};
    const std::vector<relata::Instance> instances{{born.text, {"Ines Varga", "CHEMIST"}, porto},
                                                  {born.text, ines, porto},
                                                  {native.text, ines, porto}};
    Bags bags = Model::default_scorer().bags();
    auto rejected = bags.add_instances(instances, 1ULL << 40);
    CHECK(rejected.size() == 1 && has(rejected.at(0).what(), "CHEMIST"));
    const relata::Evidence scored = model.score(instances).bags.at(0).evidence.at(0);
    const Fact best = bags.rank().at(0);
    CHECK(best.relation == scored.relation && is_close(best.score, scored.score));
    CHECK(best.bag_score == best.score && !best.triple_score && best.sentences == 2);
    CHECK(best.evidence.at(0).instance == (1ULL << 40) + scored.instance);
}

void moved_bags_throw_until_they_are_assigned(const Model &model) {
    std::vector<Bags> places;
    places.push_back(bags_of(model, {born}));
    Bags taken = std::move(places[0]);
    THROWS(RELATA_ERROR_ARGUMENT, "moved", places[0].rank());
    THROWS(RELATA_ERROR_ARGUMENT, "moved", places[0].pairs());
    THROWS(RELATA_ERROR_ARGUMENT, "moved", places[0].add_instances({{"", {"", "PER"}, {}}}, 0));
    THROWS(RELATA_ERROR_ARGUMENT, "moved", taken.merge(places[0]));
    places[0] = std::move(taken);
    CHECK(places[0].pairs() == 2);
}

void the_hard_filter_rules_out_a_birth_in_a_number(const Model &model) {
    relata::Options options;
    options.threshold = 0;
    for (bool is_on : {false, true}) {
        options.hard_filter = is_on;
        Bags bags = model.bags();
        bags.add_instances({{born.text, {"Ines Varga", "PER"}, {"Porto", "NUM"}}}, 0, options);
        CHECK(birth_of(bags.rank(options), "ines_varga").has_value() != is_on);
    }
}

void a_scored_bag_says_where_its_types_came_from() {
    relata::Config config;
    auto bag_with = [&](std::string_view head_type) {
        const relata::Instance instance{born.text, {"Ines Varga", head_type}, {"Porto"}};
        return Model::default_scorer(config).score({instance}).bags.at(0);
    };
    auto is = [](const relata::EntityType &type, std::string_view name, TypedBy typed_by) {
        return type.name == name && type.typed_by == typed_by;
    };
    auto bag = bag_with("PER");
    CHECK(is(bag.head_type, "PER", TypedBy::caller) && is(bag.tail_type, "NONE", TypedBy::other));
    config.gazetteer = "tests/fixtures/cities.tsv";
    THROWS(RELATA_ERROR_INPUT, "CITY", bag_with(""));
    config.type_map = {{"CITY", "LOC"}};
    config.default_tagger = true;
    bag = bag_with("");
    CHECK(is(bag.head_type, "PER", TypedBy::tagger) &&
          is(bag.tail_type, "LOC", TypedBy::gazetteer));
    config.tagger = "no.relata";
    THROWS(RELATA_ERROR_IO, "no.relata", bag_with(""));
}

} // namespace

int main() {
    const Model model = Model::default_scorer();
    shards_rank_as_one_pass_however_they_are_joined(model);
    a_repeated_sentence_counts_once(model);
    evidence_slices_its_document(model);
    a_bad_document_fails_alone(model);
    refused_calls_change_nothing(model);
    instances_rank_as_they_score_after_their_model_is_gone(model);
    moved_bags_throw_until_they_are_assigned(model);
    the_hard_filter_rules_out_a_birth_in_a_number(model);
    a_scored_bag_says_where_its_types_came_from();
}
