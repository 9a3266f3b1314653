/* Integer helpers, float16, and reading numbers without overflow or regard to the locale. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#define BASE_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BASE_MAX(a, b) ((a) > (b) ? (a) : (b))
#define BASE_CLAMP(x, low, high) BASE_MIN(BASE_MAX(x, low), high)
#define BASE_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t base_ceil_div(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

static inline uint64_t base_round_up(uint64_t a, uint64_t unit)
{
    return base_ceil_div(a, unit) * unit;
}

/* The product, or UINT64_MAX, which no size check lets through. */
static inline uint64_t base_saturating_mul(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline bool base_is_digit(int c)
{
    return c >= '0' && c <= '9';
}

enum { BASE_HALF_MAX = 65504 };

/* Between a number and its bits as a float16, rounding to nearest even. */
uint16_t base_half_bits(double value);
double base_half_value(uint16_t bits);

/* Reads digits at *text and moves past them. False if there are none or they exceed `limit`. */
bool base_scan_unsigned(const char **text, uint64_t limit, uint64_t *value);

/* base_scan_unsigned with an optional sign. `limit` bounds the magnitude. */
bool base_scan_signed(const char **text, int64_t limit, int64_t *value);

#endif
