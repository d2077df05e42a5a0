// Prints the triples of each text.
//
//     extract models/extractor.relata "Marie Curie was born in Warsaw." "Another text."

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <relata.h>

static void print_entity(const char *document, relata_entity entity) {
    fwrite(document + entity.start, 1, entity.end - entity.start, stdout);
}

// Returns the number of documents that failed.
static int print_triples(const relata_model *model, const relata_extraction *result,
                         char *const *texts) {
    size_t count;
    const relata_status *statuses = relata_extraction_statuses(result, &count);
    const relata_document *documents = relata_extraction_documents(result, NULL);
    const relata_entity *entities = relata_extraction_entities(result, NULL);
    const relata_triple *triples = relata_extraction_triples(result, NULL);
    int failures = 0;
    for (size_t d = 0; d < count; d++) {
        if (statuses[d] != RELATA_OK) {
            fprintf(stderr, "text %zu: %s\n", d + 1, relata_extraction_message(result, d));
            failures++;
        }
        for (size_t t = 0; t < documents[d].triple_count; t++) {
            relata_triple triple = triples[documents[d].first_triple + t];
            print_entity(texts[d], entities[documents[d].first_entity + triple.subject]);
            printf(" | %s | ", relata_model_relation_name(model, triple.relation));
            print_entity(texts[d], entities[documents[d].first_entity + triple.object]);
            printf(" | %.2f\n", triple.score);
        }
    }
    return failures;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: %s MODEL TEXT...\n", argv[0]);
        return 2;
    }
    char *const *texts = argv + 2;
    size_t count = (size_t)argc - 2;

    // A batch is one buffer, and the offsets that cut it into documents.
    uint64_t *offsets = calloc(count + 1, sizeof *offsets);
    if (!offsets) return 1;
    for (size_t d = 0; d < count; d++) offsets[d + 1] = offsets[d] + strlen(texts[d]);
    char *text = malloc(offsets[count] + 1);
    for (size_t d = 0; text && d < count; d++) strcpy(text + offsets[d], texts[d]);

    relata_model *model = NULL;
    relata_error *error = NULL;
    relata_extraction *result = relata_extraction_new();
    int failed =
        relata_model_open(argv[1], NULL, &model, &error) ||
        relata_model_extract(model, text, offsets[count], offsets, count, NULL, result, &error) ||
        print_triples(model, result, texts);
    if (error) fprintf(stderr, "%s\n", relata_error_message(error));

    relata_error_free(error);
    relata_extraction_free(result);
    relata_model_free(model);
    free(text);
    free(offsets);
    return failed;
}
