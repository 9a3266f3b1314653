/* Painting, pasting and erasing. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "features/editing/live.h"

enum { LONGEST_STROKE = 1 << 20, LARGEST_STROKE = 1 << 26 };

/* ---- A stroke as runs of cells ---- */

/* The points within `radius` of a segment that starts at `from`. */
typedef struct {
    int64_t from[CORE_MAX_AXES];
    double way[CORE_MAX_AXES], radius;
    core_block bounds; /* on the grid */
} capsule;

/* How far along the segment a point is nearest to it, if only the axes from `first` on count. */
static double nearest_share(const capsule *c, const double point[CORE_MAX_AXES], int first)
{
    double along = 0, length = 0;
    for (int axis = first; axis < CORE_MAX_AXES; axis++) {
        along += point[axis] * c->way[axis];
        length += c->way[axis] * c->way[axis];
    }
    return length > 0 ? BASE_CLAMP(along / length, 0, 1) : 0;
}

static bool holds(const capsule *c, double point[CORE_MAX_AXES], int64_t x)
{
    point[0] = (double)(x - c->from[0]);
    const double share = nearest_share(c, point, 0);
    double distance = 0;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        distance = hypot(distance, point[axis] - share * c->way[axis]);
    return distance <= c->radius;
}

/* The last cell of a row that it holds, going from one that it does to one that is not wanted. */
static int64_t last_held(const capsule *c, double point[CORE_MAX_AXES], int64_t in, int64_t out)
{
    while (llabs(out - in) > 1) {
        const int64_t middle = in + (out - in) / 2;
        *(holds(c, point, middle) ? &in : &out) = middle;
    }
    return in;
}

/* It is convex, so a row has one run at most. Returns its length, and sets cell[0] to its start. */
static int64_t run_in_row(const capsule *c, int64_t cell[CORE_MAX_AXES])
{
    double point[] = {0, (double)(cell[1] - c->from[1]), (double)(cell[2] - c->from[2])};
    const int64_t left = c->bounds.origin[0], right = left + c->bounds.size[0];
    const int64_t nearest = c->from[0] + (int64_t)floor(nearest_share(c, point, 1) * c->way[0]);
    for (int64_t i = 0; i < 2; i++) {
        const int64_t x = BASE_CLAMP(nearest + i, left, right - 1);
        if (!holds(c, point, x)) continue;
        cell[0] = last_held(c, point, x, left - 1);
        return last_held(c, point, x, right) + 1 - cell[0];
    }
    return 0;
}

typedef bool run_fn(void *context, const int64_t cell[CORE_MAX_AXES], int64_t length,
                    gridstep_error *err);

static bool each_run(const capsule *c, run_fn *visit, void *context, gridstep_error *err)
{
    const core_block b = c->bounds;
    int64_t cell[CORE_MAX_AXES];
    for (cell[2] = b.origin[2]; b.size[0] && cell[2] < b.origin[2] + b.size[2]; cell[2]++) {
        for (cell[1] = b.origin[1]; cell[1] < b.origin[1] + b.size[1]; cell[1]++) {
            const int64_t length = run_in_row(c, cell);
            if (length && !visit(context, cell, length, err)) return false;
        }
    }
    return true;
}

/* The least radius that leaves no gap. */
static double thinnest(const double way[CORE_MAX_AXES], double length)
{
    if (way[0] != 0 && way[1] != 0 && way[2] != 0) return M_SQRT1_2;
    const double major = fmax(fmax(fabs(way[0]), fabs(way[1])), fabs(way[2]));
    return length > 0 ? major / length / 2 + 1e-9 : 0;
}

static bool is_in_reach(int64_t place)
{
    return place >= -2 * CORE_MAX_COORDINATE && place <= 2 * CORE_MAX_COORDINATE;
}

static bool capsule_of(const gridstep_stroke *stroke, gridstep_region grid, capsule *c,
                       gridstep_error *err)
{
    if (!(stroke->radius >= 0 && stroke->radius <= LONGEST_STROKE))
        return base_invalid(err, "a brush's radius is from 0 to %d cells", LONGEST_STROKE);
    const int64_t margin = (int64_t)stroke->radius;
    double length = 0, in_bounds = 1, across = 1;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int64_t from = c->from[axis] = stroke->from[axis], to = stroke->to[axis];
        if (!is_in_reach(from) || !is_in_reach(to))
            return base_invalid(err, "a stroke must lie within 2 * 10^18 of 0");
        const int64_t low = BASE_MAX(BASE_MIN(from, to) - margin, grid.origin[axis]);
        const int64_t high =
            BASE_MIN(BASE_MAX(from, to) + margin + 1, grid.origin[axis] + (int64_t)grid.size[axis]);
        c->bounds.origin[axis] = low;
        c->bounds.size[axis] = BASE_MAX(high - low, 0);
        c->way[axis] = (double)(to - from);
        length = hypot(length, c->way[axis]);
        in_bounds *= (double)c->bounds.size[axis];
        across *= (double)BASE_MIN(c->bounds.size[axis], 2 * margin + 1);
    }
    c->radius = fmax(stroke->radius, thinnest(c->way, length));
    const int64_t *size = c->bounds.size;
    return (BASE_MAX(BASE_MAX(size[0], size[1]), size[2]) <= LONGEST_STROKE &&
            fmin(in_bounds, across * (1 + length / (2 * (double)margin + 1))) <= LARGEST_STROKE) ||
           base_invalid(err, "a stroke is limited to 2^20 cells across and 2^26 in all; zoom in");
}

/* ---- Models ---- */

typedef struct {
    sim_model_sim *sim;
    int field;
    char *row; /* of the brush's value */
} field_brush;

static bool paint_values(void *context, const int64_t cell[CORE_MAX_AXES], int64_t length,
                         gridstep_error *err)
{
    const field_brush *b = context;
    const int64_t *size = b->sim->model->size;
    backend_fields *fields = b->sim->fields;
    return fields->methods->write(
        fields, b->field, (cell[2] * size[1] + cell[1]) * size[0] + cell[0], length, b->row, err);
}

static double fitted(core_type type, double value)
{
    switch (type) {
    case CORE_UINT8: return round(BASE_CLAMP(value, 0, UINT8_MAX));
    case CORE_INT32: return round(BASE_CLAMP(value, INT32_MIN, INT32_MAX));
    case CORE_FLOAT32: return BASE_CLAMP(value, -FLT_MAX, FLT_MAX);
    default: return value;
    }
}

static bool paint_field(sim_model_sim *sim, const gridstep_stroke *stroke, const capsule *c,
                        gridstep_error *err)
{
    field_brush b = {sim};
    if (!edit_live_field(&sim->base, stroke->field, &b.field, err)) return false;
    if (!isfinite(stroke->value)) return base_invalid(err, "a brush's value must be finite");
    const core_type type = sim->model->type;
    const core_bits bits = core_bits_of(type, fitted(type, stroke->value));
    const size_t size = core_type_size(type), width = (size_t)c->bounds.size[0];
    b.row = calloc(width + 1, size);
    if (!b.row) return base_out_of_memory(err);
    for (size_t i = 0; i < width; i++) memcpy(b.row + i * size, &bits, size);
    sim->has_changed = true;
    sim->base.lost = !each_run(c, paint_values, &b, err);
    free(b.row);
    return !sim->base.lost && (sim->fault.field == CORE_NONE || sim_model_find_fault(sim, err));
}

/* ---- Rules ---- */

bool edit_live_load(gridstep_sim *sim, core_rows cells, core_box box, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    sim->lost = !grid->methods->load(grid, cells, box, err);
    return !sim->lost;
}

static bool patch_on_host(gridstep_sim *sim, const core_patch *patch, gridstep_error *err)
{
    core_stats stats;
    core_tiles tiles = {patch->tiles.planes - 1};
    core_box live = {0};
    bool ok = edit_live_count(sim, &stats, err) &&
              core_tiles_gather(&tiles, sim_rule_rows(sim), stats.live, err) &&
              core_patch_apply(patch, &tiles, err);
    if (ok) core_tiles_measure(&tiles, &live);
    ok = ok && edit_live_load(sim, core_tiles_rows(&tiles), live, err);
    core_tiles_free(&tiles);
    return ok;
}

static core_patch patch_for(gridstep_sim *sim)
{
    return core_patch_of(edit_live_grid(sim), (int)sim->report.states);
}

/* Makes the change if it is whole, and frees it. */
static bool apply(gridstep_sim *sim, core_patch *patch, bool is_whole, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    const bool ok = is_whole && (grid->methods->patch ? grid->methods->patch(grid, patch, err)
                                                      : patch_on_host(sim, patch, err));
    sim->lost |= !ok && err->status == GRIDSTEP_DEVICE;
    core_patch_free(patch);
    return ok;
}

typedef struct {
    core_patch patch;
    core_word word; /* has the brush's state in every cell */
} cell_brush;

static bool paint_cells(void *context, const int64_t cell[CORE_MAX_AXES], int64_t length,
                        gridstep_error *err)
{
    cell_brush *b = context;
    for (int64_t done = 0; done < length; done += 64) {
        b->word.x = cell[0] + done;
        b->word.y = cell[1];
        b->word.alive = core_bits_between(0, length - done);
        if (!core_patch_add(&b->patch, &b->word, err)) return false;
    }
    return true;
}

bool gridstep_sim_paint(gridstep_sim *sim, const gridstep_stroke *stroke, gridstep_error *err)
{
    capsule c;
    if (!sim_has_cells(sim, err) || !capsule_of(stroke, gridstep_sim_shape(sim).grid, &c, err))
        return false;
    if (sim->report.model) return paint_field(sim_as_model(sim), stroke, &c, err);
    const double state = stroke->value;
    if (!(state >= 0 && state < (double)sim->report.states && state == floor(state)))
        return base_invalid(err, "the rule has no state %g", state);
    cell_brush b = {patch_for(sim), .word.planes = BASE_COUNT(b.word.bits)};
    for (int p = 0; p < b.word.planes; p++) b.word.bits[p] = -((uint64_t)state >> p & 1);
    return apply(sim, &b.patch, each_run(&c, paint_cells, &b, err), err);
}

bool gridstep_sim_erase(gridstep_sim *sim, const gridstep_region *region, gridstep_error *err)
{
    if (!edit_live_is_rule(sim, err) || !gridstep_check_region(region, err)) return false;
    core_patch patch = patch_for(sim);
    patch.erased = sim_box_of(region);
    return apply(sim, &patch, true, err);
}

typedef struct {
    core_patch patch;
    int64_t shift[CORE_AXES];
} paster;

static bool paste_word(void *context, const core_word *word, gridstep_error *err)
{
    paster *p = context;
    core_word moved = *word;
    moved.x += p->shift[CORE_X];
    moved.y += p->shift[CORE_Y];
    return core_patch_add(&p->patch, &moved, err);
}

bool gridstep_sim_paste(gridstep_sim *sim, const gridstep_clip *clip, const int64_t corner[2],
                        gridstep_error *err)
{
    if (!edit_live_is_rule(sim, err)) return false;
    if (clip->is_state) return base_invalid(err, "a whole state is restored, not pasted");
    if (!is_in_reach(corner[CORE_X]) || !is_in_reach(corner[CORE_Y]))
        return base_invalid(err, "a pattern must be pasted within 2 * 10^18 of 0");
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    if (clip->rule && !core_rule_equal(clip->rule, problem->rule))
        return base_invalid(err, "the pattern has its own @RULE, which is not this grid's; save it "
                                 "as a file and open that");
    if (clip->pattern.highest_state >= sim->report.states)
        return base_invalid(err, "the pattern has cells in state %d, but the rule's highest is %d",
                            clip->pattern.highest_state, (int)sim->report.states - 1);
    core_cells cells = clip->pattern.cells;
    const core_box box = core_cells_box(&cells);
    const core_box target = {{corner[CORE_X], corner[CORE_Y]},
                             {box.size[CORE_X], box.size[CORE_Y]}};
    if (!core_box_contains(core_domain_extent(&problem->domain, target), target))
        return base_invalid(err,
                            "the pattern is %" PRId64 "x%" PRId64
                            ", and some of it would be off the grid there",
                            box.size[CORE_X], box.size[CORE_Y]);
    paster p = {patch_for(sim),
                {corner[CORE_X] - box.origin[CORE_X], corner[CORE_Y] - box.origin[CORE_Y]}};
    return apply(sim, &p.patch, core_each_word(core_cells_rows(&cells), box, paste_word, &p, err),
                 err);
}

bool gridstep_sim_soup(gridstep_sim *sim, double density, const uint64_t size[3], uint64_t seed,
                       gridstep_error *err)
{
    if (!edit_live_is_rule(sim, err)) return false;
    sim_rule_sim *own = sim_as_rule(sim);
    int64_t sides[CORE_AXES] = {0};
    for (int axis = 0; size && axis < CORE_AXES; axis++)
        sides[axis] = (int64_t)BASE_MIN(size[axis] ? size[axis] : size[0], CORE_MAX_COORDINATE);
    core_soup soup = {.seed = seed};
    if (!core_soup_place(&soup, density, sides, &own->problem.domain, err)) return false;
    sim->report.step = 0;
    if (!soup.threshold)
        return edit_live_load(sim, core_tiles_rows(&(core_tiles){1}), (core_box){0}, err);
    sim->lost = !own->grid->methods->soup(own->grid, &soup, err);
    return !sim->lost;
}
