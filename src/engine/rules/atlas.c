#include "engine/rules/atlas.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_TILES = 4096,
    MOST_TILES = 1 << 30,
    CHUNK_TILES = 4096, /* in one transfer */
};

/* As in kernels/common/sparse.cl. */
typedef struct {
    int64_t x, y;
    uint64_t rows[2];
    uint32_t member, woken_for, changed_in, disturbed;
} tile;

static int planes_of(const engine_atlas *atlas)
{
    return model_planes_for(atlas->lineup->rules[0]->states);
}

static size_t tile_bytes(const engine_atlas *atlas)
{
    return sizeof(uint64_t) * MODEL_TILE_SIDE * (size_t)planes_of(atlas);
}

static device_buffer cells_of(const engine_atlas *atlas)
{
    return atlas->stepper.buffers[atlas->stepper.current];
}

engine_atlas engine_atlas_of(const engine_lineup *lineup, size_t group_size)
{
    return (engine_atlas){
        lineup, {lineup->device, .group_size = group_size}, {lineup->device, lineup->strategy}};
}

void engine_atlas_empty(engine_atlas *atlas)
{
    device_buffer *const all[] = {&atlas->stepper.buffers[0],
                                  &atlas->stepper.buffers[1],
                                  &atlas->book,
                                  &atlas->tiles,
                                  &atlas->numbers,
                                  &atlas->slots};
    for (size_t i = 0; i < BASE_COUNT(all); i++) device_release(all[i]);
    atlas->capacity = 0;
}

void engine_atlas_close(engine_atlas *atlas)
{
    engine_atlas_empty(atlas);
    engine_stepper_close(&atlas->stepper);
    engine_ops_close(&atlas->ops);
}

/* ---- The ledger and the table ---- */

bool engine_atlas_read_ledger(engine_atlas *atlas, gridstep_error *err)
{
    return device_read(atlas->ops.device, atlas->book, 0, &atlas->ledger, sizeof atlas->ledger,
                       err);
}

bool engine_atlas_write_ledger(engine_atlas *atlas, gridstep_error *err)
{
    return device_write(atlas->ops.device, atlas->book, 0, &atlas->ledger, sizeof atlas->ledger,
                        err);
}

bool engine_atlas_launch(engine_atlas *atlas, const char *kernel, uint64_t tiles,
                         const device_argument *arguments, gridstep_error *err)
{
    /* A few tiles are not worth waking several threads for. */
    const device_range range =
        engine_ops_range(&atlas->ops, tiles / (atlas->ops.group_size == 1 ? 512 : 1));
    return device_launch(atlas->ops.program, kernel, range, arguments, false, err);
}

void engine_atlas_drop_bookmarks(engine_atlas *atlas)
{
    memset(atlas->changes.bookmarks, 0, sizeof atlas->changes.bookmarks);
}

bool engine_atlas_collect(engine_atlas *atlas, uint32_t round, gridstep_error *err)
{
    atlas->ledger.spare = atlas->ledger.taken = atlas->ledger.changed = 0;
    atlas->changes = (engine_changes){0};
    /* The write waits, and so finds a failure before the kernel can search a table of rubbish. */
    return device_clear(atlas->ops.device, atlas->slots, atlas->slots.bytes, err) &&
           engine_atlas_write_ledger(atlas, err) &&
           engine_atlas_launch(atlas, "collect", atlas->capacity,
                               DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas), DEVICE_U32(round)),
                               err) &&
           engine_atlas_read_ledger(atlas, err);
}

/* ---- Making room ---- */

/* The most tiles that can be had beside the present ones, which are copied into them. A quarter of
 * the memory stays free, so that the tiles can still be saved when they outgrow the rest. */
static uint64_t most_tiles(const engine_atlas *atlas)
{
    const gridstep_device *about = &device_describe(atlas->ops.device)->about;
    const uint64_t each =
        2 * tile_bytes(atlas) + sizeof(tile) + sizeof(engine_finding) + 8 * sizeof(uint32_t);
    const uint64_t in_memory = about->memory / 4 * 3 / each;
    const uint64_t most =
        BASE_MIN(in_memory - BASE_MIN(in_memory, atlas->capacity), in_memory * 2 / 3);
    return BASE_MIN(BASE_MIN(most, about->largest_buffer / tile_bytes(atlas)), MOST_TILES);
}

static bool too_many(const engine_atlas *atlas, uint64_t tiles, gridstep_error *err)
{
    const gridstep_device *about = &device_describe(atlas->ops.device)->about;
    return base_fail(
        err, GRIDSTEP_NO_MEMORY,
        "the pattern needs more than %" PRIu64 " tiles of 64x64 cells, which take %s of memory; %s "
        "has %s, and its largest buffer is %s",
        tiles, base_bytes(2.0 * (double)tiles * (double)tile_bytes(atlas)).text, about->name,
        base_bytes((double)about->memory).text, base_bytes((double)about->largest_buffer).text);
}

static bool allocate_zeros(engine_atlas *atlas, uint64_t bytes, device_buffer *buffer,
                           gridstep_error *err)
{
    return device_allocate(atlas->ops.device, bytes, buffer, err) &&
           device_clear(atlas->ops.device, *buffer, bytes, err);
}

/* Gives an empty atlas its buffers. */
static bool allocate(engine_atlas *atlas, uint64_t capacity, gridstep_error *err)
{
    uint64_t slots = 1;
    while (slots < 2 * capacity) slots *= 2;
    atlas->capacity = (uint32_t)capacity;
    atlas->ledger = (engine_ledger){0};
    return allocate_zeros(atlas, capacity * tile_bytes(atlas), &atlas->stepper.buffers[0], err) &&
           allocate_zeros(atlas, capacity * tile_bytes(atlas), &atlas->stepper.buffers[1], err) &&
           allocate_zeros(atlas, capacity * sizeof(tile), &atlas->tiles, err) &&
           allocate_zeros(atlas, 4 * capacity * sizeof(uint32_t), &atlas->numbers, err) &&
           device_allocate(atlas->ops.device, slots * sizeof(uint32_t), &atlas->slots, err) &&
           device_allocate(atlas->ops.device, sizeof atlas->ledger, &atlas->book, err);
}

/* An empty atlas that shares all else with this one. */
static engine_atlas successor_of(const engine_atlas *atlas)
{
    engine_atlas next = {atlas->lineup, atlas->ops, atlas->stepper,
                         .is_cramped = atlas->is_cramped};
    next.stepper.buffers[0] = next.stepper.buffers[1] = (device_buffer){0};
    return next;
}

/* Keeps the successor if it was filled, and otherwise the old one. */
static bool settle(engine_atlas *atlas, engine_atlas *next, bool is_filled)
{
    engine_atlas_empty(is_filled ? atlas : next);
    if (is_filled) *atlas = *next;
    return is_filled;
}

static bool copy(engine_atlas *atlas, device_buffer from, device_buffer to, gridstep_error *err)
{
    return engine_atlas_launch(
        atlas, "copy", atlas->capacity,
        DEVICE_ARGUMENTS(DEVICE_BUFFER(from), DEVICE_BUFFER(to), DEVICE_U64(from.bytes / 8)), err);
}

bool engine_atlas_grow(engine_atlas *atlas, gridstep_error *err)
{
    const uint64_t capacity = BASE_MIN(2 * (uint64_t)atlas->capacity, most_tiles(atlas));
    if (capacity <= atlas->capacity + atlas->capacity / 16)
        return too_many(atlas, atlas->capacity, err);
    engine_atlas larger = successor_of(atlas);
    return settle(
        atlas, &larger,
        allocate(&larger, capacity, err) && copy(atlas, cells_of(atlas), cells_of(&larger), err) &&
            copy(atlas, atlas->tiles, larger.tiles, err) && engine_atlas_collect(&larger, 0, err));
}

/* ---- Transfers ---- */

static bool build(engine_atlas *atlas, gridstep_error *err)
{
    if (atlas->ops.program) return true;
    base_text source = {0};
    families_atlas_source(&atlas->lineup->job.target, atlas->ops.group_size, &source);
    return engine_build(atlas->ops.device, &source, &atlas->ops.program, err);
}

static tile header_of(const model_tiles *from, const model_tile *own, uint32_t member, int side)
{
    tile made = {own->x / MODEL_TILE_SIDE, own->y / MODEL_TILE_SIDE, .member = member};
    for (size_t i = 0; i < model_tile_words(from); i++)
        made.rows[side] |= (uint64_t)(from->words[own->first_word + i] != 0) << i % MODEL_TILE_SIDE;
    return made;
}

/* Keeps the order of the words, so that they go in one piece. */
static bool upload(engine_atlas *atlas, const model_tiles *from, uint32_t member, uint64_t first,
                   gridstep_error *err)
{
    if (!from->count) return true;
    tile *headers = calloc(from->count, sizeof *headers);
    if (!headers) return base_out_of_memory(err);
    for (const model_tile *own = from->tiles; own < from->tiles + from->count; own++)
        headers[own->first_word / MODEL_TILE_SIDE / (size_t)planes_of(atlas)] =
            header_of(from, own, member, atlas->stepper.current);
    const bool ok = device_write(atlas->ops.device, atlas->tiles, first * sizeof(tile), headers,
                                 from->count * sizeof(tile), err) &&
                    device_write(atlas->ops.device, cells_of(atlas), first * tile_bytes(atlas),
                                 from->words, from->count * tile_bytes(atlas), err);
    free(headers);
    return ok;
}

static bool load_with(engine_atlas *atlas, const model_tiles *members, uint64_t capacity,
                      gridstep_error *err)
{
    engine_atlas next = successor_of(atlas);
    bool ok = allocate(&next, capacity, err);
    for (uint64_t m = 0, first = 1; ok && m < atlas->lineup->job.members;
         first += members[m++].count)
        ok = upload(&next, &members[m], (uint32_t)m, first, err);
    return settle(atlas, &next, ok && engine_atlas_collect(&next, 0, err));
}

bool engine_atlas_load(engine_atlas *atlas, const model_tiles *members, gridstep_error *err)
{
    uint64_t needed = 1; /* the tile that stands for all absent ones */
    for (uint32_t m = 0; m < atlas->lineup->job.members; m++) needed += members[m].count;
    const uint64_t most = most_tiles(atlas);
    if (most < needed) return too_many(atlas, needed - 1, err);
    if (!build(atlas, err)) return false;

    /* Room to spare is welcome, but a device may have less to give than it said. */
    gridstep_error cause = {0};
    const uint64_t roomy = BASE_MIN(needed + BASE_MAX(needed, LEAST_TILES), most);
    if (!atlas->is_cramped && load_with(atlas, members, roomy, &cause)) return true;
    if (cause.status == GRIDSTEP_DEVICE) return base_outcome(false, &cause, err) == GRIDSTEP_OK;
    gridstep_error_clear(&cause);
    return load_with(atlas, members, needed + 1, err);
}

bool engine_atlas_find_all(engine_atlas *atlas, engine_finding **findings, gridstep_error *err)
{
    engine_ops *ops = &atlas->ops;
    *findings = NULL;
    atlas->ledger.found = 0;
    if (!engine_ops_reserve(ops, atlas->capacity * sizeof(engine_finding), err) ||
        !engine_atlas_write_ledger(atlas, err) ||
        !engine_atlas_launch(atlas, "census", atlas->capacity,
                             DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas),
                                              ENGINE_ATLAS_CELLS(atlas),
                                              DEVICE_U32(atlas->stepper.current), DEVICE_U32(0),
                                              DEVICE_BUFFER(ops->staging)),
                             err) ||
        !engine_atlas_read_ledger(atlas, err))
        return false;
    const size_t count = atlas->ledger.found;
    *findings = calloc(count + 1, sizeof(engine_finding));
    if (!*findings) return base_out_of_memory(err);
    return !count || device_read(ops->device, ops->staging, 0, *findings,
                                 count * sizeof(engine_finding), err);
}

static int by_number(const void *first, const void *second)
{
    const engine_finding *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static bool fetch(engine_atlas *atlas, const engine_finding *findings, uint8_t *chunk,
                  model_tiles *members, gridstep_error *err)
{
    const size_t each = tile_bytes(atlas);
    uint64_t first = 0, end = 0; /* the tiles in the chunk */
    for (const engine_finding *f = findings; f < findings + atlas->ledger.found; f++) {
        if (f->number >= end) {
            first = f->number;
            end = BASE_MIN(first + CHUNK_TILES, atlas->capacity);
            if (!device_read(atlas->ops.device, cells_of(atlas), first * each, chunk,
                             (end - first) * each, err))
                return false;
        }
        uint64_t *words = model_tiles_add(&members[f->member], model_tile_corner(f->sum.left),
                                          model_tile_corner(f->sum.top), err);
        if (!words) return false;
        memcpy(words, chunk + (f->number - first) * each, each);
    }
    return true;
}

bool engine_atlas_download(engine_atlas *atlas, model_tiles *members, gridstep_error *err)
{
    engine_finding *findings = NULL;
    uint8_t *chunk = malloc(CHUNK_TILES * tile_bytes(atlas));
    bool ok = (chunk || base_out_of_memory(err)) && engine_atlas_find_all(atlas, &findings, err);
    if (ok) qsort(findings, atlas->ledger.found, sizeof *findings, by_number);
    ok = ok && fetch(atlas, findings, chunk, members, err);
    for (uint32_t m = 0; ok && m < atlas->lineup->job.members; m++) model_tiles_sort(&members[m]);
    free(findings);
    free(chunk);
    return ok;
}

bool engine_atlas_download_box(engine_atlas *atlas, uint32_t member, model_box box,
                               model_tiles *tiles, gridstep_error *err)
{
    int64_t first[MODEL_AXES], across[MODEL_AXES];
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        first[axis] = model_tile_corner(box.origin[axis]) / MODEL_TILE_SIDE;
        across[axis] =
            model_tile_corner(model_box_end(box, axis) - 1) / MODEL_TILE_SIDE + 1 - first[axis];
    }
    for (int64_t y = first[MODEL_Y]; y < first[MODEL_Y] + across[MODEL_Y]; y++)
        for (int64_t x = first[MODEL_X]; x < first[MODEL_X] + across[MODEL_X]; x++)
            if (!model_tiles_add(tiles, x * MODEL_TILE_SIDE, y * MODEL_TILE_SIDE, err))
                return false;
    engine_ops *ops = &atlas->ops;
    const size_t bytes = tiles->count * tile_bytes(atlas);
    return engine_ops_reserve(ops, bytes, err) &&
           engine_atlas_launch(
               atlas, "gather", tiles->count,
               DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas), ENGINE_ATLAS_CELLS(atlas),
                                DEVICE_U32(member), DEVICE_U64(first[MODEL_X]),
                                DEVICE_U64(first[MODEL_Y]), DEVICE_U32(across[MODEL_X]),
                                DEVICE_U32(tiles->count), DEVICE_BUFFER(ops->staging)),
               err) &&
           device_read(ops->device, ops->staging, 0, tiles->words, bytes, err);
}
