#include "backends/distributed/submodel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/codegen/passes.h"

static core_ref exact(core_code *code, int64_t value)
{
    return core_code_integer(code, CORE_INT64, value);
}

/* slab_row_at as code. `rows` is NULL for an array that is not cut, which is made at row 0. */
static core_ref add_row(core_code *code, core_node coordinate, const slab_rows *rows)
{
    if (!rows) return exact(code, 0);
    const core_ref place = core_code_add(code, coordinate);
    core_ref skipped = exact(code, rows->spans[0].first);
    for (const slab_span *span = rows->spans + 1; span < rows->spans + rows->count; span++) {
        const int64_t start = slab_place_of(rows, span->first);
        const core_ref is_before = core_code_apply(code, CORE_LESS, place, exact(code, start), 0);
        skipped = core_code_apply(code, CORE_SELECT, is_before, skipped,
                                  exact(code, span->first - start));
    }
    return core_code_apply(code, CORE_ADD, place, skipped, 0);
}

/* A CORE_AT_SIDE across the rows, as a test of the one place that holds that row, if any does. */
static core_ref add_side(core_code *code, const core_model *model, core_node side,
                         const slab_rows *rows)
{
    const int last = model->axes - 1;
    const bool is_high = side.index % 2;
    const int64_t depth = (int64_t)side.bits, row = is_high ? model->size[last] - 1 - depth : depth;
    const int64_t place = slab_place_of(rows, row);
    if (slab_place_of(rows, row + 1) == place) return core_code_integer(code, CORE_BOOL, 0);
    return core_code_at_side(code, last, is_high,
                             is_high ? slab_rows_length(rows) - 1 - place : place);
}

static core_ref add_param(core_code *code, int index)
{
    return core_code_add(code, (core_node){CORE_PARAM, CORE_INT64, .index = index});
}

/* The number that a pass's point has in the whole grid; see slab_keep_own_points. */
static core_ref add_number(core_code *code, const core_model *model, const core_pass *pass)
{
    const int shape = model->tables[pass->points].params;
    const core_ref length = core_code_apply(
        code, CORE_MUL, add_param(code, shape + CORE_TABLE_ROWS), exact(code, model->axes), 0);
    const core_ref numbers =
        core_code_apply(code, CORE_ADD, add_param(code, shape + CORE_TABLE_START), length, 0);
    const core_ref place =
        core_code_apply(code, CORE_ADD, numbers, add_param(code, pass->number), 0);
    const core_ref number = core_code_add(code, (core_node){CORE_LOOKUP, model->type, {place}});
    return core_code_add(code, (core_node){CORE_CONVERT, CORE_INT64, {number}});
}

typedef struct {
    const core_model *model;
    const core_code *from;
    core_code *code;
    bool *needed;
    core_ref *copies;
    const core_pass *with_points; /* the pass that is being copied, if it has points */
} copier;

static copier start_copier(const core_model *model, const core_code *from, core_code *code)
{
    return (copier){model, from, code, calloc(from->count + 1, sizeof(bool)),
                    calloc(from->count + 1, sizeof(core_ref))};
}

static bool end_copier(const copier *c, bool had_memory, gridstep_error *err)
{
    free(c->needed);
    free(c->copies);
    if (c->code->failure == GRIDSTEP_INVALID)
        return base_invalid(err, "cannot split this model: a slab's code would pass %d operations",
                            CORE_MAX_NODES);
    return (had_memory && !c->code->failure) || base_out_of_memory(err);
}

static core_ref copy(const copier *c, core_ref root, const slab_rows *rows)
{
    if (root == CORE_NONE) return root;
    const int last = c->model->axes - 1;
    memset(c->needed, 0, c->from->count * sizeof *c->needed);
    c->needed[root] = true;
    core_code_mark(c->from, c->needed);
    for (core_ref i = 0; i <= root; i++) {
        if (!c->needed[i]) continue;
        core_node node = c->from->nodes[i];
        for (int a = 0; a < core_arity(node.op); a++) node.args[a] = c->copies[node.args[a]];
        if (node.op == CORE_COORD && node.index == last)
            c->copies[i] = add_row(c->code, node, rows);
        else if (node.op == CORE_AT_SIDE && node.index / 2 == last && rows)
            c->copies[i] = add_side(c->code, c->model, node, rows);
        else if (node.op == CORE_SIZE && node.index == last)
            c->copies[i] = exact(c->code, c->model->size[last]);
        else if (node.op == CORE_PARAM && c->with_points && node.index == c->with_points->number)
            c->copies[i] = add_number(c->code, c->model, c->with_points);
        else
            c->copies[i] = core_code_add(c->code, node);
    }
    return c->copies[root];
}

/* The updates come first, so that ranks which differ only in their `init` share a program. */
static void copy_arrays(const copier *c, const slab_rows *rows, core_array_spec *arrays)
{
    for (int i = 0; i < core_all_arrays(c->model); i++)
        arrays[i].next = copy(c, arrays[i].next, rows);
    for (int i = 0; i < c->model->array_count; i++)
        arrays[i].init = copy(c, arrays[i].init, core_row_values(c->model, i) ? rows : NULL);
}

/* Stages take the submodel's ends for the grid's sides. So they are left out if they would carry
 * that error farther than the halo allows for. */
static bool copy_stages(const core_model *model, const slab_rows *rows, core_model *submodel,
                        gridstep_error *err)
{
    if (!model->stages || model->pass_count) return true;
    slab_reach reach;
    if (!slab_reach_of(model, &reach, err)) return false;
    if (slab_reach_of_stages(model) > reach.update) return true;
    core_stages *stages = submodel->stages = malloc(sizeof *stages);
    if (!stages) return base_out_of_memory(err);
    *stages = *model->stages;
    stages->code = (core_code){0};
    const copier c = start_copier(model, &model->stages->code, &stages->code);
    const bool had_memory = c.needed && c.copies;
    for (int i = 0; had_memory && i < model->field_count; i++)
        stages->next[i] = copy(&c, stages->next[i], rows);
    return end_copier(&c, had_memory, err);
}

bool slab_submodel(const core_model *model, const slab_rows *rows, core_model **out,
                   gridstep_error *err)
{
    core_model *submodel = *out = core_model_variant(model);
    if (!submodel) return base_out_of_memory(err);
    core_model_free(submodel->owner);
    submodel->owner = NULL;
    submodel->table_formulas = NULL;
    submodel->probes = NULL;
    submodel->stages = NULL;
    submodel->passes = NULL;
    submodel->pass_count = 0;
    submodel->code = (core_code){0};
    submodel->text = submodel->boundary = NULL;
    submodel->size[model->axes - 1] = slab_rows_length(rows);
    submodel->origin[model->axes - 1] = rows->spans[0].first;
    const copier c = start_copier(model, &model->code, &submodel->code);
    const bool had_memory = c.needed && c.copies;
    if (had_memory) copy_arrays(&c, rows, submodel->arrays);
    return end_copier(&c, had_memory, err) && copy_stages(model, rows, submodel, err);
}

/* ---- Passes ---- */

bool slab_ensure_passes(core_model *model, gridstep_error *err)
{
    if (model->pass_count) return true;
    model->passes = calloc(2, sizeof *model->passes);
    core_store *stores = model->passes ? calloc(CORE_MAX_ARRAYS, sizeof *stores) : NULL;
    if (!stores) return base_out_of_memory(err);
    codegen_update_as_passes(model, stores, model->passes);
    model->pass_count = 2;
    return true;
}

/* Whether the cell is in none of the submodel's halo rows. */
static core_ref add_is_own(core_model *submodel)
{
    core_code *code = &submodel->code;
    const int last = submodel->axes - 1;
    const core_ref place = core_code_add(code, (core_node){CORE_COORD, CORE_INT64, .index = last});
    const core_ref first = exact(code, submodel->halo[0]),
                   end = exact(code, submodel->size[last] - submodel->halo[1]);
    return core_code_apply(code, CORE_AND, core_code_apply(code, CORE_LESS_EQUAL, first, place, 0),
                           core_code_apply(code, CORE_LESS, place, end, 0), 0);
}

/* A value that changes no reduction of this kind, and is finite for an array. */
static core_ref add_neutral(core_code *code, core_store_kind kind, core_type type)
{
    if (kind != CORE_TO_MIN && kind != CORE_TO_MAX) return core_code_integer(code, type, 0);
    if (core_is_real(type))
        return core_code_real(code, type, kind == CORE_TO_MIN ? INFINITY : -INFINITY);
    return core_code_integer(code, type, kind == CORE_TO_MIN ? INT64_MAX : INT64_MIN);
}

/* What an update or an injection makes in the halo is wrong, but for a chained injection. A copy
 * of a field is at least finite there, and is left as it is so that it needs no array. */
static bool copy_pass(copier *c, const slab_rows *rows, bool is_chained, core_ref is_own,
                      core_pass *pass)
{
    const core_store *stores = pass->stores;
    pass->stores = calloc((size_t)pass->store_count + 1, sizeof *stores);
    if (!pass->stores) return false;
    const bool hides_halo =
        pass->kind == CORE_PASS_UPDATE || (pass->kind == CORE_PASS_INJECT && !is_chained);
    c->with_points = core_pass_has_points(pass) ? pass : NULL;
    pass->condition = copy(c, pass->condition, rows);
    for (int i = 0; i < pass->store_count; i++) {
        core_store store = stores[i];
        const core_type type = core_code_type(&c->model->code, store.value);
        const bool is_copy = codegen_copied_field(c->model, store) != CORE_NONE;
        store.value = copy(c, store.value, rows);
        if (hides_halo && !is_copy && store.kind != CORE_TO_SCALAR)
            store.value = core_code_apply(c->code, CORE_SELECT, is_own, store.value,
                                          add_neutral(c->code, store.kind, type));
        pass->stores[i] = store;
    }
    return true;
}

bool slab_add_passes(const core_model *model, const slab_pass_reach *reach, const slab_rows *rows,
                     slab_span own, core_model *submodel, gridstep_error *err)
{
    const int last = model->axes - 1;
    submodel->halo[0] = slab_place_of(rows, own.first);
    submodel->halo[1] = submodel->size[last] - submodel->halo[0] - slab_length(own);
    submodel->origin[last] = own.first - submodel->halo[0];
    submodel->passes = calloc((size_t)model->pass_count, sizeof *model->passes);
    submodel->probes = calloc((size_t)model->probe_count + 1, sizeof *model->probes);
    copier c = start_copier(model, &model->code, &submodel->code);
    bool ok = c.needed && c.copies && submodel->passes && submodel->probes;
    for (int i = 0; ok && i < model->probe_count; i++) submodel->probes[i] = model->probes[i];
    const core_ref is_own = add_is_own(submodel);
    for (int i = 0; ok && i < model->pass_count; i++) {
        submodel->passes[submodel->pass_count++] = model->passes[i];
        ok = copy_pass(&c, rows, reach[i].is_chained, is_own, &submodel->passes[i]);
    }
    return end_copier(&c, ok, err);
}
