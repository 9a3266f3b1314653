#include "backends/distributed/submodel.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

/* ---- Reach ---- */

static void mark_from(const core_model *model, core_ref root, bool *needed)
{
    memset(needed, 0, model->code.count * sizeof *needed);
    if (root != CORE_NONE) needed[root] = true;
    core_code_mark(&model->code, needed);
}

/* The farthest of the reads of arrays that are cut, or NULL. */
static const core_node *farthest_read(const core_model *model, core_ref root, bool *needed)
{
    const int last = model->axes - 1;
    const core_node *farthest = NULL;
    mark_from(model, root, needed);
    for (size_t i = 0; i < model->code.count; i++) {
        const core_node *node = &model->code.nodes[i];
        if (!needed[i] || node->op != CORE_READ || !core_row_values(model, node->index)) continue;
        if (!farthest || abs(node->offset[last]) > abs(farthest->offset[last])) farthest = node;
    }
    return farthest;
}

static bool note_array(const core_model *model, int array, bool *needed, slab_reach *reach,
                       gridstep_error *err)
{
    const int last = model->axes - 1;
    const core_array_spec *spec = &model->arrays[array];
    const core_node *read = farthest_read(model, spec->next, needed);
    if (read) reach->update = BASE_MAX(reach->update, abs(read->offset[last]));
    read = spec->file ? NULL : farthest_read(model, spec->init, needed);
    if (read) reach->inits[array] = abs(read->offset[last]);
    if (core_row_values(model, array)) {
        reach->wraps |= spec->edges[last][0].kind == CORE_EDGE_PERIODIC;
        return true;
    }
    return !read || base_invalid(err,
                                 "cannot split this model: every rank makes all of the constant "
                                 "'%s', but its init reads '%s', of which a rank has only a slab",
                                 spec->name, model->arrays[read->index].name);
}

bool slab_reach_of(const core_model *model, slab_reach *reach, gridstep_error *err)
{
    *reach = (slab_reach){0};
    bool *needed = calloc(model->code.count, sizeof *needed);
    bool ok = needed || base_out_of_memory(err);
    for (int i = 0; ok && i < model->array_count; i++)
        ok = note_array(model, i, needed, reach, err);
    free(needed);
    return ok;
}

/* ---- Code ---- */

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

typedef struct {
    const core_model *model;
    core_code *code;
    bool *needed;
    core_ref *copies;
} copier;

static core_ref copy(const copier *c, core_ref root, const slab_rows *rows)
{
    if (root == CORE_NONE) return root;
    const int last = c->model->axes - 1;
    mark_from(c->model, root, c->needed);
    for (core_ref i = 0; i <= root; i++) {
        if (!c->needed[i]) continue;
        core_node node = c->model->code.nodes[i];
        for (int a = 0; a < core_arity(node.op); a++) node.args[a] = c->copies[node.args[a]];
        if (node.op == CORE_COORD && node.index == last)
            c->copies[i] = add_row(c->code, node, rows);
        else if (node.op == CORE_AT_SIDE && node.index / 2 == last && rows)
            c->copies[i] = add_side(c->code, c->model, node, rows);
        else if (node.op == CORE_SIZE && node.index == last)
            c->copies[i] = exact(c->code, c->model->size[last]);
        else
            c->copies[i] = core_code_add(c->code, node);
    }
    return c->copies[root];
}

/* The updates come first, so that ranks which differ only in their `init` share a program. */
static bool copy_code(const copier *c, const slab_rows *rows, core_array_spec *arrays,
                      gridstep_error *err)
{
    for (int i = 0; i < c->model->field_count; i++) arrays[i].next = copy(c, arrays[i].next, rows);
    for (int i = 0; i < c->model->array_count; i++)
        arrays[i].init = copy(c, arrays[i].init, core_row_values(c->model, i) ? rows : NULL);
    if (c->code->failure == GRIDSTEP_INVALID)
        return base_invalid(err, "cannot split this model: a slab's code would pass %d operations",
                            CORE_MAX_NODES);
    return !c->code->failure || base_out_of_memory(err);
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
    submodel->code = (core_code){0};
    submodel->text = submodel->boundary = NULL;
    submodel->size[model->axes - 1] = slab_rows_length(rows);
    submodel->origin[model->axes - 1] = rows->spans[0].first;
    const copier c = {model, &submodel->code, calloc(model->code.count, sizeof *c.needed),
                      calloc(model->code.count, sizeof *c.copies)};
    const bool ok =
        c.needed && c.copies ? copy_code(&c, rows, submodel->arrays, err) : base_out_of_memory(err);
    free(c.needed);
    free(c.copies);
    return ok;
}

/* ---- As bytes: the model, and then its arrays, parameters, nodes and tables ---- */

static size_t table_bytes(const core_table_values *values, core_type type)
{
    return values ? sizeof *values + (size_t)values->count * core_type_size(type) : 0;
}

/* A rank needs only the tables' values, since their shapes are parameters. */
static bool unpack_tables(const void *bytes, core_model *model)
{
    core_table_values header;
    memcpy(&header, bytes, sizeof header);
    const size_t size = table_bytes(&header, model->type);
    model->table_values = malloc(size);
    if (!model->table_values) return false;
    memcpy(model->table_values, bytes, size);
    model->table_values->extra_refs = 0;
    return true;
}

void *slab_pack_model(const core_model *model, size_t *size)
{
    const size_t arrays = (size_t)model->array_count * sizeof *model->arrays;
    const size_t params = (size_t)core_all_params(model) * sizeof *model->params;
    const size_t nodes = model->code.count * sizeof *model->code.nodes;
    const size_t tables = table_bytes(model->table_values, model->type);
    *size = sizeof *model + arrays + params + nodes + tables;
    void *bytes = malloc(*size);
    if (!bytes) return NULL;
    void *at = mempcpy(bytes, model, sizeof *model);
    at = mempcpy(at, model->arrays, arrays);
    at = mempcpy(at, model->params, params);
    at = mempcpy(at, model->code.nodes, nodes);
    if (tables) memcpy(at, model->table_values, tables);
    return bytes;
}

bool slab_unpack_model(const void *bytes, core_model **out, gridstep_error *err)
{
    const core_model *packed = bytes;
    const core_array_spec *arrays = (const core_array_spec *)(packed + 1);
    const core_param *params = (const core_param *)(arrays + packed->array_count);
    const core_node *nodes = (const core_node *)(params + core_all_params(packed));
    core_model *model = *out = core_model_new();
    if (!model) return base_out_of_memory(err);
    core_array_spec *own_arrays = model->arrays;
    core_param *own_params = model->params;
    memcpy(model, packed, offsetof(core_model, code));
    model->table_count = 0;
    model->table_values = NULL;
    model->table_formulas = NULL;
    model->probes = NULL;
    model->arrays = memcpy(own_arrays, arrays, (size_t)packed->array_count * sizeof *arrays);
    model->params = memcpy(own_params, params, (size_t)core_all_params(packed) * sizeof *params);
    for (int i = 0; i < model->array_count; i++)
        model->arrays[i].file = model->arrays[i].file_place = NULL;
    for (size_t i = 0; i < packed->code.count; i++) core_code_add(&model->code, nodes[i]);
    return (!model->code.failure &&
            (!packed->table_values || unpack_tables(nodes + packed->code.count, model))) ||
           base_out_of_memory(err);
}
