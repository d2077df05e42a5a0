// Scores a bag of two sentences about one pair of entities, and prints its evidence.
//
//     score MODEL

#include <stdio.h>
#include <string.h>

#include <relata.h>

enum { FIRST, SECOND, INES, PORTO, STRING_COUNT };

static const char *const STRINGS[STRING_COUNT] = {
    "Ines Varga was born in Porto.",
    "Porto welcomed Ines Varga home.",
    "Ines Varga",
    "Porto",
};

static void print_bags(const relata_model *model, const relata_scores *result) {
    size_t count;
    const relata_bag *bags = relata_scores_bags(result, &count);
    const char *ids = relata_scores_ids(result, NULL);
    const float *scores = relata_scores_values(result, NULL);
    const relata_evidence *evidence = relata_scores_evidence(result, NULL);
    for (size_t b = 0; b < count; b++) {
        relata_bag bag = bags[b];
        for (size_t e = 0; e < bag.evidence_count; e++) {
            relata_evidence sentence = evidence[bag.first_evidence + e];
            printf("%.*s | %s | %.*s | %.2f | %.0f%% from \"%s\"\n",
                   (int)(bag.head_end - bag.head_start), ids + bag.head_start,
                   relata_model_relation_name(model, sentence.relation),
                   (int)(bag.tail_end - bag.tail_start), ids + bag.tail_start,
                   scores[b * relata_model_relation_count(model) + sentence.relation],
                   100 * sentence.weight, STRINGS[sentence.instance]);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s MODEL\n", argv[0]);
        return 2;
    }
    char text[256] = "";
    uint64_t offsets[STRING_COUNT + 1] = {0};
    for (size_t s = 0; s < STRING_COUNT; s++) offsets[s + 1] = strlen(strcat(text, STRINGS[s]));

    // Each entity is found by its name, which is its id too, and its type is looked up.
    relata_mention head = {.id = INES, .name = INES, .type_index = RELATA_NONE};
    relata_mention tail = {.id = PORTO, .name = PORTO, .type_index = RELATA_NONE};
    const relata_instance instances[] = {{FIRST, head, tail}, {SECOND, head, tail}};

    relata_model *model = NULL;
    relata_error *error = NULL;
    relata_scores *result = relata_scores_new();
    int failed = relata_model_open(argv[1], NULL, &model, &error) ||
                 relata_model_score(model, text, strlen(text), offsets, STRING_COUNT, instances, 2,
                                    NULL, result, &error);
    if (failed) fprintf(stderr, "%s\n", relata_error_message(error));
    print_bags(model, result);

    relata_error_free(error);
    relata_scores_free(result);
    relata_model_free(model);
    return failed;
}
