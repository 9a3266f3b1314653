/* Writes out the stages for each cell of a patch, starting from the results. */
#include "compiler/codegen/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "core/stages.h"

/* More values would take too long to compile. The nesting bounds the C stack. */
enum { MAX_VALUES = 12000, MAX_NESTING = 2000, MEMO_SLOTS = 1 << 15, PACKET_BYTES = 16 };

enum { ALONG_STEPS = 1 << CODEGEN_DIRECTIONS, ALONG_ALL = 2 * ALONG_STEPS - 1 };

/* A node of the stages, at a step and a cell. For a load, `ref` is the complement of the read's. */
typedef struct {
    core_ref ref;
    int step, cell[CODEGEN_DIRECTIONS];
} instance;

typedef struct {
    bool is_known;
    instance of;
    codegen_operand operand;
} memo;

typedef struct {
    int varies; /* a bit for each direction, and ALONG_STEPS */
    bool reads; /* it depends on more than coordinates, parameters and the time */
} stage_facts;

typedef struct {
    codegen_pipeline *pipeline;
    const core_model *model;
    const core_stages *stages;
    stage_facts *facts;
    memo *memos;
    int memo_count, nesting;
    bool has_failed;
} writer;

static void find_facts(const writer *w)
{
    for (size_t i = 0; i < w->stages->code.count; i++) {
        const core_node *node = &w->stages->code.nodes[i];
        stage_facts *own = &w->facts[i];
        own->reads = node->op == CORE_READ || node->op == CORE_RANDOM || node->op == CORE_LOOKUP;
        if (node->op == CORE_TIME || node->op == CORE_RANDOM) own->varies = ALONG_STEPS;
        if (node->op == CORE_COORD) own->varies = 1 << codegen_direction(w->model, node->index);
        if (node->op == CORE_BOUNDARY)
            own->varies = 1 << codegen_direction(w->model, node->index / 2);
        /* Each step loads a constant again, since the cache holds it more cheaply than registers.
         */
        if (node->op == CORE_READ) {
            const int axis = w->model->arrays[node->index].axis;
            own->varies = axis == CORE_NONE ? ALONG_ALL
                                            : ALONG_STEPS | 1 << codegen_direction(w->model, axis);
        }
        for (int a = 0; a < core_arity(node->op); a++) {
            own->varies |= w->facts[node->args[a]].varies;
            own->reads |= w->facts[node->args[a]].reads;
        }
    }
}

static int floor_div(int a, int b)
{
    return a / b - (a % b < 0);
}

static codegen_value *value_of(const writer *w, codegen_operand operand)
{
    return &w->pipeline->values[operand.value];
}

/* After a failure this gives value 0, which always exists. */
static codegen_operand add_value(writer *w, codegen_value value)
{
    codegen_pipeline *p = w->pipeline;
    codegen_value *values = p->count < MAX_VALUES
                                ? base_grow(p->values, &p->capacity, p->count + 1, sizeof value)
                                : NULL;
    w->has_failed |= !values;
    if (!values) return (codegen_operand){0};
    p->values = values;
    value.is_recomputed = value.kind <= CODEGEN_PAST_SIDE && value.node.op != CORE_RANDOM &&
                          value.node.op != CORE_LOOKUP;
    for (int a = 0; a < value.arity; a++) {
        value.is_recomputed &= values[value.args[a].value].is_recomputed;
        value.varies_by_plane |= values[value.args[a].value].varies_by_plane;
    }
    values[p->count] = value;
    return (codegen_operand){(int32_t)p->count++};
}

static codegen_value value_for(codegen_value_kind kind, core_node node, instance at)
{
    return (codegen_value){kind,
                           node,
                           .stage = at.ref,
                           .step = at.step,
                           .cell = {at.cell[0], at.cell[1], at.cell[2]},
                           .parity = CORE_NONE};
}

static codegen_operand add_operation(writer *w, core_node node, instance at,
                                     const codegen_operand args[3])
{
    codegen_value value = value_for(CODEGEN_OPERATION, node, at);
    value.arity = core_arity(node.op);
    memcpy(value.args, args, (size_t)value.arity * sizeof *args);
    const int same = codegen_pipeline_fold(w->pipeline, &value);
    return same == CORE_NONE ? add_value(w, value) : args[same];
}

/* ---- Arrays and boundaries ---- */

static codegen_operand find(writer *w, instance at);

static codegen_operand find_argument(writer *w, instance at, core_ref ref)
{
    at.ref = ref;
    return find(w, at);
}

static bool is_stepped(const writer *w, const core_node *read)
{
    return w->stages->next[read->index] != CORE_NONE;
}

/* Whether it is as cheap to have for any cell as for one of the patch. */
static bool is_from_memory(const writer *w, instance at)
{
    for (;;) {
        const core_node *node = &w->stages->code.nodes[at.ref];
        if (node->op == CORE_READ && (!at.step || !is_stepped(w, node))) return true;
        if (node->op == CORE_READ)
            at = (instance){w->stages->next[node->index], at.step - 1};
        else if (node->op == CORE_BOUNDARY || node->op == CORE_OFFSET || node->op == CORE_FLUSH)
            at.ref = node->args[0];
        else
            return false;
    }
}

int codegen_packet_cells(const codegen_pipeline *pipeline, int array)
{
    const core_model *model = pipeline->stencil->model;
    if (model->arrays[array].axis > 0) return 1;
    return BASE_MIN(pipeline->run[CODEGEN_X], PACKET_BYTES / (int)core_item_size(model, array));
}

static codegen_operand unpack(writer *w, core_node read, instance at)
{
    const int cells = codegen_packet_cells(w->pipeline, read.index);
    codegen_value value = value_for(CODEGEN_UNPACK, read, at);
    at.cell[CODEGEN_X] = floor_div(at.cell[CODEGEN_X], cells) * cells;
    value.args[value.arity++] = find_argument(w, at, ~at.ref);
    return add_value(w, value);
}

/* A load past a side of the rows or planes takes the cell that the array's boundary leads to. */
static bool is_left_to_load(const writer *w, const core_node *boundary, int step)
{
    const core_node *nodes = w->stages->code.nodes, *node = &nodes[boundary->args[0]];
    const core_edge_kind kind = (core_edge_kind)boundary->bits;
    while (node->op == CORE_BOUNDARY && node->index < boundary->index &&
           (node->bits != CORE_EDGE_FIXED || !w->facts[node->args[1]].varies))
        node = &nodes[node->args[0]];
    return boundary->index >= 2 && kind != CORE_EDGE_FIXED && kind != CORE_EDGE_ANTISYMMETRIC &&
           node->op == CORE_READ && (!step || !is_stepped(w, node)) &&
           w->model->arrays[node->index].edges[boundary->index / 2][boundary->index % 2].kind ==
               kind;
}

static codegen_operand select_past(writer *w, const core_node *boundary, instance at, int depth,
                                   codegen_operand outside, codegen_operand inside)
{
    const core_node side = {.type = CORE_BOOL, .index = boundary->index, .bits = (core_bits)depth};
    codegen_value is_past = value_for(CODEGEN_PAST_SIDE, side, at);
    const int direction = codegen_direction(w->model, boundary->index / 2);
    is_past.varies_by_plane = direction == CODEGEN_PLANES;
    /* The cells of a run can share a test for being anywhere past the side. */
    if (!depth) is_past.cell[direction] &= -w->pipeline->run[direction];
    return add_operation(w, (core_node){CORE_SELECT, boundary->type}, at,
                         (codegen_operand[3]){add_value(w, is_past), outside, inside});
}

static codegen_operand apply_boundary(writer *w, const core_node *node, instance at)
{
    const codegen_pipeline *p = w->pipeline;
    const int axis = node->index / 2, direction = codegen_direction(w->model, axis);
    const bool is_high = node->index % 2;
    const core_edge_kind kind = (core_edge_kind)node->bits;
    codegen_operand value = find_argument(w, at, node->args[0]);
    /* On a smaller grid, a mirror image would be mirrored again. */
    w->has_failed |= kind != CORE_EDGE_FIXED && p->stencil->min_size[axis] <= node->offset[0];
    if (is_left_to_load(w, node, at.step)) return value;
    for (int depth = 1; depth <= node->offset[0]; depth++) {
        const int cell = at.cell[direction];
        if (is_high ? (cell + 1 - depth) % p->run[direction]
                    : (cell + depth) % p->shape.patch[direction])
            continue; /* this cell of a patch never lies there */
        if (kind == CORE_EDGE_FIXED)
            return select_past(w, node, at, 0, find_argument(w, at, node->args[1]), value);
        const int distance =
            kind == CORE_EDGE_NEAREST ? depth : 2 * depth - (kind != CORE_EDGE_REFLECT);
        instance source = at;
        source.cell[direction] += is_high ? -distance : distance;
        codegen_operand there = find_argument(w, source, node->args[0]);
        if (kind == CORE_EDGE_ANTISYMMETRIC)
            there = add_operation(w, (core_node){CORE_NEG, node->type}, at,
                                  (codegen_operand[3]){there});
        value = select_past(w, node, at, depth, there, value);
    }
    return value;
}

/* ---- Values ---- */

static codegen_operand add_coordinate(writer *w, core_node node, instance at)
{
    const codegen_pipeline *p = w->pipeline;
    const int direction = codegen_direction(w->model, node.index);
    codegen_value value = value_for(CODEGEN_COORD, node, at);
    value.varies_by_plane = direction == CODEGEN_PLANES;
    if ((w->stages->wraps[node.index] ? p->run[direction] : p->shape.patch[direction]) % 2 == 0)
        value.parity = abs(at.cell[direction]) % 2;
    return add_value(w, value);
}

static codegen_operand compute(writer *w, instance at)
{
    const codegen_pipeline_shape *shape = &w->pipeline->shape;
    const core_node *node = &w->stages->code.nodes[at.ref < 0 ? ~at.ref : at.ref];
    if (at.ref < 0) return add_value(w, value_for(CODEGEN_LOAD, *node, at));
    if (node->op == CORE_OFFSET) {
        for (int axis = 0; axis < w->model->axes; axis++)
            at.cell[codegen_direction(w->model, axis)] += node->offset[axis];
        return find_argument(w, at, node->args[0]);
    }
    if (node->op == CORE_READ && at.step && is_stepped(w, node)) {
        at.step--;
        return find_argument(w, at, w->stages->next[node->index]);
    }
    const int lanes = floor_div(at.cell[CODEGEN_X], shape->patch[CODEGEN_X]);
    if (lanes && shape->exchanges && w->facts[at.ref].reads && !is_from_memory(w, at)) {
        codegen_value value = value_for(CODEGEN_EXCHANGE, (core_node){.type = node->type}, at);
        value.lanes = lanes;
        at.cell[CODEGEN_X] -= lanes * shape->patch[CODEGEN_X];
        value.args[value.arity++] = find(w, at);
        /* Parities may have left nothing of it to exchange. */
        if (!value_of(w, value.args[0])->is_recomputed) return add_value(w, value);
        at.cell[CODEGEN_X] += lanes * shape->patch[CODEGEN_X];
    }
    if (node->op == CORE_READ) return unpack(w, *node, at);
    if (node->op == CORE_COORD) return add_coordinate(w, *node, at);
    if (node->op == CORE_BOUNDARY) return apply_boundary(w, node, at);
    codegen_operand args[3] = {0};
    for (int a = 0; a < core_arity(node->op); a++) args[a] = find_argument(w, at, node->args[a]);
    return add_operation(w, *node, at, args);
}

static memo *memo_for(const writer *w, instance of)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash = ((uint32_t)of.ref * odd + (uint32_t)of.step) * odd;
    for (int d = 0; d < CODEGEN_DIRECTIONS; d++) hash = (hash + (uint32_t)of.cell[d]) * odd;
    for (size_t i = hash >> 40;; i++) {
        memo *slot = &w->memos[i % MEMO_SLOTS];
        if (!slot->is_known || memcmp(&slot->of, &of, sizeof of) == 0) return slot;
    }
}

static codegen_operand find(writer *w, instance at)
{
    const int varies = w->facts[at.ref < 0 ? ~at.ref : at.ref].varies;
    for (int d = 0; d < CODEGEN_DIRECTIONS; d++) at.cell[d] *= varies >> d & 1;
    if (!(varies & ALONG_STEPS)) at.step = 0;
    const int planes = w->pipeline->shape.patch[CODEGEN_PLANES];
    const int ahead = floor_div(at.cell[CODEGEN_PLANES], planes);
    at.cell[CODEGEN_PLANES] -= ahead * planes;
    if (!memo_for(w, at)->is_known) {
        w->has_failed |= ++w->memo_count > MEMO_SLOTS * 3 / 4 || w->nesting == MAX_NESTING;
        if (w->has_failed) return (codegen_operand){0};
        w->nesting++;
        const codegen_operand computed = compute(w, at);
        w->nesting--;
        *memo_for(w, at) = (memo){true, at, computed};
    }
    codegen_operand operand = memo_for(w, at)->operand;
    operand.ahead += ahead;
    return operand;
}

/* What only copies a field has been checked as that field. */
static void add_results(writer *w, int step, int field, bool is_stored)
{
    codegen_pipeline *p = w->pipeline;
    const int *patch = p->shape.patch;
    const bool is_checked = core_is_real(w->model->type) &&
                            core_is_real(core_array_type(w->model, field)) &&
                            !core_stages_copies(w->stages, field);
    for (int n = 0; (is_stored || is_checked) && n < patch[0] * patch[1] * patch[2]; n++) {
        const instance at = {w->stages->next[field],
                             step,
                             {n % patch[0], n / patch[0] % patch[1], n / patch[0] / patch[1]}};
        p->results[p->result_count++] = (codegen_result){
            find(w, at), field, {at.cell[0], at.cell[1], at.cell[2]}, is_stored, is_checked};
    }
}

bool codegen_pipeline_make(const codegen_stencil *stencil, codegen_pipeline_shape shape,
                           codegen_pipeline *pipeline)
{
    const core_model *model = stencil->model;
    *pipeline = (codegen_pipeline){stencil, shape, {1, 1, 1}};
    for (int axis = 0; axis < model->axes; axis++) {
        int *run = &pipeline->run[codegen_direction(model, axis)];
        for (*run = shape.patch[codegen_direction(model, axis)]; stencil->unit[axis] % *run;)
            *run /= 2;
    }
    const int results =
        shape.steps * model->field_count * shape.patch[0] * shape.patch[1] * shape.patch[2];
    pipeline->results = calloc((size_t)results, sizeof *pipeline->results);
    writer w = {pipeline, model, model->stages, calloc(model->stages->code.count, sizeof *w.facts),
                calloc(MEMO_SLOTS, sizeof *w.memos)};
    add_value(&w, (codegen_value){.node = {CORE_LITERAL, CORE_BOOL}});
    const bool has_memory = pipeline->results && w.facts && w.memos && !w.has_failed;
    if (has_memory) find_facts(&w);
    for (int step = 0; has_memory && step < shape.steps; step++)
        for (int field = 0; field < model->field_count; field++)
            if (model->stages->next[field] != CORE_NONE)
                add_results(&w, step, field,
                            step == shape.steps - 1 &&
                                !(shape.in_place &&
                                  stencil->in_place.copies >> stencil->slot_of[field] & 1));
    free(w.facts);
    free(w.memos);
    if (!has_memory || w.has_failed) return false;
    codegen_pipeline_trim(pipeline);
    return codegen_pipeline_schedule(pipeline);
}

void codegen_pipeline_free(codegen_pipeline *pipeline)
{
    free(pipeline->values);
    free(pipeline->results);
}
