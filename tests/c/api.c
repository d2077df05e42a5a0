// The C ABI, used well and badly. Run from the root of the repository.

#include <pthread.h>

#include "check.h"

#define EXTRACTOR "models/extractor.relata"
#define SCORER "tests/fixtures/format-1/pcnn-gat.relata"
#define CURIE "Marie Curie was born in Warsaw."
#define FOX "\xf0\x9f\xa6\x8a Zo\xc3\xab Marsh founded Kestrel Labs."

// The bindings read records at these sizes, with no padding.
_Static_assert(sizeof(relata_status) == 4 && sizeof(relata_document) == 32 &&
                   sizeof(relata_entity) == 16 && sizeof(relata_triple) == 16 &&
                   sizeof(relata_mention) == 20 && sizeof(relata_instance) == 44 &&
                   sizeof(relata_bag) == 56 && sizeof(relata_evidence) == 16 &&
                   sizeof(relata_span) == 8 && sizeof(relata_term) == 24 &&
                   sizeof(relata_string) == 16 && sizeof(relata_entity_type) == 8 &&
                   sizeof(relata_party) == 40 && sizeof(relata_fact) == 120 &&
                   sizeof(relata_quote) == 72,
               "a record's layout never changes");

static relata_model *open_model(const char *path) {
    relata_model *model = NULL;
    CHECK(relata_model_open(path, NULL, &model, NULL) == RELATA_OK);
    return model;
}

static void count_message(void *count, relata_log_level level, const char *message) {
    *(int *)count += level == RELATA_LOG_INFO && strstr(message, "loaded ONNX Runtime");
}

// This comes first, since a runtime that has loaded stays.
static void a_missing_runtime_is_an_error_and_a_retry_works(void) {
    relata_model *model = NULL;
    relata_config *config = relata_config_new();
    CHECK(relata_config_set_runtime(config, "no/such.so", NULL) == RELATA_OK);
    FAILS(relata_model_open(SCORER, config, &model, &error), RELATA_ERROR_RUNTIME, "no/such.so");
    relata_config_free(config);

    int messages = 0;
    relata_library_set_log(count_message, &messages);
    relata_model_free(open_model(SCORER));
    relata_library_set_log(NULL, NULL);
    CHECK(messages == 1);
}

static void a_model_opens_from_memory_unless_it_is_damaged(void) {
    static char bytes[1 << 16];
    FILE *file = fopen(SCORER, "rb");
    CHECK(file != NULL);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    relata_model *model = NULL;
    relata_config *config = relata_config_new();
    CHECK(!relata_config_set_threads(config, 3, NULL) && !relata_config_set_device(config, "cpu", NULL));
    CHECK(relata_model_open_memory(bytes, size, config, &model, NULL) == RELATA_OK);
    CHECK(strstr(relata_model_info(model), "\"device\":\"cpu\",\"threads\":3") != NULL);
    CHECK(strlen(relata_model_fingerprint(model)) == 64 && relata_model_type_count(model) == 6);
    CHECK(!strcmp(relata_model_relation_name(model, 0), "NA") && !relata_model_type_name(model, 6));
    relata_model_free(model);

    FAILS(relata_model_open_memory(bytes, size / 2, NULL, &model, &error), RELATA_ERROR_MODEL, "damaged");
    CHECK(model == NULL);
    FAILS(relata_model_open("no.relata", NULL, &model, &error), RELATA_ERROR_IO, "no.relata");
    FAILS(relata_config_set_device(config, "gpu", &error), RELATA_ERROR_ARGUMENT, "\"gpu\"");
    FAILS(relata_config_set_gazetteer(config, "no.tsv", &error), RELATA_ERROR_IO, "no.tsv");
    CHECK(relata_config_set_device(config, "cuda:99", NULL) == RELATA_OK);
    FAILS(relata_model_open(SCORER, config, &model, &error), RELATA_ERROR_DEVICE, "cuda:99");
    relata_config_free(config);
}

static void a_bad_document_fails_alone(const relata_model *model, relata_extraction *result) {
    batch b = BATCH(FOX, "Ines \xff\xfe", "", CURIE);
    size_t count = 0;
    CHECK(relata_model_extract(model, STRINGS(b), NULL, result, NULL) == RELATA_OK);
    const relata_status *statuses = relata_extraction_statuses(result, &count);
    CHECK(count == 4 && !statuses[0] && statuses[1] == RELATA_ERROR_INPUT && !statuses[2]);
    CHECK(strstr(relata_extraction_message(result, 1), "UTF-8") && !relata_extraction_message(result, 0));

    const relata_document *documents = relata_extraction_documents(result, NULL);
    const relata_entity *entities = relata_extraction_entities(result, NULL);
    CHECK(entities[0].start == 5 && entities[0].end == 15 && documents[1].entity_count == 0);
    relata_triple born = relata_extraction_triples(result, NULL)[documents[3].first_triple];
    relata_entity place = entities[documents[3].first_entity + born.object];
    CHECK(!strcmp(relata_model_relation_name(model, born.relation), "place of birth"));
    CHECK(place.start == 24 && !strcmp(relata_model_type_name(model, place.type_index), "LOC"));
}

static void options_apply_to_a_call(const relata_model *model, relata_extraction *result) {
    batch b = BATCH(FOX);
    size_t count = 0;
    relata_options *options = relata_options_new();
    relata_cancel *cancel = relata_cancel_new();
    CHECK(!relata_options_set_offsets(options, RELATA_OFFSETS_UTF16, NULL));
    CHECK(!relata_options_set_threshold(options, 0, NULL) && !relata_options_set_cancel(options, cancel, NULL));
    CHECK(!relata_options_add_relation(options, "spouse", NULL));
    CHECK(relata_model_extract(model, STRINGS(b), options, result, NULL) == RELATA_OK);
    CHECK(relata_extraction_entities(result, NULL)[0].end == 12);
    CHECK(relata_extraction_triples(result, &count) && count == 2);

    relata_cancel_trigger(cancel);
    relata_cancel_free(cancel);
    FAILS(relata_model_extract(model, STRINGS(b), options, result, &error), RELATA_ERROR_CANCELLED, "cancelled");
    CHECK(!relata_extraction_triples(result, &count) && count == 0);
    FAILS(relata_options_set_offsets(options, 7, &error), RELATA_ERROR_ARGUMENT, "7");
    relata_options_free(options);
}

static void given_entities_are_related(const relata_model *model, relata_extraction *result) {
    batch b = BATCH(CURIE, CURIE, CURIE);
    uint32_t person = RELATA_NONE;
    CHECK(relata_model_find_type(model, "PER", &person, NULL) == RELATA_OK);
    FAILS(relata_model_find_type(model, "CITY", &person, &error), RELATA_ERROR_INPUT, "CITY");
    const relata_entity given[] = {{24, 30, RELATA_NONE, 0}, {0, 11, person, 0}, {24, 99, person, 0}, {0, 11, 77, 0}};
    const uint64_t given_offsets[] = {0, 2, 3, 4};
    CHECK(relata_model_relate(model, STRINGS(b), given, 4, given_offsets, NULL, result, NULL) == RELATA_OK);
    CHECK(relata_extraction_triples(result, NULL)[0].subject == 1);
    size_t count = 0;
    const uint32_t *typed_by = relata_extraction_typed_by(result, &count);
    CHECK(count == 2 && typed_by[0] == RELATA_TYPED_BY_TAGGER && typed_by[1] == RELATA_TYPED_BY_CALLER);
    CHECK(strstr(relata_extraction_message(result, 1), "24..99") != NULL);
    CHECK(strstr(relata_extraction_message(result, 2), "unknown type") != NULL);
    FAILS(relata_model_relate(model, STRINGS(b), given, 3, given_offsets, NULL, result, &error),
          RELATA_ERROR_ARGUMENT, "entity_offsets");
}

static void wrong_arguments_are_errors(const relata_model *model, relata_extraction *result) {
    const uint64_t whole[] = {0, 4}, falling[] = {4, 0}, beyond[] = {0, 5};
    const relata_status wrong = RELATA_ERROR_ARGUMENT;
    relata_model *other = NULL;
    FAILS(relata_model_extract(NULL, "Ines", 4, whole, 1, NULL, result, &error), wrong, "`model` is NULL");
    FAILS(relata_model_extract(model, NULL, 4, whole, 1, NULL, result, &error), wrong, "`text` is NULL");
    FAILS(relata_model_extract(model, "Ines", 4, NULL, 1, NULL, result, &error), wrong, "`offsets` is NULL");
    FAILS(relata_model_extract(model, "Ines", 4, whole, 1, NULL, NULL, &error), wrong, "`result` is NULL");
    FAILS(relata_model_extract(model, "Ines", 4, falling, 1, NULL, result, &error), wrong, "4..0");
    FAILS(relata_model_extract(model, "Ines", 4, beyond, 1, NULL, result, &error), wrong, "0..5");
    FAILS(relata_model_extract(model, "Ines", 4, whole, (size_t)-1, NULL, result, &error), wrong, "negative");
    FAILS(relata_model_open(NULL, NULL, &other, &error), wrong, "`path` is NULL");
    FAILS(relata_model_open(SCORER, NULL, NULL, &error), wrong, "`model` is NULL");
    FAILS(relata_options_set_threshold(NULL, 0, &error), wrong, "`options` is NULL");
    FAILS(relata_config_set_threads(NULL, 1, &error), wrong, "`config` is NULL");
    CHECK(relata_model_extract(model, NULL, 0, NULL, 0, NULL, result, NULL) == RELATA_OK);
    CHECK(!relata_model_info(NULL) && !relata_model_type_count(NULL) && !relata_scores_bags(NULL, NULL));
    CHECK(!*relata_error_message(NULL) && !relata_extraction_message(result, 99));
    relata_cancel_trigger(NULL), relata_cancel_free(NULL), relata_config_free(NULL);
    relata_error_free(NULL), relata_extraction_free(NULL), relata_model_free(NULL);
    relata_options_free(NULL), relata_scores_free(NULL);
}

static void a_query_finds_its_term(const relata_model *model) {
    const relata_status wrong = RELATA_ERROR_ARGUMENT;
    const relata_entity entities[] = {{0, 11, 0, 1}, {24, 30, 0, 1}};
    const uint64_t id_offsets[] = {0, 2, 2};
    relata_triple born = {0, RELATA_NONE, 1, 1};
    relata_terms *terms = relata_terms_new();
#define INDEX(ids, offsets, error) \
    relata_model_index_terms(model, CURIE, strlen(CURIE), entities, 2, &born, 1, ids, 2, offsets, NULL, terms, error)
    FAILS(INDEX("Q1", id_offsets, &error), wrong, "triple 0");
    CHECK(relata_model_find_relation(model, "place of birth", &born.relation, NULL) == RELATA_OK);
    FAILS(INDEX("\xff\xfe", id_offsets, &error), RELATA_ERROR_INPUT, "id 0");
    size_t count = 0;
    CHECK(INDEX("Q1", NULL, NULL) == RELATA_OK && relata_terms_records(terms, &count) && count == 7);
    CHECK(INDEX("Q1", id_offsets, NULL) == RELATA_OK);

    char query[RELATA_TERM_SIZE];
    CHECK(!relata_model_query_term(model, "Q1", "place of birth", NULL, RELATA_SUBJECT_IS_ID, query, NULL));
    const relata_term *first = relata_terms_records(terms, &count);
    CHECK(count == 11 && first->end == 30 && first->text_size == strlen(query));
    CHECK(!strcmp(relata_terms_text(terms, NULL) + first->text_start, query));
    FAILS(relata_model_query_term(model, NULL, "wife", NULL, 0, query, &error), RELATA_ERROR_INPUT, "wife");
    CHECK(!*query);
    FAILS(relata_model_query_term(model, "Ines", NULL, NULL, 4, query, &error), wrong, "flags");
    FAILS(relata_model_query_term(model, "Ines", NULL, NULL, 0, NULL, &error), wrong, "`term` is NULL");
    relata_terms_free(terms);
}

static void *extract_on_a_thread(void *model) {
    relata_extraction *result = relata_extraction_new();
    a_bad_document_fails_alone(model, result);
    relata_extraction_free(result);
    return NULL;
}

static void threads_share_a_model(relata_model *model) {
    pthread_t threads[8];
    for (size_t t = 0; t < 8; t++) CHECK(!pthread_create(&threads[t], NULL, extract_on_a_thread, model));
    for (size_t t = 0; t < 8; t++) CHECK(!pthread_join(threads[t], NULL));
}

static void bags_are_scored_and_outlive_their_model(const relata_model *extractor) {
    batch b = BATCH("Tariq was born in Lahore.", "Lahore", "Q1", "Q2", "\xff");
    relata_mention head = {2, RELATA_NONE, 0, 5, RELATA_NONE}, tail = {3, 1, 0, 0, RELATA_NONE};
    relata_mention on_head = {3, RELATA_NONE, 2, 9, RELATA_NONE};
    const relata_instance instances[] = {{4, head, tail}, {0, head, tail}, {9, head, tail}, {0, head, on_head}, {0, head, tail}};
    relata_model *model = open_model(SCORER);
    relata_scores *result = relata_scores_new();
    FAILS(relata_model_score(extractor, STRINGS(b), instances, 5, NULL, result, &error), RELATA_ERROR_ARGUMENT, "CGRE");
    CHECK(relata_model_score(model, STRINGS(b), instances, 5, NULL, result, NULL) == RELATA_OK);
    relata_model_free(model);

    size_t count = 0;
    const relata_status *statuses = relata_scores_statuses(result, &count);
    CHECK(count == 5 && statuses[0] && !statuses[1] && statuses[2] && statuses[3] && !statuses[4]);
    CHECK(strstr(relata_scores_message(result, 2), "no string 9") && strstr(relata_scores_message(result, 3), "overlaps"));
    const relata_bag *bags = relata_scores_bags(result, &count);
    CHECK(count == 1 && bags[0].sentences == 2 && bags[0].evidence_count == 2);
    CHECK(!memcmp(relata_scores_ids(result, NULL) + bags[0].tail_start, "Q2", 2));
    const relata_evidence *evidence = relata_scores_evidence(result, NULL);
    CHECK(evidence[0].instance + evidence[1].instance == 1 + 4 && evidence[0].weight < 0.501f);
    CHECK(relata_scores_values(result, &count)[evidence[0].relation] > 0.1f && count == 6);
    relata_scores_free(result);
}

int main(void) {
    CHECK(relata_library_abi_version() == RELATA_ABI_VERSION && strchr(relata_library_version(), '.'));
    a_missing_runtime_is_an_error_and_a_retry_works();
    a_model_opens_from_memory_unless_it_is_damaged();

    relata_model *model = open_model(EXTRACTOR);
    relata_extraction *result = relata_extraction_new();
    a_bad_document_fails_alone(model, result);
    options_apply_to_a_call(model, result);
    given_entities_are_related(model, result);
    wrong_arguments_are_errors(model, result);
    a_query_finds_its_term(model);
    threads_share_a_model(model);
    bags_are_scored_and_outlive_their_model(model);
    relata_model_free(model);
    relata_extraction_free(result);
    return 0;
}
