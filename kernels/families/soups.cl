/* soups.cl: runs soups until they settle, each in a square box, for a census.
 *
 * A work-group takes one soup after another. Its box is cut into blocks, and a block sleeps while
 * the cells in and beside it are as they were two steps before. Whatever reaches the box's edge is
 * taken out and written down, and the host later checks that it was a spaceship on its way out. So
 * the edge is always empty, and a row may take the next row's first word for its neighbour.
 *
 * Generated:
 *   SIDE                    of the box
 *   LANES                   the words that a work-item takes at once
 *   IS_LOCAL                1 if the box is in local memory, and not in `scratch`
 *   SCRATCH_WORDS           for each work-group
 *   SOUP_WORDS, SOUP_ROWS   of a start, which lies from the word before the box's middle on
 *   BIRTH, SURVIVAL         a bit for each count; or else base_rule(alive), for nine cells */

#define WORDS (SIDE / 32)
#define PITCH (WORDS + (LANES == 1)) /* the extra word spreads blocks over the memory's banks */
#define PAD (PITCH + 16 - PITCH % 16 + 16)
#define BOX_WORDS (SIDE * PITCH + 2 * PAD)
#define COLUMNS (WORDS / LANES)
#define BLOCK_ROWS 8
#define BLOCKS (COLUMNS * SIDE / BLOCK_ROWS)
#define STAMPS (BLOCKS + 2 * COLUMNS + 2) /* with a margin that is woken but never stepped */
#define WORK_WORDS (2 * BOX_WORDS + (2 * STAMPS + 3) / 4)
#define AT_ONCE (BLOCKS / GROUP < 32 ? BLOCKS / GROUP : 32)
#define MAX_STEPS (64 * SIDE)

/* A period above 2 is found if it divides one of the last HASHES multiples of HASH_STEPS. */
enum { HASH_STEPS = 120, HASHES = 32 };

/* What is taken out has no other cell this near. */
enum { CLEARANCE = 6 };

#if IS_LOCAL
#define SPACE local
#define sync() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define SPACE global
#define sync() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#define FOR_OWN(i, count) for (int i = get_local_id(0); i < (count); i += GROUP)
#define IS_LEADER (get_local_id(0) == 0)

typedef struct {
    uint changed[2], touched_edge[2]; /* by the parity of the step, the last in which one did */
    uint soup, place, count, hash, hashes[HASHES];
    uint status, escapes, last_escape;
} shared;

typedef struct {
    SPACE uint *cells; /* the two boxes, by the parity of the step */
    SPACE uchar
        *awake; /* by that parity too, the low bits of the step for which a block was woken */
    local shared *all;
    global uint *output;
    uint capacity, step;
} world;

INLINE SPACE uint *box_at(world w, uint step)
{
    return w.cells + step % 2 * BOX_WORDS + PAD;
}

INLINE SPACE uchar *stamps_at(world w, uint step)
{
    return w.awake + step % 2 * STAMPS + COLUMNS + 1;
}

/* ---- One step ---- */

typedef word __attribute__((aligned(4))) unaligned_word;

#if LANES == 1
#define FIRST(w) (w)
#define LAST(w) (w)
#define HAS_ANY(w) ((w) != 0)
#else
#define FIRST(w) (w).s0
#if LANES == 8
#define LAST(w) (w).s7
#define FOLDED(w) as_ulong4(w)
#else
#define LAST(w) (w).sf
#define FOLDED(w) as_ulong4((w).lo | (w).hi)
#endif
INLINE bool HAS_ANY(word w)
{
    const ulong2 halves = FOLDED(w).lo | FOLDED(w).hi;
    return halves.x | halves.y;
}
#endif

typedef struct {
    word west, own, east;
    word ones, twos; /* the bits of their sum */
} line;

/* In each lane, the 32 bits that start `shift` bits into `low`, for a literal from 1 to 31. */
#if LANES > 1 && HAS_LATE_AVX512
#define FUNNEL(low, high, shift)                                                                   \
    ({                                                                                             \
        word both;                                                                                 \
        __asm__("vpshrdd $" #shift ", %1, %2, %0" : "=v"(both) : "v"(high), "v"(low));             \
        both;                                                                                      \
    })
#else
#define FUNNEL(low, high, shift) ((low) >> shift | (high) << (32 - shift))
#endif

INLINE line line_at(SPACE const uint *at)
{
    const word own = *(SPACE const unaligned_word *)at;
    const word west = FUNNEL(*(SPACE const unaligned_word *)(at - 1), own, 31);
    const word east = FUNNEL(own, *(SPACE const unaligned_word *)(at + 1), 1);
    const line l = {west, own, east, parity_of(west, own, east), majority(west, own, east)};
    return l;
}

#ifdef BIRTH

/* The cells that live if all nine add up to `total`. */
INLINE word lives_at(int total, word own)
{
    return either(own, (word) - (2 * SURVIVAL >> total & 1), (word) - (BIRTH >> total & 1));
}

INLINE word next_of(line a, line b, line c)
{
    const word odd = parity_of(a.ones, b.ones, c.ones), two = majority(a.ones, b.ones, c.ones);
    const word other = parity_of(a.twos, b.twos, c.twos), four = majority(a.twos, b.twos, c.twos);
    const word none = ~(two | other), one = two ^ other, both = two & other;
    const word pairs[] = {none & ~four, one & ~four, either(four, none, both), one & four,
                          both & four};
    word next = 0;
    EACH (n, 5) next |= pairs[n] & either(odd, lives_at(2 * n + 1, b.own), lives_at(2 * n, b.own));
    return next;
}

#else

INLINE word next_of(line a, line b, line c)
{
    const word alive[] = {a.west, a.own, a.east, b.west, b.own, b.east, c.west, c.own, c.east};
    return base_rule(alive);
}

#endif

INLINE void wake_row(SPACE uchar *middle, bool west, bool east, uchar stamp)
{
    *middle = stamp;
    if (COLUMNS > 1 && west) middle[-1] = stamp;
    if (COLUMNS > 1 && east) middle[1] = stamp;
}

INLINE void step_block(world w, int block)
{
    const int column = block % COLUMNS, top = block / COLUMNS * BLOCK_ROWS;
    SPACE const uint *from = box_at(w, w.step) + top * PITCH + column * LANES;
    SPACE uint *to = box_at(w, w.step + 1) + top * PITCH + column * LANES;
    line above = line_at(from - PITCH), here = line_at(from);
    word changes = 0, cells = 0, first_changes, last_changes, first, last;
    EACH (row, BLOCK_ROWS) {
        const line below = line_at(from + (row + 1) * PITCH);
        last = next_of(above, here, below);
        last_changes = last ^ *(SPACE unaligned_word *)(to + row * PITCH);
        *(SPACE unaligned_word *)(to + row * PITCH) = last;
        if (!row) first = last, first_changes = last_changes;
        changes |= last_changes;
        cells |= last;
        above = here;
        here = below;
    }
    if (!HAS_ANY(changes)) return;
    const uint next = w.step + 1;
    SPACE uchar *own = stamps_at(w, next) + block;
    const bool west = FIRST(changes) & 1, east = LAST(changes) >> 31;
    wake_row(own, west, east, next);
    if (HAS_ANY(first_changes)) wake_row(own - COLUMNS, west, east, next);
    if (HAS_ANY(last_changes)) wake_row(own + COLUMNS, west, east, next);
    w.all->changed[next % 2] = next;
    if ((column == 0 && FIRST(cells) & 1) || (column == COLUMNS - 1 && LAST(cells) >> 31) ||
        (top == 0 && HAS_ANY(first)) || (top == SIDE - BLOCK_ROWS && HAS_ANY(last)))
        w.all->touched_edge[next % 2] = next;
}

INLINE void take_step(world *w)
{
    SPACE const uchar *stamps = stamps_at(*w, w->step);
    /* The stamps are read first, so that no load waits for a block. */
    for (int first = get_local_id(0); first < BLOCKS; first += AT_ONCE * GROUP) {
        uint awake = 0;
        EACH (i, AT_ONCE) awake |= (uint)(stamps[first + i * GROUP] == (uchar)w->step) << i;
        for (; awake; awake &= awake - 1)
            step_block(*w, first + (31 - clz(awake & -awake)) * GROUP);
    }
    w->step++;
    sync();
}

/* After any change but a step, a block has to be stepped twice before it can sleep. */
INLINE void wake_twice(world w, int block)
{
    EACH (i, 2) stamps_at(w, w.step + i)[block] = w.step + i;
}

/* ---- The edge ---- */

/* 0 if the output is full. */
INLINE uint reserve(world w, uint words)
{
    const uint place = SOUPS_COUNTERS + atomic_add(w.output + SOUPS_WORDS_USED, words);
    if (place + words <= w.capacity) return place;
    atomic_xchg(w.output + SOUPS_WORDS_USED, w.capacity); /* so that it cannot wrap round */
    w.all->status = SOUP_NO_ROOM;
    return 0;
}

/* Takes out the cell at (x, y), and all that are joined to it by gaps within the clearance. */
INLINE void take_out(world w, int x, int y)
{
    const int left = clamp(x - 16, 0, SIDE - 32), top = clamp(y - 16, 0, SIDE - 32);
    const uint place = reserve(w, ESCAPE_WORDS);
    if (!place) return;
    global uint *escape = w.output + place;
    SPACE uint *corner = box_at(w, w.step) + top * PITCH + left / 32;
    uint taken[32] = {0};
    taken[y - top] = 1U << (x - left);
    for (uint to_visit = 1U << (y - top); to_visit;) {
        const int own = 31 - clz(to_visit);
        to_visit ^= 1U << own;
        uint near = taken[own];
        EACH (i, CLEARANCE) near |= near << 1 | near >> 1;
        if ((left > 0 && near & 1) || (left < SIDE - 32 && near >> 31) ||
            (top > 0 && own < CLEARANCE) || (top < SIDE - 32 && own + CLEARANCE > 31))
            w.all->status = SOUP_OUTGROWN;
        for (int row = max(own - CLEARANCE, 0); row <= min(own + CLEARANCE, 31); row++) {
            SPACE uint *at = corner + row * PITCH;
            const uint found = (uint)(upsample(at[1], at[0]) >> left % 32) & near;
            if (!found) continue;
            at[0] ^= found << left % 32;
            at[1] ^= (uint)((ulong)found << left % 32 >> 32);
            taken[row] |= found;
            to_visit |= 1U << row;
        }
    }
    for (int row = 0; row < 32; row++) escape[ESCAPE_ROWS + row] = taken[row];
    escape[ESCAPE_EARLIER] = w.all->last_escape;
    escape[ESCAPE_STEP] = w.step;
    escape[ESCAPE_X] = left;
    escape[ESCAPE_Y] = top;
    w.all->last_escape = place;
    if (++w.all->escapes == SOUP_MAX_ESCAPES) w.all->status = SOUP_OUTGROWN;
    for (int row = top / BLOCK_ROWS; row <= (top + 31) / BLOCK_ROWS; row++)
        for (int column = left / 32 / LANES; column <= (left + 31) / 32 / LANES; column++)
            wake_twice(w, row * COLUMNS + column);
}

/* The first in reading order, as y * SIDE + x, of those that this work-item looks at. */
INLINE uint first_on_edge(world w)
{
    SPACE const uint *box = box_at(w, w.step);
    uint first = UINT_MAX;
    FOR_OWN (y, SIDE) {
        if (box[y * PITCH] & 1) first = min(first, (uint)y * SIDE);
        if (box[y * PITCH + WORDS - 1] >> 31) first = min(first, (uint)y * SIDE + SIDE - 1);
    }
    FOR_OWN (i, 2 * WORDS) {
        const uint y = i / WORDS * (SIDE - 1), cells = box[y * PITCH + i % WORDS];
        if (cells) first = min(first, y * SIDE + i % WORDS * 32 + 31 - clz(cells & -cells));
    }
    return first;
}

INLINE void clear_edge(world w)
{
    for (bool goes_on = true; goes_on;) {
        if (IS_LEADER) w.all->place = UINT_MAX;
        sync();
        atomic_min(&w.all->place, first_on_edge(w));
        sync();
        const uint place = w.all->place;
        if (IS_LEADER && place != UINT_MAX) take_out(w, place % SIDE, place / SIDE);
        sync();
        goes_on = place != UINT_MAX && w.all->status == SOUP_SETTLED;
        sync();
    }
}

/* ---- Settling ---- */

/* The steps since the box last had this hash, or 0. `known` counts the earlier hashes. */
INLINE uint find_period(world w, uint known)
{
    SPACE const uint *box = box_at(w, w.step);
    uint hash = 0, period = 0;
    FOR_OWN (i, SIDE * WORDS) {
        const uint cells = box[i / WORDS * PITCH + i % WORDS];
        uint mixed = (cells ^ cells >> 16) * (0x9E3779B1 * (2 * i + 1));
        mixed = (mixed ^ mixed >> 15) * 0x846CA68B;
        hash += mixed ^ mixed >> 16;
    }
    if (IS_LEADER) w.all->hash = 0;
    sync();
    atomic_add(&w.all->hash, hash);
    sync();
    for (uint age = min(known, (uint)HASHES - 1); age; age--)
        if (w.all->hashes[(known - age) % HASHES] == w.all->hash) period = age * HASH_STEPS;
    if (IS_LEADER) w.all->hashes[known % HASHES] = w.all->hash;
    sync();
    return period;
}

INLINE void start(world w, global const uint *soup)
{
    FOR_OWN (i, WORK_WORDS) w.cells[i] = 0;
    if (IS_LEADER) {
        w.all->status = SOUP_SETTLED;
        w.all->escapes = w.all->last_escape = w.all->count = 0;
        EACH (i, 2) w.all->changed[i] = w.all->touched_edge[i] = 0;
    }
    sync();
    const int corner = (SIDE - SOUP_ROWS) / 2 * PITCH + (WORDS - SOUP_WORDS) / 2;
    FOR_OWN (i, SOUP_ROWS * SOUP_WORDS)
        box_at(w, 0)[corner + i / SOUP_WORDS * PITCH + i % SOUP_WORDS] = soup[i];
    FOR_OWN (block, BLOCKS) wake_twice(w, block);
    sync();
}

/* Returns a multiple of the period, or 0. `envelope` gets each cell that lives in one above 2. */
INLINE uint settle(world *w, global uint *envelope)
{
    uint period = 0, known = 0, end = MAX_STEPS;
    for (bool goes_on = true; goes_on;) {
        take_step(w);
        const uint step = w->step;
        const bool has_changed = w->all->changed[step % 2] == step;
        goes_on = has_changed && step < end;
        if (!has_changed) period = 2;
        if (w->all->touched_edge[step % 2] == step) {
            clear_edge(*w);
            goes_on &= w->all->status == SOUP_SETTLED;
            period = known = 0;
            end = MAX_STEPS;
        } else if (period > 2) {
            FOR_OWN (i, SIDE * PITCH) envelope[i] |= box_at(*w, step)[i];
        } else if (goes_on && step % HASH_STEPS == 0) {
            period = find_period(*w, known++);
            if (period) end = step + period;
            FOR_OWN (i, period ? SIDE * PITCH : 0) envelope[i] = 0;
        }
    }
    return period;
}

INLINE uint envelope_at(world w, global const uint *envelope, uint period, int i)
{
    return period > 2 ? envelope[i] : box_at(w, 0)[i] | box_at(w, 1)[i];
}

INLINE void write_ash(world w, global const uint *envelope, uint period, global uint *result)
{
    uint count = 0;
    FOR_OWN (i, period ? SIDE * PITCH : 0) count += envelope_at(w, envelope, period, i) != 0;
    const uint before = atomic_add(&w.all->count, count);
    sync();
    if (IS_LEADER) {
        if (!period && w.all->status == SOUP_SETTLED) w.all->status = SOUP_OUTGROWN;
        w.all->place = w.all->status == SOUP_SETTLED ? reserve(w, ASH_WORDS * w.all->count) : 0;
        result[SOUP_STATUS] = w.all->status;
        result[SOUP_PERIOD] = period;
        result[SOUP_ASH_COUNT] = w.all->count;
        result[SOUP_ASH] = w.all->place;
        result[SOUP_LAST_ESCAPE] = w.all->last_escape;
    }
    sync();
    global uint *ash = w.output + w.all->place + ASH_WORDS * before;
    FOR_OWN (i, w.all->place ? SIDE * PITCH : 0) {
        const uint ever = envelope_at(w, envelope, period, i);
        if (!ever) continue;
        ash[ASH_PLACE] = i / PITCH * WORDS + i % PITCH;
        ash[ASH_LIVE] = box_at(w, w.step)[i];
        ash[ASH_ENVELOPE] = ever;
        ash += ASH_WORDS;
    }
}

KERNEL void advance_soups(global const uint *starts, uint count, global uint *results,
                          global uint *output, uint capacity, global uint *scratch)
{
    local shared all;
    global uint *envelope = scratch + get_group_id(0) * (ulong)SCRATCH_WORDS;
#if IS_LOCAL
    local uint cells[WORK_WORDS] __attribute__((aligned(64)));
#else
    global uint *cells = envelope + SIDE * PITCH;
#endif
    for (;;) {
        if (IS_LEADER) all.soup = atomic_inc(output + SOUPS_TAKEN);
        sync();
        const uint soup = all.soup;
        if (soup >= count) return;
        world w = {cells, (SPACE uchar *)(cells + 2 * BOX_WORDS), &all, output, capacity, 0};
        start(w, starts + soup * (ulong)(SOUP_ROWS * SOUP_WORDS));
        const uint period = settle(&w, envelope);
        write_ash(w, envelope, period, results + soup * SOUP_RESULT_WORDS);
        sync();
    }
}
