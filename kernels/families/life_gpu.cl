/* life_gpu.cl: up to DEPTH steps of a Life-like rule in one pass over memory, all in registers.
 *
 * A lane walks down a strip that is one block wide (see life_gpu_layout.cl), two rows at a time.
 * The pair passes through one stage for each step. A stage keeps the sums of the last two rows
 * that it saw, and hands on a pair that is one row higher and one step newer.
 *
 * Lanes get their neighbours' edge cells from each other, so a lane with no true neighbour on one
 * side slowly goes wrong and stores nothing. There is one such halo lane at each end of a strip's
 * row, and one at each end of a team. Teams are dealt the rows of lanes end to end, whatever their
 * length, so no width leaves lanes idle.
 *
 * Generated: DEPTH, and what life.cl and lanes.cl name. Each stage takes 20 registers. */

typedef struct {
    word words[4];
} block;

typedef struct {
    line upper[4], lower[4];
} stage;

/* Where a lane reads, and which of the cells that it holds are off the grid. */
typedef struct {
    INPUT uint4 *column;
    uint y;        /* of the next row, wrapped onto the grid */
    uint true_y;   /* the same, not wrapped */
    uint off_rows; /* bit n: the row loaded n before the latest is past an end */
    block on_grid;
} walker;

INLINE block load_row(walker *walk, uint height, uint blocks)
{
    const uint4 cells = walk->column[(ulong)walk->y * blocks];
    walk->y = walk->y + 1 == height ? 0 : walk->y + 1;
    walk->off_rows = walk->off_rows << 1 | (walk->true_y++ >= height);
    const block row = {{cells.x, cells.y, cells.z, cells.w}};
    return row;
}

INLINE void store_row(global uint4 *to, block row)
{
    *to = (uint4)(row.words[0], row.words[1], row.words[2], row.words[3]);
}

/* `age` is how many rows were loaded after this one. */
INLINE block with_fixed_ends(block row, const walker *walk, uint age)
{
    const word off_row = (int)(walk->off_rows << (31 - age)) >> 31;
    UNROLLED
    for (int w = 0; w < 4; w++) {
        const word on_grid = walk->on_grid.words[w];
        if (FIXED_X) row.words[w] = OUTSIDE_X ? row.words[w] | ~on_grid : row.words[w] & on_grid;
        if (FIXED_Y) row.words[w] = OUTSIDE_Y ? row.words[w] | off_row : row.words[w] & ~off_row;
    }
    return row;
}

/* `west` is the last word of the block before, and `east` the first of the block after. */
INLINE void sum_row(block row, word west, word east, line sums[4])
{
    const word *cells = row.words;
#if PTX
    word before, after;
    asm("shf.l.wrap.b32 %0, %1, %2, 1;" : "=r"(before) : "r"(west), "r"(cells[3]));
    asm("shf.r.wrap.b32 %0, %1, %2, 1;" : "=r"(after) : "r"(cells[0]), "r"(east));
#else
    const word before = cells[3] << 1 | west >> 31, after = cells[0] >> 1 | east << 31;
#endif
    sums[0] = sum_line(before, cells[0], cells[1]);
    sums[1] = sum_line(cells[0], cells[1], cells[2]);
    sums[2] = sum_line(cells[1], cells[2], cells[3]);
    sums[3] = sum_line(cells[2], cells[3], after);
}

INLINE void pass_stage(stage *kept, block *upper, block *lower, local uint4 *mailbox)
{
    const uint4 edges = lanes_exchange(
        mailbox, (uint4)(upper->words[3], lower->words[3], upper->words[0], lower->words[0]));
    stage fresh;
    sum_row(*upper, edges.x, edges.z, fresh.upper);
    sum_row(*lower, edges.y, edges.w, fresh.lower);
    UNROLLED
    for (int w = 0; w < 4; w++) {
        RULE_PAIR(kept->upper[w], kept->lower[w], fresh.upper[w], fresh.lower[w], upper->words[w],
                  lower->words[w]);
        kept->upper[w] = fresh.upper[w];
        kept->lower[w] = fresh.lower[w];
    }
}

INLINE walker start_walk(INPUT uint4 *in, uint width, uint height, uint blocks, int column,
                         uint top, uint steps)
{
    walker walk;
    walk.column = in + (column + blocks) % blocks;
    walk.y = (top + height - steps % height) % height;
    walk.true_y = top - steps;
    walk.off_rows = 0;
    const long cells = column < 0 ? 0 : width - 128L * column;
    UNROLLED
    for (int w = 0; w < 4; w++) walk.on_grid.words[w] = low_bits((cells + 3 - w) / 4);
    return walk;
}

/* A lane's whole state. Every index into it is a constant once loops are unrolled, which is what
 * keeps it in registers. */
typedef struct {
    walker walk;
    block next_upper, next_lower; /* loaded a pair ahead, to hide the wait for memory */
    stage stages[DEPTH];
    global uint4 *to; /* where the next row goes */
    int rows_to_store;
} pipeline;

/* Takes the next pair of rows through the first `active` stages. */
INLINE void feed(pipeline *flow, uint active, bool stores, uint height, uint blocks,
                 local uint4 *mailbox)
{
    block upper = flow->next_upper, lower = flow->next_lower;
    flow->next_upper = load_row(&flow->walk, height, blocks);
    flow->next_lower = load_row(&flow->walk, height, blocks);
    UNROLLED
    for (int s = 0; s < DEPTH; s++) {
        if (s >= active) break;
        upper = with_fixed_ends(upper, &flow->walk, s + 3);
        lower = with_fixed_ends(lower, &flow->walk, s + 2);
        pass_stage(&flow->stages[s], &upper, &lower, mailbox);
    }
    if (!stores) return;
    if (flow->rows_to_store > 0) store_row(flow->to, upper);
    if (flow->rows_to_store > 1) store_row(flow->to + blocks, lower);
    flow->to += 2 * blocks;
    flow->rows_to_store -= 2;
}

typedef struct {
    uint4 mailbox[MAILBOX_SIZE];
} room;

INLINE void advance_piece(piece work, local room *space)
{
    INPUT uint4 *const in = (INPUT uint4 *)work.in;
    global uint4 *const out = (global uint4 *)work.out;
    local uint4 *const mailbox = space->mailbox;
    const uint width = work.width, height = work.height, blocks = work.pitch;
    const uint strip_rows = work.strip_rows, steps = work.steps;
    const uint lane = get_local_id(0) % LANES,
               team = (work.number * GROUP + (uint)get_local_id(0)) / LANES;
    const uint place = team * (LANES - 2) + lane, strip = place / (blocks + 2);
    const int column = (int)(place % (blocks + 2)) - 1;
    const uint top = min((ulong)strip * strip_rows, (ulong)height), pairs = (strip_rows + 1) / 2;
    const bool is_halo = lane == 0 || lane == LANES - 1 || column < 0 || column == blocks;

    pipeline flow = {start_walk(in, width, height, blocks, column, top, steps)};
    flow.next_upper = load_row(&flow.walk, height, blocks);
    flow.next_lower = load_row(&flow.walk, height, blocks);
    flow.to = out + (is_halo ? 0 : (ulong)top * blocks + column);
    flow.rows_to_store = is_halo ? 0 : min(strip_rows, height - top);

    if (steps < DEPTH) { /* only the last launch of a run; not knowing the depth makes it slow */
        for (uint pair = 0; pair < steps + pairs; pair++)
            feed(&flow, steps, pair >= steps, height, blocks, mailbox);
        return;
    }
    UNROLLED /* stage s sees nothing true before pair s */
    for (int pair = 0; pair < DEPTH; pair++) feed(&flow, pair + 1, false, height, blocks, mailbox);
#if PTX
#pragma unroll 2 /* then a stage's old and new sums swap registers instead of being copied */
#endif
    for (uint pair = 0; pair < pairs; pair++) feed(&flow, DEPTH, true, height, blocks, mailbox);
}
