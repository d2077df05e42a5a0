// Prints the evidence for a query in a text, by the terms that a search index would hold.
//
//     search "Tariq Osei works for Sony." '?' employer Sony

#include <stdio.h>
#include <string.h>

#include <relata.h>

static const char *or_any(const char *part) { return strcmp(part, "?") ? part : NULL; }

static relata_status index_text(const relata_model *model, const char *text, relata_terms *terms,
                                relata_error **error) {
    const uint64_t offsets[] = {0, strlen(text)};
    relata_extraction *found = relata_extraction_new();
    relata_status status =
        relata_model_extract(model, text, strlen(text), offsets, 1, NULL, found, error);
    if (status == RELATA_OK) {
        size_t entity_count, triple_count;
        const relata_entity *entities = relata_extraction_entities(found, &entity_count);
        const relata_triple *triples = relata_extraction_triples(found, &triple_count);
        status = relata_model_index_terms(model, text, strlen(text), entities, entity_count,
                                          triples, triple_count, NULL, 0, NULL, NULL, terms, error);
    }
    relata_extraction_free(found);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fprintf(stderr, "usage: %s TEXT SUBJECT RELATION OBJECT, with ? for any\n", argv[0]);
        return 2;
    }
    const char *text = argv[1];
    char query[RELATA_TERM_SIZE];
    relata_model *model = NULL;
    relata_error *error = NULL;
    relata_terms *terms = relata_terms_new();
    int failed = relata_model_open_default_extractor(NULL, &model, &error) ||
                 relata_model_query_term(model, or_any(argv[2]), or_any(argv[3]), or_any(argv[4]),
                                         0, query, &error) ||
                 index_text(model, text, terms, &error);
    if (failed) fprintf(stderr, "%s\n", relata_error_message(error));

    size_t count;
    const relata_term *records = relata_terms_records(terms, &count);
    for (size_t t = 0; t < count; t++)
        if (strcmp(relata_terms_text(terms, NULL) + records[t].text_start, query) == 0)
            printf("%.*s\n", (int)(records[t].end - records[t].start), text + records[t].start);

    relata_error_free(error);
    relata_terms_free(terms);
    relata_model_free(model);
    return failed;
}
