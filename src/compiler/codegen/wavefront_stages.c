/* Writes the stages of a step, from the graph of core/stages.h. */
#include <stdlib.h>

#include "base/numbers.h"
#include "compiler/codegen/wavefront_cut.h"
#include "core/stages.h"

/* ---- Arrays ---- */

static void add_arrays(codegen_cutter *c)
{
    codegen_wavefront *w = c->out;
    for (core_ref i = 0; i < (core_ref)c->code->count; i++)
        if (c->code->nodes[i].op == CORE_READ)
            w->values[w->value_count++] = (codegen_stored_value){
                .node = i, .stage = CORE_NONE, .array = c->code->nodes[i].index};
    /* A field that nothing reads is still stored. */
    for (int field = 0; field < c->model->field_count; field++) {
        bool is_listed = c->model->stages->next[field] == CORE_NONE;
        for (int i = 0; i < w->value_count; i++) is_listed |= w->values[i].array == field;
        if (!is_listed)
            w->values[w->value_count++] =
                (codegen_stored_value){.node = CORE_NONE, .stage = CORE_NONE, .array = field};
    }
    w->array_count = w->value_count;
}

/* After `old' = u`, u must have the ghost cells of both, and so on along a chain of such copies. */
static void add_next_values(codegen_cutter *c)
{
    codegen_wavefront *w = c->out;
    for (int round = w->array_count; round >= 0; round--) {
        for (int i = 0; i < w->array_count; i++) {
            const core_ref next = codegen_next_node(c, w->values[i].array);
            if (next == CORE_NONE)
                w->values[i].next = i;
            else if (!round || c->code->nodes[next].op == CORE_READ)
                w->values[i].next = codegen_value_for(c, next, w->values[i].walls);
        }
    }
}

/* ---- Writing a stage ---- */

static void widen(const codegen_cutter *c, codegen_reach *reach,
                  const int32_t offset[CORE_MAX_AXES])
{
    int towards[CODEGEN_SIDES] = {0};
    for (int side = 0; side < 2 * c->model->axes; side++)
        towards[side_of(c, side)] = distance_towards(offset, side);
    for (int side = 0; side < CODEGEN_SIDES; side++)
        reach->towards[side] = BASE_MAX(reach->towards[side], towards[side]);
}

static core_ref add_read(codegen_cutter *c, codegen_stage *stage, core_ref ref)
{
    enum { NONE = -2 * CORE_MAX_RADIUS * CODEGEN_MAX_STAGES };
    static const codegen_reach nothing = {{NONE, NONE, NONE, NONE, NONE, NONE}};
    const codegen_source from = codegen_source_of(c, ref, c->of[ref].past);
    const int value = codegen_value_for(c, from.node, from.walls);
    int index = 0;
    while (index < stage->input_count && stage->inputs[index].value != value) index++;
    c->is_unfit |= index == CORE_MAX_ARRAYS;
    if (c->is_unfit) return 0;
    if (index == stage->input_count)
        stage->inputs[stage->input_count++] = (codegen_stage_input){value, nothing, nothing};
    widen(c, &stage->inputs[index].reach, from.offset);
    if (from.offset[0]) widen(c, &stage->inputs[index].shifted, from.offset);

    const core_type number = core_compute_type(c->model);
    const core_ref read = core_code_add(
        &stage->code, (core_node){CORE_READ, number, .index = index,
                                  .offset = {from.offset[0], from.offset[1], from.offset[2]}});
    if (c->code->nodes[ref].type != CORE_BOOL) return read;
    return core_code_apply(&stage->code, CORE_NOT_EQUAL, read,
                           core_code_integer(&stage->code, number, 0), 0);
}

static core_ref add_operation(const codegen_cutter *c, core_code *code, core_node node)
{
    for (int a = 0; a < core_arity(node.op); a++) node.args[a] = c->of[node.args[a]].copy;
    if (node.op != CORE_BOUNDARY) return core_code_add(code, node);
    const core_ref place =
        core_code_add(code, (core_node){CORE_COORD, CORE_INT64, .index = node.index / 2});
    const core_ref size =
        core_code_add(code, (core_node){CORE_SIZE, CORE_INT64, .index = node.index / 2});
    const core_ref is_outside =
        node.index % 2
            ? core_code_apply(code, CORE_LESS_EQUAL, size, place, 0)
            : core_code_apply(code, CORE_LESS, place, core_code_integer(code, CORE_INT64, 0), 0);
    return core_code_apply(code, CORE_SELECT, is_outside, node.args[1], node.args[0]);
}

static bool is_input(const codegen_cutter *c, core_ref ref, int stage)
{
    return is_read(c, ref) ||
           (c->of[ref].stage < stage && c->of[ref].is_kept && is_storable(c, ref));
}

static void measure(codegen_stage *stage)
{
    for (size_t i = 0; i < stage->code.count; i++) {
        stage->operations += codegen_node_cost(&stage->code, &stage->code.nodes[i]);
        stage->reads += stage->code.nodes[i].op == CORE_READ;
    }
    stage->read_planes = stage->held_planes = stage->held_rows = 1;
    for (int i = 0; i < stage->input_count; i++) {
        const codegen_reach *all = &stage->inputs[i].reach, *shifted = &stage->inputs[i].shifted;
        stage->read_planes = BASE_MAX(stage->read_planes, codegen_span(all, CODEGEN_PLANES));
        stage->held_planes = BASE_MAX(stage->held_planes, codegen_span(shifted, CODEGEN_PLANES));
        stage->held_rows = BASE_MAX(stage->held_rows, codegen_span(shifted, CODEGEN_ROWS));
        stage->held_cells = BASE_MAX(stage->held_cells, BASE_MAX(all->towards[0], all->towards[1]));
    }
}

/* Its reads add outputs to earlier stages. */
static void write_stage(codegen_cutter *c, int number)
{
    codegen_wavefront *w = c->out;
    codegen_stage *stage = &w->stages[number];
    for (int i = 0; i < w->value_count && !c->is_unfit; i++) {
        if (w->values[i].stage != number) continue;
        c->is_unfit |= stage->output_count == CORE_MAX_ARRAYS - 1;
        stage->outputs[stage->output_count++] = i;
        c->of[w->values[i].node].is_needed = true;
    }
    for (core_ref i = (core_ref)c->code->count; i--;) {
        const core_node *node = &c->code->nodes[i];
        if (!c->of[i].is_needed || is_input(c, i, number)) continue;
        for (int a = 0; a < core_arity(node->op); a++) c->of[node->args[a]].is_needed = true;
    }
    for (core_ref i = 0; i < (core_ref)c->code->count; i++) {
        if (!c->of[i].is_needed) continue;
        c->of[i].is_needed = false;
        c->of[i].copy = is_input(c, i, number) ? add_read(c, stage, i)
                                               : add_operation(c, &stage->code, c->code->nodes[i]);
    }
    for (int i = 0; i < stage->output_count; i++) {
        const core_ref node = w->values[stage->outputs[i]].node;
        stage->roots[i] = c->of[node].copy;
        if (c->code->nodes[node].type == CORE_BOOL)
            stage->roots[i] = core_code_add(
                &stage->code,
                (core_node){CORE_CONVERT, core_compute_type(c->model), {stage->roots[i]}});
    }
    measure(stage);
    w->operations += BASE_MAX(stage->operations, 1);
    c->is_unfit |= stage->code.failure != GRIDSTEP_OK;
}

static void find_checks(codegen_cutter *c)
{
    bool *scratch = calloc(c->code->count + 1, sizeof *scratch);
    c->is_unfit |= !scratch;
    for (int i = 0; scratch && i < c->out->array_count; i++) {
        codegen_stored_value *value = &c->out->values[i];
        const core_ref next = c->model->stages->next[value->array];
        value->is_checked = next != CORE_NONE &&
                            !core_stages_copies(c->model->stages, value->array) &&
                            !codegen_stays_non_finite(c->code, next, value->array, scratch);
    }
    free(scratch);
}

static void cut(codegen_cutter *c)
{
    codegen_wavefront *w = c->out;
    for (int axis = 0; axis < c->model->axes; axis++)
        w->wraps[codegen_direction(c->model, axis)] = c->model->stages->wraps[axis];
    add_arrays(c);
    codegen_choose_stages(c);
    add_next_values(c);
    for (int i = 0; i < w->value_count; i++)
        w->stage_count = BASE_MAX(w->stage_count, w->values[i].stage + 1);
    c->is_unfit |= !w->stage_count || w->stage_count > CODEGEN_MAX_STAGES;
    for (int stage = w->stage_count; !c->is_unfit && stage--;) write_stage(c, stage);
    find_checks(c);
    if (!c->is_unfit) codegen_find_halos(w);
}

codegen_wavefront *codegen_wavefront_make(const codegen_stencil *stencil)
{
    const core_stages *graph = stencil->model->stages;
    if (!graph) return NULL;
    codegen_cutter c = {.out = calloc(1, sizeof *c.out),
                        .code = &graph->code,
                        .model = stencil->model,
                        .of = calloc(graph->code.count + 1, sizeof *c.of)};
    c.is_unfit = !c.out || !c.of;
    if (!c.is_unfit) {
        c.out->stencil = stencil;
        cut(&c);
    }
    free(c.of);
    if (c.is_unfit) codegen_wavefront_free(c.out);
    return c.is_unfit ? NULL : c.out;
}

void codegen_wavefront_free(codegen_wavefront *wavefront)
{
    for (int i = 0; wavefront && i < CODEGEN_MAX_STAGES; i++)
        core_code_free(&wavefront->stages[i].code);
    free(wavefront);
}
