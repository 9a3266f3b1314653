/* Macrocell. */
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern("[M2]\n", data, size);
}
