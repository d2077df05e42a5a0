// The C library as a host: it takes those commands of tests/bindings/host.rs that the benchmark
// gives, and ends at the first failure.

#define _DEFAULT_SOURCE

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <relata.h>

// Of a row: a text, then for `score` a name, an id and a type for each entity.
enum { FIELDS = 7 };
typedef struct {
    char *fields[FIELDS];
} row;

static relata_model *model;
static relata_error *error;
static row *rows;
static size_t row_count;
static relata_extraction *kept;

// The strings of one call, end to end.
static char *text;
static size_t text_size, string_count;
static uint64_t *offsets;

static void check(relata_status status) {
    if (status == RELATA_OK) return;
    fprintf(stderr, "%s\n", relata_error_message(error));
    exit(1);
}

// The row owns its line.
static int read_row(FILE *file, row *into) {
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, file) < 0) return 0;
    for (int field = 0; field < FIELDS; field++) into->fields[field] = strsep(&line, "\t\n");
    return 1;
}

static void open_model(const char *name, const char *device, const char *typing) {
    relata_config *config = relata_config_new();
    check(relata_config_set_device(config, device, &error));
    if (!strcmp(typing, "tagger"))
        check(relata_config_set_default_tagger(config, &error));
    else if (*typing)
        check(relata_config_set_gazetteer(config, typing, &error));
    check(!strcmp(name, "extractor") ? relata_model_open_default_extractor(config, &model, &error)
          : !strcmp(name, "scorer")  ? relata_model_open_default_scorer(config, &model, &error)
                                     : relata_model_open(name, config, &model, &error));
    relata_config_free(config);
}

static void load(const char *path) {
    FILE *file = fopen(path, "r");
    for (row next; file && read_row(file, &next); rows[row_count++] = next) {
        row *more = reallocarray(rows, row_count + 1, sizeof *rows);
        if (!more) exit(1);
        rows = more;
    }
    if (!file || !(text = malloc(ftell(file))) || fclose(file)) exit(1);
    offsets = calloc(FIELDS * row_count + 1, sizeof *offsets);
}

static uint32_t push(const char *string) {
    size_t size = strlen(string);
    memcpy(text + text_size, string, size);
    offsets[++string_count] = text_size += size;
    return string_count - 1;
}

static relata_mention mention(char *const *fields) {
    uint32_t name = push(fields[0]), id = push(fields[1]);
    relata_mention own = {.name = name, .id = id, .type_index = RELATA_NONE};
    if (*fields[2]) check(relata_model_find_type(model, fields[2], &own.type_index, &error));
    return own;
}

static void score(size_t first, size_t count) {
    relata_instance *instances = calloc(count, sizeof *instances);
    relata_scores *scores = relata_scores_new();
    for (size_t n = 0; instances && n < count; n++) {
        char *const *fields = rows[first + n].fields;
        instances[n] = (relata_instance){push(fields[0]), mention(fields + 1), mention(fields + 4)};
    }
    check(relata_model_score(model, text, text_size, offsets, string_count, instances, count, NULL,
                             scores, &error));
    relata_scores_free(scores);
    free(instances);
}

static void extract(size_t first, size_t count) {
    for (size_t n = 0; n < count; n++) push(rows[first + n].fields[0]);
    check(relata_model_extract(model, text, text_size, offsets, count, NULL, kept, &error));
}

static void facts(size_t first, size_t count) {
    relata_bags *bags = NULL;
    relata_report *report = relata_report_new();
    relata_facts *ranked = relata_facts_new();
    uint64_t *empty_ids = calloc(count + 1, sizeof *empty_ids);
    for (size_t n = 0; n < count; n++) push(rows[first + n].fields[0]);
    check(relata_bags_new(model, &bags, &error));
    check(relata_bags_add_documents(bags, text, text_size, offsets, count, "", 0, empty_ids, NULL,
                                    report, &error));
    check(relata_bags_rank(bags, NULL, ranked, &error));
    free(empty_ids);
    relata_facts_free(ranked);
    relata_report_free(report);
    relata_bags_free(bags);
}

static void terms(size_t first, size_t count) {
    relata_terms *found = relata_terms_new();
    for (size_t n = first; n < first + count; n++) {
        relata_document own = relata_extraction_documents(kept, NULL)[n];
        check(relata_model_index_terms(
            model, rows[n].fields[0], strlen(rows[n].fields[0]),
            relata_extraction_entities(kept, NULL) + own.first_entity, own.entity_count,
            relata_extraction_triples(kept, NULL) + own.first_triple, own.triple_count, NULL, 0,
            NULL, NULL, found, &error));
    }
    relata_terms_free(found);
}

static double timed(void (*job)(size_t, size_t), size_t count, size_t batch) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t first = 0; first < count; first += batch) {
        text_size = string_count = 0;
        job(first, batch < count - first ? batch : count - first);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) / 1e9;
}

int main(void) {
    kept = relata_extraction_new();
    for (row command; read_row(stdin, &command); free(command.fields[0]), fflush(stdout)) {
        char *const *field = command.fields;
        double seconds = 0;
        if (!strcmp(field[0], "open"))
            open_model(field[1], field[2], field[4]);
        else if (!strcmp(field[0], "load"))
            load(field[1]);
        else if (!strcmp(field[0], "keep"))
            timed(extract, row_count, row_count);
        else
            seconds = timed(!strcmp(field[0], "extract") ? extract
                            : !strcmp(field[0], "score") ? score
                            : !strcmp(field[0], "facts") ? facts
                                                         : terms,
                            atol(field[1]), atol(field[2]));
        printf("ok\t%f\t0\n", seconds);
    }
}
