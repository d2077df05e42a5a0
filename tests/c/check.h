// What the tests of the C ABI share.

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <relata.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
// Expects `call`, which names `error`, to fail with `status` and a message that holds `words`.
#define FAILS(call, status, words)                               \
    do {                                                         \
        relata_error *error = NULL;                              \
        CHECK((call) == (status));                               \
        CHECK(relata_error_status(error) == (status));           \
        CHECK(strstr(relata_error_message(error), words) != 0);  \
        relata_error_free(error);                                \
    } while (0)

static inline void check(int holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n", file, line, condition);
        exit(1);
    }
}

typedef struct {
    char text[512];
    uint64_t offsets[16];
    size_t count;
} batch;

static inline batch batch_of(const char *const *strings) {
    batch b = {.count = 0};
    while (*strings) b.offsets[++b.count] = strlen(strcat(b.text, *strings++));
    return b;
}

#define BATCH(...) batch_of((const char *const[]){__VA_ARGS__, NULL})
#define STRINGS(b) (b).text, (b).offsets[(b).count], (b).offsets, (b).count

#endif
