#include "base/numbers.h"

bool base_scan_unsigned(const char **text, uint64_t limit, uint64_t *value)
{
    const char *at = *text;
    if (!base_is_digit(*at)) return false;
    uint64_t number = 0;
    for (; base_is_digit(*at); at++) {
        const uint64_t digit = (uint64_t)(*at - '0');
        if (digit > limit || number > (limit - digit) / 10) return false;
        number = number * 10 + digit;
    }
    *text = at;
    *value = number;
    return true;
}

bool base_scan_signed(const char **text, int64_t limit, int64_t *value)
{
    const bool negative = **text == '-';
    const char *at = *text + (negative || **text == '+');
    uint64_t magnitude;
    if (!base_scan_unsigned(&at, (uint64_t)limit, &magnitude)) return false;
    *text = at;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}
