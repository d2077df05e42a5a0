// The C ABI of bags and of entities' types, used well and badly. Run from the root of the repository.

#include "check.h"

#define TINY_SCORER "tests/fixtures/format-1/pcnn-gat.relata"
#define CITIES "tests/fixtures/cities.tsv"
#define BORN "Ines Varga was born in Porto."
#define NATIVE "Ines Varga, a native of Porto, works for Sony."
#define FOX "🦊 Hello there. Zoë Marsh was born in Tromsø."

#define OK(call) CHECK((call) == RELATA_OK)
#define IDS(b) (b).text, (b).offsets[(b).count], (b).offsets

static relata_model *scorer;
static relata_report *report;

static int is_close(float a, float b) { return a - b < 1e-5f && b - a < 1e-5f; }

static relata_bags *new_bags(const relata_model *model) {
    relata_bags *bags = NULL;
    OK(relata_bags_new(model, &bags, NULL));
    return bags;
}

static relata_bags *bags_of(batch ids, batch texts) {
    relata_bags *bags = new_bags(scorer);
    OK(relata_bags_add_documents(bags, STRINGS(texts), IDS(ids), NULL, report, NULL));
    return bags;
}

static relata_facts *ranked(relata_bags *bags, const relata_options *options) {
    relata_facts *facts = relata_facts_new();
    OK(relata_bags_rank(bags, options, facts, NULL));
    return facts;
}

static const char *string(const relata_facts *facts, relata_string place) {
    const char *text = relata_facts_text(facts, NULL) + place.start;
    CHECK(strlen(text) == place.size);
    return text;
}

static const relata_fact *find(const relata_facts *facts, const char *subject, const char *relation, const char *object) {
    size_t count = 0;
    const relata_fact *all = relata_facts_records(facts, &count);
    for (size_t f = 0; f < count; f++)
        if (!strcmp(string(facts, all[f].subject.id), subject) && !strcmp(string(facts, all[f].object.id), object) &&
            !strcmp(relata_model_relation_name(scorer, all[f].relation), relation))
            return &all[f];
    return NULL;
}

static void check_ranks_as(relata_bags *bags, const relata_facts *wanted) {
    size_t count = 0, wanted_count = 0;
    relata_facts *got = ranked(bags, NULL);
    const relata_fact *all = relata_facts_records(wanted, &wanted_count);
    CHECK(relata_facts_records(got, &count) && count == wanted_count);
    for (size_t f = 0; f < count; f++) {
        const relata_fact *own = find(got, string(wanted, all[f].subject.id),
                                      relata_model_relation_name(scorer, all[f].relation), string(wanted, all[f].object.id));
        CHECK(own && is_close(own->score, all[f].score) && is_close(own->bag_score, all[f].bag_score));
        CHECK(own->sentences == all[f].sentences && own->quote_count == all[f].quote_count);
    }
    relata_facts_free(got);
}

static void load_in_parts(relata_bags *into, const relata_bags *from, uint32_t parts) {
    size_t count = 0, size = 0;
    relata_saved *saved = relata_saved_new();
    OK(relata_bags_save(from, parts, saved, NULL));
    const uint8_t *bytes = relata_saved_bytes(saved, &size);
    const uint64_t *offsets = relata_saved_offsets(saved, &count);
    CHECK(count == parts + 1 && offsets[0] == 0 && offsets[parts] == size);
    for (size_t p = 0; p < parts; p++) OK(relata_bags_load(into, bytes + offsets[p], offsets[p + 1] - offsets[p], NULL, NULL));
    relata_saved_free(saved);
}

static void shards_rank_as_one_pass_however_they_are_joined(relata_bags *whole, const relata_facts *facts) {
    relata_bags *shards[] = {bags_of(BATCH("born"), BATCH(BORN)), bags_of(BATCH("fox", "native"), BATCH(FOX, NATIVE))};
    for (size_t first = 0; first < 2; first++) {
        relata_bags *merged = new_bags(scorer), *loaded = new_bags(scorer);
        OK(relata_bags_merge(merged, shards[first], NULL, NULL));
        OK(relata_bags_merge(merged, shards[1 - first], NULL, NULL));
        load_in_parts(loaded, shards[first], 1);
        load_in_parts(loaded, shards[1 - first], 3);
        CHECK(relata_bags_pair_count(merged) == relata_bags_pair_count(whole));
        check_ranks_as(merged, facts);
        check_ranks_as(loaded, facts);
        relata_bags_free(merged), relata_bags_free(loaded);
    }
    relata_bags_free(shards[0]), relata_bags_free(shards[1]);
}

static void a_repeated_sentence_counts_once(relata_bags *whole, const relata_facts *facts) {
    batch ids = BATCH("copy"), texts = BATCH(BORN);
    CHECK(find(facts, "ines_varga", "place of birth", "porto")->sentences == 2);
    OK(relata_bags_add_documents(whole, STRINGS(texts), IDS(ids), NULL, report, NULL));
    check_ranks_as(whole, facts);
}

static int slices_fox(relata_span span, const char *text) {
    return span.end - span.start == strlen(text) && !strncmp(&FOX[span.start], text, strlen(text));
}

static void evidence_slices_its_document(relata_bags *whole, const relata_facts *facts) {
    const relata_fact *born = find(facts, "zoë_marsh", "place of birth", "tromsø");
    CHECK(born && born->quote_count == 1 && born->bag_score > 0.5f && born->triple_score > 0.5f);
    CHECK(!strcmp(string(facts, born->subject.name), "Zoë Marsh"));
    CHECK(born->subject.entity_type.typed_by == RELATA_TYPED_BY_TAGGER);
    CHECK(!strcmp(relata_model_type_name(scorer, born->object.entity_type.type_index), "LOC"));
    relata_quote quote = relata_facts_quotes(facts, NULL)[born->first_quote];
    CHECK(!strcmp(string(facts, quote.document), "fox") && !quote.is_instance && is_close(quote.weight, 1));
    CHECK(quote.span.start == 18 && slices_fox(quote.span, string(facts, quote.text)));
    CHECK(slices_fox(quote.subject, "Zoë Marsh") && slices_fox(quote.object, "Tromsø"));

    relata_options *options = relata_options_new();
    OK(relata_options_set_offsets(options, RELATA_OFFSETS_UTF16, NULL));
    relata_facts *in_utf16 = ranked(whole, options);
    quote = relata_facts_quotes(in_utf16, NULL)[find(in_utf16, "zoë_marsh", "place of birth", "tromsø")->first_quote];
    CHECK(quote.subject.start == 16 && quote.subject.end == 25 && quote.span.end == 45);
    relata_facts_free(in_utf16), relata_options_free(options);
}

static void damaged_bytes_change_nothing(relata_bags *whole, const relata_facts *facts) {
    size_t size = 0;
    relata_bags *other = bags_of(BATCH("curie"), BATCH("Marie Curie was born in Warsaw."));
    relata_saved *saved = relata_saved_new();
    OK(relata_bags_save(other, 1, saved, NULL));
    const uint8_t *bytes = relata_saved_bytes(saved, &size);
    uint8_t *flipped = malloc(size);
    CHECK(flipped != NULL);
    memcpy(flipped, bytes, size);
    flipped[size - 20] ^= 1;
    FAILS(relata_bags_load(whole, flipped, size, NULL, &error), RELATA_ERROR_INPUT, "damaged");
    FAILS(relata_bags_load(whole, bytes, size - 1, NULL, &error), RELATA_ERROR_INPUT, "damaged");
    FAILS(relata_bags_load(whole, NULL, 0, NULL, &error), RELATA_ERROR_INPUT, "not saved bags");
    check_ranks_as(whole, facts);
    free(flipped), relata_saved_free(saved), relata_bags_free(other);
}

static void a_bad_document_fails_alone(void) {
    size_t count = 0;
    relata_bags *bags = bags_of(BATCH("\xff", "bad", "empty", "born"), BATCH(FOX, "Ines \xff", "", BORN));
    const relata_status *statuses = relata_report_statuses(report, &count);
    CHECK(count == 4 && statuses[0] == RELATA_ERROR_INPUT && statuses[1] == RELATA_ERROR_INPUT && !statuses[2] && !statuses[3]);
    CHECK(strstr(relata_report_message(report, 0), "the id") && strstr(relata_report_message(report, 1), "UTF-8"));
    CHECK(!relata_report_message(report, 3) && !relata_report_message(report, 4) && relata_bags_pair_count(bags) == 2);
    relata_bags_free(bags);
}

enum { FIRST, SECOND, INES, PORTO };
#define SENTENCES BATCH(BORN, NATIVE, "Ines Varga", "Porto")

static relata_mention named(uint32_t name, const char *type) {
    relata_mention mention = {RELATA_NONE, name, 0, 0, RELATA_NONE};
    if (type) OK(relata_model_find_type(scorer, type, &mention.type_index, NULL));
    return mention;
}

static void instances_rank_as_they_score(void) {
    batch b = SENTENCES;
    size_t count = 0;
    const relata_mention ines = named(INES, "PER"), porto = named(PORTO, "LOC");
    const relata_instance instances[] = {{9, ines, porto}, {FIRST, ines, porto}, {SECOND, ines, porto}};
    relata_bags *bags = new_bags(scorer);
    relata_scores *scores = relata_scores_new();
    OK(relata_model_score(scorer, STRINGS(b), instances, 3, NULL, scores, NULL));
    OK(relata_bags_add_instances(bags, STRINGS(b), instances, 3, 1ULL << 40, NULL, report, NULL));
    CHECK(strstr(relata_report_message(report, 0), "no string 9") && !relata_report_message(report, 1));

    relata_facts *facts = ranked(bags, NULL);
    const relata_fact *best = relata_facts_records(facts, &count);
    const relata_evidence *evidence = relata_scores_evidence(scores, NULL);
    CHECK(count > 0 && best->relation == evidence->relation && best->sentences == 2 && best->triple_score == -1);
    CHECK(is_close(best->score, relata_scores_values(scores, NULL)[best->relation]) && best->bag_score == best->score);
    const relata_quote *quote = relata_facts_quotes(facts, NULL) + best->first_quote;
    CHECK(quote->is_instance && quote->instance == (1ULL << 40) + evidence->instance);
    CHECK(is_close(quote->weight, evidence->weight) && !*string(facts, quote->text));
    relata_facts_free(facts), relata_scores_free(scores), relata_bags_free(bags);
}

static void the_hard_filter_rules_out_a_birth_in_a_number(void) {
    batch b = SENTENCES;
    const relata_instance instance = {FIRST, named(INES, "PER"), named(PORTO, "NUM")};
    relata_options *options = relata_options_new();
    OK(relata_options_set_threshold(options, 0, NULL));
    for (uint32_t is_on = 0; is_on < 2; is_on++) {
        relata_bags *bags = new_bags(scorer);
        OK(relata_options_set_hard_filter(options, is_on, NULL));
        OK(relata_bags_add_instances(bags, STRINGS(b), &instance, 1, 0, options, report, NULL));
        relata_facts *facts = ranked(bags, options);
        CHECK((find(facts, "ines_varga", "place of birth", "porto") == NULL) == is_on);
        relata_facts_free(facts), relata_bags_free(bags);
    }
    relata_options_free(options);
}

static int is_typed(relata_entity_type type, const char *name, uint32_t typed_by) {
    return !strcmp(relata_model_type_name(scorer, type.type_index), name) && type.typed_by == typed_by;
}

static void score_with(const relata_config *config, relata_mention head, relata_scores *scores) {
    batch b = SENTENCES;
    relata_model *model = NULL;
    const relata_instance instance = {FIRST, head, named(PORTO, NULL)};
    OK(relata_model_open_default_scorer(config, &model, NULL));
    OK(relata_model_score(model, STRINGS(b), &instance, 1, NULL, scores, NULL));
    relata_model_free(model);
}

static void a_scored_bag_says_where_its_types_came_from(void) {
    size_t count = 0;
    relata_model *model = NULL;
    relata_scores *scores = relata_scores_new();
    score_with(NULL, named(INES, "PER"), scores);
    const relata_entity_type *types = relata_scores_types(scores, &count);
    CHECK(count == 2 && is_typed(types[0], "PER", RELATA_TYPED_BY_CALLER) && is_typed(types[1], "NONE", RELATA_TYPED_BY_OTHER));

    relata_config *config = relata_config_new();
    OK(relata_config_set_gazetteer(config, CITIES, NULL));
    FAILS(relata_model_open_default_scorer(config, &model, &error), RELATA_ERROR_INPUT, "CITY");
    OK(relata_config_map_type(config, "CITY", "TOWN", NULL));
    FAILS(relata_model_open_default_scorer(config, &model, &error), RELATA_ERROR_ARGUMENT, "TOWN");
    OK(relata_config_map_type(config, "CITY", "LOC", NULL));
    OK(relata_config_set_tagger(config, "no.relata", NULL));
    FAILS(relata_model_open_default_scorer(config, &model, &error), RELATA_ERROR_IO, "no.relata");
    OK(relata_config_set_default_tagger(config, NULL));
    score_with(config, named(INES, NULL), scores);
    types = relata_scores_types(scores, NULL);
    CHECK(is_typed(types[0], "PER", RELATA_TYPED_BY_TAGGER) && is_typed(types[1], "LOC", RELATA_TYPED_BY_GAZETTEER));
    relata_config_free(config), relata_scores_free(scores);
}

static void bags_need_a_scorer_of_their_own_and_outlive_it(relata_bags *whole) {
    relata_model *model = NULL;
    relata_bags *bags = whole;
    OK(relata_model_open("tests/fixtures/format-1/rrc-tiny.relata", NULL, &model, NULL));
    FAILS(relata_bags_new(model, &bags, &error), RELATA_ERROR_ARGUMENT, "CGRE");
    CHECK(bags == NULL);
    relata_model_free(model);

    OK(relata_model_open(TINY_SCORER, NULL, &model, NULL));
    bags = new_bags(model);
    relata_model_free(model);
    batch b = SENTENCES;
    const relata_instance instance = {FIRST, named(INES, NULL), named(PORTO, NULL)};
    OK(relata_bags_add_instances(bags, STRINGS(b), &instance, 1, 0, NULL, report, NULL));
    CHECK(relata_bags_pair_count(bags) == 1);
    FAILS(relata_bags_merge(whole, bags, NULL, &error), RELATA_ERROR_ARGUMENT, "another model");
    relata_bags_free(bags);
}

static void a_cancelled_call_leaves_its_result_empty(relata_bags *whole) {
    size_t count = 1;
    batch ids = BATCH("born"), texts = BATCH(BORN);
    relata_facts *facts = ranked(whole, NULL);
    relata_options *options = relata_options_new();
    relata_cancel *cancel = relata_cancel_new();
    OK(relata_options_set_cancel(options, cancel, NULL));
    relata_cancel_trigger(cancel);
    FAILS(relata_bags_rank(whole, options, facts, &error), RELATA_ERROR_CANCELLED, "cancelled");
    CHECK(!relata_facts_records(facts, &count) && count == 0 && !relata_facts_quotes(facts, NULL));
    FAILS(relata_bags_add_documents(whole, STRINGS(texts), IDS(ids), options, report, &error), RELATA_ERROR_CANCELLED, "cancelled");
    CHECK(!relata_report_statuses(report, NULL));
    relata_cancel_free(cancel), relata_options_free(options), relata_facts_free(facts);
}

static void wrong_arguments_are_errors(relata_bags *bags) {
    const uint64_t whole[] = {0, 4}, falling[] = {4, 0}, beyond[] = {0, 5};
    const relata_status wrong = RELATA_ERROR_ARGUMENT;
    relata_bags *other = NULL;
    relata_saved *saved = relata_saved_new();
    relata_facts *facts = relata_facts_new();
    relata_config *config = relata_config_new();
#define ADD(bags, text, offsets, ids, id_offsets, report) \
    relata_bags_add_documents(bags, text, 4, offsets, 1, ids, 4, id_offsets, NULL, report, &error)
    FAILS(ADD(NULL, "Ines", whole, "memo", whole, report), wrong, "`bags` is NULL");
    FAILS(ADD(bags, NULL, whole, "memo", whole, report), wrong, "`text` is NULL");
    FAILS(ADD(bags, "Ines", NULL, "memo", whole, report), wrong, "`offsets` is NULL");
    FAILS(ADD(bags, "Ines", whole, NULL, whole, report), wrong, "`ids` is NULL");
    FAILS(ADD(bags, "Ines", whole, "memo", NULL, report), wrong, "`id_offsets` is NULL");
    FAILS(ADD(bags, "Ines", whole, "memo", whole, NULL), wrong, "`report` is NULL");
    FAILS(ADD(bags, "Ines", falling, "memo", whole, report), wrong, "4..0");
    FAILS(ADD(bags, "Ines", whole, "memo", beyond, report), wrong, "0..5");
    FAILS(relata_bags_add_instances(bags, "Ines", 4, whole, 1, NULL, 1, 0, NULL, report, &error), wrong, "`instances` is NULL");
    FAILS(relata_bags_add_instances(bags, "Ines", 4, beyond, 1, NULL, 0, 0, NULL, report, &error), wrong, "0..5");
    FAILS(relata_bags_new(NULL, &other, &error), wrong, "`model` is NULL");
    FAILS(relata_bags_new(scorer, NULL, &error), wrong, "`bags` is NULL");
    FAILS(relata_bags_merge(NULL, bags, NULL, &error), wrong, "`bags` is NULL");
    FAILS(relata_bags_merge(bags, NULL, NULL, &error), wrong, "`other` is NULL");
    FAILS(relata_bags_merge(bags, bags, NULL, &error), wrong, "themselves");
    FAILS(relata_bags_save(NULL, 1, saved, &error), wrong, "`bags` is NULL");
    FAILS(relata_bags_save(bags, 1, NULL, &error), wrong, "`result` is NULL");
    FAILS(relata_bags_save(bags, 0, saved, &error), wrong, "from 1 to 65536");
    FAILS(relata_bags_save(bags, 65537, saved, &error), wrong, "from 1 to 65536");
    FAILS(relata_bags_load(bags, NULL, 4, NULL, &error), wrong, "`bytes` is NULL");
    FAILS(relata_bags_rank(NULL, NULL, facts, &error), wrong, "`bags` is NULL");
    FAILS(relata_bags_rank(bags, NULL, NULL, &error), wrong, "`result` is NULL");
    FAILS(relata_config_set_tagger(config, NULL, &error), wrong, "`path` is NULL");
    FAILS(relata_config_set_default_tagger(NULL, &error), wrong, "`config` is NULL");
    FAILS(relata_config_map_type(config, "CITY", NULL, &error), wrong, "`type_name` is NULL");
    FAILS(relata_options_set_hard_filter(NULL, 1, &error), wrong, "`options` is NULL");
    OK(relata_bags_add_documents(bags, NULL, 0, NULL, 0, NULL, 0, NULL, NULL, report, NULL));
    CHECK(!relata_bags_pair_count(NULL) && !relata_report_statuses(NULL, NULL) && !relata_report_message(NULL, 0));
    CHECK(!relata_saved_bytes(NULL, NULL) && !relata_saved_offsets(NULL, NULL) && !relata_scores_types(NULL, NULL));
    CHECK(!relata_facts_records(NULL, NULL) && !relata_facts_quotes(NULL, NULL) && !relata_facts_text(NULL, NULL));
    relata_bags_free(NULL), relata_report_free(NULL), relata_saved_free(NULL), relata_facts_free(NULL);
    relata_config_free(config), relata_facts_free(facts), relata_saved_free(saved);
}

int main(void) {
    OK(relata_model_open_default_scorer(NULL, &scorer, NULL));
    report = relata_report_new();
    relata_bags *whole = bags_of(BATCH("born", "native", "fox"), BATCH(BORN, NATIVE, FOX));
    relata_facts *facts = ranked(whole, NULL);
    shards_rank_as_one_pass_however_they_are_joined(whole, facts);
    a_repeated_sentence_counts_once(whole, facts);
    evidence_slices_its_document(whole, facts);
    damaged_bytes_change_nothing(whole, facts);
    a_bad_document_fails_alone();
    instances_rank_as_they_score();
    the_hard_filter_rules_out_a_birth_in_a_number();
    a_scored_bag_says_where_its_types_came_from();
    bags_need_a_scorer_of_their_own_and_outlive_it(whole);
    a_cancelled_call_leaves_its_result_empty(whole);
    wrong_arguments_are_errors(whole);
    relata_facts_free(facts), relata_bags_free(whole), relata_report_free(report), relata_model_free(scorer);
    return 0;
}
