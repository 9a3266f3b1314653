#include "core/words.h"

#include "core/tiles.h"

typedef struct {
    core_box box;
    int planes;
    core_word_fn *visit;
    void *context;
} walk;

/* The word's planes are `stride` apart. */
static inline bool visit_word(const walk *w, int64_t x, int64_t y, const uint64_t *first,
                              size_t stride, gridstep_error *err)
{
    uint64_t alive = 0;
    for (int p = 0; p < w->planes; p++) alive |= first[(size_t)p * stride];
    if (alive)
        alive &= core_bits_between(w->box.origin[CORE_X] - x, core_box_end(w->box, CORE_X) - x);
    if (!alive) return true;
    core_word word = {x, y, alive, w->planes};
    for (int p = 0; p < w->planes; p++) word.bits[p] = first[(size_t)p * stride] & alive;
    return w->visit(w->context, &word, err);
}

static bool visit_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    const walk *w = context;
    const size_t words = core_row_words(w->box);
    for (size_t i = 0; i < words; i++)
        if (!visit_word(w, w->box.origin[CORE_X] + 64 * (int64_t)i, w->box.origin[CORE_Y] + y,
                        row + i, words, err))
            return false;
    return true;
}

/* The tiles are side by side. */
static bool visit_band(const walk *w, const core_tiles *tiles, size_t first, size_t end,
                       gridstep_error *err)
{
    const int64_t top = tiles->tiles[first].y;
    const int64_t bottom = BASE_MIN(top + CORE_TILE_SIDE, core_box_end(w->box, CORE_Y));
    for (int64_t y = BASE_MAX(top, w->box.origin[CORE_Y]); y < bottom; y++)
        for (const core_tile *tile = tiles->tiles + first; tile < tiles->tiles + end; tile++)
            if (!visit_word(w, tile->x, y, tiles->words + tile->first_word + (y - top),
                            CORE_TILE_SIDE, err))
                return false;
    return true;
}

bool core_each_word(core_rows source, core_box box, core_word_fn *visit, void *context,
                    gridstep_error *err)
{
    walk w = {box, source.planes, visit, context};
    if (!source.get_tiles) return core_each_row(source, box, visit_row, &w, err);
    core_tiles tiles;
    bool ok = core_tiles_view(&tiles, source, box, err);
    for (size_t first = 0, end = 0; ok && first < tiles.count; first = end) {
        while (end < tiles.count && tiles.tiles[end].y == tiles.tiles[first].y) end++;
        ok = visit_band(&w, &tiles, first, end, err);
    }
    core_tiles_free(&tiles);
    return ok;
}
