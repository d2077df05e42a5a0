// A host that forks, unloads the library and exits, all with a model open and its workers started.

#define _POSIX_C_SOURCE 200809L

#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <relata.h>

#define LOAD(name) __typeof__(name) *name##_ = (__typeof__(name) *)dlsym(library, #name)

int main(int argc, char **argv) {
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "usage: leave LIBRARY\n");
        return 2;
    }
    LOAD(relata_model_open);
    LOAD(relata_model_extract);
    LOAD(relata_extraction_new);

    const char text[] = "Ines left Porto. Tariq was born in Lahore.";
    const uint64_t offsets[] = {0, 16, sizeof text - 1};
    relata_model *model = NULL;
    relata_extraction *result = relata_extraction_new_();
    if (relata_model_open_("tests/fixtures/format-1/rrc-tiny.relata", NULL, &model, NULL) ||
        relata_model_extract_(model, text, sizeof text, offsets, 2, NULL, result, NULL))
        return 1;

    int status = 1;
    if (fork() == 0) {
        alarm(20);
        _exit(relata_model_extract_(model, text, sizeof text, offsets, 2, NULL, result, NULL));
    }
    wait(&status);
    return dlclose(library) || status;
}
