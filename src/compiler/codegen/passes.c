#include "compiler/codegen/passes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "compiler/codegen/stencil_print.h"

enum { SUM_OPERATIONS = 30 };

/* The nodes for a pass's cells, or for the rest of it. The caller frees them; NULL if memory ran
 * out. */
static bool *nodes_of(const core_model *model, const core_pass *pass, bool for_cells)
{
    bool *needed = calloc(model->code.count + 1, sizeof *needed);
    if (!needed) return NULL;
    for (int i = 0; i < pass->store_count; i++)
        needed[pass->stores[i].value] |= core_is_at_cells(pass, pass->stores[i]) == for_cells;
    if (!for_cells && pass->condition != CORE_NONE) needed[pass->condition] = true;
    core_code_mark(&model->code, needed);
    return needed;
}

/* Returns a bit for the node's array, if it reads that at an offset. */
static uint64_t note_node(const core_node *node, codegen_pass *found)
{
    found->operations +=
        node->op == CORE_RANDOM ? 80 : node->op != CORE_LITERAL && node->op != CORE_PARAM;
    if (node->op == CORE_AT_SIDE)
        found->care[node->index / 2] = BASE_MAX(found->care[node->index / 2], (int)node->bits + 1);
    if (node->op != CORE_READ) return 0;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        found->care[axis] = BASE_MAX(found->care[axis], abs(node->offset[axis]));
    return (uint64_t)(node->offset[0] || node->offset[1] || node->offset[2]) << node->index;
}

bool codegen_analyse_pass(const codegen_stencil *stencil, const core_pass *pass,
                          codegen_pass *found)
{
    const core_model *model = stencil->model;
    *found = (codegen_pass){core_pass_has_cells(pass)};
    bool *needed = nodes_of(model, pass, true);
    if (!needed) return false;
    uint64_t shifted = 0;
    for (size_t i = 0; i < model->code.count; i++)
        if (needed[i]) shifted |= note_node(&model->code.nodes[i], found);
    free(needed);
    found->is_serial = pass->kind == CORE_PASS_INJECT && shifted >> pass->stores->index & 1;
    if (core_pass_has_points(pass)) found->operations = 0;
    for (int i = 0; i < pass->store_count && !core_pass_has_points(pass); i++) {
        const core_store store = pass->stores[i];
        found->reductions += core_is_reduction(store);
        found->operations += store.kind == CORE_TO_SUM ? SUM_OPERATIONS : 2;
        if (store.kind == CORE_TO_ARRAY)
            found->flips |= (shifted >> store.index & 1) << stencil->slot_of[store.index];
    }
    return true;
}

uint64_t codegen_flips_with_copies(const codegen_layout *layout, uint64_t flips)
{
    for (int slot = 0; slot < CORE_MAX_ARRAYS; slot++)
        flips |= (layout->copies >> slot & flips >> layout->source_of[slot] & 1) << slot;
    return flips;
}

void codegen_update_as_passes(const core_model *model, core_store stores[CORE_MAX_ARRAYS],
                              core_pass passes[2])
{
    passes[0] = (core_pass){.kind = CORE_PASS_UPDATE, .stores = stores, .condition = CORE_NONE};
    passes[1] = (core_pass){.kind = CORE_PASS_TICK, .condition = CORE_NONE};
    for (int i = 0; i < model->field_count; i++)
        if (model->arrays[i].next != CORE_NONE)
            stores[passes->store_count++] = (core_store){CORE_TO_ARRAY, i, model->arrays[i].next};
}

/* ---- Printing ---- */

static void print_nodes(const codegen_stencil *stencil, const core_pass *pass, bool for_cells,
                        base_text *out)
{
    const core_code *code = &stencil->model->code;
    bool *needed = nodes_of(stencil->model, pass, for_cells);
    out->failed |= !needed;
    for (core_ref i = 0; needed && i < (core_ref)code->count; i++)
        if (needed[i]) codegen_print_node(stencil, code, i, out);
    free(needed);
}

/* The end of the names of a reduction's macros in kernels/common/reductions.cl. */
static base_str reduction_name(const core_model *model, core_store store)
{
    return base_strf("%s_%s",
                     store.kind == CORE_TO_SUM   ? "SUM"
                     : store.kind == CORE_TO_MIN ? "MIN"
                                                 : "MAX",
                     core_is_real(model->params[store.index].type) ? "real" : "long");
}

static void print_cell_stores(const codegen_stencil *stencil, const core_pass *pass, uint64_t flips,
                              base_text *out)
{
    const core_model *model = stencil->model;
    for (int i = 0, r = 0; i < pass->store_count; i++) {
        const core_store store = pass->stores[i];
        if (core_is_reduction(store))
            base_text_add(out, "    REDUCE_%s(sums[%d], n%d); \\\n",
                          reduction_name(model, store).text, r++, store.value);
        if (store.kind != CORE_TO_ARRAY) continue;
        const int slot = stencil->slot_of[store.index], flips_slot = (int)(flips >> slot & 1);
        base_text_add(out, "    if (!IS_COPIED(%d, %d)) { WRITE(%d, ARRAY_%d, %d, n%d);", slot,
                      flips_slot, slot, store.index, flips_slot, store.value);
        const core_type type = core_array_type(model, store.index);
        if (store.index < model->field_count && (type == CORE_FLOAT16 || core_is_real(model->type)))
            base_text_add(out, " CHECK(n%d);", store.value);
        base_text_add(out, " } \\\n");
    }
}

/* The observer sees each field as the pass leaves it. */
static void print_stats(const codegen_stencil *stencil, const core_pass *pass, int field,
                        int partial, base_text *out)
{
    base_text_add(out, "    REDUCE_STATS(sums[%d], ", partial);
    int i = 0;
    while (i < pass->store_count &&
           (pass->stores[i].kind != CORE_TO_ARRAY || pass->stores[i].index != field))
        i++;
    if (i < pass->store_count)
        base_text_add(out, "n%d", pass->stores[i].value);
    else
        codegen_print_value(stencil, &stencil->model->code, &(core_node){CORE_READ, .index = field},
                            out);
    base_text_add(out, ", %d); \\\n", field);
}

void codegen_pass_cells(const codegen_stencil *stencil, int pass, const codegen_pass *found,
                        base_text *source)
{
    const core_pass *own = &stencil->model->passes[pass];
    base_text_add(source, "#define PASS pass_%d\n", pass);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        codegen_define(source, base_strf("PASS_CARE_%c", "XYZ"[axis]).text,
                       (uint64_t)found->care[axis]);
    base_text_add(source, "#define PASS_CELLS { \\\n");
    print_nodes(stencil, own, true, source);
    print_cell_stores(stencil, own, found->flips, source);
    for (int i = 0; i < found->observed; i++)
        print_stats(stencil, own, i, found->reductions + i, source);
    base_text_add(source, "}\n#define PASS_PARTIALS");
    for (int r = found->reductions; r < found->reductions + found->observed; r++)
        base_text_add(source, " partials[%d] = PARTIAL_STATS(sums[%d]);", r, r);
    for (int i = 0, r = 0; i < own->store_count; i++) {
        if (!core_is_reduction(own->stores[i])) continue;
        base_text_add(source, " partials[%d] = PARTIAL_%s(sums[%d]);", r,
                      reduction_name(stencil->model, own->stores[i]).text, r);
        r++;
    }
    base_text_add(source, "\n");
}

void codegen_pass_points(const codegen_stencil *stencil, int pass, bool by_cells, base_text *source)
{
    const core_model *model = stencil->model;
    const core_pass *own = &model->passes[pass];
    const core_store store = *own->stores;
    base_text_add(source, "#define PASS pass_%d\n", pass);
    codegen_define(source, "PASS_POINTS", (uint64_t)model->tables[own->points].params);
    codegen_define(source, "PASS_BY_CELLS", by_cells);
    codegen_define(source, "PASS_NUMBER", (uint64_t)own->number);
    codegen_define(source, "PASS_WEIGHT", (uint64_t)own->weight);
    if (own->kind == CORE_PASS_SAMPLE) codegen_define(source, "PASS_SUM", (uint64_t)store.index);
    base_text_add(source, "#define PASS_CELLS { \\\n");
    print_nodes(stencil, own, true, source);
    if (own->kind == CORE_PASS_SAMPLE)
        base_text_add(source, "    world->params[PASS_SUM] = WORD_OF(FIRST_LANE(n%d)); }\n",
                      store.value);
    else
        base_text_add(source, "    WRITE_POINT(%d, ARRAY_%d, n%d); }\n",
                      stencil->slot_of[store.index], store.index, store.value);
}

/* The expression for the buffer that a pass reads an array from. */
static base_str buffer_of(const codegen_stencil *stencil, int array)
{
    const int slot = stencil->slot_of[array];
    return slot == CORE_NONE ? base_strf("world->constants") : base_strf("BUFFER_OF(%d, 0)", slot);
}

void codegen_pass_convolve(const codegen_stencil *stencil, int pass, base_text *source)
{
    const core_pass *own = &stencil->model->passes[pass];
    const int result = own->stores->index;
    base_text_add(source, "#define PASS pass_%d\n#define PASS_SOURCE ARRAY_%d\n", pass,
                  own->source);
    base_text_add(source, "#define PASS_SOURCE_BUFFER %s\n", buffer_of(stencil, own->source).text);
    base_text_add(source, "#define PASS_RESULT ARRAY_%d\n", result);
    codegen_define(source, "PASS_RESULT_SLOT", (uint64_t)stencil->slot_of[result]);
    base_text_add(source, "#define PASS_CELLS { \\\n");
    print_nodes(stencil, own, true, source);
    base_text_add(source, "    return n%d; }\n", own->stores->value);
}

static void print_scalars(const codegen_stencil *stencil, const core_pass *pass, base_text *out)
{
    static const char *const types[] = {[CORE_INT32] = "int",
                                        [CORE_INT64] = "long",
                                        [CORE_FLOAT32] = "float",
                                        [CORE_FLOAT64] = "double"};
    const core_model *model = stencil->model;
    print_nodes(stencil, pass, false, out);
    for (int i = 0; i < pass->store_count; i++) {
        const core_store store = pass->stores[i];
        if (core_is_at_cells(pass, store)) continue;
        const core_param *param = &model->params[store.index];
        base_text_add(out, "    SET(%d, %s, n%d); \\\n", store.index, types[param->type],
                      store.value);
        if (param->is_scalar && core_is_real(param->type))
            base_text_add(out, "    CHECK_SCALAR(n%d); \\\n", store.value);
    }
    if (pass->condition != CORE_NONE)
        base_text_add(out, "    if (FIRST_LANE(n%d))", pass->condition);
    switch (pass->kind) {
    case CORE_PASS_JUMP: base_text_add(out, " state->pass = %d;", pass->target); break;
    case CORE_PASS_FAIL: base_text_add(out, " state->status = PASSES_FAILED;"); break;
    case CORE_PASS_STOP: base_text_add(out, " state->status = PASSES_STOPPED;"); break;
    case CORE_PASS_SAMPLE:
        base_text_add(out, " state->trace += world->params[%d];",
                      model->tables[pass->points].params + CORE_TABLE_ROWS);
        break;
    case CORE_PASS_TICK: base_text_add(out, " world->time++;"); break;
    default: break;
    }
}

static void print_results(const core_model *model, const core_pass *pass, base_text *out)
{
    for (int i = 0, r = 0; i < pass->store_count; i++)
        if (core_is_reduction(pass->stores[i]))
            base_text_add(out, " world->params[%d] = RESULT_%s(totals[%d]);", pass->stores[i].index,
                          reduction_name(model, pass->stores[i]).text, r++);
}

void codegen_pass_observer(const codegen_stencil *stencil, const int *fields, int count,
                           const codegen_pass *all, base_text *source)
{
    const core_model *model = stencil->model;
    int fused = CORE_NONE;
    for (int i = 0; i < model->pass_count; i++) {
        if (model->passes[i].kind == CORE_PASS_TICK)
            base_text_add(source, "#define TICK_PASS %d\n#define pass_%d observe\n", i, i);
        else if (all[i].observed)
            fused = i;
    }
    const int scalars = core_scalar_count(model);
    base_text_add(source, "#define FUSED_PASS %d\n#define MODEL_TYPE %d\n", fused, model->type);
    base_text_add(source, "#define FIRST_SCALAR %d\n#define SCALAR_COUNT %d\n",
                  model->param_count - scalars, scalars);
    base_text_add(source, "#define OBSERVED_FIELDS(CASE)");
    for (int i = 0; i < count; i++)
        base_text_add(source, " CASE(%d, %s, ARRAY_%d, %d)", i, buffer_of(stencil, fields[i]).text,
                      fields[i], core_array_type(model, fields[i]));
    base_text_add(source, "\n");
}

/* A bit for each of a pass's reductions that is a sum. */
static unsigned sums_of(const core_pass *pass)
{
    unsigned sums = 0;
    for (int i = 0, r = 0; i < pass->store_count; r += core_is_reduction(pass->stores[i++]))
        sums |= (unsigned)(pass->stores[i].kind == CORE_TO_SUM) << r;
    return sums;
}

void codegen_pass_control(const codegen_stencil *stencil, const codegen_pass *all,
                          base_text *source)
{
    const core_model *model = stencil->model;
    codegen_define(source, "PASS_COUNT", (uint64_t)model->pass_count);
    base_text_add(source, "#define CELL_PASSES(CASE)");
    for (int i = 0; i < model->pass_count; i++)
        if (all[i].has_cells || all[i].observed)
            base_text_add(source, " CASE(%d, pass_%d, 0x%" PRIx64 "UL, %d, %d, %d, %u)", i, i,
                          all[i].flips, all[i].is_small, all[i].reductions,
                          all[i].reductions + all[i].observed, sums_of(&model->passes[i]));
    base_text_add(source, "\n#define RESULTS");
    for (int i = 0; i < model->pass_count; i++) {
        if (!all[i].reductions) continue;
        base_text_add(source, " \\\ncase %d:", i);
        print_results(model, &model->passes[i], source);
        base_text_add(source, " break;");
    }
    base_text_add(source, "\n#define SCALARS");
    for (int i = 0; i < model->pass_count; i++) {
        base_text_add(source, " \\\ncase %d: { \\\n", i);
        print_scalars(stencil, &model->passes[i], source);
        base_text_add(source, " } break;");
    }
    base_text_add(source, "\n");
}
