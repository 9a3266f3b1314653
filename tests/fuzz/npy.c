/* A .npy array, as a pattern. */
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern("\x93NUMPY", data, size);
}
