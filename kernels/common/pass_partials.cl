/* pass_partials.cl: merges a pass's partial results over a work-group, and over all the groups.
 * In memory, result r of group g is at r * groups + g. All of a group's work-items call these. */

typedef struct {
    int count;
    int reductions; /* the model's; the observer's results follow them */
    uint sums;      /* a bit for each reduction that is one */
} partial_kinds;

INLINE int kind_of(partial_kinds kinds, int r)
{
    return OBSERVED && r >= kinds.reductions ? STATS : kinds.sums >> r & 1 ? SUM : KEY;
}

#define ALL_PARTIALS global const COHERENT passes_partial *all

#if PTX && GROUP >= 32 && !(GROUP & (GROUP - 1))

#define WARPS (GROUP / 32)
/* The loads that a lane has in flight; enough for two groups on each of 144 compute units. */
#define LOADS 9
#define SHARED_PARTIALS (REDUCTIONS * WARPS)

#if REDUX

INLINE int warp_max(int value)
{
    asm volatile("redux.sync.max.s32 %0, %0, -1;" : "+r"(value));
    return value;
}

INLINE ulong warp_sum(uint value)
{
    asm volatile("redux.sync.add.u32 %0, %0, -1;" : "+r"(value));
    return value;
}

INLINE long warp_max_long(long value)
{
    const int high = warp_max(value >> 32);
    const int low = warp_max(value >> 32 == high ? (int)value ^ INT_MIN : INT_MIN);
    return upsample(high, (uint)(low ^ INT_MIN));
}

/* Gives the sum's low word, and what it carries. 32 parts of 22 bits cannot overflow. */
INLINE ulong warp_sum_long(ulong value, ulong *carry)
{
    const uint mask = (1 << 22) - 1;
    const ulong low = warp_sum(value & mask) + (warp_sum(value >> 22 & mask) << 22);
    const ulong high = warp_sum(value >> 44) + (low >> 44);
    *carry = high >> 20;
    return high << 44 | (low & ((1UL << 44) - 1));
}

INLINE passes_partial merge_warp_as(passes_partial own, int kind)
{
    passes_partial all = {warp_max_long(own.top)};
    ulong carry, unused;
    if (kind == STATS) {
        all.bins[0] = warp_max_long(own.bins[0]);
        all.bins[2] = warp_sum_long(own.bins[2], &carry);
        all.bins[1] = warp_sum_long(own.bins[1], &unused) + carry;
    } else if (kind == SUM) {
        own = merge(own, all, SUM); /* lines the lanes' bins up */
        EACH (i, 3) all.bins[i] = warp_sum_long(own.bins[i], &unused);
    }
    return all;
}

#else

INLINE long shuffle_xor(long value, int mask)
{
    uint low = value, high = value >> 32;
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(low) : "r"(mask));
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(high) : "r"(mask));
    return upsample(high, low);
}

INLINE passes_partial merge_warp_as(passes_partial own, int kind)
{
    UNROLLED
    for (int mask = 16; mask; mask /= 2) {
        passes_partial other = {shuffle_xor(own.top, mask)};
        if (kind != KEY)
            EACH (i, 3) other.bins[i] = shuffle_xor(own.bins[i], mask);
        own = merge(own, other, kind);
    }
    return own;
}

#endif

INLINE passes_partial merge_warp(passes_partial own, int kind)
{
    return OBSERVED && kind == STATS ? merge_warp_as(own, STATS)
           : kind == SUM             ? merge_warp_as(own, SUM)
                                     : merge_warp_as(own, KEY);
}

/* After each warp has merged its own lanes, the warps share out the results. */
INLINE void publish_partials(const passes_partial *own, partial_kinds kinds,
                             global passes_partial *all, uint group, local passes_partial *shared)
{
    const int lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
    if (!kinds.count) return;
    for (int r = 0; r < kinds.count; r++) {
        const passes_partial merged = merge_warp(own[r], kind_of(kinds, r));
        if (!lane) shared[r * WARPS + warp] = merged;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = warp; r < kinds.count; r += WARPS) {
        const int kind = kind_of(kinds, r);
        const passes_partial merged =
            merge_warp(lane < WARPS ? shared[r * WARPS + lane] : NO_CELLS(kind), kind);
        if (!lane) all[r * get_num_groups(0) + group] = merged;
    }
}

/* A warp takes each result. */
INLINE void gather_partials(ALL_PARTIALS, partial_kinds kinds, passes_partial *totals,
                            local passes_partial *shared)
{
    const uint lane = get_local_id(0) % 32, warp = get_local_id(0) / 32, groups = get_num_groups(0);
    if (!kinds.count) return;
    for (int r = warp; r < kinds.count; r += WARPS) {
        const int kind = kind_of(kinds, r);
        passes_partial merged = NO_CELLS(kind);
        for (uint first = lane; first < groups; first += 32 * LOADS) {
            passes_partial loaded[LOADS];
            EACH (i, LOADS)
                loaded[i] =
                    first + 32 * i < groups ? all[r * groups + first + 32 * i] : NO_CELLS(kind);
            EACH (i, LOADS) merged = merge(merged, loaded[i], kind);
        }
        merged = merge_warp(merged, kind);
        if (!lane) shared[r] = merged;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = 0; r < kinds.count; r++) totals[r] = shared[r];
    barrier(CLK_LOCAL_MEM_FENCE);
}

#else

#define SHARED_PARTIALS GROUP

/* PoCL is very slow to compile a loop with barriers that may not be entered. */
#define FOR_PARTIALS(r, count) for (int r = 0; r < (count) || (!r && GROUP > 1); r++)

/* Every work-item gets the result. */
INLINE passes_partial merge_group(passes_partial own, int kind, local passes_partial *shared)
{
#if GROUP > 1
    const int id = get_local_id(0);
    shared[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 16) {
        ROLLED
        for (int i = id + 16; i < GROUP; i += 16) own = merge(own, shared[i], kind);
        shared[id] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    own = NO_CELLS(kind);
    ROLLED
    for (int i = 0; i < min(16, GROUP); i++) own = merge(own, shared[i], kind);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return own;
}

INLINE void publish_partials(const passes_partial *own, partial_kinds kinds,
                             global passes_partial *all, uint group, local passes_partial *shared)
{
    FOR_PARTIALS (r, kinds.count) {
        const passes_partial merged =
            merge_group(r < kinds.count ? own[r] : NO_STATS, kind_of(kinds, r), shared);
        if (get_local_id(0) == 0 && r < kinds.count) all[r * get_num_groups(0) + group] = merged;
    }
}

INLINE void gather_partials(ALL_PARTIALS, partial_kinds kinds, passes_partial *totals,
                            local passes_partial *shared)
{
    const uint groups = get_num_groups(0);
    FOR_PARTIALS (r, kinds.count) {
        const int kind = kind_of(kinds, r);
        passes_partial own = NO_CELLS(kind);
        for (uint i = get_local_id(0); r < kinds.count && i < groups; i += GROUP)
            own = merge(own, all[r * groups + i], kind);
        totals[r] = merge_group(own, kind, shared);
    }
}

#endif
