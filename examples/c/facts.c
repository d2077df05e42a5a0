// Prints the facts of some text files, the best first, each with the place of its best evidence.
//
//     facts examples/corpus/*.txt

#include <stdio.h>
#include <string.h>

#include <relata.h>

// A real program would give many documents to each call, to keep all workers busy.
static int add_file(relata_bags *bags, const char *path, relata_error **error) {
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    int is_whole = file && feof(file);
    if (file) fclose(file);
    if (!is_whole) {
        fprintf(stderr, "%s: cannot be read, or is not under 1 MiB\n", path);
        return 1;
    }
    const uint64_t offsets[] = {0, size}, id_offsets[] = {0, strlen(path)};
    relata_report *report = relata_report_new();
    int failed = relata_bags_add_documents(bags, text, size, offsets, 1, path, strlen(path),
                                           id_offsets, NULL, report, error);
    const char *refusal = relata_report_message(report, 0);
    if (refusal) fprintf(stderr, "%s: %s\n", path, refusal);
    failed = failed || refusal;
    relata_report_free(report);
    return failed;
}

static void print_facts(const relata_model *model, const relata_facts *result) {
    size_t count;
    const relata_fact *facts = relata_facts_records(result, &count);
    const relata_quote *quotes = relata_facts_quotes(result, NULL);
    const char *strings = relata_facts_text(result, NULL);
    for (size_t f = 0; f < count; f++) {
        relata_quote best = quotes[facts[f].first_quote];
        printf("%s | %s | %s | %.2f | %s %u..%u\n", strings + facts[f].subject.name.start,
               relata_model_relation_name(model, facts[f].relation),
               strings + facts[f].object.name.start, facts[f].score, strings + best.document.start,
               best.span.start, best.span.end);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: %s FILE...\n", argv[0]);
        return 2;
    }
    relata_model *model = NULL;
    relata_bags *bags = NULL;
    relata_error *error = NULL;
    relata_facts *result = relata_facts_new();
    int failed = relata_model_open_default_scorer(NULL, &model, &error) ||
                 relata_bags_new(model, &bags, &error);
    for (int i = 1; i < argc && !failed; i++) failed = add_file(bags, argv[i], &error);
    failed = failed || relata_bags_rank(bags, NULL, result, &error);
    if (error) fprintf(stderr, "%s\n", relata_error_message(error));
    print_facts(model, result);

    relata_error_free(error);
    relata_facts_free(result);
    relata_bags_free(bags);
    relata_model_free(model);
    return failed;
}
