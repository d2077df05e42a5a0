// Stands in for CUDA's libraries, so that the real CUDA provider loads on a machine with no GPU.
// Memory is the host's and no kernel runs, so every result is zero. What it shows is where the
// provider puts each node, and what is copied. `build` makes every other function do nothing.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TO_DEVICE = 1, TO_HOST = 2 };

int cudaMalloc(void **memory, size_t bytes) { return !(*memory = calloc(bytes, 1)); }

int cudaMallocHost(void **memory, size_t bytes) { return cudaMalloc(memory, bytes); }

int cudaFree(void *memory) {
    free(memory);
    return 0;
}

int cudaFreeHost(void *memory) { return cudaFree(memory); }

int cudaMemcpy(void *to, const void *from, size_t bytes, int kind) {
    if (kind == TO_DEVICE) fprintf(stderr, "to device\t%zu\n", bytes);
    if (kind == TO_HOST) fprintf(stderr, "to host\t%zu\n", bytes);
    memmove(to, from, bytes);
    return 0;
}

int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind) {
    return cudaMemcpy(to, from, bytes, kind);
}

int cudaGetDeviceCount(int *count) { return !(*count = 1); }

int cudaGetDevice(int *device) { return *device = 0; }

int cudnnCreate(void **handle) { return !(*handle = handle); }
