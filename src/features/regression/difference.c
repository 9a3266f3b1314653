#include "features/regression/difference.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "formats/diff_image.h"

enum { PLANE_MARGIN = 2 };

static core_box whole_of(const core_state states[2])
{
    const core_model *model = states->job.model;
    if (model)
        return (core_box){{states->origin[0], states->origin[1]}, {model->size[0], model->size[1]}};
    core_box live = core_box_union(states[0].live, states[1].live), roomy = live;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        roomy.origin[axis] -= PLANE_MARGIN;
        roomy.size[axis] += PLANE_MARGIN + PLANE_MARGIN;
    }
    return core_box_union(live, core_domain_extent(&states->job.domain, roomy));
}

static core_box window_round(const gridstep_cell_pair *pair, core_box whole)
{
    core_box window;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t side = window.size[axis] = BASE_MIN(whole.size[axis], DIFF_IMAGE_SIDE);
        window.origin[axis] = BASE_CLAMP(pair->cell[axis] - side / 2, whole.origin[axis],
                                         core_box_end(whole, axis) - side);
    }
    return window;
}

static bool read_row(const core_state *state, const gridstep_cell_pair *pair, core_box row,
                     double *values, gridstep_error *err)
{
    union {
        uint8_t states[DIFF_IMAGE_SIDE];
        double widest[DIFF_IMAGE_SIDE];
    } raw;
    const core_model *model = state->job.model;
    const int64_t width = row.size[CORE_X];
    core_block block = core_block_of(row);
    block.origin[2] = pair->cell[2];
    for (int axis = 0; axis < CORE_AXES; axis++) block.origin[axis] -= state->origin[axis];
    const int field = model ? BASE_MAX(core_field_named(model, pair->field), 0) : 0;
    if (!core_state_read(state, field, block, &raw, err)) return false;
    for (int64_t i = 0; i < width; i++)
        values[i] = core_value_at(model ? core_array_type(model, field) : CORE_UINT8, &raw, i);
    return true;
}

static bool fill(diff_image *t, const core_state states[2], const gridstep_compare_params *params,
                 const gridstep_cell_pair *pair, core_box row, gridstep_error *err)
{
    row.size[CORE_Y] = 1;
    for (int y = 0; y < t->height; y++, row.origin[CORE_Y]++)
        for (int n = 0; n < 2; n++)
            if (!read_row(&states[n], pair, row, t->values[n] + (ptrdiff_t)y * t->width, err))
                return false;
    for (int i = 0; i < t->width * t->height; i++) {
        const double a = t->values[0][i], b = t->values[1][i];
        t->differs[i] = !core_values_match(a, b, pair->types[0] == pair->types[1]) &&
                        core_values_differ(params, a, b);
    }
    return true;
}

static void describe(const gridstep_comparison *found, const char *title, core_box window,
                     base_text *headline, base_text *extent)
{
    const gridstep_cell_pair *pair = &found->first;
    base_text_add(headline, "%s%" PRIu64 " cell%s, first (", title, found->cells,
                  found->cells == 1 ? " differs" : "s differ");
    base_text_add(extent, "showing");
    for (int axis = 0; axis < pair->axes; axis++) {
        base_text_add(headline, "%s%" PRId64, axis ? ", " : "", pair->cell[axis]);
        base_text_add(extent, "%s %c = %" PRId64, axis ? "," : "", "xyz"[axis],
                      axis < CORE_AXES ? window.origin[axis] : pair->cell[axis]);
        if (axis < CORE_AXES) base_text_add(extent, " to %" PRId64, core_box_end(window, axis) - 1);
    }
    base_text_add(headline, ")%s%s", *pair->field ? " of " : "", pair->field);
}

bool regression_draw_difference(const core_state states[2], const char *const names[2],
                                const gridstep_compare_params *params,
                                const gridstep_comparison *found, const char *title,
                                gridstep_error *err)
{
    const gridstep_cell_pair *pair = &found->first;
    const core_box window = window_round(pair, whole_of(states));
    base_text headline = {0}, extent = {0};
    describe(found, title, window, &headline, &extent);
    if (params->has_tolerance)
        base_text_add(&extent, "; a blue difference is within the tolerance");
    const size_t cells = (size_t)core_box_area(window);
    diff_image t = {headline.data,
                    {names[0], names[1]},
                    extent.data,
                    (int)window.size[CORE_X],
                    (int)window.size[CORE_Y],
                    .differs = calloc(cells, sizeof(bool)),
                    .rule = states[1].job.rule};
    for (int n = 0; n < 2; n++) {
        t.mark[n] = (int)(pair->cell[n] - window.origin[n]);
        t.values[n] = calloc(cells, sizeof(double));
        t.digits[n] = pair->types[n] == GRIDSTEP_FLOAT32 ? 9 : 17;
    }
    const bool ok = ((t.differs && t.values[0] && t.values[1]) || base_out_of_memory(err)) &&
                    base_text_ok(&headline, err) && base_text_ok(&extent, err) &&
                    fill(&t, states, params, pair, window, err) &&
                    diff_image_save(&t, params->picture, err);
    for (int n = 0; n < 2; n++) free(t.values[n]);
    free(t.differs);
    base_text_free(&headline);
    base_text_free(&extent);
    return ok;
}
