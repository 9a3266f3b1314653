#include "features/editing/pattern.h"

#include <stdlib.h>
#include <string.h>

#include "core/words.h"
#include "sim/sim.h"

void gridstep_pattern_destroy(gridstep_pattern *pattern)
{
    if (!pattern) return;
    core_pattern_free(&pattern->parsed);
    core_rule_release(pattern->rule);
    free(pattern);
}

gridstep_region gridstep_pattern_box(const gridstep_pattern *pattern)
{
    return sim_region_of(core_block_of(core_cells_box(&pattern->parsed.cells)));
}

const char *gridstep_pattern_rule(const gridstep_pattern *pattern)
{
    return pattern->rule ? NULL : pattern->parsed.rule;
}

/* ---- Turning ---- */

/* Where a square of this side goes, by its first cell. */
static void turn_square(gridstep_turn turn, int64_t side, int64_t *x, int64_t *y)
{
    const int64_t old_x = *x, old_y = *y;
    switch (turn) {
    case GRIDSTEP_CLOCKWISE:
        *x = -side - old_y;
        *y = old_x;
        break;
    case GRIDSTEP_ANTICLOCKWISE:
        *x = old_y;
        *y = -side - old_x;
        break;
    case GRIDSTEP_FLIP_X: *x = -side - old_x; break;
    case GRIDSTEP_FLIP_Y: *y = -side - old_y; break;
    }
}

static void turn_plane(gridstep_turn turn, uint64_t rows[CORE_TILE_SIDE])
{
    uint64_t turned[CORE_TILE_SIDE] = {0};
    for (int row = 0; row < CORE_TILE_SIDE; row++) {
        for (uint64_t rest = rows[row]; rest; rest &= rest - 1) {
            int64_t x = __builtin_ctzll(rest), y = row;
            turn_square(turn, 1, &x, &y);
            turned[(uint64_t)y % CORE_TILE_SIDE] |= UINT64_C(1) << (uint64_t)x % CORE_TILE_SIDE;
        }
    }
    memcpy(rows, turned, sizeof turned);
}

/* Turning about a corner of the tiles takes each tile to a tile. */
static bool turn_pattern(core_pattern *pattern, gridstep_turn turn, gridstep_error *err)
{
    if (turn < GRIDSTEP_CLOCKWISE || turn > GRIDSTEP_FLIP_Y)
        return base_invalid(err, "%d is no gridstep_turn", (int)turn);
    const core_rows rows = core_cells_rows(&pattern->cells);
    core_tiles tiles = {.planes = rows.planes};
    const bool ok = core_tiles_gather(&tiles, rows, core_cells_box(&pattern->cells), err);
    for (size_t i = 0; ok && i < tiles.count; i++) {
        core_tile *tile = &tiles.tiles[i];
        turn_square(turn, CORE_TILE_SIDE, &tile->x, &tile->y);
        for (size_t first = 0; first < core_tile_words(&tiles); first += CORE_TILE_SIDE)
            turn_plane(turn, tiles.words + tile->first_word + first);
    }
    if (ok) {
        core_cells_free(&pattern->cells);
        pattern->cells = (core_cells){0};
        core_pattern_take_tiles(pattern, &tiles);
    }
    core_tiles_free(&tiles);
    return ok;
}

gridstep_status gridstep_pattern_turn(gridstep_pattern *pattern, gridstep_turn turn,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(turn_pattern(&pattern->parsed, turn, &inner), &inner, err);
}

/* ---- Shrinking ---- */

typedef struct {
    core_box box;
    size_t size[CORE_AXES];
    uint8_t *states;
} shrinker;

static size_t shrunk(const shrinker *s, int axis, int64_t at)
{
    const long double place = (long double)(at - s->box.origin[axis]) * s->size[axis];
    return BASE_MIN((size_t)(place / s->box.size[axis]), s->size[axis] - 1);
}

static bool shrink_word(void *context, const core_word *word, gridstep_error *err)
{
    (void)err;
    const shrinker *s = context;
    uint8_t *row = s->states + shrunk(s, CORE_Y, word->y) * s->size[CORE_X];
    for (uint64_t rest = word->alive; rest; rest &= rest - 1) {
        unsigned state;
        core_word_same_state(word, __builtin_ctzll(rest), &state);
        uint8_t *to = row + shrunk(s, CORE_X, word->x + __builtin_ctzll(rest));
        *to = (uint8_t)BASE_MAX(*to, state);
    }
    return true;
}

gridstep_status gridstep_pattern_states(const gridstep_pattern *pattern, size_t width,
                                        size_t height, uint8_t *states, gridstep_error *err)
{
    gridstep_error inner = {0};
    core_cells cells = pattern->parsed.cells;
    shrinker s = {core_cells_box(&cells), {width, height}, states};
    bool ok =
        (width - 1 < (uint64_t)s.box.size[CORE_X] && height - 1 < (uint64_t)s.box.size[CORE_Y]) ||
        base_invalid(&inner, "the size must be from 1 to that of the pattern's box");
    if (ok) memset(states, 0, width * height);
    ok = ok && core_each_word(core_cells_rows(&cells), s.box, shrink_word, &s, &inner);
    return base_return_status(ok, &inner, err);
}
