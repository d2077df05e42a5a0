// Prints the transcript that ../transcript.rs describes: transcript FIXTURE bytes|utf16

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <relata.h>

#define MOST 256

typedef struct {
    char text[1 << 15];
    uint64_t offsets[MOST + 1];
    uint32_t count;
} strings;

#define STRINGS(s) (s).text, (s).offsets[(s).count], (s).offsets, (s).count

static relata_error *error;
static relata_model *model, *scorer;
static relata_options *options;
static strings documents, document_ids, instance_strings;
static relata_instance instances[MOST];
static size_t instance_count;

static void check(int failed) {
    if (!failed) return;
    fprintf(stderr, "transcript failed: %s\n", relata_error_message(error));
    exit(1);
}

static uint32_t push(strings *all, const char *string) {
    check(all->count == MOST || strlen(all->text) + strlen(string) >= sizeof all->text);
    all->offsets[all->count + 1] = strlen(strcat(all->text, string));
    return all->count++;
}

static unsigned bits(float score) {
    unsigned word;
    memcpy(&word, &score, sizeof word);
    return word;
}

static const char *word_for(uint32_t typed_by) {
    return typed_by == RELATA_TYPED_BY_CALLER      ? "caller"
           : typed_by == RELATA_TYPED_BY_GAZETTEER ? "gazetteer"
           : typed_by == RELATA_TYPED_BY_TAGGER    ? "tagger"
                                                   : "other";
}

// It lasts until the next call with the same `slot`.
static const char *name_of(const char *text, const relata_extraction *found, size_t entity,
                           int slot) {
    static char names[2][MOST];
    relata_span span = relata_extraction_byte_spans(found, NULL)[entity];
    snprintf(names[slot], MOST, "%.*s", (int)(span.end - span.start), text + span.start);
    return names[slot];
}

static void print_extraction(const char *text, const relata_extraction *found) {
    size_t count;
    puts("document");
    const relata_entity *e = relata_extraction_entities(found, &count);
    for (size_t i = 0; i < count; i++)
        printf("entity %s %u %u %s %s %u\n", name_of(text, found, i, 0), e[i].start, e[i].end,
               relata_model_type_name(model, e[i].type_index),
               word_for(relata_extraction_typed_by(found, NULL)[i]), bits(e[i].score));
    const relata_triple *t = relata_extraction_triples(found, &count);
    for (size_t i = 0; i < count; i++)
        printf("triple %u %s %u %u\n", t[i].subject,
               relata_model_relation_name(model, t[i].relation), t[i].object, bits(t[i].score));
}

static void print_related(const char *text, const relata_extraction *found) {
    size_t count;
    const relata_entity *entities = relata_extraction_entities(found, &count);
    relata_entity given[MOST] = {0};
    for (size_t i = 0; i < count; i++) given[i] = entities[count - 1 - i];
    const uint64_t offsets[] = {0, strlen(text)}, given_offsets[] = {0, count};
    relata_extraction *related = relata_extraction_new();
    check(relata_model_relate(model, text, strlen(text), offsets, 1, given, count, given_offsets,
                              options, related, &error));
    print_extraction(text, related);
    relata_extraction_free(related);
}

static void print_terms(const char *text, const relata_extraction *found) {
    size_t entity_count, triple_count, count;
    const relata_entity *entities = relata_extraction_entities(found, &entity_count);
    const relata_triple *triples = relata_extraction_triples(found, &triple_count);
    strings ids = {.count = 0};
    for (size_t i = 0; i < entity_count; i++) push(&ids, i % 2 ? "" : name_of(text, found, i, 0));
    relata_terms *terms = relata_terms_new();
    check(relata_model_index_terms(model, text, strlen(text), entities, entity_count, triples,
                                   triple_count, ids.text, strlen(ids.text), ids.offsets, options,
                                   terms, &error));
    const relata_term *t = relata_terms_records(terms, &count);
    for (size_t i = 0; i < count; i++)
        printf("term %s %u %u %u\n", relata_terms_text(terms, NULL) + t[i].text_start, t[i].triple,
               t[i].start, t[i].end);
    relata_terms_free(terms);
}

static void print_queries_and_keep_instances(const char *text, const relata_extraction *found) {
    size_t count;
    const relata_triple *triples = relata_extraction_triples(found, &count);
    for (size_t i = 0; i < count; i++) {
        const char *object = name_of(text, found, triples[i].object, 1);
        char by_name[RELATA_TERM_SIZE], by_id[RELATA_TERM_SIZE];
        check(relata_model_query_term(model, name_of(text, found, triples[i].subject, 0),
                                      relata_model_relation_name(model, triples[i].relation), NULL,
                                      0, by_name, &error));
        check(
            relata_model_query_term(model, NULL, NULL, object, RELATA_OBJECT_IS_ID, by_id, &error));
        printf("query %s %s\n", by_name, by_id);

        relata_entity head = relata_extraction_entities(found, NULL)[triples[i].subject];
        uint32_t name = push(&instance_strings, object);
        instances[instance_count++] =
            (relata_instance){push(&instance_strings, text),
                              {RELATA_NONE, RELATA_NONE, head.start, head.end, head.type_index},
                              {name, name, 0, 0, RELATA_NONE}};
    }
}

static void print_type(relata_entity_type type, const char *ending) {
    printf(" %s %s%s", relata_model_type_name(scorer, type.type_index), word_for(type.typed_by),
           ending);
}

static void print_scores(void) {
    // The scorer has one type more than the extractor, so types go by name.
    for (size_t i = 0; i < instance_count; i++) {
        uint32_t *type = &instances[i].head.type_index;
        check(relata_model_find_type(scorer, relata_model_type_name(model, *type), type, &error));
    }
    relata_scores *scores = relata_scores_new();
    check(relata_model_score(scorer, STRINGS(instance_strings), instances, instance_count, options,
                             scores, &error));
    size_t count, relations = relata_model_relation_count(scorer);
    const relata_bag *bags = relata_scores_bags(scores, &count);
    const char *ids = relata_scores_ids(scores, NULL);
    for (size_t b = 0; b < count; b++) {
        const relata_bag bag = bags[b];
        const float *values = relata_scores_values(scores, NULL) + b * relations;
        printf("bag %.*s %.*s %" PRIu64, (int)(bag.head_end - bag.head_start), ids + bag.head_start,
               (int)(bag.tail_end - bag.tail_start), ids + bag.tail_start, bag.sentences);
        for (size_t r = 0; r < relations; r++) printf(" %u", bits(values[r]));
        printf("\ntypes");
        print_type(relata_scores_types(scores, NULL)[2 * b], "");
        print_type(relata_scores_types(scores, NULL)[2 * b + 1], "\n");
        const relata_evidence *e = relata_scores_evidence(scores, NULL) + bag.first_evidence;
        for (size_t i = 0; i < bag.evidence_count; i++)
            printf("evidence %s %u %" PRIu64 " %u\n",
                   relata_model_relation_name(scorer, e[i].relation), bits(values[e[i].relation]),
                   e[i].instance, bits(e[i].weight));
    }
    relata_scores_free(scores);
}

static void print_or_dash(int is_there, uint64_t number) {
    if (is_there)
        printf(" %" PRIu64, number);
    else
        printf(" -");
}

static void print_fact(const relata_fact *fact, const relata_quote *quotes, const char *text) {
    printf("fact %s %u", relata_model_relation_name(scorer, fact->relation), bits(fact->score));
    print_or_dash(fact->bag_score >= 0, bits(fact->bag_score));
    print_or_dash(fact->triple_score >= 0, bits(fact->triple_score));
    printf(" %" PRIu64 "\n", fact->sentences);
    const relata_party parties[] = {fact->subject, fact->object};
    for (size_t i = 0; i < 2; i++) {
        printf("party %s %s", text + parties[i].id.start, text + parties[i].name.start);
        print_type(parties[i].entity_type, "\n");
    }
    for (size_t i = 0; i < fact->quote_count; i++) {
        const relata_quote q = quotes[fact->first_quote + i];
        printf("quote %s %s %u", text + q.document.start, text + q.text.start, bits(q.weight));
        print_or_dash(q.is_instance, q.instance);
        printf("\nspan %u %u\nspan %u %u\nspan %u %u\n", q.span.start, q.span.end, q.subject.start,
               q.subject.end, q.object.start, q.object.end);
    }
}

static void print_facts(void) {
    relata_bags *added, *loaded;
    relata_report *report = relata_report_new();
    relata_saved *saved = relata_saved_new();
    relata_facts *facts = relata_facts_new();
    check(relata_bags_new(scorer, &added, &error));
    check(relata_bags_new(scorer, &loaded, &error));
    check(relata_bags_add_documents(added, STRINGS(documents), document_ids.text,
                                    strlen(document_ids.text), document_ids.offsets, options,
                                    report, &error));
    check(relata_bags_add_instances(added, STRINGS(instance_strings), instances, instance_count, 0,
                                    options, report, &error));
    check(relata_bags_save(added, 3, saved, &error));
    const uint64_t *offsets = relata_saved_offsets(saved, NULL);
    for (size_t i = 0; i < 3; i++)
        check(relata_bags_load(loaded, relata_saved_bytes(saved, NULL) + offsets[i],
                               offsets[i + 1] - offsets[i], options, &error));
    printf("pairs %" PRIu64 "\n", relata_bags_pair_count(loaded));
    check(relata_bags_rank(loaded, options, facts, &error));
    size_t count;
    const relata_fact *records = relata_facts_records(facts, &count);
    for (size_t i = 0; i < count; i++)
        print_fact(&records[i], relata_facts_quotes(facts, NULL), relata_facts_text(facts, NULL));
    relata_facts_free(facts);
    relata_saved_free(saved);
    relata_report_free(report);
    relata_bags_free(loaded);
    relata_bags_free(added);
}

int main(int argc, char **argv) {
    FILE *fixture = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!fixture) return 2;
    options = relata_options_new();
    uint32_t unit = strcmp(argv[2], "utf16") ? RELATA_OFFSETS_BYTES : RELATA_OFFSETS_UTF16;
    check(relata_options_set_offsets(options, unit, &error));
    check(relata_model_open_default_extractor(NULL, &model, &error));
    relata_extraction *found = relata_extraction_new();
    for (char text[MOST]; fgets(text, sizeof text, fixture);) {
        text[strcspn(text, "\n")] = 0;
        const uint64_t offsets[] = {0, strlen(text)};
        check(relata_model_extract(model, text, strlen(text), offsets, 1, options, found, &error));
        print_extraction(text, found);
        print_related(text, found);
        print_terms(text, found);
        print_queries_and_keep_instances(text, found);
        char id[16];
        snprintf(id, sizeof id, "%u", push(&documents, text));
        push(&document_ids, id);
    }
    check(relata_model_open_default_scorer(NULL, &scorer, &error));
    print_scores();
    print_facts();
    return fclose(fixture);
}
