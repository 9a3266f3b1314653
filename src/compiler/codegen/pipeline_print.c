/* Prints a pipeline in the terms of kernels/families/stencil_pipeline.cl. A value has a variable
 * for each iteration that it is kept, or if it is recomputed, for each patch that needs it. */
#include <stdlib.h>

#include "base/numbers.h"
#include "compiler/codegen/pipeline.h"
#include "compiler/codegen/stencil_print.h"

typedef struct {
    const codegen_pipeline *pipeline;
    base_text *out;
    /* The variables, by number. Equal nodes are stored once, so this finds what has been printed.
     */
    core_code names;
    bool *is_printed; /* for each value that is not recomputed */
    bool *is_sent;    /* for each exchange */
} printer;

/* Sets *is_new if the variable has not been named before. */
static core_ref name_of(printer *p, int value, int which, bool *is_new)
{
    const size_t count = p->names.count;
    const core_node name = {CORE_PARAM, p->pipeline->values[value].node.type, .index = value,
                            .offset = {which}};
    const core_ref number = core_code_add(&p->names, name);
    if (is_new) *is_new = p->names.count > count;
    return number;
}

static base_str type_of(const codegen_value *value)
{
    return base_strf("%s",
                     value->kind == CODEGEN_LOAD ? "uint4" : codegen_type_name(value->node.type));
}

static int plane_of(const printer *p, const int cell[CODEGEN_DIRECTIONS], int lead)
{
    return lead * p->pipeline->shape.patch[CODEGEN_PLANES] + cell[CODEGEN_PLANES];
}

/* A cell's place along an axis, from the corner of the patch that is stored. */
static int place_of(const printer *p, const codegen_value *value, int axis, int lead)
{
    const int direction = codegen_direction(p->pipeline->stencil->model, axis);
    return direction == CODEGEN_PLANES ? plane_of(p, value->cell, lead) : value->cell[direction];
}

static core_ref variable_for(printer *p, codegen_operand operand, int lead);

/* The loads of a row share the range of planes that any needs, and so most of their addresses. */
static void print_load(const printer *p, const codegen_value *load, int lead)
{
    const codegen_pipeline *pipeline = p->pipeline;
    const int *cell = load->cell, *patch = pipeline->shape.patch;
    int before = load->before[CODEGEN_PLANES], after = load->after[CODEGEN_PLANES];
    for (const codegen_value *v = pipeline->values; v < pipeline->values + pipeline->count; v++) {
        if (!v->is_needed || v->stage != load->stage || v->step != load->step ||
            v->cell[CODEGEN_ROWS] != cell[CODEGEN_ROWS])
            continue;
        before = BASE_MAX(before, v->before[CODEGEN_PLANES]);
        after = BASE_MAX(after, v->after[CODEGEN_PLANES]);
    }
    const bool is_first = !load->step && cell[CODEGEN_X] == 0 && cell[CODEGEN_ROWS] >= 0 &&
                          cell[CODEGEN_ROWS] < patch[CODEGEN_ROWS];
    base_text_add(p->out, "LOAD(%d, ARRAY_%d, %d, %d, %d, %d, %d, %d, %d)",
                  pipeline->stencil->slot_of[load->node.index], load->node.index, load->cells,
                  cell[CODEGEN_X], cell[CODEGEN_ROWS], plane_of(p, cell, lead),
                  plane_of(p, cell, -before), plane_of(p, cell, after), is_first);
}

static bool is_exchange(const codegen_value *value)
{
    return value->is_needed && value->kind == CODEGEN_EXCHANGE;
}

/* A value that several lanes read is stored once, by the first exchange of it. */
static const codegen_value *sender_of(const codegen_pipeline *pipeline, const codegen_value *one)
{
    const codegen_value *v = pipeline->values;
    while (!is_exchange(v) || v->args[0].value != one->args[0].value ||
           v->lead + v->args[0].ahead != one->lead + one->args[0].ahead)
        v++;
    return v;
}

static int sent_before(const codegen_pipeline *pipeline, const codegen_value *end)
{
    int words = 0;
    for (const codegen_value *value = pipeline->values; value < end; value++)
        if (is_exchange(value)) words += codegen_value_words(pipeline, value);
    return words;
}

int codegen_sent_words(const codegen_pipeline *pipeline)
{
    return sent_before(pipeline, pipeline->values + pipeline->count);
}

static bool is_quotient(const codegen_value *value)
{
    return value->kind == CODEGEN_OPERATION && value->node.op == CORE_DIV &&
           value->node.type == CORE_FLOAT32 && value->is_needed && !value->is_recomputed;
}

static void print_value(printer *p, int index, int lead, core_ref name)
{
    const codegen_value *values = p->pipeline->values, *value = &values[index];
    core_node node = value->node;
    for (int a = 0; a < value->arity; a++) node.args[a] = variable_for(p, value->args[a], lead);
    base_text_add(p->out, "    %s n%d = ", type_of(value).text, name);
    switch (value->kind) {
    case CODEGEN_COORD:
        base_text_add(p->out, "COORD(%c, %d)", "XYZ"[node.index],
                      place_of(p, value, node.index, lead));
        break;
    case CODEGEN_PAST_SIDE:
        base_text_add(p->out, "PAST_%s_SIDE(%c, %d, %d)", node.index % 2 ? "HIGH" : "LOW",
                      "XYZ"[node.index / 2], place_of(p, value, node.index / 2, lead),
                      (int)node.bits);
        break;
    case CODEGEN_LOAD: print_load(p, value, lead); break;
    case CODEGEN_UNPACK:
        base_text_add(p->out, "unpack(n%d, ARRAY_%d, %d)", node.args[0], node.index,
                      value->cell[CODEGEN_X] - values[value->args[0].value].cell[CODEGEN_X]);
        break;
    case CODEGEN_EXCHANGE:
        base_text_add(p->out, "RECEIVE(%s, n%d, %d, %d)", type_of(value).text, node.args[0],
                      sent_before(p->pipeline, sender_of(p->pipeline, value)), value->lanes);
        break;
    case CODEGEN_COPY: base_text_add(p->out, "n%d", node.args[0]); break;
    case CODEGEN_OPERATION:
        if (is_quotient(value)) {
            base_text_add(p->out, "divide_quickly(n%d, n%d, &is_inexact)", node.args[0],
                          node.args[1]);
            break;
        }
        if (node.op == CORE_TIME || node.op == CORE_RANDOM)
            base_text_add(p->out, "AT_STEP(%d, ", value->step);
        codegen_print_value(p->pipeline->stencil, &p->names, &node, p->out);
        if (node.op == CORE_TIME || node.op == CORE_RANDOM) base_text_add(p->out, ")");
    }
    base_text_add(p->out, "; \\\n");
}

/* For a reader with this lead. Prints the value first, if it is one that is recomputed. */
static core_ref variable_for(printer *p, codegen_operand operand, int lead)
{
    const codegen_value *value = &p->pipeline->values[operand.value];
    lead += operand.ahead;
    if (!value->is_recomputed) return name_of(p, operand.value, value->lead - lead, NULL);
    if (!value->varies_by_plane) lead = 0;
    bool is_new;
    const core_ref name = name_of(p, operand.value, lead, &is_new);
    if (is_new) print_value(p, operand.value, lead, name);
    return name;
}

static void print_kept(printer *p, bool declares)
{
    for (int i = 0; i < (int)p->pipeline->count; i++) {
        const codegen_value *value = &p->pipeline->values[i];
        for (int age = value->kept; age > 0; age--)
            if (declares)
                base_text_add(p->out, "    %s n%d = 0; \\\n", type_of(value).text,
                              name_of(p, i, age, NULL));
            else
                base_text_add(p->out, "    n%d = n%d; \\\n", name_of(p, i, age, NULL),
                              name_of(p, i, age - 1, NULL));
    }
}

/* ---- Order ---- */

static void print_with_arguments(printer *p, int index);

/* Those that are of this iteration. */
static void print_arguments(printer *p, const codegen_value *value)
{
    for (int a = 0; a < value->arity; a++)
        if (p->pipeline->values[value->args[a].value].lead == value->lead + value->args[a].ahead)
            print_with_arguments(p, value->args[a].value);
}

/* The quotients of all the patch's cells go together; see kernels/common/division.cl. */
static void print_quotients(printer *p, const codegen_value *one)
{
    enum { ARGUMENTS, QUICKLY, AGAIN, PARTS };
    for (int part = 0; part < PARTS; part++) {
        if (part == AGAIN) base_text_add(p->out, "    if (is_inexact) { is_inexact = false; \\\n");
        for (int i = 0; i < (int)p->pipeline->count; i++) {
            const codegen_value *v = &p->pipeline->values[i];
            if (!is_quotient(v) || v->stage != one->stage || v->step != one->step) continue;
            p->is_printed[i] = part != ARGUMENTS;
            const core_ref name = name_of(p, i, 0, NULL);
            if (part == ARGUMENTS) print_arguments(p, v);
            if (part == QUICKLY) print_value(p, i, v->lead, name);
            if (part == AGAIN)
                base_text_add(p->out, "        n%d = REAL_DIVIDE(n%d, n%d); \\\n", name,
                              variable_for(p, v->args[0], v->lead),
                              variable_for(p, v->args[1], v->lead));
        }
    }
    base_text_add(p->out, "    } \\\n");
}

static bool is_unsent(const printer *p, int index)
{
    return p->pipeline->shape.sends && is_exchange(&p->pipeline->values[index]) &&
           !p->is_sent[index];
}

/* Sends all that is known by now, before one barrier. */
static void print_sends(printer *p)
{
    const codegen_value *values = p->pipeline->values;
    for (int i = 0; i < (int)p->pipeline->count; i++) {
        if (!is_unsent(p, i)) continue;
        const codegen_value *v = &values[i];
        const codegen_operand sent = v->args[0];
        if (values[sent.value].lead == v->lead + sent.ahead && !p->is_printed[sent.value]) continue;
        p->is_sent[i] = true;
        if (sender_of(p->pipeline, v) != v) continue;
        base_text_add(p->out, "    SEND(%s, n%d, %d); \\\n", type_of(v).text,
                      variable_for(p, sent, v->lead), sent_before(p->pipeline, v));
    }
    base_text_add(p->out, "    END_SENDS(); \\\n");
}

/* The same stage of all the patch's cells is sent together. */
static void send_stage(printer *p, const codegen_value *one)
{
    for (int i = 0; i < (int)p->pipeline->count; i++) {
        const codegen_value *v = &p->pipeline->values[i];
        if (is_unsent(p, i) && v->stage == one->stage && v->step == one->step)
            print_arguments(p, v);
    }
    print_sends(p);
}

static void print_with_arguments(printer *p, int index)
{
    const codegen_value *value = &p->pipeline->values[index];
    if (!value->is_needed || value->is_recomputed || p->is_printed[index]) return;
    if (is_unsent(p, index)) send_stage(p, value);
    if (is_quotient(value)) {
        print_quotients(p, value);
        return;
    }
    print_arguments(p, value);
    print_value(p, index, value->lead, name_of(p, index, 0, NULL));
    p->is_printed[index] = true;
}

/* The loads come first, so that they are all in flight together. With a delay, all that is to be
 * sent is known even before them. */
static void print_values(printer *p)
{
    if (p->pipeline->shape.send_delay) print_sends(p);
    for (int i = 0; i < (int)p->pipeline->count; i++)
        if (p->pipeline->values[i].kind == CODEGEN_LOAD) print_with_arguments(p, i);
    for (int i = 0; i < (int)p->pipeline->count; i++) print_with_arguments(p, i);
}

static void print_check(printer *p, const codegen_result *result)
{
    const codegen_value *value = &p->pipeline->values[result->operand.value];
    const int lead = value->is_recomputed ? 0 : value->lead - result->operand.ahead;
    const core_ref name = variable_for(p, result->operand, lead);
    base_text_add(p->out, "    CHECK(n%d, %d, %d, %d); \\\n", name, result->cell[CODEGEN_X],
                  result->cell[CODEGEN_ROWS], plane_of(p, result->cell, lead));
}

static void print_store(printer *p, const codegen_result *first, int cells)
{
    for (int i = 0; i < cells; i++) variable_for(p, first[i].operand, 0);
    base_text_add(p->out, "    { const number values[16] = {");
    for (int i = 0; i < cells; i++)
        base_text_add(p->out, "n%d, ", variable_for(p, first[i].operand, 0));
    base_text_add(p->out, "}; STORE(%d, ARRAY_%d, %d, %d, %d, %d); } \\\n",
                  p->pipeline->stencil->slot_of[first->field], first->field, cells,
                  first->cell[CODEGEN_X], first->cell[CODEGEN_ROWS], first->cell[CODEGEN_PLANES]);
}

void codegen_pipeline_print(const codegen_pipeline *pipeline, const char *name, base_text *out)
{
    printer p = {pipeline, out, .is_printed = calloc(2 * pipeline->count, sizeof(bool))};
    out->failed |= !p.is_printed;
    if (!p.is_printed) return;
    p.is_sent = p.is_printed + pipeline->count;
    base_text_add(out, "#define KEPT_%s \\\n", name);
    print_kept(&p, true);
    base_text_add(out, "\n#define ITERATION_%s \\\n", name);
    print_values(&p);
    for (size_t i = 0; i < pipeline->result_count; i++) {
        const codegen_result *result = &pipeline->results[i];
        const int cells = codegen_packet_cells(pipeline, result->field);
        if (result->is_checked) print_check(&p, result);
        if (result->is_stored && result->cell[CODEGEN_X] % cells == 0)
            print_store(&p, result, cells);
    }
    print_kept(&p, false);
    base_text_add(out, "\n#define LOOP_%s LOOP(%s, %d)\n", name, name, pipeline->lead_in);
    out->failed |= p.names.failure != GRIDSTEP_OK;
    core_code_free(&p.names);
    free(p.is_printed);
}
