#include "core/compare.h"

#include <stdlib.h>

#include "core/tiles.h"

/* The same 64 cells of both sources. A word's planes are `stride` apart, and NULL is all dead. */
typedef struct {
    const core_rows *sources;
    size_t stride;
    core_difference *difference;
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
    core_difference *d = c->difference;
    /* A row's words come from left to right, but tiles go back up. */
    if (!d->cells || y < d->y) {
        const int i = __builtin_ctzll(differing);
        *d = (core_difference){d->cells, x + i, y};
        for (int side = 0; side < 2; side++)
            for (int p = 0; p < planes; p++)
                d->states[side] |= (unsigned)(plane_of(c, words, side, p) >> i & 1) << p;
    }
    d->cells += (uint64_t)__builtin_popcountll(differing);
}

static bool compare_band(void *context, core_box band, const uint64_t *rows, gridstep_error *err)
{
    const comparison *c = context;
    const core_rows other = c->sources[1];
    const size_t words = c->stride, height = (size_t)band.size[CORE_Y];
    uint64_t *others = calloc(words * (size_t)other.planes * height, sizeof *others);
    if (!others) return base_out_of_memory(err);
    const bool ok = other.read(other.holder, band, others, err);
    for (size_t y = 0; ok && y < height; y++)
        for (size_t i = 0; i < words; i++)
            compare_word(c, band.origin[CORE_X] + 64 * (int64_t)i, band.origin[CORE_Y] + (int64_t)y,
                         (const uint64_t *[]){rows + y * words * (size_t)c->sources[0].planes + i,
                                              others + y * words * (size_t)other.planes + i});
    free(others);
    return ok;
}

static void compare_tiles(const comparison *c, const core_tiles tiles[2])
{
    for (size_t next[2] = {0}; next[0] < tiles[0].count || next[1] < tiles[1].count;) {
        int order = next[0] < tiles[0].count ? -1 : 1;
        if (order < 0 && next[1] < tiles[1].count)
            order = core_tile_order(&tiles[0].tiles[next[0]], &tiles[1].tiles[next[1]]);
        const core_tile place = tiles[order > 0].tiles[next[order > 0]];
        const uint64_t *words[2] = {0};
        if (order <= 0) words[0] = tiles[0].words + tiles[0].tiles[next[0]++].first_word;
        if (order >= 0) words[1] = tiles[1].words + tiles[1].tiles[next[1]++].first_word;
        for (int y = 0; y < CORE_TILE_SIDE; y++)
            compare_word(c, place.x, place.y + y,
                         (const uint64_t *[]){words[0] ? words[0] + y : NULL,
                                              words[1] ? words[1] + y : NULL});
    }
}

bool core_compare(const core_rows sources[2], const core_box live[2], core_difference *difference,
                  gridstep_error *err)
{
    *difference = (core_difference){0};
    /* Two boxes in much the same place are read a band at a time, which takes no memory. */
    const core_box both = core_box_union(live[0], live[1]);
    if (!sources[0].lend && !sources[1].lend &&
        core_box_area(both) <= 2 * (core_box_area(live[0]) + core_box_area(live[1])))
        return core_each_band(sources[0], both, compare_band,
                              &(comparison){sources, core_row_words(both), difference}, err);
    core_tiles tiles[2] = {0};
    const bool ok = core_tiles_view(&tiles[0], sources[0], live[0], err) &&
                    core_tiles_view(&tiles[1], sources[1], live[1], err);
    if (ok) compare_tiles(&(comparison){sources, CORE_TILE_SIDE, difference}, tiles);
    core_tiles_free(&tiles[0]);
    core_tiles_free(&tiles[1]);
    return ok;
}
