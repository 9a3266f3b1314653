/* convolve_tile.cl: what a work-group does with a tile of a convolution. A program includes it once
 * for each set of weights, and then pass_convolve.cl for each pass that uses them.
 *
 * Generated:
 *   WEIGHTS                     the parameter that has the start of their table
 *   RADIUS, TILE_BITS, USES_FFT, TWIDDLES   as in src/core/convolution.h
 *   FIRST_BLOCK                 where that starts along an axis
 *   IS_TILE_LOCAL, TILE_NUMBERS whether a tile is in local memory and not scratch, and its size
 *   TILE_GROUPS                 the work-groups that take tiles */

#undef TILE_SPACE
#undef TILE_FENCE
#if IS_TILE_LOCAL
#define TILE_SPACE local
#define TILE_FENCE CLK_LOCAL_MEM_FENCE
#else
#define TILE_SPACE global
#define TILE_FENCE CLK_GLOBAL_MEM_FENCE
#endif

#define OWN(name) JOIN(name, WEIGHTS)

#if USES_FFT

/* Multiplies by the twiddle factor of the level at `bit`. The first lane is at `point` + `step`,
 * which have no bit in common; the second is known to the compiler. */
INLINE complexes OWN(rotated)(complexes value, global const number *twiddles, int bit, uint point,
                              uint step, bool is_inverse)
{
    const int first = FIRST_BIT(AXIS_OF_BIT(bit));
    const uint span = 1 << (bit - first);
    const uint varying = point >> first & (span - 1), fixed = step >> first & (span - 1);
    if (span <= 2) {
        if (!(varying | fixed)) return value;
        return is_inverse ? (complexes){-value.im, value.re} : (complexes){value.im, -value.re};
    }
    complexes factor =
        load_complexes(twiddles + varying + span + fixed, TWIDDLES, !first && bit >= RADIX_BITS);
    if (is_inverse) factor.im = -factor.im;
    return times(value, factor);
}

/* Takes the levels from bit `low` up, on points that are that bit's value apart. */
INLINE void OWN(take_levels)(complexes v[RADIX], global const number *twiddles, int low, uint point,
                             bool is_inverse)
{
    EACH (n, RADIX_BITS) {
        const int level = is_inverse ? n : RADIX_BITS - 1 - n, bit = low + level;
        EACH (k, RADIX) {
            if (k >> level & 1 || k << low >= POINTS || bit >= LEVELS) continue;
            complexes *high = &v[k + (1 << level)];
            if (is_inverse) *high = OWN(rotated)(*high, twiddles, bit, point, k << low, true);
            butterfly(&v[k], high);
            if (!is_inverse) *high = OWN(rotated)(*high, twiddles, bit, point, k << low, false);
        }
    }
}

INLINE void OWN(sweep)(TILE_SPACE complexes *tile, global const number *twiddles, int low,
                       bool is_inverse)
{
    const int bits = low + RADIX_BITS < LEVELS ? RADIX_BITS : LEVELS - low;
    const uint distance = (1 << low) / WIDTH;
    ROLLED
    FOR_VECTORS(n, (POINTS >> bits) / WIDTH)
    {
        const uint first = (n / distance << bits) * distance + n % distance;
        TILE_SPACE complexes *own = tile + PADDED(first);
        complexes v[RADIX];
        EACH (k, RADIX)
            if (k < 1 << bits) v[k] = own[PADDED(k * distance)];
        OWN(take_levels)(v, twiddles, low, first * WIDTH, is_inverse);
        EACH (k, RADIX)
            if (k < 1 << bits) own[PADDED(k * distance)] = v[k];
    }
    barrier(TILE_FENCE);
}

/* The transform's last levels, the product of the spectra, and the first levels of the inverse. */
INLINE void OWN(multiply)(TILE_SPACE complexes *tile, global const number *twiddles)
{
    ROLLED
    FOR_VECTORS(n, POINTS / RADIX / WIDTH)
    {
        global const number *spectrum = twiddles + 2 * TWIDDLES + n * WIDTH;
        TILE_SPACE complexes *own = tile + n * PADDED(RADIX);
        complexes v[RADIX];
        EACH (k, RADIX) v[k] = own[k];
        transpose(v, false);
        OWN(take_levels)(v, twiddles, 0, 0, false);
        EACH (k, RADIX)
            v[k] = times(v[k], load_complexes(spectrum + k * (POINTS / RADIX), POINTS, true));
        OWN(take_levels)(v, twiddles, 0, 0, true);
        transpose(v, true);
        EACH (k, RADIX) own[k] = v[k];
    }
    barrier(TILE_FENCE);
}

NOINLINE void OWN(transform)(TILE_SPACE complexes *tile, global const number *twiddles)
{
    enum { SWEEPS = (LEVELS - 1) / RADIX_BITS };
    EACH (n, SWEEPS) OWN(sweep)(tile, twiddles, (SWEEPS - n) * RADIX_BITS, false);
    OWN(multiply)(tile, twiddles);
    EACH (n, SWEEPS) OWN(sweep)(tile, twiddles, (n + 1) * RADIX_BITS, true);
}

#else

INLINE numbers OWN(direct_sum)(TILE_SPACE const number *first, global const number *weights)
{
    numbers sum = 0;
    EACH (z, TAPS(2))
        EACH (y, TAPS(1))
            EACH (x, TAPS(0)) {
                TILE_SPACE const number *at = first + (z << FIRST_BIT(2)) + (y << FIRST_BIT(1)) + x;
                sum = REAL_FMA(ALL(NUMBER, *weights++), *(TILE_SPACE const unaligned_numbers *)at,
                               sum);
            }
    return sum;
}

#endif
