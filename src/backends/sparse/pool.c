#include "backends/sparse/pool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_TILES = 4096,
    MAX_TILES = 1 << 30,
    CHUNK_TILES = 4096, /* in one transfer */
};

static int planes_of(const sparse_pool *pool)
{
    return core_planes_for(pool->config->rules[0]->states);
}

static size_t tile_bytes(const sparse_pool *pool)
{
    return sizeof(uint64_t) * CORE_TILE_SIDE * (size_t)planes_of(pool);
}

static device_buffer cells_of(const sparse_pool *pool)
{
    return pool->stepper.buffers[pool->stepper.current];
}

sparse_pool sparse_pool_of(const dense_config *config, size_t group_size)
{
    return (sparse_pool){.config = config,
                         .ops = {.device = config->device, .group_size = group_size},
                         .stepper = {.device = config->device, .strategy = config->strategy}};
}

void sparse_pool_empty(sparse_pool *pool)
{
    device_buffer *const all[] = {&pool->stepper.buffers[0],
                                  &pool->stepper.buffers[1],
                                  &pool->counter_buffer,
                                  &pool->tiles,
                                  &pool->numbers,
                                  &pool->slots};
    for (size_t i = 0; i < BASE_COUNT(all); i++) device_release(all[i]);
    pool->capacity = 0;
}

void sparse_pool_close(sparse_pool *pool)
{
    sparse_pool_empty(pool);
    runtime_stepper_close(&pool->stepper);
    runtime_ops_close(&pool->ops);
}

/* ---- The counters and the table ---- */

bool sparse_pool_read_counters(sparse_pool *pool, gridstep_error *err)
{
    return device_read(pool->ops.device, pool->counter_buffer, 0, &pool->counters,
                       sizeof pool->counters, err);
}

bool sparse_pool_write_counters(sparse_pool *pool, gridstep_error *err)
{
    return device_write(pool->ops.device, pool->counter_buffer, 0, &pool->counters,
                        sizeof pool->counters, err);
}

bool sparse_pool_launch(sparse_pool *pool, const char *kernel, uint64_t tiles,
                        const device_argument *arguments, gridstep_error *err)
{
    /* A few tiles are not worth waking several threads for. */
    const device_range range = runtime_ops_range(
        &pool->ops,
        tiles / (pool->ops.group_size == 1 ? pool->config->job.target.cpu.thread_tiles : 1));
    return device_launch(pool->ops.program, kernel, range, arguments, false, err);
}

void sparse_pool_drop_bookmarks(sparse_pool *pool)
{
    memset(pool->changes.bookmarks, 0, sizeof pool->changes.bookmarks);
}

bool sparse_pool_collect(sparse_pool *pool, uint32_t round, gridstep_error *err)
{
    pool->counters.free_count = pool->counters.taken = pool->counters.changed = 0;
    pool->changes = (sparse_changes){0};
    /* The write waits for the queue, so a failed clear is found before the kernel uses the table.
     */
    return device_clear(pool->ops.device, pool->slots, pool->slots.bytes, err) &&
           sparse_pool_write_counters(pool, err) &&
           sparse_pool_launch(pool, "collect", pool->capacity,
                              DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), DEVICE_U32(round)),
                              err) &&
           sparse_pool_read_counters(pool, err);
}

/* ---- Making room ---- */

/* The most tiles that fit beside the present ones, which have to be copied. A quarter of the memory
 * stays free, so that the cells can still be saved when they outgrow the rest. */
static uint64_t max_tiles(const sparse_pool *pool)
{
    const gridstep_device *about = &device_describe(pool->ops.device)->about;
    const uint64_t each = 2 * tile_bytes(pool) + sizeof(sparse_tile) + sizeof(sparse_tile_stats) +
                          8 * sizeof(uint32_t);
    const uint64_t in_memory = about->memory / 4 * 3 / each;
    const uint64_t limit =
        BASE_MIN(in_memory - BASE_MIN(in_memory, pool->capacity), in_memory * 2 / 3);
    return BASE_MIN(BASE_MIN(limit, about->largest_buffer / tile_bytes(pool)), MAX_TILES);
}

static bool too_many(const sparse_pool *pool, uint64_t tiles, gridstep_error *err)
{
    const gridstep_device *about = &device_describe(pool->ops.device)->about;
    return base_fail(
        err, GRIDSTEP_NO_MEMORY,
        "the pattern needs more than %" PRIu64 " tiles of 64x64 cells, which take %s of memory; %s "
        "has %s, and its largest buffer is %s",
        tiles, base_bytes(2.0 * (double)tiles * (double)tile_bytes(pool)).text, about->name,
        base_bytes((double)about->memory).text, base_bytes((double)about->largest_buffer).text);
}

static bool allocate_zeros(sparse_pool *pool, uint64_t bytes, device_buffer *buffer,
                           gridstep_error *err)
{
    return device_allocate(pool->ops.device, bytes, buffer, err) &&
           device_clear(pool->ops.device, *buffer, bytes, err);
}

/* Gives an empty tile pool its buffers. */
static bool allocate(sparse_pool *pool, uint64_t capacity, gridstep_error *err)
{
    uint64_t slots = 1;
    while (slots < 2 * capacity) slots *= 2;
    pool->capacity = (uint32_t)capacity;
    pool->counters = (sparse_counters){0};
    return allocate_zeros(pool, capacity * tile_bytes(pool), &pool->stepper.buffers[0], err) &&
           allocate_zeros(pool, capacity * tile_bytes(pool), &pool->stepper.buffers[1], err) &&
           allocate_zeros(pool, capacity * sizeof(sparse_tile), &pool->tiles, err) &&
           allocate_zeros(pool, SPARSE_LISTS * capacity * sizeof(uint32_t), &pool->numbers, err) &&
           device_allocate(pool->ops.device, slots * sizeof(uint32_t), &pool->slots, err) &&
           device_allocate(pool->ops.device, sizeof pool->counters, &pool->counter_buffer, err);
}

/* A pool with no buffers that shares everything else with this one. */
static sparse_pool empty_copy_of(const sparse_pool *pool)
{
    sparse_pool next = {pool->config, pool->ops, pool->stepper};
    next.stepper.buffers[0] = next.stepper.buffers[1] = (device_buffer){0};
    return next;
}

/* Replaces *pool by *next if that was filled, and frees the buffers of the other. */
static bool keep_one(sparse_pool *pool, sparse_pool *next, bool is_filled)
{
    sparse_pool_empty(is_filled ? pool : next);
    if (is_filled) *pool = *next;
    return is_filled;
}

static bool copy(sparse_pool *pool, device_buffer from, device_buffer to, gridstep_error *err)
{
    return sparse_pool_launch(
        pool, "copy", pool->capacity,
        DEVICE_ARGUMENTS(DEVICE_BUFFER(from), DEVICE_BUFFER(to), DEVICE_U64(from.bytes / 8)), err);
}

bool sparse_pool_grow(sparse_pool *pool, gridstep_error *err)
{
    const uint64_t capacity = BASE_MIN(2 * (uint64_t)pool->capacity, max_tiles(pool));
    if (capacity <= pool->capacity + pool->capacity / 16)
        return too_many(pool, pool->capacity, err);
    sparse_pool larger = empty_copy_of(pool);
    return keep_one(
        pool, &larger,
        allocate(&larger, capacity, err) && copy(pool, cells_of(pool), cells_of(&larger), err) &&
            copy(pool, pool->tiles, larger.tiles, err) && sparse_pool_collect(&larger, 0, err));
}

/* ---- Transfers ---- */

static bool build(sparse_pool *pool, gridstep_error *err)
{
    if (pool->ops.program) return true;
    base_text source = {0};
    planner_pool_source(&pool->config->job.target, pool->ops.group_size, &source);
    return runtime_build(pool->ops.device, &source, &pool->ops.program, err);
}

static sparse_tile header_of(const core_tiles *from, const core_tile *own, uint32_t member,
                             int side)
{
    sparse_tile made = {own->x / CORE_TILE_SIDE, own->y / CORE_TILE_SIDE, .member = member};
    for (size_t i = 0; i < core_tile_words(from); i++)
        made.rows[side] |= (uint64_t)(from->words[own->first_word + i] != 0) << i % CORE_TILE_SIDE;
    return made;
}

/* Keeps the order of the tiles' words, so that they go in one transfer. */
static bool upload(sparse_pool *pool, const core_tiles *from, uint32_t member, uint64_t first,
                   gridstep_error *err)
{
    if (!from->count) return true;
    sparse_tile *headers = calloc(from->count, sizeof *headers);
    if (!headers) return base_out_of_memory(err);
    for (const core_tile *own = from->tiles; own < from->tiles + from->count; own++)
        headers[own->first_word / CORE_TILE_SIDE / (size_t)planes_of(pool)] =
            header_of(from, own, member, pool->stepper.current);
    const bool ok = device_write(pool->ops.device, pool->tiles, first * sizeof(sparse_tile),
                                 headers, from->count * sizeof(sparse_tile), err) &&
                    device_write(pool->ops.device, cells_of(pool), first * tile_bytes(pool),
                                 from->words, from->count * tile_bytes(pool), err);
    free(headers);
    return ok;
}

static bool load_with(sparse_pool *pool, const core_tiles *members, uint64_t capacity,
                      gridstep_error *err)
{
    sparse_pool next = empty_copy_of(pool);
    bool ok = allocate(&next, capacity, err);
    for (uint64_t m = 0, first = 1; ok && m < pool->config->job.members;
         first += members[m++].count)
        ok = upload(&next, &members[m], (uint32_t)m, first, err);
    return keep_one(pool, &next, ok && sparse_pool_collect(&next, 0, err));
}

bool sparse_pool_load(sparse_pool *pool, const core_tiles *members, gridstep_error *err)
{
    uint64_t needed = 1; /* the tile that stands for all absent ones */
    for (uint32_t m = 0; m < pool->config->job.members; m++) needed += members[m].count;
    const uint64_t limit = max_tiles(pool);
    if (limit < needed) return too_many(pool, needed - 1, err);
    if (!build(pool, err)) return false;

    /* Extra capacity helps, but a device may have less memory free than it reports. */
    gridstep_error cause = {0};
    const uint64_t extra =
        BASE_MIN(BASE_MAX(needed, MIN_TILES), pool->config->job.target.max_free_tiles);
    const uint64_t generous = BASE_MIN(needed + extra, limit);
    if (load_with(pool, members, generous, &cause)) return true;
    if (cause.status == GRIDSTEP_DEVICE)
        return base_return_status(false, &cause, err) == GRIDSTEP_OK;
    gridstep_error_clear(&cause);
    return load_with(pool, members, needed + 1, err);
}

bool sparse_pool_find_all(sparse_pool *pool, sparse_tile_stats **results, gridstep_error *err)
{
    runtime_ops *ops = &pool->ops;
    *results = NULL;
    pool->counters.found = 0;
    if (!runtime_ops_reserve(ops, pool->capacity * sizeof(sparse_tile_stats), err) ||
        !sparse_pool_write_counters(pool, err) ||
        !sparse_pool_launch(pool, "count_tiles", pool->capacity,
                            DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), SPARSE_POOL_CELLS(pool),
                                             DEVICE_U32(pool->stepper.current), DEVICE_U32(0),
                                             DEVICE_BUFFER(ops->staging)),
                            err) ||
        !sparse_pool_read_counters(pool, err))
        return false;
    const size_t count = pool->counters.found;
    *results = calloc(count + 1, sizeof(sparse_tile_stats));
    if (!*results) return base_out_of_memory(err);
    return !count || device_read(ops->device, ops->staging, 0, *results,
                                 count * sizeof(sparse_tile_stats), err);
}

static int by_number(const void *first, const void *second)
{
    const sparse_tile_stats *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static bool fetch(sparse_pool *pool, const sparse_tile_stats *results, uint8_t *chunk,
                  core_tiles *members, gridstep_error *err)
{
    const size_t each = tile_bytes(pool);
    uint64_t first = 0, end = 0; /* the tiles in the chunk */
    for (const sparse_tile_stats *f = results; f < results + pool->counters.found; f++) {
        if (f->number >= end) {
            first = f->number;
            end = BASE_MIN(first + CHUNK_TILES, pool->capacity);
            if (!device_read(pool->ops.device, cells_of(pool), first * each, chunk,
                             (end - first) * each, err))
                return false;
        }
        uint64_t *words = core_tiles_add(&members[f->member], core_tile_corner(f->sum.left),
                                         core_tile_corner(f->sum.top), err);
        if (!words) return false;
        memcpy(words, chunk + (f->number - first) * each, each);
    }
    return true;
}

bool sparse_pool_download(sparse_pool *pool, core_tiles *members, gridstep_error *err)
{
    sparse_tile_stats *results = NULL;
    uint8_t *chunk = malloc(CHUNK_TILES * tile_bytes(pool));
    bool ok = (chunk || base_out_of_memory(err)) && sparse_pool_find_all(pool, &results, err);
    if (ok) qsort(results, pool->counters.found, sizeof *results, by_number);
    ok = ok && fetch(pool, results, chunk, members, err);
    for (uint32_t m = 0; ok && m < pool->config->job.members; m++) core_tiles_sort(&members[m]);
    free(results);
    free(chunk);
    return ok;
}

bool sparse_pool_download_box(sparse_pool *pool, uint32_t member, core_box box, core_tiles *tiles,
                              gridstep_error *err)
{
    int64_t first[CORE_AXES], across[CORE_AXES];
    for (int axis = 0; axis < CORE_AXES; axis++) {
        first[axis] = core_tile_corner(box.origin[axis]) / CORE_TILE_SIDE;
        across[axis] =
            core_tile_corner(core_box_end(box, axis) - 1) / CORE_TILE_SIDE + 1 - first[axis];
    }
    for (int64_t y = first[CORE_Y]; y < first[CORE_Y] + across[CORE_Y]; y++)
        for (int64_t x = first[CORE_X]; x < first[CORE_X] + across[CORE_X]; x++)
            if (!core_tiles_add(tiles, x * CORE_TILE_SIDE, y * CORE_TILE_SIDE, err)) return false;
    runtime_ops *ops = &pool->ops;
    const size_t bytes = tiles->count * tile_bytes(pool);
    return runtime_ops_reserve(ops, bytes, err) &&
           sparse_pool_launch(pool, "gather", tiles->count,
                              DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), SPARSE_POOL_CELLS(pool),
                                               DEVICE_U32(member), DEVICE_U64(first[CORE_X]),
                                               DEVICE_U64(first[CORE_Y]),
                                               DEVICE_U32(across[CORE_X]), DEVICE_U32(tiles->count),
                                               DEVICE_BUFFER(ops->staging)),
                              err) &&
           device_read(ops->device, ops->staging, 0, tiles->words, bytes, err);
}
