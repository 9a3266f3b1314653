/* convolve_tile.cl: what a work-group does with a tile of a convolution. A program includes it once
 * for each set of weights, and then pass_convolve.cl for each pass that uses them.
 *
 * Generated:
 *   WEIGHTS                     the parameter that has the start of their table
 *   RADIUS, TILE_BITS, USES_FFT, TWIDDLES   as in src/core/convolution.h
 *   FIRST_TWIDDLES              the first 16 again, so that they take no registers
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
    const uint entry = span + fixed;
    const number first_twiddles[RADIX][2] = {FIRST_TWIDDLES};
    complexes factor = bit < RADIX_BITS
                           ? (complexes){ALL(NUMBER, first_twiddles[entry][0]),
                                         ALL(NUMBER, first_twiddles[entry][1])}
                           : load_complexes(twiddles + varying + entry, TWIDDLES, !first);
    if (is_inverse) factor.im = -factor.im;
    return times(value, factor);
}

/* The transform's last levels, the product of the spectra, and the first levels of the inverse. */
INLINE void OWN(multiply)(TILE_SPACE complexes *tile, global const number *twiddles)
{
    ROLLED
    FOR_VECTORS (n, POINTS / RADIX / WIDTH) {
        global const number *spectrum = twiddles + 2 * TWIDDLES + n * WIDTH;
        TILE_SPACE complexes *own = tile + n * PADDED(RADIX);
        complexes v[RADIX];
        EACH (k, RADIX) v[k] = own[k];
        TRANSPOSE(UNZIPPED);
        TAKE_LEVELS(0, RADIX_BITS, 0, false);
        EACH (k, RADIX)
            v[k] = times(v[k], load_complexes(spectrum + k * (POINTS / RADIX), POINTS, true));
        TAKE_LEVELS(0, RADIX_BITS, 0, true);
        TRANSPOSE(ZIPPED);
        EACH (k, RADIX) own[k] = v[k];
    }
    barrier(TILE_FENCE);
}

/* All but the levels from TOP_BIT up. A tile has at most 2^28 points. */
NOINLINE void OWN(transform)(TILE_SPACE complexes *tile, global const number *twiddles)
{
    INNER_SWEEP(20, false);
    INNER_SWEEP(16, false);
    INNER_SWEEP(12, false);
    INNER_SWEEP(8, false);
    INNER_SWEEP(4, false);
    OWN(multiply)(tile, twiddles);
    INNER_SWEEP(4, true);
    INNER_SWEEP(8, true);
    INNER_SWEEP(12, true);
    INNER_SWEEP(16, true);
    INNER_SWEEP(20, true);
}

#else

/* The sums are GROUP vectors apart. Those that are not valid may read past the tile. */
INLINE void OWN(add_up)(TILE_SPACE const number *first, global const number *weights,
                        numbers sums[SUMS])
{
    EACH (k, SUMS) sums[k] = 0;
    ROLLED
    for (int row = 0; row < TAPS(1) * TAPS(2); row++, weights += TAPS(0)) {
        TILE_SPACE const number *at =
            first + (row / TAPS(1) << FIRST_BIT(2)) + (row % TAPS(1) << FIRST_BIT(1));
        EACH (x, TAPS(0))
            EACH (k, SUMS) {
                const numbers values =
                    *(TILE_SPACE const unaligned_numbers *)(at + x + k * GROUP * WIDTH);
                sums[k] = REAL_FMA(ALL(NUMBER, weights[x]), values, sums[k]);
            }
    }
}

#endif
