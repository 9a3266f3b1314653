#include "backends/reference/digest.h"

#include <string.h>

#include "backends/reference/reference.h"

static uint64_t narrow_term(uint32_t bits, uint64_t number)
{
    uint32_t mixed = (bits ^ (uint32_t)(number * 0x9E3779B9)) * 0x7FEB352DU;
    mixed = (mixed ^ mixed >> 15) * 0x846CA68BU;
    return (uint64_t)mixed * mixed;
}

uint64_t reference_digest(core_type type, const void *values, uint64_t first, size_t count)
{
    const size_t size = core_type_size(type);
    const unsigned char *at = values;
    uint64_t sum = 0;
    for (uint64_t number = first; number < first + count; number++, at += size) {
        uint64_t wide;
        uint32_t narrow = size == 2 ? at[0] | (uint32_t)at[1] << 8 : *at;
        if (size == sizeof narrow) memcpy(&narrow, at, sizeof narrow);
        if (size == sizeof wide) memcpy(&wide, at, sizeof wide);
        sum += size == sizeof wide ? reference_absorb(number * 0x9E3779B97F4A7C15, wide)
                                   : narrow_term(narrow, number);
    }
    return sum;
}
