/* life_rows_layout.cl: converts between a row of life_rows.cl and a row of the plain layout. */

/* Three of the six rounds of a transposition, on eight vectors that are `unit` apart. */
INLINE void exchange_eight(word *first, int unit)
{
    word own[8];
    EACH (i, 8) own[i] = first[i * unit];
    EACH (round, 3) {
        const int distance = 4 >> round, shift = distance * unit;
        const ulong mask = ULONG_MAX / ((1UL << shift) + 1);
        EACH (i, 8) {
            if (i & distance) continue;
            const word swapped = (own[i] >> shift ^ own[i + distance]) & mask;
            own[i] ^= swapped << shift;
            own[i + distance] ^= swapped;
        }
    }
    EACH (i, 8) first[i * unit] = own[i];
}

/* Transposes each lane's 64 x 64 bits. */
NOINLINE void transpose(word matrix[64])
{
    _Pragma("unroll 1") for (int i = 0; i < 8; i++) exchange_eight(matrix + i, 8);
    _Pragma("unroll 1") for (int i = 0; i < 8; i++) exchange_eight(matrix + 8 * i, 1);
}

/* Transposing takes as long as moving this many cells one by one. Most rows of a pattern on the
 * plane have far fewer. */
INLINE bool is_sparse(ulong population, const cut *shape)
{
    return population < 50 * LANES * ((shape->length + 63) / 64);
}

INLINE uint lowest_bit(ulong bits)
{
    return popcount((bits - 1) & ~bits);
}

typedef union {
    word vectors[64];
    ulong lanes[64][LANES];
} square;

/* The pack and unpack functions below convert one plane of a row, whose vectors are PLANES apart.
 */
INLINE void pack_dense(global const ulong *plain, uint words, global word *row, const cut *shape)
{
    for (uint first = 0; first < shape->length; first += 64) {
        square bits;
        for (uint k = 0; k < SEGMENTS; k++)
            bits.lanes[k % 64][k / 64] =
                plain_window(plain, words, segment_start(shape, k) + first);
        transpose(bits.vectors);
        for (uint j = 0; j < min(64U, shape->length - first); j++)
            row[(first + j) * PLANES] = bits.vectors[j];
    }
}

INLINE void pack_sparse(global const ulong *plain, uint words, global word *row, const cut *shape)
{
    const uint long_cells = shape->long_segments * shape->length;
    const long width = shape->long_segments + SEGMENTS * (shape->length - 1);
    for (uint j = 0; j < shape->length; j++) row[j * PLANES] = 0;
    for (uint i = 0; i < words; i++) {
        /* After a failed launch the words may hold anything, and that must not cause a crash. */
        for (ulong bits = plain[i] & low_bits(width - 64L * i); bits; bits &= bits - 1) {
            const uint x = 64 * i + lowest_bit(bits);
            const uint k = x < long_cells ? x / shape->length
                                          : (x - shape->long_segments) / (shape->length - 1);
            ((global ulong *)(row + (x - segment_start(shape, k)) * PLANES))[k / 64] |= 1UL
                                                                                        << k % 64;
        }
    }
}

NOINLINE void pack_row(global const ulong *plain, uint words, global cells *row, cut shape)
{
    for (uint p = 0; p < PLANES; p++, plain += words) {
        ulong population = 0;
        for (uint i = 0; i < words; i++) population += popcount(plain[i]);
        if (is_sparse(population, &shape))
            pack_sparse(plain, words, (global word *)row + p, &shape);
        else
            pack_dense(plain, words, (global word *)row + p, &shape);
    }
    close_new_row(row, &shape);
}

/* For segments of a word or less. They follow one another, so no word need be read back. */
INLINE void join_segments(const square *bits, const cut *shape, global ulong *plain)
{
    ulong open = 0;
    uint x = 0;
    for (uint k = 0; k <= shape->last_segment; k++) {
        const uint length = segment_length(shape, k), used = x % 64;
        const ulong own = bits->lanes[k % 64][k / 64] & ULONG_MAX >> (64 - length);
        plain[x / 64] = open |= own << used;
        open = used + length >= 64 ? own >> 1 >> (63 - used) : open;
        x += length;
    }
    if (x % 64) plain[x / 64] = open;
}

INLINE void unpack_dense(global const word *row, const cut *shape, global ulong *plain, uint words)
{
    for (uint first = 0; first < shape->length; first += 64) {
        square bits;
        for (uint j = 0; j < 64; j++)
            bits.vectors[j] = row[min(first + j, shape->length - 1) * PLANES];
        transpose(bits.vectors);
        if (shape->length <= 64) {
            join_segments(&bits, shape, plain);
            return;
        }
        const ulong long_mask = low_bits(shape->length - first);
        const ulong short_mask = low_bits(shape->length - 1L - first);
        /* No branch here depends on the cells, since it would be mispredicted. */
        for (uint k = 0, x = first; k < SEGMENTS; x += segment_length(shape, k++)) {
            const ulong own =
                bits.lanes[k % 64][k / 64] & (k < shape->long_segments ? long_mask : short_mask);
            plain[min(x / 64, words - 1)] |= own << x % 64;
            plain[min(x / 64 + 1, words - 1)] |= own >> 1 >> (63 - x % 64);
        }
    }
}

/* Lane i of a plane's vectors, counting on from one vector to the next. */
INLINE ulong lane_at(global const word *row, uint i)
{
    return ((global const ulong *)(row + i / LANES * PLANES))[i % LANES];
}

INLINE void unpack_sparse(global const word *row, const cut *shape, global ulong *plain)
{
    for (uint i = 0; i < LANES * shape->length; i++) {
        for (ulong bits = lane_at(row, i); bits; bits &= bits - 1) {
            const uint j = i / LANES, k = i % LANES * 64 + lowest_bit(bits);
            const uint x = segment_start(shape, k) + j;
            if (j < segment_length(shape, k)) plain[x / 64] |= 1UL << x % 64;
        }
    }
}

NOINLINE void unpack_plane(global const word *row, cut shape, global ulong *plain, uint words)
{
    for (uint i = 0; i < words; i++) plain[i] = 0;
    ulong population = 0;
    for (uint j = 0; j < shape.length && is_sparse(population, &shape); j++)
        EACH (i, LANES) population += popcount(lane_at(row, LANES * j + i));
    if (is_sparse(population, &shape))
        unpack_sparse(row, &shape, plain);
    else
        unpack_dense(row, &shape, plain, words);
}
