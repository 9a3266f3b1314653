/* RLE, and with it the choice of a reader. */
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern("", data, size);
}
