/* convolve.cl: what all of a program's convolutions share. src/core/convolution.h describes their
 * tiles, and src/backends/reference/fft.c has the same arithmetic in plain loops.
 *
 * The macros here use those that convolve_tile.cl documents, which change with the weights.
 * Generated: FLUSHES, as in the model. */

#define OF_AXIS(axis, x, y, z) ((axis) == 0 ? (x) : (axis) == 1 ? (y) : (z))

/* A point's place in a tile is one number, whose lowest bits are x. */
#define FIRST_BIT(axis) OF_AXIS(axis, 0, TILE_BITS(0), TILE_BITS(0) + TILE_BITS(1))
#define AXIS_OF_BIT(bit) (((bit) >= FIRST_BIT(1)) + ((bit) >= FIRST_BIT(2)))
#define LEVELS (FIRST_BIT(2) + TILE_BITS(2))
#define POINTS (1 << LEVELS)
#define TILE_SIDE(axis) (1 << TILE_BITS(axis))
#define ALONG(axis, point) ((int)((point) >> FIRST_BIT(axis)) & (TILE_SIDE(axis) - 1))
#define VALID(axis) (TILE_SIDE(axis) - 2 * RADIUS(axis))
#define BLOCK(axis) (VALID(axis) << (USES_FFT && (axis) == 0))
#define OFFSET_OF(vector)                                                                          \
    ((int3)(ALONG(0, (vector)*WIDTH), ALONG(1, (vector)*WIDTH), ALONG(2, (vector)*WIDTH)))
#define IS_VALID(offset) ((offset).x < VALID(0) && (offset).y < VALID(1) && (offset).z < VALID(2))
#define DISTANCE_OF(step) (((long)(step).z * SIZE_Y + (step).y) * SIZE_X + (step).x)
#define TAPS(axis) (2 * RADIUS(axis) + 1)
#define GRID_SIDE(axis) ((int)OF_AXIS(axis, SIZE_X, SIZE_Y, SIZE_Z))

/* A work-item takes up to four levels of the transform at a time, in its registers. */
enum { RADIX_BITS = 4, RADIX = 1 << RADIX_BITS };
#define TOP_BIT ((LEVELS - 1) / RADIX_BITS * RADIX_BITS)

/* The direct sums that a work-item makes at a time, which share their loads of the weights. */
enum { SUMS = 4 };

/* With a gap after every 16, work-items that each take 16 in a row meet different banks. */
#define PADDED(vector) ((vector) + (vector) / RADIX)

/* Runs its body for this work-item's share of `count` vectors. */
#define FOR_VECTORS(n, count)                                                                      \
    for (uint turn = 0, n = get_local_id(0); turn < CEIL_DIV(count, GROUP); turn++, n += GROUP)    \
        if ((count) % GROUP == 0 || n < (count))

#if FLUSHES
#define FLUSHED flush_operand
#else
#define FLUSHED(x) (x)
#endif

typedef struct __attribute__((aligned(2 * sizeof(numbers)))) {
    numbers re, im;
} complexes;

INLINE complexes times(complexes a, complexes b)
{
    return (complexes){REAL_FMA(a.re, b.re, -REAL_MULTIPLY(a.im, b.im)),
                       REAL_FMA(a.re, b.im, REAL_MULTIPLY(a.im, b.re))};
}

INLINE void butterfly(complexes *a, complexes *b)
{
    const complexes p = *a, q = *b;
    *a = (complexes){REAL_ADD(p.re, q.re), REAL_ADD(p.im, q.im)};
    *b = (complexes){REAL_SUBTRACT(p.re, q.re), REAL_SUBTRACT(p.im, q.im)};
}

/* Two planes of coefficients, `distance` apart. The lanes get neighbours, or all get the same. */
INLINE complexes load_complexes(global const number *re, long distance, bool lanes_differ)
{
    if (!lanes_differ) return (complexes){ALL(NUMBER, *re), ALL(NUMBER, re[distance])};
    return (complexes){*(global const unaligned_numbers *)re,
                       *(global const unaligned_numbers *)(re + distance)};
}

/* Takes `bits` levels from bit `low` up, on the points `v`, which are that bit's value apart. This
 * and SWEEP are macros since compilers unroll a function's loops before they know its arguments. */
#define TAKE_LEVELS(low, bits, point, is_inverse)                                                  \
    EACH (i, (bits) << ((bits)-1)) {                                                               \
        const int done = i >> ((bits)-1), pair = i - (done << ((bits)-1));                         \
        const int level = is_inverse ? done : (bits)-1 - done,                                     \
                  k = pair + (pair >> level << level);                                             \
        complexes *high = &v[k + (1 << level)];                                                    \
        if (!is_inverse) butterfly(&v[k], high);                                                   \
        *high = OWN(rotated)(*high, twiddles, low + level, point, k << low, is_inverse);           \
        if (is_inverse) butterfly(&v[k], high);                                                    \
    }

/* Takes the whole tile through the levels from bit `low` up. LOAD and STORE move the vector `v[k]`,
 * whose place in the tile is `first` + k*distance. */
#define SWEEP(low, is_inverse, LOAD, STORE)                                                        \
    {                                                                                              \
        enum { BITS = low == TOP_BIT ? LEVELS - low : RADIX_BITS };                                \
        const uint distance = (1 << low) / WIDTH;                                                  \
        ROLLED                                                                                     \
        FOR_VECTORS (n, (POINTS >> BITS) / WIDTH) {                                                \
            const uint first = (n / distance << BITS) * distance + n % distance;                   \
            TILE_SPACE complexes *own = (TILE_SPACE complexes *)tile + PADDED(first);              \
            complexes v[1 << BITS];                                                                \
            LOAD;                                                                                  \
            TAKE_LEVELS(low, BITS, first *WIDTH, is_inverse);                                      \
            STORE;                                                                                 \
        }                                                                                          \
        barrier(TILE_FENCE);                                                                       \
    }

#define FROM_TILE                                                                                  \
    EACH (k, 1 << BITS) v[k] = own[PADDED(k * distance)]
#define TO_TILE                                                                                    \
    EACH (k, 1 << BITS) own[PADDED(k * distance)] = v[k]
#define INNER_SWEEP(low, is_inverse)                                                               \
    if (low < TOP_BIT) SWEEP(low, is_inverse, FROM_TILE, TO_TILE)

/* Unzipping turns the 16 vectors `v` into 16 points in a row for each lane, and zipping back. */
#if WIDTH == 1
#define TRANSPOSE(SHUFFLED)
#else
#define TRANSPOSE(SHUFFLED)                                                                        \
    EACH (round, RADIX_BITS) {                                                                     \
        complexes old[RADIX];                                                                      \
        EACH (k, RADIX) old[k] = v[k];                                                             \
        EACH (k, RADIX / 2) {                                                                      \
            SHUFFLED(re, k);                                                                       \
            SHUFFLED(im, k);                                                                       \
        }                                                                                          \
    }
#endif

#define UNZIPPED(part, k)                                                                          \
    v[k].part = (numbers)(old[2 * k].part.even, old[2 * k + 1].part.even);                         \
    v[k + RADIX / 2].part = (numbers)(old[2 * k].part.odd, old[2 * k + 1].part.odd)
#define ZIPPED(part, k)                                                                            \
    v[2 * k].part = ((numbers)(old[k].part.lo, old[k + RADIX / 2].part.lo)).JOIN(ZIP_, WIDTH);     \
    v[2 * k + 1].part = ((numbers)(old[k].part.hi, old[k + RADIX / 2].part.hi)).JOIN(ZIP_, WIDTH)
#define ZIP_4 s0213
#define ZIP_8 s04152637
#define ZIP_16 s08192a3b4c5d6e7f

/* Moves a coordinate onto the grid, unless it is past a fixed side or an earlier call's was. */
INLINE void resolve(int *place, int size, edge low, edge high, effect *e)
{
    if (e->is_outside || (*place >= 0 && *place < size)) return;
    int inside = *place < 0 ? 0 : size - 1;
    if (*place < 0)
        cross(&inside, *place, size, low, e);
    else
        cross(&inside, *place - inside, size, high, e);
    if (!e->is_outside) *place = inside;
}
