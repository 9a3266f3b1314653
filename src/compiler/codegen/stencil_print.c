/* Prints a model as macros. Each node is one line, in the terms of kernels/common/values.cl. */
#include "compiler/codegen/stencil_print.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compiler/codegen/chains.h"

enum { MIN_LOOP_LENGTH = 8 };

const char *codegen_type_name(core_type type)
{
    static const char *const names[CORE_TYPES] = {"int", "uchar", "int", "long", "float", "double"};
    return names[type];
}

static base_str hexadecimal(core_type type, core_bits bits)
{
    return base_strf("0x%" PRIx64 "%s", bits, core_type_size(type) == 8 ? "UL" : "U");
}

/* Prints the bit pattern, so that no compiler can round it differently. */
static base_str literal(core_type type, core_bits bits)
{
    if (type == CORE_BOOL) return base_strf("%s", bits ? "TRUTH" : "0");
    return base_strf("as_%s(%s)", codegen_type_name(type), hexadecimal(type, bits).text);
}

/* The name of a macro or function that takes the arguments as they are. */
static const char *operation_name(const core_node *node)
{
    static const char *const names[][2] = {
        [CORE_NEG] = {"negate", "REAL_NEGATE"},
        [CORE_ABS] = {"", "REAL_ABS"},
        [CORE_SQRT] = {"", "REAL_SQRT"},
        [CORE_FLUSH] = {"", "flush"},
        [CORE_FLOOR] = {"", "REAL_FLOOR"},
        [CORE_ADD] = {"add", "REAL_ADD"},
        [CORE_SUB] = {"subtract", "REAL_SUBTRACT"},
        [CORE_MUL] = {"multiply", "REAL_MULTIPLY"},
        [CORE_DIV] = {"divide", "REAL_DIVIDE"},
        [CORE_REM] = {"remainder", "real_remainder"},
        [CORE_FMA] = {"", "REAL_FMA"},
        [CORE_SHIFT_LEFT] = {"shift_left", ""},
        [CORE_SHIFT_RIGHT] = {"shift_right", ""},
    };
    if (node->op == CORE_FLUSH && node->index) return "flush_operand";
    return names[node->op][core_is_real(node->type)];
}

static void print_call(const core_node *node, base_text *out)
{
    const bool is_real = core_is_real(node->type);
    base_text_add(out, "%s%s%s(", operation_name(node), is_real ? "" : "_",
                  is_real ? "" : codegen_type_name(node->type));
    for (int a = 0; a < core_arity(node->op); a++)
        base_text_add(out, a ? ", n%d" : "n%d", node->args[a]);
    base_text_add(out, ")");
}

static void print_conversion(const core_code *code, const core_node *node, base_text *out)
{
    const char *type = codegen_type_name(node->type);
    const core_type from = core_code_type(code, node->args[0]);
    if (from == CORE_BOOL)
        base_text_add(out, "PICK(%s, n%d, ALL(%s, 1), ALL(%s, 0))", type, node->args[0], type,
                      type);
    else if (core_is_real(from) && !core_is_real(node->type))
        base_text_add(out, "SATURATE(%s, %s, n%d)", type, codegen_type_name(from), node->args[0]);
    else
        base_text_add(out, "TO(%s, n%d)", type, node->args[0]);
}

static void print_read(const codegen_stencil *s, int array, const char *offsets, base_text *out)
{
    if (s->slot_of[array] == CORE_NONE)
        base_text_add(out, "LOOK(world->constants, ");
    else
        base_text_add(out, "READ(%d, ", s->slot_of[array]);
    base_text_add(out, "ARRAY_%d, %s)", array, offsets);
}

static base_str offsets_of(const core_node *read)
{
    return base_strf("%d, %d, %d", read->offset[0], read->offset[1], read->offset[2]);
}

void codegen_print_value(const codegen_stencil *s, const core_code *code, const core_node *node,
                         base_text *out)
{
    static const char *const symbols[] = {
        [CORE_LESS] = "<", [CORE_LESS_EQUAL] = "<=", [CORE_EQUAL] = "==", [CORE_NOT_EQUAL] = "!=",
        [CORE_AND] = "&",  [CORE_OR] = "|",          [CORE_XOR] = "^",
    };
    const char *type = codegen_type_name(node->type);
    const core_ref a = node->args[0], b = node->args[1], c = node->args[2];
    const int32_t index = node->index;
    switch (node->op) {
    case CORE_LITERAL:
        base_text_add(out, core_is_real(node->type) ? "REAL_LITERAL(ALL(%s, %s))" : "ALL(%s, %s)",
                      type, literal(node->type, node->bits).text);
        break;
    case CORE_PARAM: base_text_add(out, "PARAM(%s, %d)", type, index); break;
    case CORE_SIZE: base_text_add(out, "ALL(long, SIZE_%c)", "XYZ"[index]); break;
    case CORE_COORD: base_text_add(out, "TO(long, at.%c)", "xyz"[index]); break;
    case CORE_TIME: base_text_add(out, "ALL(long, world->time)"); break;
    case CORE_AT_SIDE:
        base_text_add(out, "AT_%s_SIDE(at.%c, SIZE_%c, %" PRIu64 ")", index % 2 ? "HIGH" : "LOW",
                      "xyz"[index / 2], "XYZ"[index / 2], node -> bits);
        break;
    case CORE_READ: print_read(s, index, offsets_of(node).text, out); break;
    case CORE_RANDOM:
        base_text_add(out, "%srandom_%s(world, %d, n%d, n%d, n%d)",
                      node->bits == CORE_RANDOM_FAST ? "fast_" : "", type, index, a, b, c);
        break;
    case CORE_LESS:
    case CORE_LESS_EQUAL:
    case CORE_EQUAL:
    case CORE_NOT_EQUAL:
        base_text_add(out,
                      codegen_has_soft_arithmetic(s) && core_is_real(core_code_type(code, a))
                          ? "TO(int, SOFT_COMPARE(n%d, %s, n%d))"
                          : "TO(int, n%d %s n%d)",
                      a, symbols[node->op], b);
        break;
    case CORE_NOT: base_text_add(out, "%cn%d", node->type == CORE_BOOL ? '!' : '~', a); break;
    case CORE_AND:
    case CORE_OR:
    case CORE_XOR: base_text_add(out, "n%d %s n%d", a, symbols[node->op], b); break;
    case CORE_SELECT:
        base_text_add(out, "PICK(%s, %s(n%d), n%d, n%d)", type, index ? "opaque" : "", a, b, c);
        break;
    case CORE_LOOKUP: base_text_add(out, "look_up(world, n%d)", a); break;
    case CORE_CONVERT: print_conversion(code, node, out); break;
    case CORE_NARROW: base_text_add(out, "narrow(%d, n%d)", index, a); break;
    case CORE_BITCAST: base_text_add(out, "AS(%s, n%d)", type, a); break;
    default: print_call(node, out);
    }
}

void codegen_print_node(const codegen_stencil *stencil, const core_code *code, core_ref ref,
                        base_text *out)
{
    base_text_add(out, "    const V(%s) n%d = ", codegen_type_name(code->nodes[ref].type), ref);
    codegen_print_value(stencil, code, &code->nodes[ref], out);
    base_text_add(out, "; \\\n");
}

/* ---- Loops ---- */

/* The initial value of a chain's accumulator. */
static core_ref chain_start(const core_code *code, core_ref end, codegen_link link)
{
    for (int i = 0; i < link.length; i++) end = code->nodes[end].args[link.carried];
    return end;
}

/* The tables are members of one struct, since a device may allow only 8 constant variables. */
typedef struct {
    base_text members, values;
} tables;

/* Prints the value of argument `a` in each link of a chain, last link first. */
static void print_table(const core_code *code, core_ref end, codegen_link link, int a, tables *all)
{
    base_text *out = &all->values;
    const core_node *last = codegen_operand_node(code, code->nodes[end].args[a]);
    const bool is_read = last->op == CORE_READ;
    base_text_add(&all->members, "    %s of_%d_%d[%d]%s;\n",
                  is_read                           ? "short"
                  : core_type_size(last->type) == 8 ? "ulong"
                                                    : "uint",
                  end, a, link.length, is_read ? "[3]" : "");
    base_text_add(out, "{\n");
    for (int i = 0; i < link.length; i++, end = code->nodes[end].args[link.carried]) {
        const core_ref arg = code->nodes[end].args[a];
        core_bits bits;
        if (codegen_literal_bits(code, arg, &bits))
            base_text_add(out, "    %s,\n", hexadecimal(last->type, bits).text);
        else
            base_text_add(out, "    {%s},\n", offsets_of(codegen_operand_node(code, arg)).text);
    }
    base_text_add(out, "},\n");
}

/* The loop's body is the chain's last link, with its arguments shadowed by the table's entries. */
static void print_loop(const codegen_stencil *s, const core_code *code, core_ref end,
                       codegen_link link, base_text *out)
{
    const core_node *node = &code->nodes[end];
    base_text_add(out, "    V(%s) n%d = n%d; \\\n    FOR_LINKS(%d) { \\\n",
                  codegen_type_name(node->type), end, chain_start(code, end, link), link.length);
    for (int a = 0; a < core_arity(node->op); a++) {
        const core_node *arg = codegen_operand_node(code, node->args[a]);
        if (a != link.carried && !codegen_is_table_operand(code, node->args[a])) continue;
        const char *type = codegen_type_name(arg->type);
        const base_str entry = base_strf("link_tables.of_%d_%d[link]", end, a);
        const bool flushes = a != link.carried && code->nodes[node->args[a]].op == CORE_FLUSH;
        base_text_add(out, "        const V(%s) n%d = %s(", type, node->args[a],
                      flushes ? "flush_operand" : "");
        if (a == link.carried)
            base_text_add(out, "n%d", end);
        else if (arg->op == CORE_READ)
            print_read(s, arg->index,
                       base_strf("%s[0], %s[1], %s[2]", entry.text, entry.text, entry.text).text,
                       out);
        else
            base_text_add(out, "ALL(%s, as_%s(%s))", type, type, entry.text);
        base_text_add(out, "); \\\n");
    }
    base_text_add(out, "        n%d = ", end);
    codegen_print_value(s, code, node, out);
    base_text_add(out, "; \\\n    } \\\n");
}

/* ---- Blocks ---- */

typedef struct {
    const core_code *code;
    const core_ref *roots;
    int count;
    codegen_link *links; /* NULL for no loops */
} block;

static bool ends_loop(const block *b, core_ref ref)
{
    return b->links && b->links[ref].length >= MIN_LOOP_LENGTH;
}

/* Marks the nodes that are to be printed, and prints the tables that their loops read. */
static void plan_block(const block *b, bool *needed, base_text *out)
{
    tables all = {0};
    for (int i = 0; i < b->count; i++) needed[b->roots[i]] = true;
    for (core_ref i = (core_ref)b->code->count; i--;) {
        const core_node *node = &b->code->nodes[i];
        for (int a = 0; needed[i] && a < core_arity(node->op); a++) {
            if (ends_loop(b, i) && a == b->links[i].carried)
                needed[chain_start(b->code, i, b->links[i])] = true;
            else if (ends_loop(b, i) && codegen_is_table_operand(b->code, node->args[a]))
                print_table(b->code, i, b->links[i], a, &all);
            else
                needed[node->args[a]] = true;
        }
    }
    out->failed |= all.members.failed || all.values.failed;
    if (all.members.length && !out->failed)
        base_text_add(out, "constant struct {\n%s} link_tables = {\n%s};\n", all.members.data,
                      all.values.data);
    base_text_free(&all.members);
    base_text_free(&all.values);
}

/* Prints any tables, the heading, and a block that computes the roots and is left open. */
static void print_block(const codegen_stencil *s, block b, const char *heading, base_text *out)
{
    bool *needed = calloc(b.code->count + 1, sizeof *needed);
    if (!needed) {
        out->failed = true;
        return;
    }
    plan_block(&b, needed, out);
    base_text_add(out, "%s { \\\n", heading);
    for (core_ref i = 0; i < (core_ref)b.code->count; i++) {
        if (!needed[i]) continue;
        if (ends_loop(&b, i)) {
            print_loop(s, b.code, i, b.links[i], out);
            continue;
        }
        codegen_print_node(s, b.code, i, out);
    }
    free(needed);
}

static void print_update(const codegen_stencil *s, bool at_edges, codegen_style style,
                         base_text *out)
{
    const bool in_loops = style == CODEGEN_IN_LOOPS, can_scale = style == CODEGEN_SCALABLE;
    const char *name = at_edges ? "EDGE_UPDATE" : "UPDATE";
    core_ref roots[CORE_MAX_ARRAYS] = {0};
    for (int i = 0; i < s->model->field_count; i++)
        if (s->slot_of[i] != CORE_NONE)
            roots[s->slot_of[i]] = at_edges ? s->edge_next[i] : s->model->arrays[i].next;
    block b = {at_edges ? &s->edge_code : &s->model->code, roots, s->slots};
    if (in_loops) b.links = codegen_find_links(b.code, roots, s->slots);
    out->failed |= in_loops && !b.links;
    print_block(s, b, base_strf("#define %s%s", can_scale ? "PLAIN_" : "", name).text, out);
    for (int i = 0; i < b.count; i++)
        base_text_add(out, "    results[%d] = AS_STORED(n%d); \\\n", i, b.roots[i]);
    base_text_add(out, "}\n");
    free(b.links);
    if (!can_scale) return;
    base_text_add(out, "#ifdef SCALED\n");
    codegen_print_scaled(s, b.code, roots, name, out);
    base_text_add(out, "#else\n#define %s PLAIN_%s\n#endif\n", name, name);
}

void codegen_stencil_update(const codegen_stencil *stencil, codegen_style style, base_text *source)
{
    print_update(stencil, false, style, source);
}

void codegen_stencil_edge_update(const codegen_stencil *stencil, codegen_style style,
                                 base_text *source)
{
    if (stencil->edge_operations)
        print_update(stencil, true, style, source);
    else
        base_text_add(source, "#define EDGE_UPDATE UPDATE\n");
}

void codegen_stencil_inits(const codegen_stencil *stencil, base_text *source)
{
    const core_model *model = stencil->model;
    base_text_add(source, "#define INITS(CASE) \\\n");
    for (int i = 0; i < model->array_count; i++) {
        print_block(stencil, (block){&model->code, &model->arrays[i].init, 1},
                    base_strf("CASE(%d)", i).text, source);
        base_text_add(source, "    START(ARRAY_%d, n%d); } \\\n", i, model->arrays[i].init);
    }
    base_text_add(source, "\n");
}

static void print_array(const codegen_stencil *s, int index, base_text *out)
{
    static const char *const kinds[] = {"PERIODIC", "FIXED",     "NEAREST",
                                        "REFLECT",  "SYMMETRIC", "ANTISYMMETRIC"};
    const core_array_spec *array = &s->model->arrays[index];
    base_text_add(out, "#define ARRAY_%d ((array){world->starts[%d], %d, {", index, index,
                  array->axis);
    for (int i = 0; i < 2 * CORE_MAX_AXES; i++) {
        const core_edge edge = array->edges[i / 2][i % 2];
        base_text_add(out, "{%s, %s}, ", kinds[edge.kind],
                      literal(core_compute_type(s->model), edge.outside).text);
    }
    base_text_add(out, "}, %d})\n", array->own_type);
}

void codegen_define(base_text *source, const char *name, uint64_t value)
{
    base_text_add(source, "#define %s %" PRIu64 "\n", name, value);
}

void codegen_define_mask(base_text *source, const char *name, uint64_t bits)
{
    base_text_add(source, "#define %s 0x%" PRIx64 "UL\n", name, bits);
}

static void print_axis(const codegen_stencil *s, int axis, base_text *out)
{
    const char name = "XYZ"[axis];
    if (s->min_size[axis] == s->max_size[axis])
        base_text_add(out, "#define SIZE_%c MAX_%c\n", name, name);
    else
        base_text_add(out, "#define SIZE_%c world->size[%d]\n", name, axis);
    codegen_define(out, base_strf("MAX_%c", name).text, (uint64_t)s->max_size[axis]);
    codegen_define(out, base_strf("UNIT_%c", name).text, (uint64_t)s->unit[axis]);
    codegen_define(out, base_strf("REACH_%c", name).text, (uint64_t)s->reach[axis]);
    codegen_define(out, base_strf("CARE_%c", name).text, (uint64_t)s->boundary_depth[axis]);
}

void codegen_stencil_constants(const codegen_stencil *stencil, base_text *source)
{
    const core_model *model = stencil->model;
    base_text_add(source, "#define CELL %s\n#define NUMBER %s\n", codegen_type_name(model->type),
                  codegen_type_name(core_compute_type(model)));
    codegen_define(source, "CELL_BITS", 8 * core_type_size(model->type));
    codegen_define(source, "IS_REAL", core_is_real(model->type));
    codegen_define(source, "HAS_OWN_TYPES", stencil->own_types != 0);
    codegen_define(source, "AXES", (uint64_t)model->axes);
    codegen_define(source, "ARRAYS", (uint64_t)core_all_arrays(model));
    codegen_define(source, "PARAMS", (uint64_t)core_all_params(model));
    codegen_define(source, "SLOTS", (uint64_t)stencil->slots);
    codegen_define(source, "USES_PLACE", stencil->uses_position);
    codegen_define(source, "TESTS_SIDES", stencil->tests_sides);
    codegen_define(source, "FAULTS_PERSIST", stencil->non_finite_persists);
    codegen_define(source, "SIZES_DIFFER", stencil->sizes_differ);
    if (stencil->sizes_differ)
        base_text_add(source, "#define SLOT_STRIDE world->stride\n");
    else
        base_text_add(source, "#define SLOT_STRIDE %" PRIu64 "L\n", codegen_slot_stride(model));
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) print_axis(stencil, axis, source);
    for (int i = 0; i < core_all_arrays(model); i++) print_array(stencil, i, source);
    base_text_add(source, "#define SLOT_ARRAYS");
    for (int i = 0; i < model->field_count; i++)
        if (stencil->slot_of[i] != CORE_NONE) base_text_add(source, " ARRAY_%d,", i);
    base_text_add(source, "\n");
}
