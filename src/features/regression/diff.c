/* Finds which cell of one file goes with which of another, and has them compared. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "features/regression/difference.h"
#include "features/regression/state_file.h"
#include "sim/structs.h"
#include "sim/variables.h"

/* A rule's cells, seen as a lone array. */
typedef struct {
    core_model model;
    core_array_spec array;
    core_rows cells;
    core_box box;
} window;

typedef struct {
    regression_state_file files[2];
    core_state states[2];
    window windows[2];
    gridstep_comparison *result;
} pairing;

/* ---- Mismatches ---- */

static base_str shape_of(const core_state *state)
{
    const core_model *model = state->job.model;
    base_str text = {""};
    for (int axis = 0; axis < (model ? model->axes : CORE_AXES); axis++)
        text = base_strf("%s%s%" PRId64, text.text, axis ? "x" : "",
                         model ? model->size[axis] : state->job.domain.axes[axis].size);
    return text;
}

static base_str names_of(const core_state *state)
{
    base_str text = {""};
    for (int i = 0; i < state->job.model->field_count; i++)
        text = base_strf("%s%s%s", text.text, i ? ", " : "", state->job.model->arrays[i].name);
    return text;
}

static void mismatch(const pairing *p, const char *what, base_str (*describe)(const core_state *))
{
    snprintf(p->result->mismatch, sizeof p->result->mismatch, "the %s differ: %s against %s", what,
             describe(&p->states[0]).text, describe(&p->states[1]).text);
}

/* ---- Cells as an array ---- */

static bool read_window(void *owner, int field, int64_t first, int64_t count, void *values,
                        gridstep_error *err)
{
    (void)field;
    const window *w = owner;
    const int64_t width = w->box.size[CORE_X];
    for (int64_t done = 0; done < count;) {
        const int64_t x = (first + done) % width, y = (first + done) / width, left = count - done;
        const core_box part = {{w->box.origin[CORE_X] + x, w->box.origin[CORE_Y] + y},
                               {BASE_MIN(width - x, left), x ? 1 : BASE_MAX(left / width, 1)}};
        if (!core_array_fill((uint8_t *)values + done, part, w->cells, err)) return false;
        done += part.size[CORE_X] * part.size[CORE_Y];
    }
    return true;
}

/* The box is the one that `-o FILE.npy` would show, with any cell that strays off the grid. */
static void see_as_array(pairing *p, int side, const core_domain *domain)
{
    const core_state *cells = &p->files[side].state;
    const core_box box = core_box_union(cells->live, core_domain_extent(domain, cells->live));
    window *w = &p->windows[side];
    *w = (window){{.axes = CORE_AXES,
                   .size = {box.size[CORE_X], box.size[CORE_Y], 1},
                   .type = CORE_UINT8,
                   .field_count = 1,
                   .arrays = &w->array},
                  .array.axis = CORE_NONE,
                  .cells = cells->cells,
                  .box = box};
    p->states[side] = (core_state){.job.model = &w->model, .read = read_window, .owner = w};
    for (int n = 0; n < 2 && !p->files[side].is_picture; n++)
        memcpy(p->states[n].origin, box.origin, sizeof box.origin);
}

static bool have_one_shape(const pairing *p)
{
    const core_model *a = p->states[0].job.model, *b = p->states[1].job.model;
    return a && b && memcmp(a->size, b->size, sizeof a->size) == 0;
}

/* An array has no position. It is a pattern's live box, or else the grid that the pattern is on. */
static void fit_to_array(pairing *p, int side)
{
    regression_state_file *file = &p->files[side];
    const int64_t *size = p->states[!side].job.model->size;
    see_as_array(p, side, &file->state.job.domain);
    if (have_one_shape(p) || core_domain_has_bounds(&file->state.job.domain) || !size[0] ||
        !size[1])
        return;
    core_domain grid = {0};
    core_domain_resize(&grid, size);
    regression_state_place(file, &grid);
    if (core_box_contains(core_domain_extent(&grid, file->state.live), file->state.live))
        see_as_array(p, side, &grid);
}

/* ---- Pairing ---- */

static void pair_cells(pairing *p)
{
    const core_domain *grids[] = {&p->files[0].state.job.domain, &p->files[1].state.job.domain};
    for (int n = 0; n < 2; n++) {
        if (!core_domain_has_bounds(grids[n])) regression_state_place(&p->files[n], grids[!n]);
        p->states[n] = p->files[n].state;
    }
    if (!core_domain_has_bounds(grids[0]) || !core_domain_has_bounds(grids[1])) return;
    for (int axis = 0; axis < CORE_AXES; axis++)
        if (grids[0]->axes[axis].size != grids[1]->axes[axis].size) mismatch(p, "sizes", shape_of);
}

static bool has_names(const core_state *state)
{
    return state->job.model && *state->job.model->arrays->name;
}

static void pair_arrays(pairing *p, const char *field)
{
    for (int n = 0; n < 2; n++)
        if (!p->states[n].job.model) fit_to_array(p, n);
    const core_model *a = p->states[0].job.model, *b = p->states[1].job.model;
    if (!field && has_names(&p->states[0]) && has_names(&p->states[1])) {
        bool agree = a->field_count == b->field_count;
        for (int i = 0; i < a->field_count; i++)
            agree &= core_field_named(b, a->arrays[i].name) != CORE_NONE;
        if (!agree) mismatch(p, "fields", names_of);
    }
    if (!have_one_shape(p)) mismatch(p, "sizes", shape_of);
}

static bool check_field(const pairing *p, const char *field, gridstep_error *err)
{
    if (!field) return true;
    if (!has_names(&p->states[0]) && !has_names(&p->states[1]))
        return base_invalid(err, "params->field: neither file has named fields");
    for (const core_state *state = p->states; state < p->states + 2; state++)
        if (has_names(state) && !sim_find_field(state->job.model, field, &(int){0}, err))
            return base_fail(err, err->status, "%s: %s", p->files[state - p->states].in.name,
                             err->message);
    return true;
}

static bool diff(pairing *p, const gridstep_compare_params *params, gridstep_error *err)
{
    for (int n = 0; n < 2; n++) p->states[n] = p->files[n].state;
    for (int n = 0; n < 2; n++)
        if (p->files[n].is_picture) see_as_array(p, n, &p->files[n].state.job.domain);
    if (!check_field(p, params->field, err)) return false;
    if (p->states[0].job.model || p->states[1].job.model)
        pair_arrays(p, params->field);
    else
        pair_cells(p);
    if (*p->result->mismatch) return true;
    if (!core_compare(p->states, params, p->result, err)) return false;
    for (int n = 0; n < 2; n++)
        if (!p->files[n].state.job.model) p->result->types[n] = NULL;
    return !params->picture || !p->result->cells ||
           regression_draw_difference(p->states,
                                      (const char *[]){p->files[0].in.name, p->files[1].in.name},
                                      params, p->result, "", err);
}

gridstep_status gridstep_diff(const char *expected, const char *got,
                              const gridstep_compare_params *params,
                              gridstep_warning_fn *on_warning, void *user,
                              gridstep_comparison *result, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_compare_params own = {0};
    const base_logger logger = {on_warning, user};
    *result = (gridstep_comparison){0};
    pairing *p = calloc(1, sizeof *p);
    if (p) p->result = result;
    const bool ok = (p || base_out_of_memory(&inner)) &&
                    (!params || sim_take_struct(params, &own, sizeof own, &inner)) &&
                    regression_state_open(&p->files[0], expected, logger, &inner) &&
                    regression_state_open(&p->files[1], got, logger, &inner) &&
                    diff(p, &own, &inner);
    for (int n = 0; p && n < 2; n++) regression_state_close(&p->files[n]);
    free(p);
    return base_return_status(ok, &inner, err);
}
