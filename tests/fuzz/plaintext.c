/* Plaintext, both bare and under a comment. */
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern(".\n", data, size);
    fuzz_pattern("!\n", data, size);
}
