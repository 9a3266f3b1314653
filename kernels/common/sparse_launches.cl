/* sparse_launches.cl: steps the tiles of sparse.cl that are awake. It comes last in the program.
 *
 * A round takes each listed tile through the same number of steps. If nothing within a tile's
 * window changed in one round, the next would only repeat it, so a tile is woken just by changes
 * within reach. That lets everything sleep whose period divides the round, and a sleeping tile has
 * the same cells in both buffers. A round may be run again, in whole or in part, with the same
 * result. */

/* What a group's work-items share about its present tile. */
typedef struct {
    uint around[9];
    uint rows[2]; /* the halves of tile.rows */
    uint near;    /* the neighbours to wake */
    uint far;     /* the neighbours that the longest round would have to wake */
} visit_state;

typedef struct {
    INPUT ulong *in;
    global ulong *out;
    uint side; /* the index of `in` among the two buffers */
    uint number, steps, parity;
    global uint *member_visits; /* NULL if there is only one member */
} round_state;

INLINE void find_rows(const tile_pool *a, uint side, tile_window *w)
{
    w->top = WINDOW;
    w->bottom = 0;
    for (int line = 0; line < 3; line++) {
        ulong rows = 0;
        for (int i = 0; i < 3; i++) rows |= a->tiles[w->around[3 * line + i]].rows[side];
        const int first = HALO + 64 * (line - 1);
        rows &= low_bits(WINDOW - first) & ~low_bits(-first);
        if (rows) w->top = min(w->top, first + (int)popcount((rows - 1) & ~rows));
        if (rows) w->bottom = first + 64 - (int)clz(rows);
    }
}

INLINE void set_bits(local uint *word, uint bits)
{
    if (GROUP == 1)
        *word |= bits;
    else if (bits)
        atomic_or(word, bits);
}

/* A bit for each column that changed: near the top of the tile, anywhere, and near the bottom. */
typedef struct {
    ulong top, all, bottom;
} changes;

INLINE changes with_row(changes c, ulong changed, uint row, uint reach)
{
    const changes more = {c.top | (row < reach ? changed : 0), c.all | changed,
                          c.bottom | (row >= 64 - reach ? changed : 0)};
    return more;
}

INLINE uint neighbours_of(changes c, uint reach)
{
    return neighbours_across(c.top, reach) | neighbours_across(c.all, reach) << 3 |
           neighbours_across(c.bottom, reach) << 6;
}

/* With `alternates`, whatever is or was alive counts as changed. */
INLINE void store_tile(const stepped *result, const round_state *now, uint reach, bool alternates,
                       local visit_state *shared_state)
{
    const ulong start = (ulong)shared_state->around[4] * 64 * PLANES;
    ulong rows = 0;
    changes near = {0, 0, 0}, far = {0, 0, 0};
    for (uint row = get_local_id(0); row < 64; row += GROUP) {
        ulong live = 0, changed = 0;
        UNROLLED
        for (uint plane = 0; plane < PLANES; plane++) {
            const ulong fresh = stepped_word(result, row, plane),
                        old = now->in[start + 64 * plane + row];
            now->out[start + 64 * plane + row] = fresh;
            live |= fresh;
            changed |= fresh ^ old;
        }
        rows |= (ulong)(live != 0) << row;
        if (alternates) changed |= live;
        near = with_row(near, changed, row, reach);
        far = with_row(far, changed, row, HALO);
    }
    set_bits(&shared_state->rows[0], rows);
    set_bits(&shared_state->rows[1], rows >> 32);
    set_bits(&shared_state->near, neighbours_of(near, reach));
    set_bits(&shared_state->far, neighbours_of(far, HALO));
}

INLINE void record_visit(const tile_pool *a, uint number, const round_state *now,
                         local const visit_state *shared_state)
{
    global volatile tile *const own = a->tiles + number;
    own->rows[!now->side] = upsample(shared_state->rows[1], shared_state->rows[0]);
    if (now->member_visits) atomic_inc(now->member_visits + own->member);
    if (!shared_state->far) return;
    if (!own->changed_in) list_of_changes(a)[atomic_inc(&a->counters->changed)] = number;
    own->changed_in = now->number;
    own->disturbed |= shared_state->far;
}

INLINE void visit(const tile_pool *a, uint number, const round_state *now, tile_window w,
                  global const member *table, local visit_state *shared_state,
                  local local_memory *space)
{
    for (uint i = get_local_id(0); i < 9; i += GROUP)
        shared_state->around[i] = i == 4 ? number : find_tile(a, neighbour_key(a, number, i));
    if (get_local_id(0) == 0)
        shared_state->rows[0] = shared_state->rows[1] = shared_state->near = shared_state->far = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    w.entry = table[a->tiles[number].member];
    w.data += w.entry.data;
    w.parity = now->parity ^ w.entry.parity;
    if (GROUP == 1) find_rows(a, now->side, &w);
    stepped result;
    step_window(&w, space, &result);
    store_tile(&result, now, SPREAD * now->steps, RULE_ALTERNATES && now->steps % 2, shared_state);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0) record_visit(a, number, now, shared_state);
    for (uint i = get_local_id(0); i < 9; i += GROUP)
        if (shared_state->near >> i & 1)
            wake(a, shared_state->around[i], neighbour_key(a, number, i), now->number + 1);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* Returns the length of a round's list, or 0 from the round on in which the pool ran out of tiles.
 */
INLINE uint open_round(const tile_pool *a, uint round, bool is_leader)
{
    const uint stalled_at = a->counters->stalled_at;
    if (stalled_at && stalled_at <= round) return 0;
    const uint count = a->counters->counts[round % 3];
    if (is_leader) {
        a->counters->counts[(round + 2) % 3] = 0;
        a->counters->visits += count;
    }
    return count;
}

/* Takes `steps` in rounds of `depth`, which divides them. Generated: SPREAD, the rules' radius, and
 * RULE_ALTERNATES, which is 1 if a rule is not the same at odd and even steps. */
KERNEL void advance_tiles(POOL_PARAMETERS, INPUT ulong *in, global ulong *out, uint side,
                          global uchar *scratch, ulong scratch_stride,
                          global const uint *restrict data, global const member *restrict table,
                          uint first_round, uint steps, uint depth, uint parity,
                          global uint *member_visits, BARRIER_PARAMETERS)
{
    local local_memory space;
    local visit_state shared_state;
    local participant self;
    const tile_pool a = TILE_POOL;
    const participant own = grid_barrier_join(barrier_state, spins, &self);
    bool continues = own.size != 0;
    for (uint round = 0; continues; round++) {
        const round_state now = {round % 2 ? out : in,
                                 round % 2 ? (global ulong *)in : out,
                                 (side + round) % 2,
                                 first_round + round,
                                 depth,
                                 (parity + round * depth) % 2,
                                 member_visits};
        const tile_window w = {now.in,
                               shared_state.around,
                               0,
                               WINDOW,
                               scratch + get_group_id(0) * scratch_stride,
                               .data = data,
                               .steps = depth};
        const uint count = open_round(&a, now.number, own.rank == 0 && get_local_id(0) == 0);
        /* Neighbours on the list are neighbours on the plane, and so best kept in one cache. */
        const uint share = (count + own.size - 1) / own.size,
                   end = min(count, (own.rank + 1) * share);
        for (uint i = own.rank * share; i < end; i++)
            visit(&a, list_of(&a, now.number)[i], &now, w, table, &shared_state, &space);
        continues =
            grid_barrier_wait(barrier_state, spins, round, (round + 1) * depth >= steps, &self);
    }
}
