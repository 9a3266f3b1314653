/* Life 1.05 and 1.06. */
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern("#Life 1.05\n", data, size);
}
