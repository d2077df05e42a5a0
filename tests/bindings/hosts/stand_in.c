// A library that claims to be ONNX Runtime 1.20.0, and a relata of another major version.

#include <stdint.h>

static const char *version(void) { return "1.20.0"; }

const void *OrtGetApiBase(void) {
    static const struct {
        const void *(*get_api)(uint32_t);
        const char *(*get_version)(void);
    } base = {0, version};
    return &base;
}

uint32_t relata_library_abi_version(void) { return 2; }
