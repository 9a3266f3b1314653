/* range.cl: one step of a Larger than Life rule, on the bit planes of padded.cl.
 *
 * A work-item walks down a word of cells with their counts from range_counts.cl, and never looks at
 * one cell alone. kernels/shared/rule_data.h gives the format of a rule. Generated: COMPILED_RULE,
 * its words, if they are compiled in; TABLED, 1 if they hold a table rather than lists. */

#ifdef COMPILED_RULE
constant uint own_rule[] = {COMPILED_RULE};
#define RULE(i) own_rule[i]
#define FOR_FLIPS                                                                                  \
    UNROLLED for
#else
#define RULE(i) data[i]
#define FOR_FLIPS for
#endif

typedef struct {
    word is_born, survives;
} outcome;

#if TABLED

INLINE outcome outcome_of(number count, global const uint *data)
{
    global const uchar *outcomes = (global const uchar *)(data + RANGE_LISTS);
    outcome v = {0, 0};
    for (int x = 0; x < 32; x++) {
        lanes own = {0};
        FOR_BITS (k) own.all |= (count.bit[k] >> x & 1) << k;
        for (int i = 0; i < LANES; i++) own.lane[i] = outcomes[own.lane[i]];
        v.is_born |= (own.all & 1) << x;
        v.survives |= own.all >> 1 << x;
    }
    return v;
}

#else

/* A list holds the counts at which the answer flips, starting from no. */
INLINE outcome outcome_of(number count, global const uint *data)
{
    outcome v = {0, 0};
    const uint births = RULE(RANGE_BIRTH_FLIPS), survivals = RULE(RANGE_SURVIVAL_FLIPS);
    FOR_FLIPS (uint i = 0; i < births; i++) v.is_born ^= at_least(count, RULE(RANGE_LISTS + i));
    FOR_FLIPS (uint i = 0; i < survivals; i++)
        v.survives ^= at_least(count, RULE(RANGE_LISTS + births + i));
    return v;
}

#endif

INLINE void store_next(outcome v, INPUT uint *from, global uint *to, int pitch,
                       global const uint *data)
{
    const word is_alive = LOAD(from), stays = is_alive & v.survives;
#if RUNS == 1
    STORE(stays | (~is_alive & v.is_born), to);
#else
    word state[PLANES], is_occupied = 0, is_not_last = 0;
    UNROLLED
    for (int p = 0; p < PLANES; p++) {
        state[p] = LOAD(from + (RUNS - PLANES + p) * pitch);
        is_occupied |= state[p];
        is_not_last |= state[p] ^ everywhere(RULE(RANGE_LAST_STATE), p);
    }
    const word is_born = v.is_born & ~is_occupied;
    word carry = is_born | (is_occupied & ~stays);
    UNROLLED
    for (int p = 0; p < PLANES; p++) {
        carry = carry_out(&state[p], carry, 0);
        STORE(state[p] & (is_not_last | stays), to + (RUNS - PLANES + p) * pitch);
    }
    STORE(stays | is_born, to);
#endif
}

INLINE void walk_down(band b, long start, int rows)
{
    spot s = {b.from + start, (long)RUNS * b.pitch, b.pitch};
    global uint *to = b.to + start;
    number count = first_count(s);
    walk_state kept = {0};
    ROLLED
    for (int turn = 0;; turn++) {
        store_next(outcome_of(count, b.data), s.at, to, b.pitch, b.data);
        if (turn + 1 == rows) break;
        s.at += s.stride;
        to += s.stride;
        count = plus(count, count_change(&kept, s, turn));
    }
}

/* A walk's first row costs more the larger the radius, so a group cuts the band only to give every
 * work-item something to do, and a CPU only to keep a column's rows in its cache for the next. */
INLINE void step_band(band b)
{
    const int columns = (b.words + LANES - 1) / LANES;
    const int cuts = max(GROUP == 1 ? b.rows / (128 + 4 * RADIUS) : GROUP / columns, 1);
    const int rows = (b.rows - 1) / cuts + 1, walks = (b.rows - 1) / rows + 1;
    FOR_PLACES (walk, walks, column, columns)
        walk_down(b, (long)walk * rows * RUNS * b.pitch + column * LANES,
                  min(rows, b.rows - walk * rows));
}
