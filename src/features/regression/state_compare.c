/* Compares arrays a stretch at a time, and a rule's cells tile by tile. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "features/regression/state.h"
#include "sim/model_sim.h"

enum { STRETCH = 1 << 16 };

int regression_array_named(const core_model *model, const char *name, int first, int end)
{
    for (int i = first; i < end; i++)
        if (strcmp(model->arrays[i].name, name) == 0) return i;
    return CORE_NONE;
}

bool regression_values_differ(const gridstep_compare_params *params, double expected, double got)
{
    return !params->has_tolerance || !isfinite(expected) || !isfinite(got) ||
           fabs(got - expected) > params->atol + params->rtol * fabs(expected);
}

typedef struct {
    const regression_state *states;
    const gridstep_compare_params *params;
    gridstep_comparison *result;
} comparer;

/* ---- Arrays ---- */

typedef struct {
    const char *name;
    int fields[2];
    int64_t first, count;
    void *values[2];
} stretch;

static gridstep_spot spot_of(const comparer *c, const stretch *s, int64_t i)
{
    const regression_state *states = c->states;
    gridstep_spot spot = {.axes = BASE_MAX(states[0].model->axes, states[1].model->axes)};
    snprintf(spot.field, sizeof spot.field, "%s", s->name);
    int64_t cell = s->first + i;
    for (int axis = 0; axis < CORE_MAX_AXES; cell /= states->model->size[axis++])
        spot.cell[axis] = states->origin[axis] + cell % states->model->size[axis];
    for (int n = 0; n < 2; n++) {
        spot.values[n] = formats_value_at(states[n].model->type, s->values[n], i);
        spot.types[n] = sim_public_type(states[n].model->type);
    }
    return spot;
}

static void compare_stretch(const comparer *c, const stretch *s)
{
    const core_type types[] = {c->states[0].model->type, c->states[1].model->type};
    const bool is_one_type = types[0] == types[1];
    if (is_one_type &&
        memcmp(s->values[0], s->values[1], (size_t)s->count * core_type_size(types[0])) == 0)
        return;
    gridstep_comparison *result = c->result;
    for (int64_t i = 0; i < s->count; i++) {
        const double a = formats_value_at(types[0], s->values[0], i);
        const double b = formats_value_at(types[1], s->values[1], i);
        if (regression_values_match(a, b, is_one_type)) continue;
        if (regression_values_differ(c->params, a, b) && !result->cells++)
            result->first = spot_of(c, s, i);
        const double gap = isnan(a - b) ? INFINITY : fabs(a - b);
        if (gap <= result->largest && result->largest_at.axes) continue;
        result->largest = gap;
        result->largest_at = spot_of(c, s, i);
    }
}

static bool compare_field(const comparer *c, stretch *s, gridstep_error *err)
{
    const int64_t *size = c->states->model->size, cells = size[0] * size[1] * size[2];
    for (s->first = 0; s->first < cells; s->first += s->count) {
        s->count = BASE_MIN(cells - s->first, STRETCH);
        for (int n = 0; n < 2; n++)
            if (!c->states[n].read(c->states[n].holder, s->fields[n], s->first, s->count,
                                   s->values[n], err))
                return false;
        compare_stretch(c, s);
    }
    return true;
}

static bool compare_arrays(const comparer *c, gridstep_error *err)
{
    const core_model *models[] = {c->states[0].model, c->states[1].model};
    const bool is_lone[] = {!*models[0]->arrays->name, !*models[1]->arrays->name};
    const int count = c->params->field || is_lone[0] || is_lone[1] ? 1 : models[0]->field_count;
    stretch s = {.values = {malloc(STRETCH * sizeof(double)), malloc(STRETCH * sizeof(double))}};
    bool ok = (s.values[0] && s.values[1]) || base_out_of_memory(err);
    for (int i = 0; ok && i < count; i++) {
        s.name = c->params->field ? c->params->field : models[is_lone[0]]->arrays[i].name;
        for (int n = 0; n < 2; n++) {
            s.fields[n] = is_lone[n] ? 0 : regression_field_named(models[n], s.name);
            c->result->types[n] = core_type_name(models[n]->type);
        }
        ok = compare_field(c, &s, err);
    }
    free(s.values[0]);
    free(s.values[1]);
    return ok;
}

/* ---- Cells ---- */

static bool precedes(int64_t x, int64_t y, const int64_t other[CORE_AXES])
{
    return y != other[CORE_Y] ? y < other[CORE_Y] : x < other[CORE_X];
}

/* Tiles come in reading order, but their cells do not. */
static void note_cell(const comparer *c, int64_t x, int64_t y, double a, double b)
{
    gridstep_comparison *result = c->result;
    const gridstep_spot spot = {"", CORE_AXES, {x, y}, {a, b}, {GRIDSTEP_UINT8, GRIDSTEP_UINT8}};
    if (regression_values_differ(c->params, a, b) &&
        (!result->cells++ || precedes(x, y, result->first.cell)))
        result->first = spot;
    const double gap = fabs(a - b);
    if (gap < result->largest ||
        (gap == result->largest && !precedes(x, y, result->largest_at.cell)))
        return;
    result->largest = gap;
    result->largest_at = spot;
}

/* 64 cells of each state. */
static void compare_word(const comparer *c, int64_t x, int64_t y, uint64_t words[2][8], int planes)
{
    gridstep_comparison *result = c->result;
    uint64_t differing = 0;
    for (int p = 0; p < planes; p++) differing |= words[0][p] ^ words[1][p];
    const bool has_no_news = !c->params->has_tolerance && result->largest == (1 << planes) - 1 &&
                             !precedes(x, y, result->largest_at.cell);
    if (has_no_news) result->cells += (uint64_t)__builtin_popcountll(differing);
    for (; differing && !has_no_news; differing &= differing - 1) {
        const int i = __builtin_ctzll(differing);
        note_cell(c, x + i, y, core_row_state(words[0], 64, planes, i),
                  core_row_state(words[1], 64, planes, i));
    }
}

/* Either tile may be NULL. */
static void compare_tile(const comparer *c, const core_tiles all[2], const core_tile *tiles[2])
{
    const core_tile *place = tiles[0] ? tiles[0] : tiles[1];
    for (int y = 0; place && y < CORE_TILE_SIDE; y++) {
        uint64_t words[2][8] = {0};
        for (int n = 0; n < 2; n++)
            for (int p = 0; tiles[n] && p < all[n].planes; p++)
                words[n][p] = all[n].words[tiles[n]->first_word + (size_t)(p * CORE_TILE_SIDE + y)];
        compare_word(c, place->x, place->y + y, words, BASE_MAX(all[0].planes, all[1].planes));
    }
}

static void merge_tiles(const comparer *c, const core_tiles all[2])
{
    for (size_t next[2] = {0}; next[0] < all[0].count || next[1] < all[1].count;) {
        const core_tile *tiles[2];
        for (int n = 0; n < 2; n++)
            tiles[n] = next[n] < all[n].count ? &all[n].tiles[next[n]] : NULL;
        for (int n = 0; n < 2 && tiles[0] && tiles[1]; n++)
            if (precedes(tiles[n]->x, tiles[n]->y, (int64_t[]){tiles[!n]->x, tiles[!n]->y}))
                tiles[!n] = NULL;
        compare_tile(c, all, tiles);
        for (int n = 0; n < 2; n++) next[n] += tiles[n] != NULL;
    }
}

static bool compare_cells(const comparer *c, gridstep_error *err)
{
    core_tiles all[2] = {0};
    bool ok = true;
    for (int n = 0; ok && n < 2; n++)
        ok = core_tiles_view(&all[n], c->states[n].cells, c->states[n].live, err);
    if (ok) merge_tiles(c, all);
    for (int n = 0; n < 2; n++) core_tiles_free(&all[n]);
    return ok;
}

bool regression_states_compare(const regression_state states[2],
                               const gridstep_compare_params *params, gridstep_comparison *result,
                               gridstep_error *err)
{
    *result = (gridstep_comparison){0};
    const comparer c = {states, params, result};
    return states->model ? compare_arrays(&c, err) : compare_cells(&c, err);
}
