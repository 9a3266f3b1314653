/* The bytes are the model, and then its lists in the order of write_model. */
#include "backends/distributed/pack.h"

#include <stdlib.h>
#include <string.h>

static size_t table_bytes(const core_table_values *values, core_type type)
{
    return values ? sizeof *values + (size_t)values->count * core_type_size(type) : 0;
}

/* Without `bytes`, it only measures. */
typedef struct {
    char *bytes;
    size_t size;
} writer;

static void put(writer *w, const void *items, int count, size_t size)
{
    if (w->bytes && count && size) memcpy(w->bytes + w->size, items, (size_t)count * size);
    w->size += (size_t)count * size;
}

static void write_model(writer *w, const core_model *model)
{
    put(w, model, 1, sizeof *model);
    put(w, model->arrays, core_all_arrays(model), sizeof *model->arrays);
    put(w, model->params, core_all_params(model), sizeof *model->params);
    put(w, model->tables, model->table_count, sizeof *model->tables);
    put(w, model->code.nodes, (int)model->code.count, sizeof *model->code.nodes);
    put(w, model->probes, model->probe_count, sizeof *model->probes);
    for (int i = 0; i < model->pass_count; i++) {
        put(w, &model->passes[i], 1, sizeof *model->passes);
        put(w, model->passes[i].stores, model->passes[i].store_count, sizeof(core_store));
    }
    if (model->stages) {
        put(w, model->stages, 1, sizeof *model->stages);
        put(w, model->stages->code.nodes, (int)model->stages->code.count, sizeof(core_node));
    }
    put(w, model->table_values, 1, table_bytes(model->table_values, model->type));
}

void *slab_pack_model(const core_model *model, size_t *size)
{
    writer w = {0};
    write_model(&w, model);
    *size = w.size;
    w = (writer){.bytes = malloc(*size)};
    if (w.bytes) write_model(&w, model);
    return w.bytes;
}

/* Copies the next items to `to`, unless that is NULL, and returns it. */
static void *take(const char **at, void *to, int count, size_t size)
{
    if (to) memcpy(to, *at, (size_t)count * size);
    *at += (size_t)count * size;
    return to;
}

/* The same into new memory; NULL if that ran out. */
static void *take_new(const char **at, int count, size_t size)
{
    return take(at, malloc((size_t)count * size + 1), count, size);
}

/* As in any model, the arrays, parameters and tables lie in its own block of memory. */
static core_model *take_lists(const char **at, const core_model *packed)
{
    const int arrays = core_all_arrays(packed);
    const int params = core_all_params(packed) + CORE_TABLE_PARAMS * packed->pass_count;
    const int tables = packed->table_count + packed->pass_count;
    core_model *model =
        calloc(1, sizeof *model + (size_t)arrays * sizeof *model->arrays +
                      (size_t)params * sizeof *model->params + (size_t)tables * sizeof(core_table));
    if (!model) return NULL;
    memcpy(model, packed, offsetof(core_model, code));
    model->arrays = take(at, model + 1, arrays, sizeof *model->arrays);
    model->params = take(at, model->arrays + arrays, core_all_params(model), sizeof *model->params);
    model->tables = take(at, model->params + params, model->table_count, sizeof *model->tables);
    for (int i = 0; i < arrays; i++) model->arrays[i].file = model->arrays[i].file_place = NULL;
    for (int i = 0; i < model->table_count; i++) model->tables[i].file = NULL;
    model->passes = NULL;
    model->pass_count = 0;
    model->table_values = NULL;
    model->table_formulas = NULL;
    model->probes = NULL;
    return model;
}

static bool take_passes(const char **at, core_model *model, int count)
{
    if (!count) return true;
    model->probes = take_new(at, model->probe_count, sizeof *model->probes);
    model->passes = calloc((size_t)count, sizeof *model->passes);
    bool ok = model->probes && model->passes;
    while (ok && model->pass_count < count) {
        core_pass *pass = take(at, &model->passes[model->pass_count++], 1, sizeof *pass);
        pass->message = NULL;
        pass->stores = take_new(at, pass->store_count, sizeof *pass->stores);
        ok = pass->stores != NULL;
    }
    return ok;
}

static bool take_code(const char **at, size_t count, core_code *code)
{
    *code = (core_code){0};
    for (size_t i = 0; i < count; i++) {
        core_node node;
        take(at, &node, 1, sizeof node);
        core_code_add(code, node);
    }
    return !code->failure;
}

static bool take_stages(const char **at, core_model *model)
{
    model->stages = take_new(at, 1, sizeof *model->stages);
    return model->stages && take_code(at, model->stages->code.count, &model->stages->code);
}

static bool take_table_values(const char **at, core_model *model)
{
    core_table_values header;
    memcpy(&header, *at, sizeof header);
    model->table_values = take_new(at, 1, table_bytes(&header, model->type));
    if (model->table_values) model->table_values->extra_refs = 0;
    return model->table_values != NULL;
}

bool slab_unpack_model(const void *bytes, core_model **out, gridstep_error *err)
{
    const core_model *packed = bytes;
    const char *at = (const char *)(packed + 1);
    core_model *model = *out = take_lists(&at, packed);
    if (!model) return base_out_of_memory(err);
    return (take_code(&at, packed->code.count, &model->code) &&
            take_passes(&at, model, packed->pass_count) &&
            (!packed->stages || take_stages(&at, model)) &&
            (!packed->table_values || take_table_values(&at, model))) ||
           base_out_of_memory(err);
}
