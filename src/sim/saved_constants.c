#include "sim/saved_constants.h"

#include <stdlib.h>
#include <string.h>

#include "backends/reference/fields.h"
#include "base/memory.h"

/* What some of a model's code reads. */
typedef struct {
    bool params[CORE_MAX_PARAMS + CORE_MAX_HIDDEN_PARAMS];
    uint64_t arrays; /* a bit for each */
    bool reads_neighbours, reads_tables;
} inputs;

static bool add_inputs(const core_code *code, core_ref root, inputs *found, gridstep_error *err)
{
    if (root == CORE_NONE) return true;
    bool *needed = calloc(code->count, sizeof *needed);
    if (!needed) return base_out_of_memory(err);
    needed[root] = true;
    core_code_mark(code, needed);
    for (size_t i = 0; i < code->count; i++) {
        const core_node *node = &code->nodes[i];
        if (needed[i] && node->op == CORE_PARAM) found->params[node->index] = true;
        found->reads_tables |= needed[i] && node->op == CORE_LOOKUP;
        if (!needed[i] || node->op != CORE_READ) continue;
        found->arrays |= UINT64_C(1) << node->index;
        found->reads_neighbours |= node->offset[0] || node->offset[1] || node->offset[2];
    }
    free(needed);
    return true;
}

bool sim_find_readers(const core_model *model, int array, uint64_t *readers, gridstep_error *err)
{
    *readers = 0;
    for (int i = array + 1; i < model->array_count; i++) {
        const core_array_spec *constant = &model->arrays[i];
        inputs reads = {0};
        if (constant->file && !constant->is_saved) continue;
        if (!add_inputs(&model->code, constant->init, &reads, err)) return false;
        if (reads.arrays & (*readers | UINT64_C(1) << array)) *readers |= UINT64_C(1) << i;
    }
    return true;
}

/* ---- Snapshots that do not say where a constant came from ---- */

static bool allocate(const core_model *model, int array, void **values, gridstep_error *err)
{
    const size_t bytes = core_array_bytes(model, array);
    *values = base_memory_fits((double)bytes) ? malloc(bytes) : NULL;
    return *values || base_out_of_memory(err);
}

static bool read_saved(archive *a, const core_model *model, int array, void **values,
                       gridstep_error *err)
{
    archive_array *stored;
    const bool ok = snapshot_open_array(a, "", model, array, &stored, err) &&
                    allocate(model, array, values, err) &&
                    archive_read(stored, 0, *values, core_array_bytes(model, array), err);
    archive_close_array(stored);
    return ok;
}

/* It was computed if its `init` gives the very same bits, with what else was saved. */
static bool find_origin(archive *a, const core_model *as_saved, int array, uint64_t reads,
                        core_origin *origin, gridstep_error *err)
{
    snapshot_model_source recipe;
    if (!snapshot_get_model_source(a, &recipe, err)) return false;
    reference_fields fields = {.state = {.model = as_saved, .seed = recipe.seed}};
    void **arrays = fields.state.arrays, *saved = NULL, *computed = NULL;
    bool ok =
        read_saved(a, as_saved, array, &saved, err) && allocate(as_saved, array, &computed, err);
    arrays[array] = computed;
    for (int i = 0; ok && i < as_saved->array_count; i++)
        ok = !(reads >> i & 1) || read_saved(a, as_saved, i, &arrays[i], err);
    ok = ok && reference_fields_init(&fields, array, err);
    if (ok)
        *origin = memcmp(saved, computed, core_array_bytes(as_saved, array)) == 0 ? CORE_COMPUTED
                                                                                  : CORE_GIVEN;
    arrays[array] = NULL;
    free(computed);
    free(saved);
    reference_fields_free(&fields);
    return ok && snapshot_note_origin(a, as_saved->arrays[array].name, *origin, err);
}

/* ---- Changes ---- */

static bool has_changed(const core_model *model, const core_model *as_saved, int param)
{
    return model->params[param].bits != as_saved->params[param].bits;
}

static bool reads_changed_param(const inputs *reads, const core_model *model,
                                const core_model *as_saved)
{
    for (int i = 0; i < core_all_params(model); i++)
        if (reads->params[i] && has_changed(model, as_saved, i)) return true;
    return reads->reads_tables && core_tables_hash(model) != core_tables_hash(as_saved);
}

/* Adds what a step reads. A parameter's formula counts as part of that. */
static bool add_step_inputs(const core_model *model, inputs *found, gridstep_error *err)
{
    bool ok = true;
    for (int i = 0; ok && i < model->field_count; i++)
        ok = add_inputs(&model->code, model->arrays[i].next, found, err);
    for (int p = 0; p < model->pass_count; p++)
        for (int i = 0; ok && i < model->passes[p].store_count; i++)
            ok = add_inputs(&model->code, model->passes[p].stores[i].value, found, err);
    for (const core_table *table = model->tables; table < model->tables + model->table_count;
         table++)
        for (int i = 0; ok && i < table->formula_count; i++)
            ok = add_inputs(&model->code, model->table_formulas[table->first_formula + i], found,
                            err);
    for (int i = core_all_params(model); ok && i--;) {
        const core_param *param = &model->params[i];
        found->params[i] |= param->is_scalar;
        if (param->is_derived) ok = add_inputs(&model->code, param->formula, found, err);
    }
    return ok;
}

bool sim_find_stale_constants(core_model *model, base_logger logger, const core_model *as_saved,
                              bool has_new_boundary, archive *a, uint64_t *stale,
                              gridstep_error *err)
{
    uint64_t replaced = *stale = 0;
    inputs in_use = {0};
    for (int i = model->field_count; i < model->array_count; i++) {
        core_array_spec *constant = &model->arrays[i];
        replaced |= (uint64_t)(constant->file != NULL) << i;
        if (constant->file) continue;
        inputs reads = {0};
        if (!add_inputs(&model->code, constant->init, &reads, err)) return false;
        if (!reads_changed_param(&reads, model, as_saved) &&
            !(reads.arrays & (replaced | *stale)) && !(has_new_boundary && reads.reads_neighbours))
            continue;
        if (constant->origin == CORE_UNKNOWN_ORIGIN &&
            !find_origin(a, as_saved, i, reads.arrays, &constant->origin, err))
            return false;
        if (constant->origin == CORE_COMPUTED)
            *stale |= UINT64_C(1) << i;
        else
            base_warn(logger, "%s: '%s' was loaded or edited, so it keeps its values",
                      archive_name(a), constant->name);
        if (!add_inputs(&model->code, constant->init, &in_use, err)) return false;
    }

    bool is_changed = false;
    for (int i = 0; i < model->param_count; i++) is_changed |= has_changed(model, as_saved, i);
    if (is_changed && !add_step_inputs(model, &in_use, err)) return false;
    for (int i = 0; i < model->param_count; i++)
        if (has_changed(model, as_saved, i) && !in_use.params[i] && !model->params[i].is_derived)
            base_warn(logger, "%s: its fields are past their start, so a new '%s' has no effect",
                      archive_name(a), model->params[i].name);
    return true;
}
