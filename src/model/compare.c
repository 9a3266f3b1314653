#include "model/compare.h"

#include <stdlib.h>

#include "model/tiles.h"

/* The same 64 cells of both sources. A word's planes are `stride` apart, and NULL is all dead. */
typedef struct {
    const model_rows *sources;
    size_t stride;
    model_difference *difference;
} comparison;

static uint64_t plane_of(const comparison *c, const uint64_t *const words[2], int side, int plane)
{
    return words[side] && plane < c->sources[side].planes ? words[side][(size_t)plane * c->stride]
                                                          : 0;
}

static void compare_word(const comparison *c, int64_t x, int64_t y, const uint64_t *const words[2])
{
    const int planes = BASE_MAX(c->sources[0].planes, c->sources[1].planes);
    uint64_t differing = 0;
    for (int p = 0; p < planes; p++)
        differing |= plane_of(c, words, 0, p) ^ plane_of(c, words, 1, p);
    if (!differing) return;
    model_difference *d = c->difference;
    /* A row's words come from left to right, but tiles go back up. */
    if (!d->cells || y < d->y) {
        const int i = __builtin_ctzll(differing);
        *d = (model_difference){d->cells, x + i, y};
        for (int side = 0; side < 2; side++)
            for (int p = 0; p < planes; p++)
                d->states[side] |= (unsigned)(plane_of(c, words, side, p) >> i & 1) << p;
    }
    d->cells += (uint64_t)__builtin_popcountll(differing);
}

static bool compare_band(void *context, model_box band, const uint64_t *rows, gridstep_error *err)
{
    const comparison *c = context;
    const model_rows other = c->sources[1];
    const size_t words = c->stride, height = (size_t)band.size[MODEL_Y];
    uint64_t *others = calloc(words * (size_t)other.planes * height, sizeof *others);
    if (!others) return base_out_of_memory(err);
    const bool ok = other.read(other.holder, band, others, err);
    for (size_t y = 0; ok && y < height; y++)
        for (size_t i = 0; i < words; i++)
            compare_word(c, band.origin[MODEL_X] + 64 * (int64_t)i,
                         band.origin[MODEL_Y] + (int64_t)y,
                         (const uint64_t *[]){rows + y * words * (size_t)c->sources[0].planes + i,
                                              others + y * words * (size_t)other.planes + i});
    free(others);
    return ok;
}

static void compare_tiles(const comparison *c, const model_tiles tiles[2])
{
    for (size_t next[2] = {0}; next[0] < tiles[0].count || next[1] < tiles[1].count;) {
        int order = next[0] < tiles[0].count ? -1 : 1;
        if (order < 0 && next[1] < tiles[1].count)
            order = model_tile_order(&tiles[0].tiles[next[0]], &tiles[1].tiles[next[1]]);
        const model_tile place = tiles[order > 0].tiles[next[order > 0]];
        const uint64_t *words[2] = {0};
        if (order <= 0) words[0] = tiles[0].words + tiles[0].tiles[next[0]++].first_word;
        if (order >= 0) words[1] = tiles[1].words + tiles[1].tiles[next[1]++].first_word;
        for (int y = 0; y < MODEL_TILE_SIDE; y++)
            compare_word(c, place.x, place.y + y,
                         (const uint64_t *[]){words[0] ? words[0] + y : NULL,
                                              words[1] ? words[1] + y : NULL});
    }
}

bool model_compare(const model_rows sources[2], const model_box live[2],
                   model_difference *difference, gridstep_error *err)
{
    *difference = (model_difference){0};
    /* Two boxes in much the same place are read a band at a time, which takes no memory. */
    const model_box both = model_box_union(live[0], live[1]);
    if (!sources[0].lend && !sources[1].lend &&
        model_box_area(both) <= 2 * (model_box_area(live[0]) + model_box_area(live[1])))
        return model_each_band(sources[0], both, compare_band,
                               &(comparison){sources, model_row_words(both), difference}, err);
    model_tiles tiles[2] = {0};
    const bool ok = model_tiles_view(&tiles[0], sources[0], live[0], err) &&
                    model_tiles_view(&tiles[1], sources[1], live[1], err);
    if (ok) compare_tiles(&(comparison){sources, MODEL_TILE_SIDE, difference}, tiles);
    model_tiles_free(&tiles[0]);
    model_tiles_free(&tiles[1]);
    return ok;
}
