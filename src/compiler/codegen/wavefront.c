/* Cuts the graph of core/stages.h into stages. */
#include "compiler/codegen/wavefront.h"

#include <limits.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "compiler/codegen/chains.h"
#include "core/stages.h"

/* What is known about a node of the graph. */
typedef struct {
    int past[CODEGEN_SIDES]; /* how far past each wall it is needed */
    int earliest, stage;
    int uses, later_uses; /* by other nodes: all, and those in later stages */
    bool is_kept;         /* it is worth storing, since it depends on an array or is random */
    bool is_output;       /* it is read at an offset, or is a field's next value */
    bool is_needed;       /* by the stage that is being written */
    core_ref copy;        /* in that stage's code */
} facts;

typedef struct {
    codegen_wavefront *out;
    const core_code *code;
    const core_model *model;
    facts *of;
    bool is_unfit;
} cutter;

/* The value that a read finds, and where. */
typedef struct {
    core_ref node;
    int32_t offset[CORE_MAX_AXES];
    codegen_wall walls[CODEGEN_SIDES];
} source;

/* Converts one of the graph's sides, which are by axis. */
static int side_of(const cutter *c, int side)
{
    return 2 * codegen_direction(c->model, side / 2) + side % 2;
}

static int distance_towards(const int32_t offset[CORE_MAX_AXES], int side)
{
    return side % 2 ? offset[side / 2] : -offset[side / 2];
}

/* A fixed side with a formula has no ghost cells, and becomes a select. */
static bool is_ghost_boundary(const cutter *c, const core_node *node)
{
    core_bits bits;
    return node->op == CORE_BOUNDARY &&
           (node->bits != CORE_EDGE_FIXED || codegen_literal_bits(c->code, node->args[1], &bits));
}

static bool is_read(const cutter *c, core_ref ref)
{
    const core_node *node = &c->code->nodes[ref];
    return node->op == CORE_READ || node->op == CORE_OFFSET || is_ghost_boundary(c, node);
}

static bool is_storable(const cutter *c, core_ref ref)
{
    const core_type type = c->code->nodes[ref].type;
    return type == core_compute_type(c->model) || type == CORE_BOOL;
}

/* ---- Values ---- */

/* Goes through any offsets, and then through the boundaries that are in the order of a fill. */
static source source_of(const cutter *c, core_ref ref, const int past[CODEGEN_SIDES])
{
    const core_node *nodes = c->code->nodes;
    source found = {0};
    for (; nodes[ref].op == CORE_OFFSET; ref = nodes[ref].args[0])
        for (int axis = 0; axis < CORE_MAX_AXES; axis++)
            found.offset[axis] += nodes[ref].offset[axis];
    for (int side = 0; side < 2 * c->model->axes; side++) {
        const int own = side_of(c, side), depth = past[own] + distance_towards(found.offset, side);
        if (depth > 0 && !c->out->wraps[own / 2])
            found.walls[own] = (codegen_wall){depth, CORE_EDGE_COMPUTED};
    }
    for (int outer = CODEGEN_SIDES; is_ghost_boundary(c, &nodes[ref]) && nodes[ref].index < outer;
         ref = nodes[ref].args[0]) {
        outer = nodes[ref].index;
        codegen_wall *wall = &found.walls[side_of(c, outer)];
        wall->kind = (core_edge_kind)nodes[ref].bits;
        if (wall->kind == CORE_EDGE_FIXED)
            codegen_literal_bits(c->code, nodes[ref].args[1], &wall->outside);
    }
    found.node = ref;
    return found;
}

static bool can_share(const codegen_wall a[CODEGEN_SIDES], const codegen_wall b[CODEGEN_SIDES])
{
    for (int side = 0; side < CODEGEN_SIDES; side++)
        if (a[side].depth && b[side].depth &&
            (a[side].kind != b[side].kind || a[side].outside != b[side].outside))
            return false;
    return true;
}

/* Finds or adds the value of a node with these walls. */
static int value_for(cutter *c, core_ref node, const codegen_wall walls[CODEGEN_SIDES])
{
    codegen_wavefront *w = c->out;
    int index = 0;
    while (index < w->value_count &&
           (w->values[index].node != node || !can_share(w->values[index].walls, walls)))
        index++;
    c->is_unfit |= index == CODEGEN_MAX_VALUES || !is_storable(c, node);
    if (c->is_unfit) return 0;
    codegen_stored_value *value = &w->values[index];
    if (index == w->value_count) {
        *value = (codegen_stored_value){.node = node, .stage = c->of[node].stage};
        w->value_count++;
    }
    for (int side = 0; side < CODEGEN_SIDES; side++)
        if (walls[side].depth > value->walls[side].depth) value->walls[side] = walls[side];
    return index;
}

static void add_arrays(cutter *c)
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

/* The node that a field's next value is made from. That gets the field's ghost cells. */
static core_ref next_node(const cutter *c, int array)
{
    const core_ref next = c->model->stages->next[array];
    if (next == CORE_NONE || c->code->nodes[next].op == CORE_OFFSET) return next;
    return source_of(c, next, (int[CODEGEN_SIDES]){0}).node;
}

/* After `old' = u`, u must have the ghost cells of both, and so on along a chain of such copies. */
static void add_next_values(cutter *c)
{
    codegen_wavefront *w = c->out;
    for (int round = w->array_count; round >= 0; round--) {
        for (int i = 0; i < w->array_count; i++) {
            const core_ref next = next_node(c, w->values[i].array);
            if (next == CORE_NONE)
                w->values[i].next = i;
            else if (!round || c->code->nodes[next].op == CORE_READ)
                w->values[i].next = value_for(c, next, w->values[i].walls);
        }
    }
}

/* ---- Choosing each node's stage ---- */

static void find_past(cutter *c)
{
    for (size_t i = c->code->count; i--;) {
        const core_node *node = &c->code->nodes[i];
        for (int a = 0; a < core_arity(node->op); a++) {
            int *past = c->of[node->args[a]].past;
            for (int side = 0; side < 2 * c->model->axes; side++) {
                const int own = side_of(c, side);
                if (c->out->wraps[own / 2] || (node->op == CORE_BOUNDARY && node->index == side &&
                                               (!a || node->bits != CORE_EDGE_FIXED)))
                    continue;
                const int more = node->op == CORE_OFFSET ? distance_towards(node->offset, side) : 0;
                past[own] = BASE_MAX(past[own], c->of[i].past[own] + more);
            }
        }
    }
}

static void find_earliest(cutter *c, core_ref ref)
{
    const core_node *node = &c->code->nodes[ref];
    facts *own = &c->of[ref];
    own->is_kept = is_read(c, ref) || node->op == CORE_RANDOM;
    if (is_read(c, ref)) {
        const source from = source_of(c, ref, own->past);
        if (c->code->nodes[from.node].op == CORE_READ &&
            value_for(c, from.node, from.walls) < c->out->array_count)
            return;
        c->of[from.node].is_output = true;
        own->earliest = c->of[from.node].earliest + 1;
        return;
    }
    for (int a = 0; a < core_arity(node->op); a++) {
        own->earliest = BASE_MAX(own->earliest, c->of[node->args[a]].earliest);
        own->is_kept |= c->of[node->args[a]].is_kept;
    }
}

/* Outputs are made as early as they can be, and all else only when it is needed. */
static void place_late(cutter *c)
{
    for (size_t i = 0; i < c->code->count; i++) c->of[i].stage = CODEGEN_MAX_STAGES;
    for (core_ref i = (core_ref)c->code->count; i--;) {
        const core_node *node = &c->code->nodes[i];
        facts *own = &c->of[i];
        if (own->is_output || is_read(c, i)) own->stage = own->earliest;
        for (int a = 0; !is_read(c, i) && a < core_arity(node->op); a++) {
            facts *argument = &c->of[node->args[a]];
            argument->stage = BASE_MIN(argument->stage, own->stage);
            argument->uses++;
        }
    }
    for (core_ref i = 0; i < (core_ref)c->code->count; i++) {
        const core_node *node = &c->code->nodes[i];
        for (int a = 0; !is_read(c, i) && a < core_arity(node->op); a++)
            c->of[node->args[a]].later_uses += c->of[node->args[a]].stage < c->of[i].stage;
    }
}

/* A node moves to an earlier stage if it is then stored in place of an argument. So a sum such as
 * k1 + 2*k2 + 2*k3 is stored as it grows, and its terms are not. */
static void move_earlier(cutter *c, core_ref ref)
{
    const core_node *node = &c->code->nodes[ref];
    facts *own = &c->of[ref];
    if (is_read(c, ref) || !is_storable(c, ref)) return;
    int stage = 0;
    for (int a = 0; a < core_arity(node->op); a++)
        if (c->of[node->args[a]].is_kept) stage = BASE_MAX(stage, c->of[node->args[a]].stage);
    bool saves = false;
    for (int a = 0; a < core_arity(node->op); a++) {
        const facts *argument = &c->of[node->args[a]];
        saves |= argument->is_kept && argument->stage == stage && argument->later_uses == 1 &&
                 !argument->is_output && !is_read(c, node->args[a]);
    }
    if (!saves || stage >= own->stage) return;
    for (int a = 0; a < core_arity(node->op); a++)
        c->of[node->args[a]].later_uses -= c->of[node->args[a]].stage == stage;
    own->stage = stage;
    own->later_uses = own->uses;
}

static void choose_stages(cutter *c)
{
    find_past(c);
    for (core_ref i = 0; i < (core_ref)c->code->count; i++) find_earliest(c, i);
    for (int field = 0; field < c->model->field_count; field++) {
        const core_ref next = next_node(c, field);
        if (next != CORE_NONE) c->of[next].is_output = true;
    }
    place_late(c);
    for (core_ref i = 0; i < (core_ref)c->code->count; i++) move_earlier(c, i);
}

/* ---- Writing a stage ---- */

static void widen(const cutter *c, codegen_reach *reach, const int32_t offset[CORE_MAX_AXES])
{
    int towards[CODEGEN_SIDES] = {0};
    for (int side = 0; side < 2 * c->model->axes; side++)
        towards[side_of(c, side)] = distance_towards(offset, side);
    for (int side = 0; side < CODEGEN_SIDES; side++)
        reach->towards[side] = BASE_MAX(reach->towards[side], towards[side]);
}

static core_ref add_read(cutter *c, codegen_stage *stage, core_ref ref)
{
    enum { NONE = -2 * CORE_MAX_RADIUS * CODEGEN_MAX_STAGES };
    static const codegen_reach nothing = {{NONE, NONE, NONE, NONE, NONE, NONE}};
    const source from = source_of(c, ref, c->of[ref].past);
    const int value = value_for(c, from.node, from.walls);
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

static core_ref add_operation(const cutter *c, core_code *code, core_node node)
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

static bool is_input(const cutter *c, core_ref ref, int stage)
{
    return is_read(c, ref) || (c->of[ref].stage < stage && c->of[ref].is_kept && is_storable(c, ref));
}

/* Its reads add outputs to earlier stages. */
static void write_stage(cutter *c, int number)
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
    for (size_t i = 0; i < stage->code.count; i++) {
        stage->operations += codegen_node_cost(&stage->code, &stage->code.nodes[i]);
        stage->reads += stage->code.nodes[i].op == CORE_READ;
    }
    c->is_unfit |= stage->code.failure != GRIDSTEP_OK;
}

/* A field that only takes over another's value is bad only if that one was. */
static bool is_copy(const cutter *c, core_ref next)
{
    const core_node *node = &c->code->nodes[next];
    while (node->op == CORE_FLUSH || node->op == CORE_BOUNDARY) node = &c->code->nodes[node->args[0]];
    return node->op == CORE_READ && c->model->stages->next[node->index] != CORE_NONE;
}

static void find_checks(cutter *c)
{
    bool *scratch = calloc(c->code->count + 1, sizeof *scratch);
    c->is_unfit |= !scratch;
    for (int i = 0; scratch && i < c->out->array_count; i++) {
        codegen_stored_value *value = &c->out->values[i];
        const core_ref next = c->model->stages->next[value->array];
        value->is_checked = next != CORE_NONE && !is_copy(c, next) &&
                            !codegen_stays_non_finite(c->code, next, value->array, scratch);
    }
    free(scratch);
}

static void cut(cutter *c)
{
    codegen_wavefront *w = c->out;
    for (int axis = 0; axis < c->model->axes; axis++)
        w->wraps[codegen_direction(c->model, axis)] = c->model->stages->wraps[axis];
    add_arrays(c);
    choose_stages(c);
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
    cutter c = {.out = calloc(1, sizeof *c.out),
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
