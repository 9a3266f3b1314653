/* MCell. */
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern("#MCell 4.20\n", data, size);
}
