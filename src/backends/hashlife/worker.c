/* HashLife's recursion. Nine squares of half the side, which overlap, take the first half of a
 * square's steps. Their results make four, which take the rest, and theirs make the square's own.
 *
 * Nearly all the time would go on waiting for memory, one look-up after another. So the calls are
 * tasks on a stack of its own, and it takes a batch of them through each look-up together. */
#include "backends/hashlife/worker.h"

#include <stdlib.h>

#include "backends/hashlife/tasks.h"
#include "base/memory.h"

enum { BATCH = 32, POLL_INTERVAL = 8192 };

/* ---- A task's look-ups ---- */

/* The squares that a task is about to find or make. */
typedef struct {
    uint32_t task;
    int count;
    hashlife_quad quads[5];
    uint64_t hashes[5];
    _Alignas(64) uint64_t leaf[CORE_MAX_LEAF_WORDS]; /* instead of the quads, if count is 1 */
} request;

static bool step_leaves(worker *w, const core_square squares[4], int steps, uint64_t *leaf)
{
    const uint64_t *quarters[4];
    for (int q = 0; q < 4; q++)
        quarters[q] = core_set_at(&w->maker.leaves, squares[q] & ~CORE_LEAF);
    w->leaf_steps += (uint64_t)steps;
    return w->rule->step(w->rule, quarters, steps, w->maker.attempt->is_odd, leaf);
}

/* Where the four start among the nine. */
static const int corners[] = {0, 1, 3, 4};

/* The second half of a partial result may have no steps, and then only takes each four's middle. */
static int ask_middles(worker *w, task *t, request *r)
{
    hashlife_maker *m = &w->maker;
    for (int q = 0; q < 4; q++) {
        const core_square *from = t->results + corners[q],
                          four[] = {from[0], from[1], from[3], from[4]};
        if (t->level - 2 > w->rule->leaf_level) {
            r->quads[q] = hashlife_below(
                hashlife_beside(hashlife_quarters(m, four[0]), hashlife_quarters(m, four[1])),
                hashlife_beside(hashlife_quarters(m, four[2]), hashlife_quarters(m, four[3])));
            continue;
        }
        const bool is_alive =
            four[0] | four[1] | four[2] | four[3] && step_leaves(w, four, 0, r->leaf);
        t->results[NINE + q] =
            is_alive
                ? CORE_LEAF | hashlife_intern(m, true, r->leaf, core_set_hash(&m->leaves, r->leaf))
                : 0;
    }
    return t->level - 2 > w->rule->leaf_level ? 4 : 0;
}

HASHLIFE_INLINE void fetch_slots(const worker *w, request *r, int count)
{
    const core_set *set = &w->maker.branches;
    r->count = count;
    UNROLL for (int i = 0; i < count; i++)
    {
        r->hashes[i] = hashlife_hash_of(r->quads[i]);
        __builtin_prefetch((void *)&set->slots[core_set_place(set, r->hashes[i])]);
    }
}

HASHLIFE_INLINE void ask(worker *w, request *r)
{
    const hashlife_maker *m = &w->maker;
    task *t = &w->tasks[r->task];
    const core_square *own = hashlife_branch(m, t->square)->quarters, *results = t->results;
    switch (t->stage) {
    case STEP_LEAVES:
        r->count = step_leaves(
            w, own, t->is_full ? 1 << (t->level - 2) : (int)steps_at(w, t->level), r->leaf);
        r->hashes[0] = r->count ? core_set_hash(&m->leaves, r->leaf) : 0;
        __builtin_prefetch((void *)&m->leaves.slots[core_set_place(&m->leaves, r->hashes[0])]);
        break;
    case MAKE_NINE: {
        const hashlife_quad nw = hashlife_quarters(m, own[0]), ne = hashlife_quarters(m, own[1]),
                            sw = hashlife_quarters(m, own[2]), se = hashlife_quarters(m, own[3]);
        r->quads[0] = hashlife_beside(nw, ne);
        r->quads[1] = hashlife_below(nw, sw);
        r->quads[3] = hashlife_below(ne, se);
        r->quads[4] = hashlife_beside(sw, se);
        r->quads[2] = hashlife_below(r->quads[0], r->quads[4]);
        fetch_slots(w, r, 5);
        break;
    }
    case MAKE_FOUR:
        UNROLL for (int q = 0; q < 4; q++)
        {
            const core_square *from = results + corners[q];
            r->quads[q] = hashlife_quad_of(from[0], from[1], from[3], from[4]);
        }
        fetch_slots(w, r, 4);
        break;
    case MAKE_MIDDLES: fetch_slots(w, r, ask_middles(w, t, r)); break;
    default:
        r->quads[0] = hashlife_quad_of(results[NINE], results[NINE + 1], results[NINE + 2],
                                       results[NINE + 3]);
        fetch_slots(w, r, 1);
    }
}

HASHLIFE_INLINE void fetch_items(const worker *w, const request *r)
{
    const bool is_leaf = w->tasks[r->task].stage == STEP_LEAVES;
    const core_set *set = is_leaf ? &w->maker.leaves : &w->maker.branches;
    for (int i = 0; i < r->count; i++) {
        const char *item = core_set_at(set, core_set_guess(set, r->hashes[i]));
        __builtin_prefetch(item);
        if (is_leaf) __builtin_prefetch(item + set->item_size - 1);
    }
}

HASHLIFE_INLINE void take_nine(worker *w, const request *r, task *t)
{
    static const int inner[] = {1, 3, 4, 5, 7}, outer[] = {0, 2, 6, 8};
    hashlife_maker *m = &w->maker;
    UNROLL for (int i = 0; i < 5; i++) t->parts[inner[i]] =
        hashlife_join(m, &r->quads[i], r->hashes[i]);
    UNROLL for (int q = 0; q < 4; q++) t->parts[outer[q]] =
        hashlife_branch(m, t->square)->quarters[q];
    const uint64_t steps = steps_at(w, t->level), rest = steps_at(w, t->level - 1);
    t->stage = t->is_full || (steps != rest && rest) ? MAKE_FOUR : MAKE_MIDDLES;
    await_parts(w, r->task, 0, NINE, t->is_full || steps != rest);
}

HASHLIFE_INLINE void answer(worker *w, const request *r)
{
    hashlife_maker *m = &w->maker;
    task *t = &w->tasks[r->task];
    core_square result;
    switch (t->stage) {
    case STEP_LEAVES:
        result = r->count ? CORE_LEAF | hashlife_intern(m, true, r->leaf, r->hashes[0]) : 0;
        break;
    case MAKE_NINE: take_nine(w, r, t); return;
    case MAKE_FOUR:
        UNROLL for (int q = 0; q < 4; q++) t->parts[NINE + q] =
            hashlife_join(m, &r->quads[q], r->hashes[q]);
        t->stage = MAKE_RESULT;
        await_parts(w, r->task, NINE, 4, t->is_full);
        return;
    case MAKE_MIDDLES:
        for (int q = 0; q < r->count; q++)
            t->results[NINE + q] = hashlife_join(m, &r->quads[q], r->hashes[q]);
        t->stage = MAKE_RESULT;
        push(w, &w->ready, r->task);
        return;
    default: result = hashlife_join(m, &r->quads[0], r->hashes[0]);
    }
    if (!m->has_stopped) finish(w, r->task, result);
}

/* Returns how many tasks it took a stage further. */
static int take_batch(worker *w)
{
    request requests[BATCH];
    int count = 0;
    while (count < BATCH && w->ready) {
        const uint32_t number = w->ready;
        w->ready = w->tasks[number].next;
        if (w->maker.is_shared && w->tasks[number].stage <= MAKE_NINE && !begin(w, number))
            continue;
        requests[count].task = number;
        ask(w, &requests[count++]);
    }
    for (int i = 0; i < count; i++) fetch_items(w, &requests[i]);
    for (int i = 0; i < count; i++) answer(w, &requests[i]);
    return count;
}

/* ---- From the root ---- */

static bool make_room(worker *w)
{
    task *tasks = base_grow(w->tasks, &w->capacity, w->count + (size_t)BATCH * NINE, sizeof *tasks);
    if (tasks) w->tasks = tasks;
    if (!tasks) hashlife_stop(&w->maker, HASHLIFE_LACKS_MEMORY);
    return tasks;
}

static core_square compute(worker *w, core_square square, int level)
{
    hashlife_maker *m = &w->maker;
    const uint32_t known = recall(w, square, tag_at(w, level, false));
    if (known >= HASHLIFE_KNOWN || !make_room(w)) return known - HASHLIFE_KNOWN;
    task_for(w, square, level, false, known);
    for (int until_poll = POLL_INTERVAL;
         (w->ready || w->put_off) && !m->has_stopped && make_room(w);) {
        if (!w->ready) take_up(w);
        until_poll -= 1 + take_batch(w);
        if (until_poll < 0 && !w->thread) {
            m->attempt->poll(m->attempt);
            m->is_shared = m->attempt->is_shared;
        }
        if (until_poll < 0) until_poll = POLL_INTERVAL;
        m->has_stopped |= w->thread && !m->attempt->wants_help;
        m->has_stopped |=
            atomic_load_explicit(&m->attempt->state, memory_order_relaxed) != HASHLIFE_GOING;
    }
    return w->last_result;
}

static core_square join(worker *w, const core_square quarters[4])
{
    const hashlife_quad quad = hashlife_quad_of(quarters[0], quarters[1], quarters[2], quarters[3]);
    return hashlife_join(&w->maker, &quad, hashlife_hash_of(quad));
}

static core_root raise_root(worker *w, core_root root)
{
    for (int q = 0; q < 4; q++) {
        core_square parts[4] = {0};
        parts[3 - q] = root.quarters[q];
        root.quarters[q] = join(w, parts);
    }
    root.level++;
    return root;
}

/* Whatever there is no room to list may be computed again. */
static void list_unfinished(worker *w)
{
    hashlife_list *list = &w->maker.share.unfinished;
    list->count = 0;
    if (!w->tasks) return;
    for (const task *t = w->tasks + 1; t < w->tasks + w->count; t++) {
        core_square *room =
            t->square ? base_grow(list->squares, &list->capacity, list->count + PARTS, sizeof *room)
                      : NULL;
        if (!room) continue;
        list->squares = room;
        memcpy(room + list->count, t->parts, sizeof t->parts);
        list->count += PARTS;
    }
}

/* A result is the middle half of a square, and has to hold all that the cells can spread to. */
void hashlife_work(hashlife_attempt *attempt, int index)
{
    hashlife_memo *memo = attempt->memo;
    pthread_mutex_lock(&attempt->lock);
    worker w = {
        .maker = {memo->dag.leaves, memo->dag.branches, memo->shares[index], attempt, index > 0},
        .rule = &memo->rule,
        .thread = (uint32_t)index << THREAD_SHIFT,
        .count = 1};
    pthread_mutex_unlock(&attempt->lock);
    core_root root = memo->dag.root;
    while (root.level < 62 && attempt->steps > UINT64_C(1) << root.level)
        root = raise_root(&w, root);
    root = raise_root(&w, raise_root(&w, root));
    const core_square top = join(&w, root.quarters);
    const core_square result = w.maker.has_stopped ? 0 : compute(&w, top, root.level + 1);
    if (!w.maker.has_stopped && hashlife_stop(&w.maker, HASHLIFE_FINISHED)) {
        attempt->result.level = root.level - 1;
        memcpy(attempt->result.quarters, hashlife_branch(&w.maker, result)->quarters,
               sizeof root.quarters);
    }
    list_unfinished(&w);
    free(w.tasks);
    memo->shares[index] = w.maker.share;
    pthread_mutex_lock(&attempt->lock);
    memo->cell_updates += (double)(w.leaf_steps << 2 * memo->rule.leaf_level);
    pthread_mutex_unlock(&attempt->lock);
}
