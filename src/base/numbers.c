#include "base/numbers.h"

#include <math.h>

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

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_ONE = 1 << 10 };

/* Digits that round up to the next power of two carry into the exponent. */
uint16_t base_half_bits(double value)
{
    const int sign = signbit(value) ? HALF_SIGN : 0;
    const double size = fabs(value);
    if (!(size < 0x1p16)) return (uint16_t)(sign | (isnan(value) ? HALF_NAN : HALF_INFINITY));
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return (uint16_t)(sign | ((exponent + 14) * HALF_ONE + (int)rint(ldexp(size, 10 - exponent))));
}

double base_half_value(uint16_t bits)
{
    const int exponent = bits / HALF_ONE % 32, fraction = bits % HALF_ONE;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(fraction + HALF_ONE, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits & HALF_SIGN ? -size : size;
}
