#include "backends/distributed/reach.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

/* The reads of arrays that are cut into rows. */
typedef struct {
    int rows;             /* the farthest */
    uint64_t all, across; /* a bit for each array that is read, and that is read in another row */
} reads;

/* Those of the nodes that are marked, and of what they depend on. It clears the marks. */
static reads reads_of_marked(const core_model *model, bool *needed)
{
    reads found = {0};
    core_code_mark(&model->code, needed);
    for (size_t i = 0; i < model->code.count; i++) {
        const core_node *node = &model->code.nodes[i];
        if (!needed[i] || node->op != CORE_READ || !core_row_values(model, node->index)) continue;
        const int rows = abs(node->offset[model->axes - 1]);
        found.rows = BASE_MAX(found.rows, rows);
        found.all |= UINT64_C(1) << node->index;
        found.across |= (uint64_t)(rows > 0) << node->index;
    }
    memset(needed, 0, model->code.count * sizeof *needed);
    return found;
}

static reads reads_of(const core_model *model, core_ref root, bool *needed)
{
    if (root != CORE_NONE) needed[root] = true;
    return reads_of_marked(model, needed);
}

bool slab_can_compute(const core_model *model, const slab_reach *reach, int array,
                      gridstep_error *err)
{
    const uint64_t inputs = reach->init_inputs[array];
    return !inputs || core_row_values(model, array) ||
           base_invalid(err,
                        "cannot split this model: every rank makes all of the constant '%s', but "
                        "its init reads '%s', of which a rank has only a slab",
                        model->arrays[array].name, model->arrays[__builtin_ctzll(inputs)].name);
}

static void note_array(const core_model *model, int array, bool *needed, slab_reach *reach)
{
    const core_array_spec *spec = &model->arrays[array];
    const reads next = reads_of(model, spec->next, needed);
    /* A constant from a snapshot is computed again when one that it reads is edited. */
    const bool has_init = array < model->array_count &&
                          (!spec->file || (spec->is_saved && array >= model->field_count));
    const reads init = reads_of(model, has_init ? spec->init : CORE_NONE, needed);
    reach->update = BASE_MAX(reach->update, next.rows);
    reach->inits[array] = init.rows;
    reach->init_inputs[array] = init.all;
    if (core_row_values(model, array))
        reach->wraps |= spec->edges[model->axes - 1][0].kind == CORE_EDGE_PERIODIC;
}

bool slab_reach_of(const core_model *model, slab_reach *reach, gridstep_error *err)
{
    *reach = (slab_reach){0};
    bool *needed = calloc(model->code.count, sizeof *needed);
    if (!needed) return base_out_of_memory(err);
    for (int i = 0; i < core_all_arrays(model); i++) note_array(model, i, needed, reach);
    free(needed);
    return true;
}

int slab_reach_of_stages(const core_model *model)
{
    const core_code *code = &model->stages->code;
    const int last = model->axes - 1;
    struct {
        int back, ahead;
    } *needed = calloc(code->count + 1, sizeof *needed);
    if (!needed) return INT_MAX;
    int rows = 0;
    for (size_t i = code->count; i--;) {
        const core_node *node = &code->nodes[i];
        int back = needed[i].back, ahead = needed[i].ahead;
        rows = BASE_MAX(rows, BASE_MAX(back, ahead));
        if (node->op == CORE_BOUNDARY && node->index / 2 == last && node->bits != CORE_EDGE_FIXED)
            back = ahead = BASE_MAX(back, ahead);
        const int offset = node->op == CORE_OFFSET ? node->offset[last] : 0;
        for (int a = 0; a < core_arity(node->op); a++) {
            const core_ref arg = node->args[a];
            needed[arg].back = BASE_MAX(needed[arg].back, back - offset);
            needed[arg].ahead = BASE_MAX(needed[arg].ahead, ahead + offset);
        }
    }
    free(needed);
    return rows;
}

/* ---- Passes ---- */

static slab_pass_reach reach_of_pass(const core_model *model, const core_pass *pass, bool *needed)
{
    uint64_t writes = 0;
    for (int i = 0; i < pass->store_count; i++) {
        needed[pass->stores[i].value] = true;
        if (pass->stores[i].kind == CORE_TO_ARRAY) writes |= UINT64_C(1) << pass->stores[i].index;
    }
    reads found = reads_of_marked(model, needed);
    if (pass->kind == CORE_PASS_CONVOLVE) found.across = UINT64_C(1) << pass->source;
    const bool is_chained = pass->kind == CORE_PASS_INJECT && found.across & writes;
    const bool needs_halo_cells = is_chained || pass->kind == CORE_PASS_SAMPLE;
    return (slab_pass_reach){.rows = found.rows,
                             .needs = needs_halo_cells ? found.all : found.across,
                             .writes = writes,
                             .is_chained = is_chained};
}

/* Liveness analysis. live[i] ends as the halos that may be read, from pass i on, before their
 * arrays change. The first pass follows the last. */
static void find_sends(const core_model *model, slab_pass_reach *all, uint64_t *live)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int i = model->pass_count; i--;) {
            const core_pass *pass = &model->passes[i];
            const uint64_t after = live[(i + 1) % model->pass_count] |
                                   (pass->kind == CORE_PASS_JUMP ? live[pass->target] : 0);
            const uint64_t before = all[i].needs | (after & ~all[i].writes);
            all[i].sends = after & all[i].writes;
            has_grown |= before != live[i];
            live[i] = before;
        }
    }
}

bool slab_reach_of_passes(const core_model *model, slab_pass_reach **out, gridstep_error *err)
{
    slab_pass_reach *all = *out = calloc((size_t)model->pass_count, sizeof *all);
    uint64_t *live = calloc((size_t)model->pass_count, sizeof *live);
    bool *needed = calloc(model->code.count, sizeof *needed);
    const bool ok = all && live && needed;
    for (int i = 0; ok && i < model->pass_count; i++)
        all[i] = reach_of_pass(model, &model->passes[i], needed);
    if (ok) find_sends(model, all, live);
    free(live);
    free(needed);
    return ok || base_out_of_memory(err);
}
